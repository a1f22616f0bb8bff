"""The quick ways through a page's links agree with the thorough ones."""

from urllib.parse import urljoin

from hypothesis import given
from hypothesis import strategies as st

from scrapy_templates.clues.anchors import anchors
from scrapy_templates.clues.links import web_url
from scrapy_templates.clues.paging.evidence import is_plainly_signless, signs_of
from scrapy_templates.markup import Page


def joined(*pieces, most=4):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


@given(
    st.sampled_from(["http://a.example", "https://u@a.example:8/b/c;d?e#f", "HTTP://A.example/b/"]),
    joined("/", "/", "a", ".", "..", "é", "%20", "?", "=", "#", ";", most=6),
)
def test_a_path_resolves_as_in_urljoin(base, rest):
    if not rest.startswith("/"):
        assert web_url(f"/{rest}", Page("", base)) == urljoin(base, f"/{rest}").partition("#")[0]


@given(
    joined("1 ", '<li class="next">', most=2),
    joined(' href="Page$2"', " rel=next", ' TITLE ="Weiter"', ' class="x"', most=2),
    joined("<span>", "</span>", "Desk", "2", "Older", " &gt;", "…", '<img alt="More">', most=3),
)
def test_a_link_that_is_passed_over_has_no_signs(before, attributes, inside):
    (anchor,) = anchors(Page(f"<p>{before}<a{attributes}>{inside}</a>"), "a")
    assert not (is_plainly_signless(anchor) and signs_of(anchor, None, False))
