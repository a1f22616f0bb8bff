import json
from pathlib import Path

import pytest

from scrapy_templates import Template
from scrapy_templates.template.engine.python import shortcut
from scrapy_templates.template.syntax import parse, to_source

FOLDER = Path(__file__).parent.parent / "cases"
CASES = [
    case
    for name in ("json.json", "more_json.json", "fields.json")
    for case in json.loads((FOLDER / name).read_text(encoding="utf-8"))
]


def written(records):
    """As a feed would have them, so that key order counts, and 1, 1.0 and true differ."""
    return json.dumps(records, default=lambda value: getattr(value, "isoformat", value.__str__)())


@pytest.mark.parametrize("uses", [0, 10**9], ids=["with the shortcut", "without"])
@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
@pytest.mark.usefixtures("each_engine")
def test_case(case, uses, monkeypatch):
    monkeypatch.setattr(shortcut, "USES_BEFORE_COMPILING", uses)
    template, page, url = Template(case["template"]), case["page"], case.get("url")
    expected = written(case["records"])
    assert written(template.extract(page, url)) == expected
    assert written(template.run(page, url).records) == expected
    assert written(template.run(page, url, spans=True).records) == expected
    assert written(template.first(page, url)) == written(next(iter(case["records"]), None))
    if "near_misses" in case:
        assert [list(miss.path) for miss in template.run(page, url).misses] == case["near_misses"]
    assert template.explain(page, url)
    for readable in (False, True):
        printed = to_source(*parse(case["template"]), readable=readable)
        assert written(Template(printed).extract(page, url)) == expected
