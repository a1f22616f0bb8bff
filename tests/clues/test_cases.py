import json
from pathlib import Path

import pytest
from scrapy.http import HtmlResponse

import scrapy_templates

CASES = json.loads((Path(__file__).parent.parent / "cases" / "clues.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_case(case):
    clue = getattr(scrapy_templates, case["clue"])(*case["args"], **case["kwargs"])
    assert clue.links(HtmlResponse(case["url"], body=case["page"], encoding="utf-8")) == case["links"]
