import json
from pathlib import Path

import pytest

from scrapy_templates import Template

CASES = [
    case
    for name in ("templates.json",)
    for case in json.loads((Path(__file__).parent.parent / "cases" / name).read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("case", CASES, ids=[f"{case['rule']}: {case['name']}" for case in CASES])
def test_case(case):
    records = Template(case["template"]).extract(case["page"], case.get("url"))
    assert records == case["records"]
    assert [list(record) for record in records] == [list(record) for record in case["records"]]
