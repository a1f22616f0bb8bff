"""It must not matter in which rows the fields are clicked, or in which order."""

import re

from hypothesis import example, given, settings
from hypothesis import strategies as st

from demo_site.catalogue import catalogue
from demo_site.routing import Request, respond
from demo_site.sections import ROUTES
from scrapy_templates import Learner, Place

PAGE = respond(ROUTES, Request("http://shop.example", "/shop/")).text
TAGS = {
    "name": '<a href="/shop/product/',
    "price": '<p class="price">£[1-9]',
    "old_price": '<s class="was"',
}
STARTS = {field: [match.start() for match in re.finditer(tag, PAGE)] for field, tag in TAGS.items()}


@settings(max_examples=25)
@given(st.permutations(list(TAGS)), st.tuples(*[st.integers(0, 7)] * len(TAGS)))
# The old price has the position that the price has in the next card.
@example(list(TAGS), (0, 1, 0))
def test_every_card_of_the_demo_shop_is_a_record(fields, rows):
    learner = Learner([PAGE])
    for field, row in zip(fields, rows, strict=True):
        learner.pick(Place(0, STARTS[field][row % len(STARTS[field])]), field)

    assert learner.records() == [
        {
            "name": each.name,
            "price": f"£{each.price:,}",
            "old_price": each.old_price and f"£{each.old_price:,}",
        }
        for each in catalogue(8)
    ]
