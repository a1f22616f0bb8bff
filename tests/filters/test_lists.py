"""default, first, join and re, and the chains of typed values and of whole lists."""

from decimal import Decimal

import pytest

from scrapy_templates import LimitError, Template, TemplateSyntaxError
from scrapy_templates.canonical.fields import Origin
from scrapy_templates.filters import Defaulted, Refusals, compile_chain, patterns


class Written(float):
    def __new__(cls, written):
        number = super().__new__(cls, written)
        number.written = written
        return number


def typed(filters, value, **options):
    return compile_chain("x", filters).apply_value(value, Origin(), Refusals(), **options)


@pytest.mark.parametrize(
    ("chain", "markup", "expected"),
    [
        ("default:0", "", 0),
        ("default:0", "7", "7"),
        ("default:false", " ", False),
        ("default:n/a", "", "n/a"),
        ('default:"0"', "", "0"),
        ('default:""', "", ""),
        ("default:007", "", "007"),
        ("default:NaN", "", "NaN"),
        ("default:null", "", None),
        ("int|default:5", "0", 0),
        ("int|default:5", "many", 5),
        ("default:1.125|price", "", Decimal("1.125")),
        ("default:0|price", "<s>$9</s> $5", Decimal(5)),
        ("split:,|int|default:0", "1,x", [1, 0]),
        ("split:,|default:0", "", []),
        ("split:,|first|default:0", "", 0),
        ("split:,|int|first", "x,0,2", 0),
        ("split:,|first|int", "4,x", 4),
        ("split:,|join:, ", "a,b", "a, b"),
        ("split:,|join", "a,b", "a b"),
        ('split:,|join:""', "a,b", "ab"),
        (r'split:,|join:"\n"', "a,b", "a\nb"),
        ("split:,|join:|", "a,b", "a|b"),
        ("split:,|int|join:0", "1,x,2", "102"),
        ("lines|split:,|first", "a,b<br>c,d", ["a", "c"]),
        ("lines|split:,|first|join:;", "a,b<br>c,d", "a;c"),
        ("json|first", "[null, 3]", 3),
        ("json|join:;", "[true, 1.5]", "true;1.5"),
        ("json|join:;", "[{}]", None),
        ("first", "abc", "abc"),
        (r"re:\d*", "no. 17", "17"),
        (r"re:(\d+) of (\d+)|int", "3 of 9", 3),
        (r"re:cat\|dog", "a dog", "dog"),
        (r"re:a[\|]b", "a|b", "a|b"),
        ("re:dog", "Dog", None),
        ("re:(?i)dog", "Dog", "Dog"),
    ],
)
def test_read(chain, markup, expected):
    template = Template(f"<p><b>${{x|{chain}}}</b>${{y}}</p>")
    assert repr(template.first(f"<p><b>{markup}</b>y</p>")["x"]) == repr(expected)


@pytest.mark.parametrize(
    ("filters", "value", "expected"),
    [
        ("", " a  b", " a  b"),
        ("", "", None),
        ("", False, False),
        ("", {"a": 1}, {"a": 1}),
        ("", Written("1.50"), 1.5),
        ("|price", Written("1.250"), Decimal("1.250")),
        ("|price:,", Written("0.12345678901234567890"), Decimal("0.12345678901234567890")),
        ("|text", Written("1.50"), "1.50"),
        ("|price", "19.990", None),
        ("|price:.", "19.990", Decimal("19.990")),
        ("|price", "1.299 €", Decimal(1299)),
        ("|text", True, "true"),
        ("|int", True, None),
        ("|int", " 12\n", 12),
        ("|price", {"id": 7}, None),
        ("|text", ["a"], None),
        ("|first|price", [{"id": 7}], None),
        ("|lines", "a<br>b", ["a", "b"]),
        ("|default:1", None, 1),
        ("|default:1", 0, 0),
    ],
)
def test_a_typed_value(filters, value, expected):
    found = typed(filters, value)
    assert (type(found), str(found)) == (type(expected), str(expected))


@pytest.mark.parametrize(
    ("filters", "of_member", "of_list"),
    [
        ("|int|join:;|default:none", "|int", "|join:;|default:none"),
        ("|int|default:0", "|int|default:0", None),
        ("|split:,|first", "|split:,|first", None),
        ("|split:,|first|join:, ", "|split:,|first", "|join:, "),
    ],
)
def test_the_part_for_a_whole_list(filters, of_member, of_list):
    chain = compile_chain("x", filters)
    assert (chain.of_member.source, chain.of_list and chain.of_list.source) == (of_member, of_list)


def test_a_default_can_be_told_from_a_value():
    assert typed("|int|default:0", "x", mark_default=True) == Defaulted(0)
    assert typed("|int|default:0", "0", mark_default=True) == 0
    assert typed("|first|default:0", [], mark_default=True) == Defaulted(0)
    assert typed("|join:;", [Defaulted(0), None], mark_default=True) == Defaulted("0")
    assert typed("|join:;", [Defaulted(0), 1], mark_default=True) == "0;1"


def test_a_pattern_has_one_time_limit_for_a_page(monkeypatch):
    monkeypatch.setattr(patterns, "SECONDS_A_PAGE", 0.05)
    template = Template(r"<p>${x|re:^(a\|aa)+$}</p>")
    with pytest.raises(LimitError, match="ran past"):
        template.extract(f"<p>{'a' * 60}b</p>")
    assert template.first("<p>a</p>") == {"x": "a"}


@pytest.mark.parametrize("pattern", ["(a|b)", "cat|dog"])
def test_a_bare_bar_in_a_pattern_gets_a_hint(pattern):
    with pytest.raises(TemplateSyntaxError, match='for "or"'):
        Template(f"<p>${{x|re:{pattern}}}</p>")
