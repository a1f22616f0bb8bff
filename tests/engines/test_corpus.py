"""The engines agree on what is learned from real pages. No page's truth is used except to learn from.

Learning is slow, so this takes every tenth site and page. With ``WHOLE_CORPUS=1`` it takes them all.
"""

import gzip
import json
import os
from contextlib import suppress
from functools import partial

import pytest

from scrapy_templates import LearnError, Template, learn
from scrapy_templates.markup import Page
from tests.support.corpus import CORPUS, needs_corpus, pages_of
from tests.support.engines import needs_rust

from .comparing import as_response, assert_agree, assert_same, at_the_seam

pytestmark = [
    needs_rust,
    needs_corpus,
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::UserWarning"),  # The learner warns of weak examples.
]
STRIDE = 1 if os.environ.get("WHOLE_CORPUS") else 10


def truth_of(site):
    return json.loads((CORPUS / site / "truth.json").read_text(encoding="utf-8"))


def sites(*kinds):
    return [f"{kind}/{folder.name}" for kind in kinds for folder in sorted((CORPUS / kind).iterdir())]


def examples_of(site):
    """The first three records of a list, or else the first pages, with one page left over."""
    pages = pages_of(site)
    if site.startswith("lists/"):
        text, truth = pages[0]
        return [(text, _without_empty_fields(truth["records"][:3]))]
    many, shown = truth_of(site)["list_fields"], pages[:-1][:3]
    records = [
        {
            field: values if field in many else next(iter(values), None)
            for field, values in truth["fields"].items()
        }
        for _, truth in shown
    ]
    return [(text, record) for (text, _), record in zip(shown, _without_empty_fields(records), strict=True)]


def _without_empty_fields(records):
    filled = {field for record in records for field, value in record.items() if value}
    return [{field: value for field, value in record.items() if field in filled} for record in records]


@pytest.fixture(scope="module")
def templates():
    """Each site's template: a learned one, or for pages of data the one that comes with them."""
    templates = {site: Template(truth_of(site)["template"]) for site in sites("data")[::STRIDE]}
    for site in sites("lists", "detail", "pairs")[::STRIDE]:
        with suppress(LearnError):
            templates[site] = learn(examples_of(site))
    return templates


def test_each_template_on_its_own_site(templates):
    with_records = 0
    for site, template in templates.items():
        pages = [text for text, _ in pages_of(site)]
        records = [assert_agree(template, text, context=f"{site}, page {n}") for n, text in enumerate(pages)]
        with_records += any(records)
    assert with_records > 0.9 * len(templates) > 0


def test_learned_templates_on_the_pages_of_other_sites(templates):
    learned = [(site, template) for site, template in templates.items() if not site.startswith("data/")]
    for file in sorted(CORPUS.rglob("*.gz"))[::STRIDE]:
        text = gzip.decompress(file.read_bytes()).decode()
        pages = {"a str": Page(text), "bytes": Page(as_response(text))}
        for site, template in learned:
            for form, page in pages.items():
                assert_same(partial(at_the_seam, template, page), f"{site} on {file}, from {form}")
