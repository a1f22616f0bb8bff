"""Records rendered into a page, with noise and missing parts, come back as they were."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_templates import Template
from scrapy_templates.template.engine.python.pattern import TextPattern
from scrapy_templates.template.program import CaptureSpec, GapSpec, TextSpec

VALUE = st.text("ab<>&\"' é$", min_size=1, max_size=6).map(lambda text: " ".join(f"v{text}".split()))
NOISE = st.sampled_from(
    [
        "",
        "\n ",
        "<span>words</span>",
        '<!-- <h2>no</h2><b class="price">0</b> -->',
        "<script>'<s>0</s></li>'</script>",
        "<img alt=\"<a class='tag'>no</a></div>\">",
        '<b class="price-old">0</b>',
    ]
)
RECORD = st.fixed_dictionaries(
    {"name": VALUE, "old": st.none() | VALUE, "price": st.none() | VALUE, "tags": st.lists(VALUE, max_size=3)}
)
FIELDS = (
    '<h2>${name}</h2><optional><s>${old}</s></optional><b class="price">${price}</b>'
    '<repeat><a class="tag">${tags}</a></repeat>'
)
FORMS = [
    (FIELDS, "{}"),
    (FIELDS, "<li>{}</li>"),
    (f"<li>{FIELDS}</li>", "<li>{}"),
    (f'<div class="card">{FIELDS}</div>', '<div class="card odd"><div>{}</div></div>'),
]


@pytest.mark.parametrize(("source", "wrapper"), FORMS)
@given(records=st.lists(RECORD, max_size=6), data=st.data())
def test_records_come_back_unmixed(source, wrapper, records, data):
    def render(record):
        parts = [("<h2>{}</h2>", record["name"]), ("<s>{}</s>", record["old"])]
        parts += [('<b class="price">{}</b>', record["price"])]
        parts += [('<a class="tag">{}</a>', tag) for tag in record["tags"]]
        written = (data.draw(NOISE) + form.format(html.escape(value)) for form, value in parts if value)
        return wrapper.format("".join(written))

    page = f"<ul>{''.join(map(render, records))}</ul>"
    assert Template(source).extract(page) == [record for record in records if record["price"]]


@given(st.lists(st.sampled_from(["a", "ab", "-", "lazy", "greedy"]), max_size=7), st.text("ab-", max_size=9))
def test_gaps_take_what_a_regular_expression_would(parts, text):
    capture = CaptureSpec(0, "x", has_filters=False, reads_json=False)
    gaps = {"lazy": GapSpec(capture, greedy=False), "greedy": GapSpec(capture, greedy=True)}
    pattern = TextPattern(TextSpec(0, tuple(gaps.get(part, part) for part in parts)))
    expected = re.fullmatch(
        "".join({"lazy": "(.*?)", "greedy": "(.*)"}.get(part, part) for part in parts), text
    )
    if not pattern.fits_anything:
        assert pattern.fits(text) == bool(expected)
    if expected:
        assert tuple(text[start:end] for start, end in pattern.spans(text)) == expected.groups()
