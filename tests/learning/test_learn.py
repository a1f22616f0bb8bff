import json
import re
from datetime import date, datetime
from decimal import Decimal

import pytest
from scrapy.http import HtmlResponse

from scrapy_templates import LearnError, learn


def page(inside):
    return f'<html><body><nav><a href="/">Home</a></nav><div class="offer-sheet">{inside}</div></body></html>'


def learned(form, *rows):
    """What a template learned from all rows but the last gives for the last."""
    pairs = [(page(form.format(*written)), {"x": value}) for *written, value in rows]
    return learn(pairs[:-1]).extract(pairs[-1][0]), [pairs[-1][1]]


@pytest.mark.parametrize(
    ("form", "rows"),
    [
        (
            "<p>Was <b>£{}</b></p>",
            [("1,200.50", Decimal("1200.50")), ("3", Decimal(3)), ("9.10", Decimal("9.1"))],
        ),
        ("<p>Weighs {} kg</p>", [("2,5", 2.5), ("0,75", 0.75), ("10,2", 10.2)]),
        (
            "<time>{}</time>",
            [
                ("03/04/2020", date(2020, 4, 3)),
                ("13/04/2020", date(2020, 4, 13)),
                ("01/02/2021", date(2021, 2, 1)),
            ],
        ),
        ("<p>Ships in {} days</p>", [("1-12", 12), ("2-5", 5), ("3-7", 7)]),
        ("<p>{} °C</p>", [("-12", -12), ("5", 5), ("-7", -7)]),
        (
            "<p>${}<sup>{}</sup></p>",
            [(n, cents, Decimal(f"{n}.{cents}")) for n, cents in [(5, 99), (12, 50), (7, 25)]],
        ),
        ("<script>s = {{cost: {}}}</script>", [(n, Decimal(n)) for n in ("1.5", "2.25", "3.125")]),
        ("<time>{}</time>", [(f"24/01/0{day}", date(2024, 1, day)) for day in (5, 6, 7)]),
        (
            "<p>Posted on {} May 2024 by {}</p>",
            [(day, who, date(2024, 5, day)) for day, who in [(9, "Kim"), (21, "Ann Lee"), (3, "Bo")]],
        ),
        ('<img src="/i/{}.jpg">', [("a1", "a1"), ("b2", "b2"), ("c3", "c3")]),
        (
            "<p>By <b>{}</b> and <i>{}</i></p>",
            [("A", "B", "A and B"), ("C", "D", "C and D"), ("E", "F", "E and F")],
        ),
        ("<p>{}<br>{}<br>{}</p>", [("a", "b", "c", "b"), ("d", "e", "f", "e"), ("g", "h", "i", "h")]),
        ("<p>Pay ${{x}}... &lt;b&gt; \\{}</p>", [("one", "one"), ("two", "two"), ("six", "six")]),
        ("<script>var sku = '{}';</script>", [("K-1", "K-1"), ("K-2", "K-2"), ("K-3", "K-3")]),
        (
            '<b class="cost_{}">{}</b><b>0</b>',
            [("3fa9x", "1", "1"), ("3fa9x", "2", "2"), ("77bq1", "3", "3")],
        ),
        ("<p>{}, {}</p>", [("A, Inc", "Oslo", "Oslo"), ("B", "Rome", "Rome"), ("C, D, E", "Bern", "Bern")]),
    ],
)
def test_kinds_of_value(form, rows):
    given, wanted = learned(form, *rows)
    assert given == wanted


def test_values_in_linked_data():
    def example(name, *steps):
        data = {
            "author": {"name": "Kim"},
            "name": name.replace("&", "&amp;"),
            "steps": [{"text": s} for s in steps],
        }
        return page(f'<script type="application/ld+json">{json.dumps(data)}</script>'), {"steps": list(steps)}

    template = learn([example("Pie", "Mix", "Bake"), example("Tea", "Boil", "Pour", "Sip")])
    last, values = example("Jam", 'Stir "well"', "Cool")
    assert template.extract(last) == [values]


def test_an_absolute_link():
    pairs = [
        (
            HtmlResponse(
                "http://shop.example/a/", body=page(f'<a class="maker" href="m{n}">go</a>').encode()
            ),
            n,
        )
        for n in range(3)
    ]
    template = learn([(response, {"u": f"http://shop.example/a/m{n}"}) for response, n in pairs[:2]])
    assert template.extract(pairs[2][0]) == [{"u": "http://shop.example/a/m2"}]


def test_a_field_that_some_pages_lack():
    template = learn(
        [
            (page("<h1>A</h1><p><s>9</s><b>7</b></p>"), {"name": "A", "was": "9"}),
            (page("<h1>B</h1><p><b>5</b></p>"), {"name": "B", "was": None}),
        ]
    )
    assert template.extract(page("<h1>C</h1><p><b>4</b></p>")) == [{"name": "C", "was": None}]


def test_being_first_in_an_ancestor_does_not_beat_a_label():
    def facts(**values):
        return page(
            "".join(f'<span class="k">{k}</span><span class="v">{v}</span>' for k, v in values.items())
        )

    template = learn([(facts(Colour=x, Size="L"), {"x": x}) for x in ("red", "blue")])
    assert template.first(facts(Size="M", Colour="green")) == {"x": "green"}


