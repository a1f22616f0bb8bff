"""Given values and <each> change nothing about where generated templates match."""

import re
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_templates import Template

from . import generated


def without_givens(value):
    if isinstance(value, list):
        return [without_givens(member) for member in value]
    if isinstance(value, dict):
        return {name: without_givens(each) for name, each in value.items() if not name.startswith("given")}
    return value


@given(seed=st.integers(0, 2**32))
def test_given_values_take_no_part_in_matching(seed):
    source, pages = generated.comparisons(seed)
    numbers = count()
    marked = source + "${given=position}"
    # A second field in a plain repeat would make its lists keep their empty values.
    if "<repeat>" not in source:
        places = r"<(?:optional|anywhere|each|split|li|div|tr|td)>"
        marked = re.sub(places, lambda tag: f"{tag[0]}${{given{next(numbers)}=1}}", marked)
    plain, with_givens = Template(source), Template(marked)
    for page in pages:
        records = with_givens.extract(page, generated.URL)
        assert without_givens(records) == plain.extract(page, generated.URL), (marked, page)


@given(seed=st.integers(0, 2**32))
def test_an_each_has_the_rounds_of_a_named_repeat(seed):
    source, pages = generated.comparisons(seed)
    if "<each>" in source or any(
        re.match(r"\s*<(?:optional|repeat|anywhere)", each) for each in source.split("<split>")
    ):
        return
    nested = Template(f'<h6>${{title}}</h6><repeat as="rows">{source}</repeat>')
    flat = Template(f"<h6>${{title}}</h6><each>{source}</each>")
    page = "".join(f"<h6>{number}</h6>{page}" for number, page in enumerate(pages[:3]))
    records = nested.extract(page, generated.URL)
    expected = [{"title": record["title"], **row} for record in records for row in record["rows"]]
    assert flat.extract(page, generated.URL) == expected


@pytest.mark.parametrize("group", ["repeat", "each"])
def test_a_group_that_only_a_tbody_starts_needs_that_tbody(group):
    template = Template(f"<h1>${{title}}</h1><{group}><tbody>...</tbody></{group}>")
    assert template.extract("<h1>A</h1><tbody><tr></tr></tbody>") == [{"title": "A"}]


def test_an_each_of_a_tbody_with_only_groups_in_it_needs_that_tbody():
    template = Template("<h1>${title}</h1><each><tbody><optional><b>${x}</b></optional></tbody></each>")
    assert template.extract("<h1>A</h1><tbody><b>1</b></tbody>") == [{"title": "A", "x": "1"}]
