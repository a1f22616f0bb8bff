import pytest

from scrapy_templates.template.syntax.highlighting import highlights
from scrapy_templates.template.syntax.nodes import own_captures, walk
from scrapy_templates.template.syntax.parser import parse

from .test_cases import CASES


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('<a href="${url|url}">$<name*></a>', [("${url|url}", "url"), ("$<name*>", "name")]),
        (
            '<Repeat as="x"><split></repeat>',
            [('<Repeat as="x">', "repeat"), ("<split>", "split"), ("</repeat>", "repeat")],
        ),
        (r"\${a} $<b class=x> $<br/> <\repeat> <repeater> <!-- ${a} <optional> -->", []),
        (r"${a|unknown:\}} ${unclosed", [(r"${a|unknown:\}}", "a")]),
        ('<script src="${a}"><!-- ${b} --></script><!-- ${c} -->', [("${a}", "a"), ("${b}", "b")]),
    ],
)
def test_what_is_highlighted(source, expected):
    assert [(source[each.start : each.end], each.name) for each in highlights(source)] == expected


def test_the_captures_are_those_that_the_parser_finds():
    for source in {case["template"] for case in CASES}:
        nodes = walk([node for nodes in parse(source) for node in nodes])
        parsed = [(offset, chain.field) for node in nodes for offset, chain in own_captures(node)]
        assert [(each.start, each.name) for each in highlights(source) if each.kind == "capture"] == parsed
