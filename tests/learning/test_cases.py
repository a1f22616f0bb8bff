import json
from pathlib import Path

import pytest

from scrapy_templates import Template, learn

FOLDER = Path(__file__).parent.parent / "cases"
CASES = [
    case
    for name in ("learning.json", "learning_unseen.json")
    for case in json.loads((FOLDER / name).read_text(encoding="utf-8"))
]


@pytest.mark.filterwarnings("ignore:one example is weak evidence")
@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
@pytest.mark.usefixtures("each_engine")
def test_case(case):
    assert Template(str(learn(case["examples"]))).extract(case["page"]) == case["records"]
