"""Filters in frames and in canonical mappings, and the cases of fields in templates."""

import json
from datetime import datetime, timezone
from decimal import Decimal
from pathlib import Path

import pytest

from scrapy_templates import Canonical, Frame, Template
from scrapy_templates.canonical.fields import Origin
from scrapy_templates.canonical.mapper import Mapper
from scrapy_templates.filters import Refusals

CASES = json.loads((Path(__file__).parent.parent / "cases" / "fields.json").read_text(encoding="utf-8"))
MOMENT = datetime(2024, 3, 1, 10, 30, tzinfo=timezone.utc)


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
@pytest.mark.usefixtures("each_engine")
def test_case(case):
    records = Template(case["template"]).extract(case["page"], case.get("url"))
    assert json.loads(json.dumps(records, default=datetime.isoformat)) == case["records"]


@pytest.mark.parametrize(
    ("filters", "markup", "expected"),
    [
        ("number", "1.2k views", 1200),
        ("currency", "5 €", "€"),
        ("datetime", "2024-03-01T10:30Z", MOMENT),
        (r"re:\d{4}|int", "No. 12 of 2024", 2024),
        ("lines|join:;", "a<br>b", "a;b"),
        ("split:,|first", "a,b", "a"),
        ("json|jmespath:a", '{"a": 1}', 1),
        ("srcset", "a 1x, b 2x", "b"),
        ("visible", "a<i hidden>b</i>", "a"),
    ],
)
def test_in_a_frame(filters, markup, expected):
    frame = Frame(["HTML", [["TAG", "p", f"x|{filters}"]]])
    assert frame.extract(f"<p>{markup}</p>") == [{"x": expected}]


def test_a_default_in_a_frame_is_marked_and_makes_no_hit():
    frame = Frame(["HTML", [["HIT*", [["TR", [["TD", "name"], ["TD", "n|int|default:0"]]]]]]])
    result = frame.run("<table><tr><td>a<td><tr><td><td><tr><td>b<td>x<tr><td>c<td>0</table>")
    assert result.records == [{"name": "a", "n": 0}, {"name": "b", "n": 0}, {"name": "c", "n": 0}]
    assert [hit.defaulted for hit in result.hits] == [{"n"}, {"n"}, set()]


def test_a_default_in_a_frame_gives_way_to_a_later_value():
    frame = Frame(["HTML", [["TAG", "b", "x|default:none"], ["TAG", "i", "x"]]])
    assert frame.extract("<b></b><i>a</i>") == [{"x": "a"}]


@pytest.mark.parametrize(
    ("rule", "record", "expected"),
    [
        ("a|number", {"a": "1.2k"}, 1200),
        ("a|number", {"a": Decimal("1.234")}, 1.234),
        ("a|currency", {"a": "5 €"}, "€"),
        ("a|datetime", {"a": MOMENT}, MOMENT),
        ("a|datetime", {"a": MOMENT.date()}, None),
        (r"a|re:\d+|int", {"a": ["x1", "y2"]}, [1, 2]),
        ("a|default:0", {"a": None}, 0),
        ("a|int|default:0", {}, 0),
        ("a|int|first", {"a": ["x", "2"]}, 2),
        ("a|first|default:none", {"a": []}, "none"),
        ("a|join:, ", {"a": ("x", None, 2)}, "x, 2"),
        ("a|jmespath:[0].b", {"a": [{"b": 1}, {"b": 2}]}, 1),
        ("a|srcset", {"a": "a 1x, b 2x"}, "b"),
    ],
)
def test_in_a_canonical_mapping(rule, record, expected):
    mapper = Mapper(Canonical(dict, {"x": rule}), "shop", {})
    assert mapper.rebuild(record, Origin(), Refusals())["x"] == expected
