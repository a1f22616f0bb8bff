from datetime import date
from decimal import Decimal

import pytest

from scrapy_templates import Template, TemplateSyntaxError

READ = [
    ("int", "1 234 567", 1234567),
    ("int", "1'234", 1234),
    ("int", "12,34,567", 1234567),
    ("int", "1.000", 1000),
    ("int", "1,200.00", 1200),
    ("int", "\N{MINUS SIGN}5", -5),
    ("int", "0", 0),
    ("float", "1,234.5", 1234.5),
    ("float", "1.234,5", 1234.5),
    ("float", "2,5", 2.5),
    ("float", "0.125", 0.125),
    ("float", "1,234,567", 1234567.0),
    ("float", "-.5", -0.5),
    ("float", "1e3", 1000.0),
    ("float:.", "1,234", 1234.0),
    ("float:,", "1,234", 1.234),
    ("price", "£1,299.00", Decimal("1299.00")),
    ("price", "$19<sup>99</sup>", Decimal("19.99")),
    ("price", "1.219<sup>99</sup> €", Decimal("1219.99")),
    ("price", "1 219 €", Decimal("1219")),
    ("price", "-$5.00", Decimal("-5.00")),
    ("price", "10 - 20", Decimal("10")),
    ("price:,", "1,234 €", Decimal("1.234")),
    ("date", "3 April 2020", date(2020, 4, 3)),
    ("date", "3. März 2020", date(2020, 3, 3)),
    ("date", "13/04/2020", date(2020, 4, 13)),
    ("date", "04/04/20 10:30", date(2020, 4, 4)),
    ("date", "2020-04-03T23:30:00+02:00", date(2020, 4, 3)),
    ("date:dmy", "2020-04-03", date(2020, 4, 3)),
    ("date:dmy", "03.04.2020", date(2020, 4, 3)),
    ("date:mdy", "03/04/2020", date(2020, 3, 4)),
    ("split: |int", "1 2", [1, 2]),
    ("json", "false", False),
    ("json|int", "12", 12),
]
REFUSED = [
    ("int", "12.5", "it is not a whole number"),
    ("int", "0.500", "it is not a whole number"),
    ("int", "12 items", "it is not a number"),
    ("int", "1,23,4", "it is not a number"),
    ("float", "1,234", 'it is ambiguous; name the decimal mark with "float:." or "float:,"'),
    ("float", "1.234", "it is ambiguous"),
    ("float", "nan", "it is not a number"),
    ("float", "1e999", "it is too large"),
    ("float:.", "1,5", "it is not a number"),
    ("price", "call us", "it holds no price"),
    ("date", "03/04/2020", 'it is ambiguous; name the order with "date:dmy" or "date:mdy"'),
    ("date:dmy", "04/13/2020", "there is no such day in the order dmy"),
    ("date", "April 2020", "it is not a whole date"),
    ("json", "[1] + 2", "Extra data"),
    ("json", "[" * 100_000, "recursion"),
]


@pytest.mark.parametrize(("chain", "written", "value"), READ)
def test_read(chain, written, value):
    found = Template(f"<b>${{x|{chain}}}</b>").first(f"<b>{written}</b>")["x"]
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(("chain", "written", "cause"), REFUSED, ids=lambda text: text[:20])
def test_refused(chain, written, cause):
    found = Template(f"<b>${{x|{chain}}}</b>").run(f"<b>{written}</b>")
    assert found.records == [{"x": None}]
    assert cause in found.refusals[0].cause


def test_a_field_warns_once_and_every_value_is_counted(caplog):
    template = Template("<b>${n|int}</b>")
    assert len(template.run("<b>n/a</b><b></b><b>?</b>", "http://shop.example/").refusals) == 2
    template.extract("<b>n/a</b>")
    assert caplog.messages == [
        "Field \"n\" is None on http://shop.example/: 'n/a': "
        'the filter "int" cannot read it: it is not a number'
    ]


def test_filters_of_ones_own():
    filters = {
        "upper": str.upper,
        "times": lambda value, by: value * int(by),
        "int": len,
        "word": {}.__getitem__,
    }
    template = Template("<p>${a|upper|times:2} ${b|int} ${c|word}</p>", filters)
    assert template.extract("<p>ab xyz q</p>") == [{"a": "ABAB", "b": 3, "c": None}]
    with pytest.raises(TemplateSyntaxError, match='the filter "times" needs an argument'):
        Template("<p>${a|times}</p>", filters)
