"""The engines agree on generated templates and pages."""

import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_templates import Template
from tests.support.engines import needs_rust
from tests.template import generated

from . import generated_tables
from .comparing import assert_agree, assert_agree_between

pytestmark = needs_rust
GENERATORS = pytest.mark.parametrize("generator", [generated, generated_tables], ids=["markup", "tables"])
SEEDS = st.integers(0, 2**32)
# Characters of each length in UTF-8, a lone surrogate, odd white space, odd letter cases and entities.
UNUSUAL = [
    "é",
    "€",
    "😀",
    "\ud83d",
    "\xa0",
    "\u2028",
    "\x1c",
    "\x85",
    "\v",
    "\r\n",
    "\0",
    "\ufeff",
    "İ",
    "ſ",
    "\u212a",
]
UNUSUAL += ["²", "&#x1F600;", "&#0;", "&notit", "&#150;", "<", ">", '"', "'", "=", "/"]


def with_unusual_characters(random, page):
    for _ in range(random.randint(1, 6)):
        at = random.randint(0, len(page))
        page = page[:at] + random.choice(UNUSUAL) + page[at:]
    return page


def compare_pages(generator, seed):
    source, pages = generator.comparisons(seed)
    template = Template(source)
    for page in pages:
        assert_agree(template, page, encodings=())


def compare_damaged_pages(generator, seed):
    source, pages = generator.comparisons(seed)
    template, random = Template(source), Random(seed)
    for page in pages[-3:]:
        page = with_unusual_characters(random, page)
        if random.random() < 0.2:
            page = page[: random.randint(0, len(page))]
        assert_agree(template, page, encodings=[random.choice(["utf-8", "utf-8", "cp1252"])])


def compare_ranges(generator, seed):
    source, pages = generator.comparisons(seed)
    template, random = Template(source), Random(seed)
    page = "<p>é😀</p>".join(["", *pages[-3:], ""])
    places = [tag.start() for tag in re.finditer("<", page)]
    for _ in range(3):
        assert_agree_between(template, page, *sorted(random.sample(places, 2)))


@GENERATORS
@pytest.mark.parametrize("compare", [compare_pages, compare_damaged_pages, compare_ranges])
@given(seed=SEEDS)
def test_the_engines_agree(compare, generator, seed):
    compare(generator, seed)


def test_many_generated_tables_have_a_record_and_many_a_near_miss():
    """Two engines that both find nothing agree too easily."""
    results = []
    for seed in range(60):
        source, pages = generated_tables.comparisons(seed)
        results += map(Template(source).run, pages)
    assert sum(bool(result.hits) for result in results) > len(results) / 3
    assert sum(bool(result.misses) for result in results) > len(results) / 5
