"""Where a frame says that its hits and values are."""

import pytest

from scrapy_templates import Frame
from scrapy_templates.search.sherlock.frame import PluginFrame
from scrapy_templates.search.sherlock.plugin import parse_plugin

URL = "https://a.example/"


def drawn(frame, page):
    """Each hit as the page with its captures in brackets. A "@" marks one that is not shown as text."""
    result = frame.run(page, URL, spans=True)
    assert result.records == frame.extract(page, URL)
    pages = []
    for hit in result.hits:
        text = page
        for capture in sorted(hit.captures, key=lambda capture: capture.span, reverse=True):
            start, end = capture.span
            hidden = "" if capture.tag_start is None else "@"
            text = f"{text[:start]}[{hidden}{capture.field}:{text[start:end]}]{text[end:]}"
        pages.append(text)
    return pages


def shout(context):
    return context.text.upper()


def overwrite(context):
    context.hit["a"] = "other"


@pytest.mark.parametrize(
    ("ops", "page", "expected"),
    [
        ([["TD"], ["TD", "a|int"]], "<td>1,000</td><td>1,000</td>", "<td>1,000</td><td>[a:1,000]</td>"),
        ([["TD", "a"], ["TD", "a"]], "<td>x</td><td>x</td>", "<td>[a:x]</td><td>x</td>"),
        (
            [["A", "url", "t"]],
            "<a title='href=/1' HREF = '/1'>/1</a>",
            "<a title='href=/1' HREF = '[@url:/1]'>[t:/1]</a>",
        ),
        ([["REGEX", r"id=(\d)>(\d)", "a", "b"]], "<p id=1>1</p>", "<p id=[@a:1]>[b:1]</p>"),
        ([["REGEX", r"n=(\d)", "a"]], "<script>a<b; n=4</script>", "<script>a<b; n=[@a:4]</script>"),
        ([["DATA", "is ", "!", "a"]], "x is x!", "x is [a:x]!"),
        ([["CALLBACK", shout, "is ", "!", "a"]], "x is x!", "x is [a:x]!"),
        ([["TD", "a"], ["CALLBACK", overwrite, "", ""]], "<td>x</td>y", "<td>x</td>y"),
        ([["TEMPLATE", "<p id=${a}>is ${b}</p>"]], "<p id=1>is 1</p>", "<p id=[@a:1]>is [b:1]</p>"),
        ([["XPath", "//li[2]", "a"]], "<li>x<li><b>x</b></li>", "<li>x<li>[a:<b>x</b>]</li>"),
        ([["XPath", "//p[2]/@id", "a"]], "<p id=1><p id=1>", "<p id=1><p id=[@a:1]>"),
        ([["XPath", "//p/text()[2]", "a"]], "<p>x<b>x</b>x</p>", "<p>x<b>x</b>[a:x]</p>"),
        ([["DIV", [["XPath", "b", "a"]]]], "<b>x</b><div><b>x</b></div>", "<b>x</b><div><b>[a:x]</b></div>"),
        ([["XPath", "count(//p)", "a"]], "<p>1</p>", "<p>1</p>"),
        # Opcodes inside a node read markup that lxml wrote, whose offsets are not the page's.
        ([["XPath", "//p", [["A", "url", "t"]]]], "<p><a href=/1>x</a></p>", "<p><a href=/1>x</a></p>"),
    ],
)
def test_each_value_has_its_own_place(ops, page, expected):
    assert drawn(Frame(["HTML", ops]), page) == [expected]


def test_a_cleaned_page_gives_no_places():
    frame = Frame(["TidyXML", "remove_scripts", [["XPath", "//p", "a"]]])
    assert drawn(frame, "<p>x</p>") == ["<p>[a:x]</p>"]
    assert drawn(frame, "<script></script><p>x</p>") == ["<script></script><p>x</p>"]


def test_consumed_parts_are_holes():
    page = "<div>a <b>b</b> c</div>"
    [hit] = Frame(["HTML", [["DIV", [["TAG", "b"], ["RESIDUE", "rest"]]]]]).run(page, spans=True).hits
    [capture] = hit.captures
    assert (capture.text, capture.span, capture.holes, hit.span) == ("a c", (5, 17), ((7, 15),), None)


def test_a_hit_has_the_captures_of_its_own_section():
    section = ["DIV", [["TAG", "h2", "group"], ["HIT*", [["TAG", "p", "name"]]]]]
    page = "<div><h2>A</h2><p>x</p></div><div><h2>A</h2><p>x</p></div>"
    assert drawn(Frame(["HTML", [section, section]]), page) == [
        "<div><h2>[group:A]</h2><p>[name:x]</p></div><div><h2>A</h2><p>x</p></div>",
        "<div><h2>A</h2><p>x</p></div><div><h2>[group:A]</h2><p>[name:x]</p></div>",
    ]


@pytest.mark.parametrize("row", [["TAG", "li", "a"], ["XPath", "//li", "a"], ["TEMPLATE", "<li>${a}</li>"]])
def test_a_hit_spans_what_its_round_took_and_only_when_asked(row):
    frame = Frame(["HTML", [["TAG", "h1", "title"], ["HIT*", [row]]]])
    page = "<h1>T</h1><li>x</li> <li>y</li>"
    hits = frame.run(page, spans=True).hits
    assert [page[slice(*hit.span)] for hit in hits] == ["<li>x</li>", "<li>y</li>"]
    assert [(hit.span, hit.captures) for hit in frame.run(page).hits] == [(None, ())] * 2


def test_a_sherlock_item_has_places_past_its_banner():
    plugin = parse_plugin(
        '<search action="https://find.example/"><interpret resultItemStart="<li>" resultItemEnd="</li>"'
        ' bannerStart="<i>" bannerEnd="</i>" priceStart="Price:" priceEnd="<br>">'
    )
    item = "<li><i><a href=/ad>Ad</a></i><a href=/1>Pen</a>Price:5<br></li>"
    page = f"<h1>Results</h1>{item}"
    [hit] = PluginFrame(plugin).run(page, URL, spans=True).hits
    written = {capture.field: page[slice(*capture.span)] for capture in hit.captures}
    assert written == {"url": "/1", "title": "Pen", "price": "5", "detail": item}
    assert page[slice(*hit.span)] == item