def test_being_the_first_link_does_not_beat_the_links_words():
    def links(**urls):
        tags = "".join(f'<a class="outward" href="{url}">{words}</a>' for words, url in urls.items())
        return page(f"<h1>The makers of {urls['Website']}, and where to find them</h1>{tags}")

    template = learn([(links(Website=x, Map="/map"), {"x": x}) for x in ("//a.example", "//b.example")])
    assert template.first(links(Map="/map", Website="//c.example")) == {"x": "//c.example"}


ROWS = [{"name": name, "n": str(n)} for n, name in enumerate(["Pen", "Ink", "Pad", "Nib", "Gum"], 11)]


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("<table><tr><th>Name<th>N", "<tr><td>{name}<td>-<td>{n}"),
        ("<table><tr><td>Name<td>N", '<tr><td><a href="/{n}">{name}</a><td>{n}'),
        ("<dl>", "<dt>{name}<dd>{n}"),
        ("<hr>", "<b>{name}</b> costs {n}<br>"),
        ("<ul>", "<li>{name} ({n})"),
        ("<div>", '<div class="card"><div><h3>{name}</h3></div><span data-n="{n}"></span></div>'),
    ],
)
def test_kinds_of_list(head, row):
    whole = page(
        head + "".join(row.format(**each) for each in ROWS) + head.partition(">")[0].replace("<", "</") + ">"
    )
    found = learn([(whole, ROWS[:3])]).extract(whole)
    assert [record for record in found if record["name"] != "Name"] == ROWS


def test_a_value_that_the_first_records_share_is_not_taken_from_the_next_one():
    rows = [{"name": name, "n": f"n{n}"} for n, name in enumerate(["Pen", "Pen", "Pen", "Pen", "Ink", "Gum"])]
    whole = page(
        "<dl>" + "".join("<dt><b>{name}</b><dd><i>{n}</i>".format(**each) for each in rows) + "</dl>"
    )
    assert learn([(whole, rows[:3])]).extract(whole) == rows


def test_a_field_left_out_of_a_record_may_have_any_value():
    whole = page("".join("<p><a>{name}</a><b>{n}</b></p>".format(**each) for each in ROWS))
    assert learn([(whole, [ROWS[0], {"name": "Ink"}])]).extract(whole) == ROWS


ONE = page("<h1>Oak desk</h1>")


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([], "there are no pages to learn from"),
        (
            [(ONE, {"t": "Oak dsk"})],
            "the value of \"t\", 'Oak dsk', is on no page; the nearest text is 'Oak desk'",
        ),
        ([(page("<b>£249.00</b>"), {"t": "249"})], "is on no page; the nearest text is '£249.00'"),
        ([(ONE, {"t": None})], '"t" has no value in any example'),
        ([(ONE, {"a b": "x"})], "'a b' cannot name a field"),
        ([(ONE, {"t": {"a": 1}})], '"t": expected text, a number, a date, None or a list of those'),
        *(
            ([(ONE, {"t": value})], '"t": expected text')
            for value in ({"a"}, b"Oak", datetime(2024, 1, 2, 3))
        ),
        ([(ONE, "Oak desk")], "example 1: expected (page, a dict of values)"),
        ([("", {"t": "x"})], "page 1 is empty, or has no tags"),
        (
            [(ONE, {"t": "Oak desk"}), (ONE, {"t": "Home"})],
            "examples 1 and 2 contradict each other: their pages are identical",
        ),
        ([(ONE, {"t": "Oak desk"}), (ONE, [{"t": "Home"}])], "some show one record, and some a list of them"),
        (
            [(ONE, {"t": "Oak desk"}), ("<table><tr><td><b>x</table>", {"t": "x"})],
            "as if from a different site",
        ),
    ],
)
def test_examples_that_cannot_be_learned_from(examples, message):
    with pytest.raises(LearnError, match=re.escape(message)):
        learn(examples)


def test_warnings():
    with pytest.warns(UserWarning, match="one example is weak evidence"):
        learn([(ONE, {"t": "Oak desk"})])
    with pytest.warns(UserWarning, match="\"t\" of example 2 is 'Stool', not 'Lamp'; 'Lamp' is not on"):
        learn([(ONE, {"t": "Oak desk"}), (page("<h1>Stool</h1>"), {"t": "Lamp"})])


def test_a_warning_shows_where_two_long_values_differ():
    start = "A desk of solid oak, oiled by hand, with room for two screens and a "
    with pytest.warns(UserWarning, match="is …r two screens and a lamp', not …r two screens and a plant'; "):
        learn([(ONE, {"t": "Oak desk"}), (page(f"<h1>{start}lamp</h1>"), {"t": f"{start}plant"})])


def test_a_warning_names_the_record_of_a_list():
    rows = "".join(f"<li><b>{name}</b><i>{name[0]}1</i></li>" for name in ("Desk", "Stool", "Lamp"))
    records = [{"n": "Desk", "code": "D1"}, {"n": "Stool", "code": "S1"}, {"n": "Lamp", "code": "X9"}]
    with pytest.warns(UserWarning, match="\"code\" of record 3 of example 1 is 'L1', not 'X9'"):
        learn([(page(f"<ul>{rows}</ul>"), records)])
