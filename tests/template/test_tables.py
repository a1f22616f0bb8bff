"""Tables read by their headings."""

import json
import pickle
from pathlib import Path

import pytest

from scrapy_templates import Template
from scrapy_templates.template.compiler import compile_template
from scrapy_templates.template.engine.python import shortcut

from .test_program import assert_plain

CASES = [
    case
    for name in ("tables.json", "more_tables.json")
    for case in json.loads((Path(__file__).parent.parent / "cases" / name).read_text(encoding="utf-8"))
]
HOURS = Template('<tr><td under="Town">${town}</td><td under="Opens">${opens}</td></tr>')


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
@pytest.mark.parametrize("uses", [0, 1000], ids=["shortcut", "matcher"])
@pytest.mark.usefixtures("each_engine")
def test_case(case, uses, monkeypatch):
    monkeypatch.setattr(shortcut, "USES_BEFORE_COMPILING", uses)
    template = Template(case["template"])
    assert template.extract(case["page"]) == case["records"]
    result = template.run(case["page"], spans=True)
    assert [hit.record for hit in result.hits] == case["records"]
    if "near_misses" in case:
        assert len(result.misses) == case["near_misses"]


def test_every_case_has_a_plain_program_and_an_explanation():
    for case in CASES:
        program = compile_template(case["template"]).program
        assert_plain(program)
        assert pickle.loads(pickle.dumps(program)) == program
        assert Template(case["template"]).explain(case["page"])


def test_a_capture_has_the_span_of_its_own_cell_or_heading():
    page = "<table><tr><th>Town<th>Opens (<b>GMT</b>)<tr><td rowspan=2> Alby <td>9<tr><td>8</table>"
    template = Template('<tr><td under="Opens (${zone})">${opens}</td><td under="Town">${town}</td></tr>')
    second = template.run(page, spans=True).hits[1]
    assert [page[slice(*capture.span)] for capture in second.captures] == ["GMT", "8", "Alby"]
    assert page[slice(*second.span)] == "<tr><td>8"


@pytest.mark.usefixtures("each_engine")
def test_a_cell_beyond_the_end_of_its_row_is_a_near_miss():
    page = '<?xml version="1.0"?><table><tr><th>Town</th><th>Opens</th></tr><tr/><td>a</td><td>9</td></table>'
    result = HOURS.run(page)
    assert (result.records, result.near_misses) == ([], 1)


def test_many_optional_columns_before_a_missing_one_do_not_multiply():
    optionals = "".join(f'<optional><td under="c{n}">${{c{n}}}</td></optional>' for n in range(60))
    page = f"<table><tr>{''.join(f'<th>c{n}' for n in range(60))}<tr>{'<td>1' * 60}</table>"
    assert Template(f'<tr>{optionals}<td under="absent">${{x}}</td></tr>').extract(page) == []


@pytest.mark.parametrize(
    ("page", "phrases"),
    [
        ("<p>Sorry</p>", ['No table has a column under "Town" or "Opens".', "The page has no table."]),
        ("<table><tr><th>Ort<th>Ab<tr><td>a<td>9</table>", ['line 1 are: "Ort", "Ab".']),
        (
            "<table><tr><th>Town<th>Open<tr><td>a<td>9</table>",
            ['no column under "Opens". The closest is "Open".', 'are: "Town", "Open".'],
        ),
        (
            "<table><tr><th rowspan=2>Town<th>Mon<th>Sat<tr><th>Opens<th>Opens<tr><td>a<td>9<td>8</table>",
            ["fits 2 columns", 'write under="Mon / Opens" or under="Sat / Opens".'],
        ),
        (
            "<table><tr><th rowspan=2>Town<th rowspan=2>Opens<th>Sat<tr><th>Opens<tr><td>a<td>9<td>8</table>",
            ['write under="/ Opens" or under="Sat / Opens".'],
        ),
        ("<table><tr><th>Town<th>Opens<th>Opens<tr><td>a<td>9<td>8</table>", ["told apart by their place"]),
        ("<table><tr><th>Town<th>Opens<tr><td colspan=2>North</table>", ["one cell across the whole table"]),
        ("<table><tr><th>Town<th>Opens<tr><td>a</table>", ['That row has no cell under "Opens".']),
    ],
)
def test_explain(page, phrases):
    explanation = HOURS.explain(page)
    for phrase in phrases:
        assert phrase in explanation
