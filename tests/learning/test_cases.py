import json
from pathlib import Path

import pytest

from scrapy_templates import Template, learn

CASES = json.loads((Path(__file__).parent.parent / "cases" / "learning.json").read_text(encoding="utf-8"))


@pytest.mark.filterwarnings("ignore:one example is weak evidence")
@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_case(case):
    assert Template(str(learn(case["examples"]))).extract(case["page"]) == case["records"]
