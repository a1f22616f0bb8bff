"""Given values and defaults of a template inside a frame."""

import pytest

from scrapy_templates import Frame, Template
from scrapy_templates.extractor import GivenFields

RANKED = ["TEMPLATE", "${rank=position}<b>${name}</b>"]
STOCKED = ["TEMPLATE", "<b>${name}</b><optional><i>${stock|default:0}</i></optional>"]
BY_ROW = ["HIT*", [["TR", [RANKED]]]]


def table(*cells):
    return "<table>" + "".join(f"<tr><td>{cell}</td></tr>" for cell in cells) + "</table>"


def ranks(ops, page, bogus=0):
    return [record["rank"] for record in Frame(["HTML", ops]).run(page, bogus=bogus).records]


ABC = table("<b>a</b>", "<b>b</b>", "<b>c</b>")


def test_a_default_does_not_count_as_filled():
    frame = Frame(["HTML", [["HIT*", [["TR", [STOCKED]]]]]])
    hits = frame.run(table("<b>a</b>", "<b>b</b><i>3</i>"), spans=True).hits
    assert [(hit.record["stock"], hit.defaulted) for hit in hits] == [(0, {"stock"}), ("3", set())]


def test_a_default_keeps_no_later_value_out():
    frame = Frame(["HTML", [["HIT*", [["TR", [STOCKED, ["TEMPLATE", "<u>${stock}</u>"]]]]]]])
    [hit] = frame.run(table("<b>a</b><u>7</u>")).hits
    assert (hit.record["stock"], hit.defaulted) == ("7", set())


@pytest.mark.parametrize("ops", [[["HIT*", [RANKED]]], [BY_ROW], [["HIT*", [["TABLE", [BY_ROW]]]]]])
def test_a_position_counts_through_the_page(ops):
    assert ranks(ops, ABC + ABC) == [1, 2, 3, 4, 5, 6]


def test_bogus_hits_have_no_position():
    assert ranks([BY_ROW], ABC, bogus=1) == ranks([BY_ROW, ["BOGUS", 1]], ABC) == [1, 2]


def test_a_position_outside_the_hit_is_each_records_own():
    heading = ["TEMPLATE", "<h1>${title}</h1>${rank=position}"]
    assert ranks([heading, ["HIT*", [["TR", [["TD", "name"]]]]]], "<h1>T</h1>" + ABC) == [1, 2, 3]


def test_a_rank_that_the_page_states_is_kept():
    row = ["HIT*", [["TR", [["TEMPLATE", "<i>${rank|int}</i>"], RANKED]]]]
    assert ranks([row], table("<b>a</b>", "<i>2</i><b>b</b>", "<b>c</b>"), bogus=1) == [2, 2]


def test_a_frame_names_the_given_fields_of_all_its_templates():
    nested = Template('${shop="Acme"}<ul><repeat as="rows">${link=url}<li>${size}</li></repeat></ul>')
    frame = Frame(["HTML", [["HIT*", [RANKED, ["TEMPLATE", nested], ["TD", "shop"]]]]])
    rows = GivenFields(places={"link"}, captured={"size"})
    assert frame.traits.given == GivenFields({"rank"}, {"shop"}, {"name", "shop"}, {"rows": rows})
    assert nested.traits.given == GivenFields(constants={"shop"}, nested={"rows": rows})
