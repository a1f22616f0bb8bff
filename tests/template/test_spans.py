"""Every capture says exactly where on the page it is written."""

import pytest

from scrapy_templates import Template
from scrapy_templates.filters import Refusals
from scrapy_templates.markup import Page


@pytest.mark.parametrize(
    ("source", "page", "written"),
    [
        ("<p>${a}</p>", "<p> <b>x</b> &amp; y\n</p>", ["x</b> &amp; y"]),
        ("<p>${a|html}</p>", "<p><b>x</b></p>", ["<b>x</b>"]),
        ("<p>${a}</p>", "<p> </p>", [""]),
        ("<p>By ${a}, ${b}.</p>", "<p>By <i>Zo&euml;</i>,&nbsp;1999.</p>", ["Zo&euml;", "1999"]),
        ("<p>£${a}</p>", "<p>&pound12</p>", ["12"]),
        ("<p>a ${a} c</p>", "<p><![CDATA[a b c]]></p>", ["b"]),
        ('<a href="${a}" id="${b}">', "<a id=7 href='/x?a&amp;b'>", ["/x?a&amp;b", "7"]),
        ('<a href="...&n=${a}">', '<a href="?a&amp;b&copy=1&n=25">', ["25"]),
        ('<p class="star-${a}">', '<p class="no-star-1  star-4 x">', ["4"]),
        ('<p title="${a}">', "<p title>", [""]),
        ("<script>... n = ${a};</script>", "<script>a<b &amp; n = 5;</script>", ["5"]),
        ("<title>${a} | ${b}</title>", "<title>A &amp; B | C</title>", ["A &amp; B", "C"]),
        ("<ul><repeat><li>${a}</li></repeat></ul>", "<ul><li>x</li><li>y</li></ul>", ["x", "y"]),
    ],
)
def test_captures_have_exact_spans(source, page, written):
    template = Template(source)
    for _ in range(12):  # The later runs take the shortcut.
        (hit,) = template.run(page, spans=True).hits
        assert [page[slice(*capture.span)] for capture in hit.captures] == written
        assert [hit.record] == template.extract(page)


def test_hidden_values_name_their_tag():
    page = '<div><a title="1 <b 2" href="/x">x</a><script id="a<b">5</script></div>'
    template = Template('<div><a href="${url}">${name}</a><script>${n}</script></div>')
    (hit,) = template.run(page, spans=True).hits
    assert hit.span == (0, len(page))
    assert [each.tag_start for each in hit.captures] == [page.index("<a"), None, page.index("<script")]


def test_a_record_inside_is_a_hole():
    page = "<div class=c>a<div class=c>b</div>c</div>"
    outer, inner = Template("<div class=c>${text}</div>").run(page, spans=True).hits
    assert [(each.text, each.holes) for each in outer.captures] == [("a c", (inner.span,))]


def test_a_record_of_the_whole_page_has_no_span():
    (hit,) = Template("<anywhere><b>${a}</b></anywhere>").run("<b>x</b>", spans=True).hits
    assert (hit.span, hit.captures[0].span) == (None, (3, 4))


def test_find_keeps_to_its_range_and_runs_no_filter_unasked():
    seen = []
    template = Template("<b>${a|note}</b>", {"note": lambda value: seen.append(value) or value})
    first, second = template.find(Page("<b>1</b><b>2</b><b>3</b><b>4</b>"), 8, 24)
    assert (first.span, second.span, seen) == ((8, 16), (16, 24), [])
    assert second.record(Refusals()) == {"a": "3"}
