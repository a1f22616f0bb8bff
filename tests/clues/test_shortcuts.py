"""The quick ways through a page's links agree with the thorough ones."""

import re
from urllib.parse import urljoin

from hypothesis import given
from hypothesis import strategies as st
from scrapy.http import HtmlResponse

from scrapy_templates import Pattern
from scrapy_templates.clues.anchors import anchors
from scrapy_templates.clues.paging.evidence import is_plainly_signless, signs_of
from scrapy_templates.markup import Page


def joined(*pieces, most=4):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


@given(
    st.sampled_from(["http://a.example", "https://u@a.example:8/b//c/d;e?f#g", "HTTP://A.example/b/"]),
    st.sampled_from(["", "", "/", "../", "http://b.example/", "https://b.example:8080/"]),
    joined("/", "a", "a", "b/", ".", "..", "../", "é", "%20", "?", "=", "#", ";", ",", most=6),
)
def test_a_link_resolves_as_in_urljoin(base, folder, rest):
    page = Page("", base)
    for link in (f"{folder}a", folder + rest):
        assert page.absolute(link) == urljoin(base, link)


@given(
    joined("1 ", '<li class="next">', most=2),
    joined(' href="Page$2"', " rel=next", ' TITLE ="Weiter"', ' class="x"', most=2),
    joined("<span>", "</span>", "Desk", "2", "Older", " &gt;", "…", '<img alt="More">', most=3),
)
def test_a_link_that_is_passed_over_has_no_signs(before, attributes, inside):
    (anchor,) = anchors(Page(f"<p>{before}<a{attributes}>{inside}</a>"), "a")
    assert not (is_plainly_signless(anchor) and signs_of(anchor, None, False))


@given(
    st.sampled_from(["/a/", "/a", "a", "?p=", "http://b.example/a/", "http://b.example", "/a/b?p"]),
    st.sampled_from(["", "/", "/", "http://b.example/", "http://a.example/", "http://b.example:port/"]),
    joined("a", "a/", "b", "/", "../", "?p=1", "#x", "&#97;"),
)
def test_a_prefix_finds_what_its_regular_expression_does(prefix, folder, rest):
    url = "http://a.example/a/b"
    response = HtmlResponse(url, body=f'<a class="x" href="{folder}{rest}">x</a>', encoding="utf-8")
    quick, thorough = Pattern(prefix), Pattern(re.compile(f"^{re.escape(urljoin(url, prefix))}"))
    assert quick.find(response) == thorough.find(response)
