"""Printed nodes parse to the same nodes, and literal text stays text."""

from dataclasses import fields, is_dataclass

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from scrapy_templates import Template, TemplateSyntaxError
from scrapy_templates.filters import Chain
from scrapy_templates.template.syntax import build, parse, to_source

from . import generated
from .test_cases import CASES

AWKWARD = [
    *"$\\.*{}<>&\"' \n\xa0a;#=/",
    "...",
    "${x}",
    "$<x>",
    "&amp;",
    "&copy",
    "&#60",
    "<b>",
    "<!--",
    "<split>",
]
LITERAL = st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join)
GAPS = [build.skip(), build.skip(greedy=True), build.capture("a"), build.capture("b", "int", greedy=True)]
PARTS = st.lists(LITERAL | st.sampled_from(GAPS), max_size=5)
TOKENS = [
    *["<b>", "</b>", "<b/>", "<i a=b c>", "</i>", "<title>", "<title/>", "</title>", "<script>", "</script>"],
    *["<script/>", "<th>x</th>", "<td>", "</td>", r"<\repeat>", r"<\/repeat>", "<split>", "<![CDATA[<&]]>"],
    *[
        "<optional><b>",
        "</optional>",
        "<optional><i></optional>",
        r'<repeat as="r\...s"><b>${q}</b></repeat>',
    ],
    *[
        "${a}",
        "$<b*|text>",
        "...",
        "...*",
        r"\...",
        r"\$",
        "$",
        ".",
        "*",
        "\\",
        " ",
        "x",
        "&lt;",
        "<!-- c -->",
    ],
]


def meaning(value):
    """Nodes as plain values that can be compared, without their offsets."""
    if isinstance(value, tuple):
        return [meaning(each) for each in value]
    if is_dataclass(value) and not isinstance(value, Chain):
        names = [field.name for field in fields(value) if field.name != "offset"]
        return {name: meaning(getattr(value, name)) for name in names}
    return value


def assert_round_trips(alternatives):
    for readable in (False, True):
        source = to_source(*alternatives, readable=readable)
        assert meaning(parse(source)) == meaning(alternatives), source


def test_every_case_round_trips():
    for case in CASES:
        alternatives = parse(case["template"])
        assert_round_trips(alternatives)
        printed = Template(to_source(*alternatives, readable=True))
        assert printed.extract(case["page"], case.get("url")) == case["records"]


@given(st.randoms(use_true_random=True))
def test_generated_templates_round_trip(random):
    try:
        alternatives = parse(generated.TemplateWriter(random, ["b", "td", "repeat", "th"]).template())
    except TemplateSyntaxError:
        assume(False)
    assert_round_trips(alternatives)


@given(st.lists(st.sampled_from(TOKENS), max_size=10))
@example(["<script>", "<script/>", "</script>"])
def test_odd_sources_round_trip(tokens):
    try:
        alternatives = parse('<p id="${id}">' + "".join(tokens))
    except TemplateSyntaxError:
        assume(False)
    assert_round_trips(alternatives)


@given(text=PARTS, value=PARTS)
def test_literals_stay_literal(text, value):
    for parts in (text, value):
        kept = [part for part in parts if part]
        is_capture = [not isinstance(part, str) and part.chain for part in kept]
        assume(not any(left and right for left, right in zip(is_capture, is_capture[1:], strict=False)))
    pair = build.pair("p", *text, build.landmark("b"), attributes={"title": value, "id": build.capture("id")})
    assert_round_trips(((pair,),))


@pytest.mark.parametrize("argument", ["|", r"\}", "a\\|b", "\\ ", " ", "{", r"\\|", '"'])
def test_arguments_of_filters_round_trip(argument):
    gap = build.capture("a", f"|split:{argument}|text")
    assert_round_trips(((build.pair("p", gap, attributes={"id": gap}),),))


def test_an_escape_does_not_split_a_word_of_an_attribute():
    source = to_source([build.pair("p", build.capture("a"), attributes={"class": "w-${x}...y"})])
    assert Template(source).extract('<p class="w-${x}...y z">1</p><p class="w- $ {x} ... y">2</p>') == [
        {"a": "1"}
    ]


def test_the_readable_layout():
    link = build.pair("a", build.capture("name"), attributes={"href": ["/p?a=1&id=", build.capture("id")]})
    old_price = build.optional(build.pair("s", "$", build.capture("was", "price")))
    tags = build.group("repeat", [build.pair("i", build.capture("tag"))], [build.landmark("br")])
    stock = build.pair("p", build.pair("b", "Stock:"), build.capture("left"))
    record = build.pair("LI", link, old_price, tags, stock, attributes={"class": "product"})
    assert to_source([record], readable=True).splitlines() == [
        '<li class="product">',
        '  <a href="/p?a=1&id=${id}">${name}</a>',
        "  <optional><s>$${was|price}</s></optional>",
        "  <repeat>",
        "    <i>${tag}</i>",
        "    <split>",
        "    <br>",
        "  </repeat>",
        "  <p><b>Stock:</b>${left}</p>",
        "</li>",
    ]


@pytest.mark.parametrize(
    "node",
    [
        build.landmark("a b"),
        build.landmark("a", attributes={'x="${y}"': ""}),
        build.pair("a", build.capture("x}<b>${y")),
        build.pair("a", build.end_tag("a")),
        build.pair("script", "</script><b>"),
        build.pair("script", "<repeat>"),
        build.pair("script", "\\", build.capture("a")),
        build.pair("script", build.landmark("b")),
    ],
)
def test_what_no_source_can_say_is_refused(node):
    with pytest.raises(ValueError, match="cannot|only text|would end"):
        to_source([node])
