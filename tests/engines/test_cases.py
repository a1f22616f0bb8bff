"""The engines agree on every case that has a template. Other tests run the other cases on each engine."""

import json
from pathlib import Path

import pytest

from scrapy_templates import Template
from tests.support.engines import needs_rust

from .comparing import assert_agree, assert_same

pytestmark = needs_rust
CASES = {
    f"{file.stem} {number}: {case['name']}": case
    for file in sorted((Path(__file__).parent.parent / "cases").glob("*.json"))
    for number, case in enumerate(json.loads(file.read_text(encoding="utf-8")))
    if isinstance(case, dict) and "template" in case
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case(case):
    template, page, url = Template(case["template"]), case["page"], case.get("url")
    assert_agree(template, page, url, encodings=["utf-8", "cp1252", "utf-16"])
    assert_same(lambda: {"explanation": template.explain(page, url)}, case["name"])


@pytest.mark.parametrize("length", [40, 100, 300])
def test_the_width_of_a_pages_characters_moves_no_stall(length):
    page = f"<p><table><p>a<p>b</p>{'語' * length}<p></p></p><table>c</table>"
    assert_agree(Template("<p><table><p>${name}<p>x</p></table>"), page)
