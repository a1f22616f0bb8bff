"""An <each> with fields outside it, given values, and the points that both are built on."""

from dataclasses import replace

import pytest

from scrapy_templates import Template, TemplateSyntaxError
from scrapy_templates.markup import Page
from scrapy_templates.template import engine
from scrapy_templates.template.compiler import compile_template
from scrapy_templates.template.program import Anywhere
from scrapy_templates.template.syntax import highlights, parse, to_source

URL = "https://shop.example/p/17"
SECTIONS = "<h1>T</h1><h2>A</h2><ul><li>1<li>2</ul><h2>B</h2><h2>C</h2><ul><li>3</ul>"
FLAGS = "<li><b>a</b><i class=out>Sold</i></li><li><b>b</b></li>"

CASES = [
    ("<h2>${s}</h2><each><li>${x}</li></each>", SECTIONS, [("A", "1"), ("A", "2"), ("C", "3")]),
    (
        "${n=position}<h1>${t}</h1><each><h2>${s}</h2><each><li>${x}</li></each></each>",
        SECTIONS,
        [(1, "T", "A", "1"), (2, "T", "A", "2"), (3, "T", "C", "3")],
    ),
    (
        "<h2>${s}</h2><optional><each><li>${x}</li></each></optional>",
        SECTIONS,
        [("A", "1"), ("A", "2"), ("B", None), ("C", "3")],
    ),
    (
        '<h1>${t}</h1><repeat as="r"><h2>${s}</h2><each><li>${x}</li></each></repeat>',
        SECTIONS,
        [("T", [{"s": "A", "x": "1"}, {"s": "A", "x": "2"}, {"s": "C", "x": "3"}])],
    ),
    ("<each><li>${x}</li></each>", SECTIONS, [("1",), ("2",), ("3",)]),
    (
        "<p><each><i>${x}</i></each><b>${y}</b></p>",
        "<p><i>1</i><i>2</i><b>z</b></p>",
        [("1", "z"), ("2", "z")],
    ),
    ("<h2>${s}</h2><each><u>${x}</u></each><split><h1>${s}</h1>", SECTIONS, [("T", None)]),
    ("<ul>${n=position}<each><li>${x}</li></each></ul>", SECTIONS, [(1, "1"), (2, "2"), (3, "3")]),
    ('<h1>${t}</h1>${u=url}${s="a|}\\""}${f=1.5}${z=null}', SECTIONS, [("T", URL, 'a|}"', 1.5, None)]),
    (
        "${id=url|split:/p/}<anywhere><h1>${t}</h1></anywhere>",
        SECTIONS,
        [(["https://shop.example", "17"], "T")],
    ),
    ("${u=url}<anywhere><h5>${t}</h5></anywhere>", SECTIONS, []),
    ("<p>a ${k=0}b ${x}</p>", "<p>a b c</p>", [(0, "c")]),
    (
        "<li><b>${x}</b><optional><i class=out>${o=true}</i></optional></li>",
        FLAGS,
        [("a", True), ("b", None)],
    ),
    ("<li>${o=false}<optional><i class=out>${o=true}</i></optional></li>", FLAGS, [(True,), (False,)]),
    ("<li><optional>${o=1}<anywhere><i></i></anywhere></optional></li>", FLAGS, [(1,), (None,)]),
    ("<p><repeat><i>${k=1}</i><split><b>${k=2}</b></repeat></p>", "<p><b></b><i></i></p>", [([2, 1],)]),
    ("<tr><td>${a}</td>${k=1}<td>${b}</td></tr>", "<tr><td>1<td>2</tr>", [("1", 1, "2")]),
]


@pytest.mark.parametrize(("source", "page", "expected"), CASES)
def test_records(source, page, expected):
    template = Template(source)
    for _ in range(12):  # The shortcut starts only after some uses.
        records = template.extract(page, URL)
        assert [tuple(record.values()) for record in records] == expected
    assert template.first(page, URL) == next(iter(records), None)
    assert [hit.record for hit in template.run(page, URL, spans=True).hits] == records
    assert template.explain(page, URL)
    for readable in (False, True):
        assert Template(to_source(*parse(source), readable=readable)).extract(page, URL) == records


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("<b>${x=Acme}</b>", "expected url, position"),
        ("<b>${x=NaN}</b>", "expected url, position"),
        ("<b>${x=[1]}</b>", "expected url, position"),
        ("<b>${x=}</b>", "expected url, position"),
        ('<a href="${x=url}">', "between tags"),
        ("<b>${x=url|html}</b>", "reads markup"),
        ("${x=url}", "alone match nothing"),
        ("<b>${x}</b><optional>${y=1}</optional>", "empty <optional>"),
        ("<b>${x}</b><each><optional><i>${y}</i></optional></each>", "no required tag"),
    ],
)
def test_mistakes(source, reason):
    with pytest.raises(TemplateSyntaxError, match=reason):
        Template(source)


def test_bogus_hits_have_no_position():
    hits = Template("<li>${n=position}</li>").run(SECTIONS, bogus=1).hits
    assert [hit.record["n"] for hit in hits if not hit.bogus] == [1, 2]


def test_a_given_text_is_highlighted_whole():
    assert [(each.start, each.end, each.name) for each in highlights('${a="}{"}')] == [(0, 9, "a")]


@pytest.mark.parametrize(("page", "alternative"), [("<i>x</i>", 1), ("<u>x</u>", None)])
def test_an_anywhere_reports_its_range_and_alternative(page, alternative):
    program, _ = compile_template("<anywhere><b>${x}</b><split><i>${x}</i></anywhere>")
    steps = [
        replace(step, point=7) if isinstance(step, Anywhere) else step for step in program.as_written.steps
    ]
    program = replace(program, as_written=program.as_written._replace(steps=tuple(steps)))
    (match,) = engine.search(program, Page(page), 0, len(page)).matches()
    (reached,) = match.taken
    assert reached[:4] == (7, 0, len(page), alternative)
    assert match.only_reports == (alternative is None) == (not reached.taken)
