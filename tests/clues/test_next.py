from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.http import HtmlResponse

from scrapy_templates import Next

URL = "http://shop.example/list?page=2"
THIRD = "http://shop.example/list?page=3"


def response(page, url=URL, encoding="utf-8"):
    return HtmlResponse(url, body=page, encoding=encoding)


@pytest.mark.parametrize(
    "label",
    [
        "Next page",
        "Go to the next 20 results",
        "Nächste Seite ›",
        "Page suivante",
        "Siguiente »",
        "Próxima",
        "Volgende",
        "Następna",
        "Další",
        "Sonraki",
        "Следующая страница",
        "Вперед",
        "Επόμενη",
        "הבא",
        "التالي",
        "下一页",
        "次へ",
        "다음",
        "ถัดไป",
        "Trang sau",
        "← Older posts",
    ],
)
def test_a_label_is_enough_whatever_the_url(label):
    assert Next().links(response(f'<a href="/about">About</a><a href="/list/c9x">{label}</a>')) == [
        "http://shop.example/list/c9x"
    ]


@pytest.mark.parametrize(
    "page",
    [
        '<a href="?page=9">»</a><a href="?page=3">›</a>',
        '<b>2</b> <a href="?page=3">3</a> <a href="?page=9">»</a>',
        '<li class="pager-next"><a href="?page=3"><i class="icon"></i></a></li>',
        '<a href="?page=3"><img src="/i/next.gif"></a>',
        '<a href="?page=3" aria-label="Next page"><svg></svg></a>',
        '<a class="active" href="#">2</a><a href="?page=3">3</a>',
        '<a href="?page=2">2</a><a href="?page=3">3</a>',
        '<div class="pagination"><a href="?page=3">Load more</a></div>',
        '<a class="carousel-next" href="/ad">Next</a><a href="?page=3">Next</a>',
        '<a href="http://[bad">Next</a><a href="?page=3#top">Next</a>',
        '<link rel="next" href="?page=3"><a href="/about">About</a>',
    ],
)
def test_the_next_page_is_found(page):
    assert Next().links(response(page)) == [THIRD]


@pytest.mark.parametrize(
    "page",
    [
        '<a href="?page=1">1</a> <b>2</b> <a href="?page=1">»</a>',
        '<a rel="next" href="/2020/how-to-plant-beans">How to plant beans</a>',
        '<a href="/post/plant-beans">Next post</a>',
        '<td>1</td><td>2</td><td><a href="/2020/05/03/">3</a></td>',
        '<a href="http://other.example/">Next</a>',
        '<a href="/item/7">More</a>',
        '<!-- <a href="?page=3">Next</a> -->',
        '<form action="/login"><input type="password" name="p"><button>Next</button></form>',
        '<form action="mailto:a@shop.example"><button>Next</button></form>',
    ],
)
def test_there_is_no_next_page(page):
    assert Next().find(response(page)).links == []


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        ('<a href="?page=2">Next</a>', "same_page"),
        ('<a class="disabled">Next</a>', "disabled"),
        ('<a href="?page=3" aria-disabled="true">Next</a>', "disabled"),
        ('<form><input type="submit" value="Next" disabled></form>', "disabled"),
        ('<link rel="next" href="?page=3"><a href="?page=1">1</a> <b>2</b>', "disabled"),
    ],
)
def test_the_reason_for_stopping(page, reason):
    found = Next().find(response(page))
    assert (found.links, found.disabled, found.same_page) == ([], reason == "disabled", reason == "same_page")


def test_a_button_submits_its_form_in_the_charset_of_the_page():
    page = """<form method="post" action="/find" enctype="multipart/form-data">
        <input type="hidden" name="q" value="café"><input name="off" value="1" disabled>
        <input type="submit" name="go" value="Previous">
        <input type="submit" name="go" value="Next &gt;"></form>"""
    (link,) = Next().find(response(page, encoding="cp1252")).links
    assert (link.url, link.method, link.body) == ("http://shop.example/find", "POST", b"q=caf%E9&go=Next+%3E")


def test_a_get_form_inside_a_scope():
    page = '<form action="?old=1"><nav><button name="page" value="3">Next</button></nav></form>'
    assert [link.url for link in Next(within="nav").find(response(page)).links] == [THIRD]


@pytest.mark.parametrize(("label", "argument"), [("3", "Page$3"), ("...", "Page$3"), ("&gt;", "Page$Next")])
def test_a_postback(label, argument):
    page = f"""<form method="post" action="./list.aspx"><input type="hidden" name="__VIEWSTATE" value="a+b=">
        <input type="hidden" name="__EVENTTARGET"><input type="submit" name="search" value="Search">
        <td><a href="javascript:__doPostBack('grid','Page$1')">1</a></td><td><span>2</span></td>
        <td><a href="javascript:__doPostBack(&#39;grid&#39;,&#39;{argument}&#39;)">{label}</a></td></form>"""
    (link,) = Next().find(response(page)).links
    assert link.url == "http://shop.example/list.aspx"
    assert parse_qsl(link.body.decode()) == [
        ("__VIEWSTATE", "a+b="),
        ("__EVENTTARGET", "grid"),
        ("__EVENTARGUMENT", argument),
    ]


PIECES = (
    '<a |href=|rel=next |>|</a>|Next|»|2|3|²|<b>|"|http://|[|:99999|javascript:|'
    "__doPostBack('a','b')|file:|//|?page=3|"
    "<form>|<form action=|<button>|<input type=submit value=Next>|<base href=|<link |"
    "disabled |<select name=a>"
)


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=25).map("".join))
def test_any_page_gives_at_most_one_web_link(page):
    links = Next().find(response(page)).links
    assert len(links) <= 1
    assert all(link.url.startswith(("http://", "https://")) for link in links)
