"""Next() beyond plain links: headers, feeds, JSON and scripted controls. And the calendars that it leaves."""

import json

import pytest
from scrapy import Request
from scrapy.http import TextResponse

from scrapy_templates import Info, Marker, Next, Pattern, Single

URL = "https://shop.example/list?page=2"
THIRD = "https://shop.example/list?page=3"


def response(page, url=URL, **options):
    body = page if isinstance(page, str) else json.dumps(page)
    return TextResponse(url, body=body, encoding="utf-8", **options)


@pytest.mark.parametrize(
    ("header", "links"),
    [
        ("<?page=3>; rel=next", [THIRD]),
        (['<?page=1>; rel="prev"', '<?page=3>; title="a, b; rel=x"; REL="last Next"'], [THIRD]),
        ('<?ids=1,2>; rel="next"', ["https://shop.example/list?ids=1,2"]),
        ('<?page=3>; title="rel=next"; rel="last"', []),
        ('<?page=3>; rel="next"; anchor="/other"', []),
        ('<file:///etc/passwd>; rel="next"', []),
    ],
)
@pytest.mark.parametrize("page", ["[]", "<p>Pen"])
def test_a_link_header(page, header, links):
    assert Next().links(response(page, headers={"Link": header})) == links


@pytest.mark.parametrize(
    ("feed", "links"),
    [
        (
            '<feed><entry><link rel="next" href="/e"/></entry><link href="?page=3" rel="next"/></feed>',
            [THIRD],
        ),
        (
            '<?xml version="1.0"?>\n<rss><channel><a10:link rel="next" href="?page=3"/></channel></rss>',
            [THIRD],
        ),
        ('<feed><entry><link rel="next" href="?page=3"/><a href="?page=3">Next</a></entry></feed>', []),
    ],
)
def test_a_feeds_own_link(feed, links):
    assert Next().links(response(feed)) == links


@pytest.mark.parametrize(
    "data",
    [
        {"next_page_url": THIRD},
        {"nextPageUrl": "list?page=3"},
        {"links": {"next": "?page=3", "prev": "?page=1"}},
        {"_links": {"next": {"href": "/list?page=3"}}},
        {"@odata.nextLink": THIRD},
        {"d": {"results": [], "__next": THIRD}},
        {"hydra:view": {"hydra:next": THIRD}},
        {"meta": {"pagination": {"links": {"next": THIRD}}}},
        {"links": [{"rel": "self", "href": URL}, {"rel": "next", "href": THIRD}]},
        {"tracks": {"items": [{"a": 1}], "next": THIRD}},
        {"next": 3, "links": {"next": THIRD}},
        {"html": '<li>Pen</li><a href="/list?page=3">Next</a>'},
    ],
)
def test_a_url_in_json(data):
    assert Next().links(response(data)) == [THIRD]


@pytest.mark.parametrize(
    "data",
    [
        {"next": "dXNlcjpXMDdRQ1JQQTQ="},
        {"next": "/wEWAgL+raDpAg=="},
        {"next": 3},
        {"next": ""},
        {"next": URL},
        {"next": "javascript:more()"},
        {"next": THIRD, "has_more": False},
        {"episode": {"name": "One", "next": "/episode/2"}},
        {"next": None, "comments": {"items": [], "next": "/comments?page=2"}},
        {"a": {"items": [], "next": "/a?page=2"}, "b": {"items": [], "next": "/b?page=2"}},
        [{"next": THIRD}],
        '{"next": "/episode/2"}\n{"next": "/episode/3"}',
    ],
)
def test_json_with_no_next_page(data):
    assert Next().links(response(data)) == []


def test_an_apis_next_page_keeps_the_headers_on_its_own_site_only():
    request = Request(URL, headers={"Authorization": "Bearer k"})
    for url, headers in [
        (THIRD, (("Authorization", "Bearer k"),)),
        ("https://other.example/list?page=3", ()),
        ("http://shop.example/list?page=3", ()),
    ]:
        [link] = Next().find(response({"next": url}, request=request)).links
        assert (link.url, link.headers) == (url, headers)


