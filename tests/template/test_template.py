import copy
import gc
import pickle
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from parsel import Selector
from scrapy.http import HtmlResponse, Response

from scrapy_templates import LimitError, Template
from scrapy_templates.markup import Page

LINK = Template('<a href="${url|url}">${title}</a>')
PAGE = '<meta charset="windows-1252"><a href="b">Café</a>'
URL = "http://shop.example/a"
RESPONSE = HtmlResponse(URL, body=PAGE.encode("cp1252"))


@pytest.mark.parametrize(
    ("page", "url"),
    [
        (PAGE, URL),
        (PAGE.encode("cp1252"), URL),
        (PAGE.encode("utf-16"), URL),
        (RESPONSE, None),
        (Response(URL, body=RESPONSE.body), None),
        (Selector(text=PAGE), URL),
        (RESPONSE.css("a")[0], URL),
    ],
)
def test_every_kind_of_page(page, url):
    assert LINK.extract(page, url) == [{"url": "http://shop.example/b", "title": "Café"}]


def test_what_is_no_page_or_too_large():
    with pytest.raises(
        TypeError, match="a page is a str, bytes, a Scrapy response or a parsel Selector, not int"
    ):
        LINK.extract(5)
    with pytest.raises(LimitError, match=r"the page is 65\.0 MB; the limit is 64 MB"):
        LINK.extract(bytes(65 * 2**20))


def test_first_fields_and_source():
    assert LINK.first('<a href="1">a</a><a href="2">b</a>') == {"url": "1", "title": "a"}
    assert LINK.first("") is None
    assert LINK.fields == ("url", "title")
    assert Template(str(LINK)) == LINK


def test_a_template_is_immutable_and_can_be_copied_and_shared():
    template = Template("<li><b>${x|up}</b></li>", {"up": str.upper})
    with pytest.raises(AttributeError):
        template.name = "x"
    for twin in (pickle.loads(pickle.dumps(template)), copy.deepcopy(template)):
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(twin.extract, [f"<li><b>a{n}</b></li>" * 50 for n in range(20)]))
        assert found == [[{"x": f"A{n}"}] * 50 for n in range(20)]


def test_a_page_is_freed_without_the_cycle_collector():
    page = Page("<li><b>a</b><li><b>b</b></li></li>")
    alive = weakref.ref(page)
    gc.disable()
    try:
        Template("<li><b>${x}</b></li>").run(page)
        del page
        assert alive() is None
    finally:
        gc.enable()


def test_templates_need_no_scrapy():
    program = "import sys, scrapy_templates as s; s.Template('<b>${x}').extract('<b>1'); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert not {"scrapy", "lxml", "dateparser"} & set(modules.split())


def test_a_failed_attempt_tells_how_far_it_got():
    source = '<li><h3>${name}</h3><optional><s></optional><p class="price">${price}</p></li>'
    page = '<li><h3>a</h3><p class="price">1</p></li><li><h3>b</h3><p class="cost">2</p></li>'
    (miss,) = Template(source).run(page).misses
    assert miss.start == page.rindex("<li>")
    assert source[miss.stall.template_offset :].startswith('<p class="price">')
    assert page[miss.stall.start : miss.stall.end] == '<p class="cost">2</p>'


@given(st.binary() | st.text(), st.integers(0, len(PAGE)))
def test_any_page_gives_records_or_none(junk, cut):
    page = PAGE[:cut].encode() + junk if isinstance(junk, bytes) else PAGE[:cut] + junk
    # w3lib 2.6.0 panics on bytes that end so, and Scrapy's responses with it.
    assume(not (isinstance(page, bytes) and page.lower().endswith(b"<meta")))
    assert len(LINK.extract(page)) >= (cut == len(PAGE))


DEEP = 100_000


@pytest.mark.parametrize(
    ("source", "page", "count"),
    [
        ("<div>${x}</div>", "<div>" * DEEP + "a" + "</div>" * DEEP, DEEP),
        ("<div>${x}</div>", "<div>" * DEEP, 0),
        ("<div>Price: ${x}</div>", "<div>" * DEEP + "a" + "</div>" * DEEP, 0),
        ("<div>Price: ${x}</div><b>", "<div>Price: 1" * 20_000 + "</div>" * 20_000, 0),
        ("<b>${x}</b>", '<a t="<b>?q=">' * 20_000, 0),
        ("<li>${x}</li>", "<ul><li>a" * DEEP + "</ul>" * DEEP, DEEP),
        ("<b>${x}</b>", "<b>&#" + "9" * 5000 + ";</b>", 1),
    ],
    ids=["closed", "unclosed", "wrong words", "never whole", "in attributes", "lists", "long entity"],
)
@pytest.mark.slow
def test_pages_of_extreme_depth(source, page, count):
    assert len(Template(source).extract(page)) == count
