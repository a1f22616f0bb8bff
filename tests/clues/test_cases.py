import json
from pathlib import Path

import pytest
from scrapy.http import HtmlResponse

import scrapy_templates

FOLDER = Path(__file__).parent.parent / "cases"
CASES = [
    case for name in ("clues", "paging") for case in json.loads((FOLDER / f"{name}.json").read_text("utf-8"))
]


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
@pytest.mark.usefixtures("each_engine")
def test_case(case):
    clue = getattr(scrapy_templates, case["clue"])(*case["args"], **case["kwargs"])
    response = HtmlResponse(case["url"], body=case["page"], encoding="utf-8", headers=case.get("headers"))
    records = [case["records"]] if "records" in case else []
    assert clue.links(response, *records) == case["links"]