@pytest.mark.parametrize("clue", [Marker("Pen"), Pattern("/p/"), Single("li a"), Pattern("/", within="li")])
def test_other_clues_read_the_markup_in_json(clue):
    assert clue.links(response({"html": '<li><a href="/p/1">Pen</a></li>'})) == ["https://shop.example/p/1"]


def test_an_object_in_a_records_field_is_no_link():
    [found] = Info("url").find_in([{"url": ["/p/1", {"href": "/p/2"}, True, None]}], response("{}"))
    assert ([link.url for link in found.links], found.malformed) == (["https://shop.example/p/1"], 2)


@pytest.mark.parametrize(
    "page",
    [
        '<div data-href="/list?page=3">Next</div>',
        '<a href="#" data-icon="/i/3.svg" data-url="?page=3">Show more</a>',
        '<a href="javascript:void(0)" data-link="list?page=3">Mehr laden</a>',
        '<ul data-next-url="/list?page=3"><li>Pen</li></ul>',
        '<button class="js-load-more" data-url="/list?page=3"><svg></svg></button>',
        '<button hx-get="/list?page=3">Load more</button>',
        '<a href="/list?page=3">Load more</a>',
        """<input type="button" value="Next" onclick="window.location = '?page=3'; return false;">""",
        """<span onclick="location.assign(&quot;?page=3&quot;)">Next ›</span>""",
        '<button data-url="?page=1">Previous</button><button data-url="?page=3">Next</button>',
    ],
)
def test_a_control_with_no_href(page):
    assert Next().links(response(page)) == [THIRD]


@pytest.mark.parametrize(
    "page",
    [
        '<button data-url="?page=3" disabled>Load more</button>',
        '<button data-url="/ajax/handler.php" data-page="3">Load more</button>',
        '<button data-url="?page={n}">Load more</button>',
        '<button data-url="/cart/add?page=3">Add to cart</button>',
        '<button data-url="/item/7/text">Show more</button>',
        '<button data-url="?page=3" data-method="post">Next</button>',
        '<button class="carousel-next" data-url="/slides/3">Next</button>',
        '<button data-url="https://ads.example/?page=3">Next</button>',
        """<button onclick="location.href='?page=' + n">Next</button>""",
        """<button onclick="if (ok()) location.href='?page=3'">Next</button>""",
        '<!-- <button data-url="?page=3">Next</button> -->',
        """<script>t = '<button data-url="?page=3">Next</button>'</script>""",
    ],
)
def test_a_control_that_is_no_next_page(page):
    assert Next().links(response(page)) == []


@pytest.mark.parametrize(
    "calendar",
    [
        '<a rel="next" href="/cal/17">Next month</a>',
        '<a href="/cal/17" title="Go to the next month">Next</a>',
        '<a rel="next" href="/cal/17" aria-label="Nächster Monat">›</a>',
        '<a rel="next" href="?year=2024&month=7">Next</a>',
        '<a rel="next" href="?page=2&month=7">Next</a>',
        '<a href="?start=2024-07-01">Next</a>',
        '<a href="/?m=202407">Next</a>',
        '<a rel="next" href="/2024/07/">Jul »</a>',
        '<div class="calendar-nav"><a rel="next" class="next" href="/cal/17">Next</a></div>',
        '<button data-url="/events?month=2024-07">Next</button>',
        '<form><button class="next" title="Next month" name="go">Next</button></form>',
    ],
)
def test_a_calendar_is_no_pager(calendar):
    assert Next().find(response(calendar)).links == []
    assert Next().links(response(f'{calendar}<a href="?page=3">Next</a>')) == [THIRD]


@pytest.mark.parametrize(
    ("here", "target", "label"),
    [
        ("/events?month=7", "/events?month=7&page=2", "Next"),
        ("/events", "/events?month=7&page=2", "Next"),
        ("/2024/07/", "/2024/07/page/2/", "Next"),
        ("/2024/07/", "/2024/06/", "Older posts"),
        ("/list?offset=202400", "/list?offset=202410", "Next"),
    ],
)
def test_a_list_of_one_month_is_paged(here, target, label):
    page = response(f'<a href="{target}">{label}</a>', f"https://shop.example{here}")
    assert Next().links(page) == [f"https://shop.example{target}"]
