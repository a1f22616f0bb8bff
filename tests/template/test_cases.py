import json
from pathlib import Path

import pytest

from scrapy_templates import Template
from scrapy_templates.template.engine.python import shortcut

CASES = [
    case
    for name in ("templates.json", "more_templates.json", "markup.json")
    for case in json.loads((Path(__file__).parent.parent / "cases" / name).read_text(encoding="utf-8"))
]


@pytest.mark.parametrize(
    "case", CASES, ids=[f"{case.get('rule', 'markup')}: {case['name']}" for case in CASES]
)
@pytest.mark.parametrize("uses", [0, 1000], ids=["shortcut", "matcher"])
@pytest.mark.usefixtures("each_engine")
def test_case(case, uses, monkeypatch):
    monkeypatch.setattr(shortcut, "USES_BEFORE_COMPILING", uses)
    records = Template(case["template"]).extract(case["page"], case.get("url"))
    assert records == case["records"]
    assert [list(record) for record in records] == [list(record) for record in case["records"]]
