"""Lists whose rows are in no array: each has a line, a script or an attribute of its own."""

import json

import pytest

from scrapy_templates import Learner, Place, learn

RECORDS = [{"name": "Pen", "price": 2}, {"name": "Ink", "price": 4}, {"name": "Pad", "price": 5}]
ROWS = [
    json.dumps({"@type": "Product", "name": each["name"], "offers": [{"price": each["price"]}]})
    for each in RECORDS
]
SELLER = '<script type="application/ld+json">{"@type": "Organization", "name": "Stationer"}</script>'
PAGES = {
    "lines": "\n".join(ROWS),
    "scripts": SELLER + "".join(f'<script type="application/ld+json">{row}</script>' for row in ROWS),
    "attributes": SELLER + "".join(f"<div data-product='{row}'></div>" for row in ROWS),
}
each_page = pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)


@each_page
def test_they_are_learned_from_examples(page):
    assert learn([(page, RECORDS[:2])]).extract(page) == RECORDS


@each_page
def test_they_are_learned_from_clicks(page):
    learner, row = Learner([page]), page.index(ROWS[1])
    learner.pick(Place(0, row, path=("name",)))
    learner.pick(Place(0, row, path=("offers", 0, "price")))
    assert learner.records() == RECORDS


@pytest.mark.parametrize(("form", "count"), [("lines", 3), ("scripts", 1)])
def test_a_click_in_the_first_means_a_list_only_in_json_lines(form, count):
    """A product's page often has a script for each related product, after its own."""
    learner = Learner([PAGES[form]])
    learner.pick(Place(0, PAGES[form].index(ROWS[0]), path=("name",)))
    assert len(learner.records()) == count
    learner.set_list(True)
    assert [record["name"] for record in learner.records()] == ["Pen", "Ink", "Pad"]


def test_a_broken_line_raises_no_question_that_no_click_can_answer():
    learner = Learner(["\n".join([ROWS[0], '{"name": "Cu', ROWS[1]])])
    learner.pick(Place(0, 0, path=("name",)))
    assert (len(learner.result(0).misses), learner.questions()) == (1, [])
