"""HTML and XML each keep their own rules."""

import pytest
from parsel import Selector
from scrapy.http import HtmlResponse, TextResponse, XmlResponse

from scrapy_templates import Template

LINK = "<a/>after</a>"
DECLARATION = '<?xml version="1.0"?>\n'
XHTML = f'{DECLARATION}<html xmlns="http://www.w3.org/1999/xhtml"><body>{LINK}</body></html>'


def served(body, content_type=None, kind=TextResponse):
    headers = {"Content-Type": content_type} if content_type else {}
    return kind("https://shop.example/", body=body, encoding="utf-8", headers=headers)


def values(source, page):
    return [record["x"] for record in Template(source).extract(page)]


@pytest.mark.parametrize(
    "page",
    [
        f"\ufeff{DECLARATION}<div>{LINK}</div>",
        f"<!-- a <b>feed</b> -->\n<rss><channel>{LINK}",
        f"<item>{LINK}</item><item></item>",
        f"{DECLARATION}<shop>{LINK}".encode(),
        served(f"<feed>{LINK}</feed>", "text/html", HtmlResponse),
        served(f"{DECLARATION}<shop>{LINK}</shop>", "text/html"),
        served(f"<div>{LINK}</div>", "Application/XML; charset=utf-8"),
        served(f"<div>{LINK}</div>", kind=XmlResponse),
        served(XHTML, "application/xhtml+xml", HtmlResponse),
        Selector(text="<div><a/>after</div>", type="xml"),
    ],
)
def test_xml_is_recognised(page):
    assert values("<a>${x}</a>", page) == [None]


@pytest.mark.parametrize(
    "page",
    [
        LINK,
        f"Some words, <b>then</b> {LINK}",
        f"<product-card>{LINK}</product-card>",
        f"<!DOCTYPE html><shop>{LINK}</shop>",
        f"<oops><html>{LINK}</html>",
        XHTML,
        served(XHTML, "text/html; charset=utf-8", HtmlResponse),
        served(f"{DECLARATION}<div>{LINK}</div>", "text/html"),
    ],
)
def test_html_is_recognised(page):
    assert values("<a>${x}</a>", page) == ["after"]


@pytest.mark.parametrize("padding", ["", "<p>filler</p>" * 400], ids=["short", "long"])
@pytest.mark.parametrize(
    "hider",
    [
        "<TEXTAREA rows=2><b>no</b></TEXTAREA >",
        "<textarea><textarea></script><b>no</b></textarea>",
        "<xmp><b>no</b><!--</xmp>",
        "<title><b>no</b></title>",
        "<script><!-- <script></script> <b>no</b> --></script>",
        "<script><!-- <script></script> --> <b>no</b> <!-- --></script>",
        "<script><!-- <b>no</b> </script>",
    ],
)
def test_tags_in_text_are_no_tags(hider, padding):
    assert values("<b>${x}</b>", f"<html>{padding}{hider}<b>yes</b></html>") == ["yes"]


@pytest.mark.parametrize(
    ("source", "page", "expected"),
    [
        ("<textarea>${x}</textarea>", "<textarea><b>a</b> &amp;lt;</textarea>", ["<b>a</b> &lt;"]),
        ("<textarea>${x}", "<textarea>a</div>b</textarea>c", ["a</div>b"]),
        ("<form>${x}</form>", "<form>Note<textarea>a<script>b</textarea>c</form>", ["Note a<script>b c"]),
        ("<xmp>${x}</xmp>", "<xmp>&amp;</xmp>", ["&amp;"]),
        ("<title>a&lt;b> | ${x}</title>", "<title>a<b> | c<d></title>", ["c<d>"]),
        ("<anywhere><title>a&lt;b></title><i>${x}</i></anywhere>", "<title>a<b></title><i>c</i>", ["c"]),
        ("<title>${x}</title>", "<html><svg><title>a<tspan>b</tspan></title></svg>", ["a b"]),
        ("<title>${x}</title>", "<html><svg><title/></svg><title>a<b></title>", [None, "a<b>"]),
        ("<title>${x}</title>", "<title><![CDATA[a & b]]></title>", ["a & b"]),
        ("<path>${x}</path>", "<p><svg><path/>a<path>b</path></svg>", [None, "b"]),
        ("<a>${x}</a>", "<p><svg><a/>a</svg><a/>b</p>", [None, "b"]),
        ("<book>${x}</book>", "<book><title><main>a</main></title></book>", ["a"]),
        ("<style>${x}</style>", "<shoe><style>Smart &amp; casual</style></shoe>", ["Smart & casual"]),
        ("<name>${x}</name>", "<shoe><style><name>Oxford</name></style></shoe>", ["Oxford"]),
        ("<p id=1>${x}</p>", "<doc><p id=1>a<p>b</p>c</p></doc>", ["a b c"]),
        ("<li>${x}</li>", "<rss><ul><li>a<li>b</ul></rss>", ["a", "b"]),
        ("<a>${x}</a>", "<ul><li><a>1</li><li><a>2<li><a>3<a>4</a></ul>", ["1", "2", "3", "4"]),
        ("<b>${x}</b>", "<table><td><b>1<td>2</b></table>", ["1"]),
        ("<a>${x}</a>", "<ul><a><li>1</li></a><a><li>2</li></a></ul>", ["1", "2"]),
        ("<font>${x}</font>", "<p><font><ul><li>1</ul></font>", ["1"]),
        ("<h2>${x}</h2>", "<ul><li><h2>1</li><li><h2>2</h3>no</li><li><h2>3</h2></ul>", ["1", "2", "3"]),
        ("<div id=1>${x}</div>", "<div id=1><div/><div>a</div>b</div><div>c</div>", ["a b"]),
        ("<div id=1>${x}</div>", "<div id=1><div/>a</div>b</div><div>c</div>", ["a b"]),
        ("<head>${x}</head>", "<html><head><title>a</title><body>b", ["a"]),
        ("<body>${x}</body>", "<html><head><title>a</title><body>b", ["b"]),
        ("<b>${x}</b>", "<template><b>a</b></template><noscript><b hidden>b</b></noscript>", ["a", "b"]),
    ],
)
def test_what_an_element_holds(source, page, expected):
    template = Template(source)
    for _ in range(10):  # After some uses, a template takes its shortcut.
        assert [record["x"] for record in template.extract(page)] == expected
