import json
from pathlib import Path

import pytest

from scrapy_templates import Template
from scrapy_templates.template.engine.python import shortcut

CASES = json.loads((Path(__file__).parent.parent / "cases" / "values.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
@pytest.mark.parametrize("uses", [0, 1000], ids=["shortcut", "matcher"])
@pytest.mark.usefixtures("each_engine")
def test_case(case, uses, monkeypatch):
    monkeypatch.setattr(shortcut, "USES_BEFORE_COMPILING", uses)
    records = Template(case["template"]).extract(case["page"])
    assert json.loads(json.dumps(records, default=str)) in (case["records"], case.get("or"))
