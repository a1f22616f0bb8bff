"""Each engine gives what the plain matcher gives."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_templates import Template
from scrapy_templates.markup import document, ends
from scrapy_templates.template.engine.python import matcher, reader, shortcut
from tests.support.engines import needs_rust, using

from . import generated, plain

# Thresholds low enough for small pages to take the paths that large ones take.
EAGER = [
    (document, "_STRIDE", 16),
    (document, "_WORTH_SKIPPING", 16),
    (document, "_LOOK_AHEAD", 4),
    (ends, "_WORTH_REMEMBERING", 0),
    (matcher, "WORTH_REMEMBERING", 0),
    (reader, "READINGS", -1),
    (reader, "SHORT", 2),
    (shortcut, "USES_BEFORE_COMPILING", 0),
]


def compare(seed):
    source, pages = generated.comparisons(seed)
    template = Template(source)
    for page in pages:
        records = template.extract(page, generated.URL)
        expected = plain.extract(source, page, generated.URL)
        in_order = list if plain.knows_order(source) else sorted
        # As text, so that the order of fields and the types of values count too.
        assert in_order(map(repr, records)) == in_order(map(repr, expected)), (source, page)


@pytest.mark.parametrize(
    ("engine", "thresholds"),
    [("python", []), ("python", EAGER), pytest.param("rust", [], marks=needs_rust)],
    ids=["python", "python, eager", "rust"],
)
@given(seed=st.integers(0, 2**32))
def test_the_matchers_agree(engine, thresholds, seed):
    with using(engine), pytest.MonkeyPatch.context() as patch:
        for threshold in thresholds:
            patch.setattr(*threshold)
        compare(seed)


@pytest.mark.usefixtures("each_engine")
def test_an_alternative_that_has_only_groups_without_its_tbody_reads_the_whole_page():
    source = "<h1>${title}</h1><split><tbody><optional><td>${cell}</td></optional></tbody>"
    page = "<td>1</td><h1>A</h1>"
    expected = [{"title": None, "cell": "1"}, {"title": "A", "cell": None}]
    assert Template(source).extract(page) == plain.extract(source, page) == expected


@pytest.mark.usefixtures("each_engine")
@pytest.mark.parametrize("name", ["p", "odd", "price"])
def test_a_class_name_of_any_length_is_found_on_a_page_that_is_all_words(name):
    template = Template(f"<b class={name}>${{x}}")
    assert template.extract(f"<b class={name}>abc") == [{"x": "abc"}]
    assert template.extract("") == template.extract("abc") == []


@pytest.mark.slow
def test_most_comparisons_have_a_record():
    """Two matchers that both find nothing agree too easily. The empty feature counts every comparison."""
    features = ["", "|int", "|html", "|split", "<each>", "<tbody>", "<th>", "<dd>", "<!--"]
    features += ["<script>", "<textarea>", "<title>"]
    tried, with_record = Counter(), Counter()
    for seed in range(150):
        source, pages = generated.comparisons(seed)
        template = Template(source)
        matched = sum(bool(template.extract(page, generated.URL)) for page in pages)
        for feature in features:
            if feature in source:
                tried[feature] += len(pages)
                with_record[feature] += matched
    assert with_record[""] > 0.6 * tried[""]
    for feature in features:
        assert with_record[feature] >= 25, feature
