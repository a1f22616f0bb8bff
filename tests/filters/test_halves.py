"""Half of a character, which JSON can spell and no feed can hold."""

import pytest

from scrapy_templates import Template
from scrapy_templates.filters.registry import BUILT_IN

ARGUMENTS = {"split": ":,", "without": ":b", "jmespath": ":a", "re": ":.+", "default": ":0"}


@pytest.mark.parametrize(
    ("template", "page", "value"),
    [
        ("<p>${x}</p>", r'{"html": "<p>a\ud83d</p>"}', "a\ufffd"),
        ("<p>${x|json}</p>", r'<p>{"\uD83D": ["\ude00", "\ud83d\ude00"]}</p>', {"\ufffd": ["\ufffd", "😀"]}),
        ("<p>${x|json}</p>", r"<p>{a: '\ud83d', b: '\ud83d\ude00'}</p>", {"a": "\ufffd", "b": "😀"}),
        ('{"a": ${x|json}}', r'{"a": "\"\\ud83d\""}', "\ufffd"),
    ],
)
@pytest.mark.usefixtures("each_engine")
def test_an_escaped_half_becomes_the_replacement_character(template, page, value):
    assert Template(template).extract(page) == [{"x": value}]


def test_without_finds_its_elements_beside_a_half():
    page = "<p>a<i\ud83d>b</i\ud83d><b>\ud83d</b></p>"
    assert Template("<p>${x|without:b}</p>").extract(page) == [{"x": "a b"}]


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("text", ["\ud83d", "$12 <b>\ud83d</b>", "12 May 2020\udc00", "//a\ud83d/\ud83d 2x"])
def test_no_filter_costs_the_record(name, text):
    template = Template(f"<p>${{x|{name}{ARGUMENTS.get(name, '')}}}</p>")
    assert len(template.run(f"<p>{text}</p>", "https://shop.example/").hits) == 1
