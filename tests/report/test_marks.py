import pytest
from parsel import Selector

from scrapy_templates import Frame, Template
from scrapy_templates.markup import Page
from scrapy_templates.report import Trial, render


def copy_of(extractor, page):
    report = render("name", "source", [Trial(extractor, "page", Page(page))])
    return Selector(Selector(report.decode()).css("iframe").attrib["srcdoc"])


def marked(copy, within=""):
    return [(mark.attrib["title"], mark.css("::text").get()) for mark in copy.css(f"{within} mark")]


@pytest.mark.parametrize(
    ("source", "page", "marks"),
    [
        ("<p>Tea: ${a} of ${b}</p>", "<p>Tea:  Tea of A&amp;B</p>", [("a", "Tea"), ("b", "A&B")]),
        ("<p>${a}</p>", "<p>x<b>y</b></p>", [("a", "x"), ("a", "y")]),
        ("<t>${a}</t>", "<t><![CDATA[<b>]]></t>", [("a", "<b>")]),
        ("<li>${a}</li>", "<li>x<ul><li>y</li></ul></li>", [("a", "x"), ("a", "y")]),
        ('<a href="/p/${a}">', '<a href="/q/1"></a><a href="/p/2"></a>', [("a", "a: 2")]),
        ("<script>n = ${a};</script>", "<script>n = 4;</script>", [("a", "a: 4")]),
        (
            '<p><repeat><img src="${a}"></repeat></p>',
            '<img src="x"><p><img src="x"><img src="x"></p>',
            [("a", "a: x")] * 2,
        ),
        (
            '<anywhere><meta content="${a}"></anywhere><b>${b}</b>',
            '<meta content="x"><b>1</b><b>2</b>',
            [("a", "a: x"), ("b", "1"), ("b", "2")],
        ),
    ],
)
def test_exactly_the_captures_are_marked(source, page, marks):
    assert marked(copy_of(Template(source), page)) == marks


def test_marks_stay_in_their_own_record_and_near_misses_have_none():
    page = '<li><a href="x">Pen</a></li>' + '<li><a href="x">Pen</a><i></i></li>' * 20
    copy = copy_of(Template('<li><a href="${url}">${name}</a><i></i></li>'), page)
    assert marked(copy, "[data-record]") == [("url", "url: x"), ("name", "Pen")] * 20
    assert (len(copy.css("[data-miss]")), marked(copy, "[data-miss]")) == (1, [])


def test_a_frames_values_are_marked_but_not_its_bogus_ones():
    row = ["TR", [["TD", [["A", "url", "title"]]], ["TD"], ["TD", "pay|int"]]]
    frame = Frame(["HTML", [["TABLE", [["HIT*", [row]], ["BOGUS", -1]]]]])
    page = '<table><tr><td><a href="/1">Cook</a><td>Cook<td>21<tr><td>Mean<td><td>21</table>'
    assert marked(copy_of(frame, page)) == [("url", "url: /1"), ("title", "Cook"), ("pay", "21")]


def test_a_frames_value_is_marked_as_written_though_a_filter_changed_it():
    frame = Frame(["HTML", [["HIT*", [["XPath", "//li", [["XPath", "b", "pay|int"]]]]]]])
    copy = copy_of(frame, "<p>21000</p><li><b> 21,000 </b></li>")
    assert marked(copy) == marked(copy, "[data-record]") == [("pay", "21,000")]


def test_remarks_hold_only_what_calls_for_attention():
    def remarks(extractor, page):
        return Trial(extractor, "page", Page(page)).remarks

    frame = Frame(["HTML", [["TAG", "b", "name"], ["TAG", "i", "note"]]])
    assert remarks(frame, "<b>x</b><i>y</i>") == remarks(Template("<b>${name}</b>"), "<b>x</b>") == ""
    assert "never took anything" in remarks(frame, "<b>x</b>")
    assert "Times that" not in remarks(frame, "<b>x</b>")
    assert remarks(frame, "<p>") == frame.explain("<p>")
