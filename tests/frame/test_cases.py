import json
from pathlib import Path

import pytest

from scrapy_templates import Frame

CASES = [
    case
    for name in ("frames.json", "more_frames.json", "frames-ported.json")
    for case in json.loads((Path(__file__).parent.parent / "cases" / name).read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
@pytest.mark.usefixtures("each_engine")
def test_case(case):
    frame = Frame(case["frame"]) if "frame" in case else Frame.from_scaffold(case["scaffold"])
    result = frame.run(case["page"], case.get("url", "http://jobs.example/a/list"))
    assert (result.records, result.count, result.next_url) == (
        case.get("records", []),
        case.get("count"),
        case.get("next_url"),
    )
    assert [list(record) for record in result.records] == [list(record) for record in case.get("records", [])]
