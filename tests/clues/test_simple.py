import re

import pytest
from scrapy.http import HtmlResponse

from scrapy_templates import Info, Marker, Next, Pattern, Relative, Single, TemplatesError

PAGE = HtmlResponse(
    "http://shop.example/",
    encoding="utf-8",
    body="""<a href="/top/1" title="Öffnen">x</a><a href="http://a b/">open</a><a href="//x:y/">open</a>
    <nav><b>1</b><i>|</i><span><a href="/p/2"><u>2</u></a></span>
    <a class="disabled" href="/p/9">open</a></nav>""",
)


@pytest.mark.parametrize(
    ("clue", "paths"),
    [
        (Marker("öffnen", exact=True), ["/top/1"]),
        (Pattern(re.compile(r"/\d$")), ["/top/1", "/p/2"]),
        (Pattern("/", within="//nav"), ["/p/2"]),
        (Single("//a/@href", within="nav"), ["/p/2"]),
        (Single("nav u"), ["/p/2"]),
        (Single("a.disabled"), []),
        (Relative("nav b"), ["/p/2"]),
    ],
    ids=repr,
)
def test_links(clue, paths):
    assert clue.links(PAGE) == [f"http://shop.example{path}" for path in paths]


def test_what_was_left_out_is_told():
    found = Marker("open").find(PAGE)
    assert (found.links, found.malformed, found.disabled) == ([], 2, True)


def test_info_reads_the_records():
    records = [{"u": "/top/1"}, {"u": None}, {"u": ["/p/2#a", "file:///a", "/top/1"]}]
    assert Info("u").links(PAGE, records) == ["http://shop.example/top/1", "http://shop.example/p/2"]
    assert Info("u", within="nav").links(PAGE, records) == ["http://shop.example/p/2"]


@pytest.mark.parametrize(
    ("clue", "message"),
    [
        (Single("a["), '"a[" is not a valid CSS selector'),
        (Next(within="//a["), '"//a[" is not a valid XPath'),
        (Next(limit=-1), "expected a whole number, 0 or more, as limit=, got -1"),
        (Next(later="yes"), "expected True or False as later=, got 'yes'"),
        (Marker(" "), "expected the text of a link, got ' '"),
        (Pattern(), "expected the start of a URL or a compiled regular expression, got None"),
        (Pattern("http://[a"), '"http://[a" is not the start of a URL'),
        (Info(3), "expected the name of a field, got 3"),
    ],
    ids=repr,
)
def test_a_wrong_argument(clue, message):
    with pytest.raises(TemplatesError, match=re.escape(message)):
        clue.check()
