"""On sloppy HTML, simple templates give what html5lib, which follows the HTML standard, finds."""

from functools import cache
from random import Random

import html5lib
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_templates import Template

from .sloppy import INLINES, PageWriter

NAMES = INLINES + ["p", "div", "h2", "li", "dt", "dd", "tr", "td", "caption", "option", "rt"]
NAMES += ["title", "textarea", "xmp"]
compiled = cache(Template)


def letters(text):
    """White space is left out, since we put a space where a block starts and html5lib does not."""
    return "".join((text or "").split())


def text_in(element):
    if not isinstance(element.tag, str) or element.tag in ("script", "style"):
        return ""
    return (element.text or "") + "".join(text_in(child) + (child.tail or "") for child in element)


def parse(page):
    return html5lib.parse(page, namespaceHTMLElements=False)


@given(st.integers(0, 2**32))
def test_each_element_has_the_text_that_html5lib_gives_it(seed):
    page = PageWriter(Random(seed)).page()
    tree = parse(page)
    for name in NAMES:
        elements = list(tree.iter(name))
        if name in ("tr", "td"):  # One that holds another is taken for page layout.
            elements = [each for each in elements if each.find(f".//{name}") is None]
        records = compiled(f'<{name} id="${{id}}">${{text}}</{name}>').extract(page)
        assert [record["id"] for record in records] == [each.get("id") for each in elements], (name, page)
        for record, element in zip(records, elements, strict=True):
            # A record leaves out the text of the records inside it.
            if element.find(f".//{name}") is None:
                assert letters(record["text"]) == letters(text_in(element)), (name, record, page)


@given(st.integers(0, 2**32), st.sampled_from(["li", "td", "dd", "p"]), st.sampled_from(INLINES))
def test_a_field_is_taken_from_the_element_that_html5lib_puts_it_in(seed, outer, inner):
    page = PageWriter(Random(seed)).page()
    source = f'<{outer} id="${{id}}"><optional><{inner}>${{text}}</{inner}></optional></{outer}>'
    found = {record["id"]: letters(record["text"]) for record in compiled(source).extract(page)}
    for element in parse(page).iter(outer):
        if element.find(f".//{outer}") is None:
            field = element.find(f".//{inner}")
            assert found[element.get("id")] == ("" if field is None else letters(text_in(field))), page


# The rows of the table of differences in docs/templates.md: a page, a tag, our texts and html5lib's.
DIFFERENCES = [
    ("<p><b>a<p>b</p>", "b", ["a"], ["a", "b"]),
    ("<div><span>a</div><div>b</span></div>", "span", ["ab"], ["a"]),
    ("<p>a<div>b</div></p>", "p", ["ab"], ["a", ""]),
    ("<body><div>a<div>b</div>c</body>", "div", ["a", "b"], ["abc", "b"]),
    ("<p><i/>a</p>", "i", [""], ["a"]),
    ("<script src=a.js /><b>a</b>", "b", ["a"], []),
    ("<textarea><b>a</b>", "b", ["a"], []),
    ("<iframe><b>a</b></iframe>", "b", ["a"], []),
    ("<p><![CDATA[a]]></p>", "p", ["a"], [""]),
    ("<table><tr><b>a</b><td>b</table>", "tr", ["ab"], ["b"]),
    ("<div><td>a</td></div>", "td", ["a"], []),
    ("<p class=a<b>a</b>", "b", ["a"], []),
    ("<ul><li>a<li>b", "li", ["a"], ["a", "b"]),
]


@pytest.mark.parametrize(("page", "name", "ours", "theirs"), DIFFERENCES)
def test_a_deliberate_difference(page, name, ours, theirs):
    records = compiled(f"<{name}>${{text}}</{name}>").extract(page)
    assert [letters(record["text"]) for record in records] == ours
    assert [letters(text_in(element)) for element in parse(page).iter(name)] == theirs
