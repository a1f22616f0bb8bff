"""Links and data are the same whether Python finds their tags or the compiled engine skims for them."""

import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scrapy.http import HtmlResponse

from scrapy_templates import Next, Pattern, Template
from scrapy_templates.clues.anchors import anchors
from scrapy_templates.clues.paging.candidates import links_and_buttons, links_near_next
from scrapy_templates.clues.paging.evidence import signs_of
from scrapy_templates.data import data_in
from scrapy_templates.markup import Page, text_of
from scrapy_templates.template import engine
from tests.support.engines import needs_rust, using

pytestmark = needs_rust

URL = "http://a.example/a/b?p=1"
HIDERS = ("<!--", "-->", "<script>", "</script>", '<i title="', '">', "é€😀" * 20)


def joined(*pieces, most=4):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


def mixed(tags, *pieces):
    return st.lists(tags | st.sampled_from([*pieces, *HIDERS]), max_size=8).map("".join)


def on_both_engines(read):
    results = []
    for name in ("python", "rust"):
        with using(name):
            results.append(read())
    return results


def response_of(markup, url=URL):
    return HtmlResponse(url, body=markup, encoding="utf-8")


LINKS = st.builds(
    '<{} href="{}{}">x</a>'.format,
    st.sampled_from(["a", "A class=disabled", "area", "a href=/b/"]),
    st.sampled_from(
        ["", "", "/", "/", "//", "http://", "https://b.example/", "//b.example:0/", "http://b:99999/", "tel:"]
    ),
    joined(
        "a", "a/", "b", "/", "../", ".", "?p=1", "#x", "&#97;", "é", " ", "\t", "\\", ";", ":", "[", most=5
    ),
)


@given(
    mixed(LINKS, '<base href="/b/c">', '<base href="mailto:a">', '<base href="//[">'),
    st.sampled_from(["/a/", "/a/a", "a", "é", "?p=", "/b", "https://b.example/a", re.compile("b$")]),
)
def test_a_pattern_finds_the_same_links(markup, prefix):
    python, rust = on_both_engines(lambda: Pattern(prefix).find(response_of(markup)))
    assert python == rust


CONTROLS = st.builds(
    "<{0}{1}>{2}</{0}>".format,
    st.sampled_from(["a", "a", "a", "button", "link", "input"]),
    joined(
        ' href="?p=2"', ' href="?p=1"', " rel=NEXT", ' rel="n&#101;xt"', ' TITLE="Weiter - 2"', " value=Older"
    ),
    joined("<span>", "Desk", "1", "2", "Older", " &gt;", "…", '<img alt="More">', "<li>", "x" * 4000, most=2),
)
PAGERS = mixed(CONTROLS, "1 ", '<li class="next">', "Next", '<ul class="pager">', '<a href="?p=2" rel=next')


@given(PAGERS)
@example('<a href="?p=1">Desk</a> 1 <a href="?p=2">2</a>')
def test_no_link_with_a_sign_is_passed_over(markup):
    with using("rust"):
        kept = {anchor.tag.start() for anchor in links_and_buttons(Page(markup, URL))}
    previous = None
    for anchor in anchors(Page(markup, URL), "a", "link", "button", "input"):
        if signs_of(anchor, previous, True):
            assert {anchor.tag.start(), (previous or anchor).tag.start()} <= kept
        previous = anchor


@given(PAGERS)
def test_next_finds_the_same_link(markup):
    def read():
        near = [(anchor.tag.span(), anchor.end) for anchor in links_near_next(Page(markup))]
        return near, Next().find(response_of(markup))

    python, rust = on_both_engines(read)
    assert python == rust


def test_plain_links_are_passed_over():
    markup = '<a href="/1">Desks</a><a href="/2">Chairs</a><a href="/3">Older</a><a href="/4">Lamps</a>\n'
    with using("rust"):
        assert [anchor.text for anchor in links_and_buttons(Page(markup))] == ["Chairs", "Older"]
        assert engine.skimmer_of(Page(markup)).links_under(["/2"], "/") == [markup.index('<a href="/2"')]


DATA = st.builds(
    str.format,
    st.sampled_from(
        [
            "<script>x = {}</script>",
            "<SCRIPT type=application/json data-a=[1]>{}</script>",
            "<script/>{}",
            "<b data-a = ' {}'>",
            "<b data-a='{}'",
            "</b a='{}'>",
            '<script>self.__next_f.push([1, "1:[2]\\n"]); y = {}</script>',
        ]
    ),
    st.sampled_from(
        ['{"id": 1}', '{"no": 1}', r'{"\u0069d": 1}', r"{'\x69d': 1}", '&#123;"&#105;d": 1}', '{"id": ']
    ),
)


@given(mixed(DATA, '<?xml version="1.0"?>'), st.sampled_from([(), [{"id"}], [{"id", "@"}, {"no"}]]))
def test_the_same_data_is_found(markup, keys):
    def read():
        page, broken = Page(markup), []
        engine.skimmer_of(page)
        # A first search leaves nothing behind that misleads a second.
        list(data_in(page, 0, len(markup), [{"no"}]))
        return list(data_in(page, 0, len(markup), keys, broken)), broken

    python, rust = on_both_engines(read)
    assert python == rust


@given(PAGERS, st.integers(0, 200), st.integers(0, 200))
def test_the_text_between_two_places_is_the_same(markup, start, length):
    with using("rust"):
        text = engine.skimmer_of(Page(markup)).text_between(start, start + length)
    assert text == text_of(markup[start : start + length])


@pytest.mark.parametrize(
    "markup",
    [
        *(
            f"<script>x = {{'{at}type': 1}}</script>"
            for at in ["@", r"\@", r"\u0040", r"\x40", r"\u{40}", r"\100"]
        ),
        *(f"""<b data-a='{{"{at}type": 1}}'>""" for at in ["&#64;", "&#x40;", "&commat;"]),
    ],
)
def test_an_at_sign_is_found_however_it_is_written(markup):
    template = Template('{"@type": ${kind}}')
    assert on_both_engines(lambda: template.extract(markup)) == [[{"kind": 1}]] * 2
