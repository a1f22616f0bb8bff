"""The copy of a page, as text. test_stage.py shows it in a browser."""

import html5lib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_templates.markup import Page
from scrapy_templates.picker.copy import copy_of, rewrite_css

BASE = "https://shop.test/pens/"


def served(url):
    return "/served/" + url.removeprefix("https://")


def copy(markup, url=BASE):
    return copy_of(Page(markup, url), served)


def parsed(markup, url=BASE):
    return html5lib.parse(copy(markup, url), namespaceHTMLElements=False)


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("a{background:url(a.png)}", 'a{background:url("/served/shop.test/pens/a.png")}'),
        ("URL( '../a(1).png' )", 'url("/served/shop.test/a(1).png")'),
        (r"u\72l(\2f a.png)", 'url("/served/shop.test/a.png")'),
        ("url(//cdn.test/f.svg?v=1#icon)", 'url("/served/cdn.test/f.svg?v=1#icon")'),
        ('@import /* x */ "/a.css" print;', '@import /**/ "/served/shop.test/a.css" print;'),
        (r"@\69mport'/a.css';", '@import"/served/shop.test/a.css";'),
        ("@import url(/a.css);", '@import url("/served/shop.test/a.css");'),
        (
            'image-set("/a" 1x type("image/png"), url(/b) 2x) "c"',
            'image-set("/served/shop.test/a" 1x type("image/png"), url("/served/shop.test/b") 2x) "c"',
        ),
        ("url(#fade)", 'url("#fade")'),
        ("""url('data:image/svg+xml,<svg a="b"/>')""", r'url("data:image/svg+xml,<svg a=\22 b\22 />")'),
        ("url(file:///etc/passwd) url(javascript:x) url() url(//[)", " ".join(['url("data:,")'] * 4)),
        ("/* url(a.png) */", "/**/"),
        ("\ufeffa{}", "a{}"),
    ],
)
def test_addresses_in_css_lead_to_the_picker(css, expected):
    assert rewrite_css(css, BASE, served) == expected


@pytest.mark.parametrize(
    "css",
    [
        'a::after{content:"url(a.png)"}',
        r".w-1\/2,.a\:b,.c\'d,.\31 0{color:red}",
        "@namespace svg url(http://www.w3.org/2000/svg);",
        '@font-face{src:local("A") format("woff")}',
    ],
)
def test_other_css_is_left_alone(css):
    assert rewrite_css(css, BASE, served) == css


def test_each_element_has_the_offset_of_its_tag():
    markup = (
        "<p>😀 &amp;\r\n<!-- <i> --><script>'<b>'</script><b data-picker-start=0 DATA-PICKER-MARK=1>x</b>"
    )
    assert parsed(markup).find(".//b").attrib == {"data-picker-start": str(markup.index("<b data"))}


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<img src=a.png>", {"src": "/served/shop.test/pens/a.png"}),
        ("<base href=//cdn.test/x/><img src=a.png>", {"src": "/served/cdn.test/x/a.png"}),
        ("<img src=wait.gif data-src=/a.png>", {"src": "/served/shop.test/a.png"}),
        ("<img src=/a.png data-lazy=true>", {"src": "/served/shop.test/a.png"}),
        ("<img srcset='data:,x' data-src=/a.png>", {"src": "/served/shop.test/a.png"}),
        ("<img srcset='/a,b 1x,/c 2x'>", {"srcset": "/served/shop.test/a,b 1x, /served/shop.test/c 2x"}),
        ("<img src=/count width=1 height=1>", {}),
        ("<img src=file:///etc/passwd>", {}),
    ],
)
def test_a_picture_has_the_address_that_it_would_have_on_the_site(markup, expected):
    found = parsed(markup).find(".//img").attrib
    assert {name: found[name] for name in ("src", "srcset") if name in found} == expected


def test_only_style_sheets_are_linked_also_those_that_a_script_switches_on():
    links = parsed(
        """<link rel=StyleSheet href=/a integrity=x>
        <link rel=preload as=style href=/b onload="rel='stylesheet'">
        <link rel=stylesheet href=/c media=print onload="media='all'">
        <link rel=stylesheet href=/d media=print>
        <link rel="alternate stylesheet" href=/e><link rel=prefetch href=/f><link rel=preconnect href=/g>"""
    ).findall(".//link")
    assert [link.attrib for link in links] == [
        {"rel": "stylesheet", "href": f"/served/shop.test/{name}", "media": media}
        for name, media in {"a": "all", "b": "all", "c": "all", "d": "print"}.items()
    ]


def test_a_drawing_uses_only_shapes_of_its_own_page():
    drawing = parsed('<p><svg><use xlink:href="#a"/><use href="/all.svg#a"/><image href="/a"/></svg>').find(
        "body/p/"
    )
    assert [shape.get("href") for shape in drawing] == ["#a", None, "/served/shop.test/a"]


def test_a_file_has_only_its_absolute_resources():
    pictures = parsed("<img src=a.png><img src=https://cdn.test/b.png>", "file:///tmp/a.html").iter("img")
    assert [picture.get("src") for picture in pictures] == [None, "/served/cdn.test/b.png"]


@pytest.mark.parametrize("opening", ["<title>", "<title/>", "<textarea>", "<plaintext>", "<iframe/>"])
def test_a_tag_that_is_never_closed_does_not_swallow_the_page(opening):
    assert parsed(f"<html>{opening}<p>Pen</p>").find(".//p").text == "Pen"


def test_a_feed_shows_all_its_elements():
    item = parsed("<rss><item><title>Pen</title><link>/pen</link></item></rss>").find(".//x-item")
    assert [(child.get("data-picker-xml"), child.text) for child in item] == [
        ("title", "Pen"),
        ("link", "/pen"),
    ]


NAMES = "svg math style title textarea noscript template select table xmp iframe script a img form set object"
PIECES = [
    *(form.format(name) for name in NAMES.split() for form in ("<{}>", "</{}>", "<{} ", "<{}/>")),
    *["<!--", "-->", "<![CDATA[", "]]>", ">", '"', "'", "&lt;", "\\", "\ud800", "<!doctype ", "<?xml "],
    *[" onerror=run() ", " href=javascript:run() ", " src=//other.test/ ", " action=/send ", " title="],
    *["<img src=x onerror=run()>", "<meta http-equiv=refresh content=0>", "<base href=//other.test/>"],
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_markup_gives_a_copy_that_acts(markup):
    copy(markup).encode()
    for element in parsed(markup).iter():
        assert element.tag.rpartition("}")[2] not in ("script", "iframe", "object", "meta", "base", "set")
        for name, value in element.attrib.items():
            assert not name.startswith("on") and name != "action"
            assert name not in ("src", "href") or value.startswith(("/served/", "#"))
