from decimal import Decimal

import pytest

from scrapy_templates import Learner, LearnError, Place, Template
from tests.learning.interactive.pages import GOODS, at, column, detail, product, shop, taught_shop, with_data

NAMES = [name for name, _ in GOODS]


@pytest.mark.parametrize("name", ["Pen", "Pad", "Clip"])
def test_one_click_in_any_row_finds_every_row(name):
    learner = Learner([shop()])
    learner.pick(at(shop(), f"{name}<"), "name")
    assert learner.is_list
    assert column(learner, "name") == NAMES


def test_fields_may_be_picked_in_different_rows_and_hold_on_another_page():
    learner = Learner([shop()])
    learner.pick(at(shop(), "Pad<"), "name")
    learner.pick(at(shop(), "£4.00"), "price", filters="price")
    learner.pick(at(shop(), "Pen<", attribute="href"), "link")
    assert Template(str(learner.template)).extract(shop([product("Cap", "£3.00"), product("Tin", "")])) == [
        {"link": "/p/cap", "name": "Cap", "price": Decimal("3.00")},
        {"link": "/p/tin", "name": "Tin", "price": None},
    ]


def test_a_part_of_a_text_is_a_field():
    page = shop([product(name, "", f"<p>Only {left} left, 5 sold</p>") for left, name in enumerate(NAMES, 5)])
    learner = Learner([page])
    learner.pick(at(page, "Only 5", text="5"), "left", filters="int")
    learner.pick(at(page, "Only 5", text="5", occurrence=1), "sold", filters="int")
    assert learner.records()[3] == {"left": 8, "sold": 5}


def test_each_value_has_its_span_and_leads_back_to_its_place():
    page = shop()
    learner = taught_shop()
    learner.pick(at(page, "Pen<", attribute="href", text="pen"), "slug")
    captures = {each.field: each for each in learner.result().hits[1].captures}
    assert {name: page[slice(*each.span)] for name, each in captures.items()} == learner.records()[1]
    assert learner.place_of(captures["price"]) == at(page, "£4.00")
    assert learner.place_of(captures["slug"]) == at(page, "Ink<", attribute="href", text="ink")


def test_a_heading_outside_the_rows_goes_to_every_record():
    learner = taught_shop(shop(heading="Sale"))
    learner.pick(at(shop(), "Stationery"), "section")
    assert column(learner, "section") == ["Stationery"] * 5
    assert column(learner, "section", 1) == ["Sale"] * 5


def test_a_line_of_a_table_of_facts_is_a_field_of_one_record():
    learner = Learner([detail(), detail("Stool", weight="2 kg")])
    learner.pick(at(detail(), "9 kg"), "weight")
    learner.pick(at(detail(), "Oak desk"), "name")
    assert not learner.is_list
    assert learner.records(1) == [{"name": "Stool", "weight": "2 kg"}]


def test_the_guess_can_be_switched_both_ways():
    learner = taught_shop()
    learner.set_list(False)
    assert learner.records() == [{"name": "Pen", "price": "£2.50"}]
    learner.pick(at(shop(), "Pen<", attribute="href"), "link")
    assert len(learner.records()) == 1
    learner.set_list(True)
    assert column(learner, "link")[-1] == "/p/clip"


def test_a_second_like_click_makes_a_list_of_what_passed_for_one_record():
    page = f"<p>{'Words about the shop. ' * 40}</p><ul>{product('Pen', '')}{product('Ink', '')}</ul>"
    learner = Learner([page])
    learner.pick(at(page, "Pen<"), "name")
    assert not learner.is_list
    learner.pick(at(page, "Ink<"), "name")
    assert column(learner, "name") == ["Pen", "Ink"]


def test_one_member_stands_for_a_list_of_values():
    learner = Learner([detail(), detail(tags=["pine"])])
    learner.pick(at(detail(), "desk</a>"), "tags", many=True)
    assert [learner.records(0), learner.records(1)] == [
        [{"tags": ["oak", "desk", "big"]}],
        [{"tags": ["pine"]}],
    ]
    learner.set_list(False)
    learner.set_many("tags", False)
    assert learner.records() == [{"tags": "desk"}]


def test_a_list_of_values_goes_on_under_a_further_heading():
    parts = '<h4>Top</h4><ul><li class="part">oak</li></ul><h4>Legs</h4>'
    parts += '<ul><li class="part">ash</li><li class="part">glue</li></ul>'
    page = detail(price=f"<section>{parts}</section>")
    learner = Learner([page])
    learner.pick(at(page, "ash<"), "parts", many=True)
    assert learner.records() == [{"parts": ["oak", "ash", "glue"]}]


def test_a_value_that_is_picked_later_stops_being_a_label():
    def page(maker, price):
        return f"<div><p>a</p><p>b</p><p><b>{maker}</b> <i>{price}</i></p></div>"

    first = page("Kiln", "9")
    learner = Learner([first])
    learner.set_list(False)
    learner.pick(at(first, "9<"), "price")
    learner.pick(at(first, "Kiln"), "maker")
    assert learner.template.extract(page("Forge", "7")) == [{"maker": "Forge", "price": "7"}]


def test_a_selected_word_stands_for_those_between_the_same_separators():
    page = detail(price='<p class="woods">oak, red pine, ash</p>')
    learner = Learner([page])
    learner.pick(at(page, "oak, red", text="red pine"), "woods", many=True)
    assert learner.records() == [{"woods": ["oak", "red pine", "ash"]}]


def test_a_field_of_a_row_may_be_a_list():
    tags = [["blue", "thin"], ["black"], [], ["a4", "lined", "white"]]
    marked = ["".join(f'<i class="tag">{tag}</i>' for tag in each) for each in tags]
    page = shop([product(*good, more) for good, more in zip(GOODS, marked, strict=False)])
    learner = taught_shop(page=page)
    learner.pick(at(page, "blue"), "tags", many=True)
    assert column(learner, "tags") == tags


def test_values_of_a_page_s_data_stand_beside_those_of_its_markup():
    def page(name, sku):
        return with_data(
            detail(name), {"@type": "Product", "sku": sku, "offers": [{"price": 9.5}], "keys": [sku, "x"]}
        )

    first = page("Desk", "D1")
    learner, start = Learner([first, page("Stool", "S2")]), first.index('{"@type')
    learner.pick(at(first, "Desk<"), "name")
    for path in [("sku",), ("offers", 0, "price"), ("keys",)]:
        learner.pick(Place(0, start, path=path))
    assert learner.records(1) == [{"name": "Stool", "sku": "S2", "price": 9.5, "keys": ["S2", "x"]}]


def test_a_row_of_json_may_have_lists_and_a_key_that_only_a_later_page_shows():
    first = '{"total": 3, "hits": [{"id": 1, "sizes": [{"sku": "x"}, {"sku": "y"}]}, {"id": 2, "sizes": []}]}'
    learner = Learner([first, '{"total": 3, "hits": [{"id": 3, "note": "new"}, {"id": 4}]}'])
    learner.pick(Place(0, 0, path=("hits", 0, "id")))
    learner.pick(Place(0, 0, path=("total",)))
    learner.pick(Place(0, 0, path=("hits", 0, "sizes", 1, "sku")), many=True)
    learner.pick(Place(1, 0, path=("hits", 0, "note")))
    assert learner.records(0)[0] == {"id": 1, "total": 3, "sku": ["x", "y"], "note": None}
    assert learner.records(1)[0] == {"id": 3, "total": 3, "sku": [], "note": "new"}
    with pytest.raises(LearnError, match="holds objects"):
        learner.pick(Place(0, 0, path=("hits",)))
    with pytest.raises(LearnError, match="is empty"):
        learner.pick(Place(0, 0, path=("hits", 1, "sizes")))


def test_a_heading_above_each_group_is_a_field_of_its_rows():
    groups = (f"<h2>{name}</h2><ul>{product(name + '1', '')}{product(name + '2', '')}</ul>" for name in NAMES)
    page = f"<html><body>{''.join(groups)}</body></html>"
    learner = Learner([page])
    learner.pick(at(page, "Pen2<"), "name")
    learner.pick(at(page, "Ink<"), "group")
    assert column(learner, "group")[:5] == ["Pen", "Pen", "Ink", "Ink", "Pad"]


def test_a_json_response_is_a_list_of_its_objects():
    answer = (
        '{"total": 3, "hits": [{"id": 1, "by": {"name": "Ann"}}, {"id": 2, "by": {"name": "Bo"}}, {"id": 3}]}'
    )
    learner = Learner([answer])
    learner.pick(Place(0, 0, path=("hits", 1, "id")))
    learner.pick(Place(0, 0, path=("hits", 0, "by", "name")))
    assert learner.records() == [{"id": 1, "name": "Ann"}, {"id": 2, "name": "Bo"}, {"id": 3, "name": None}]


@pytest.mark.parametrize(
    ("markup", "attribute", "name", "filters"),
    [
        ('<b class="cost">£1,200.50</b>', None, "cost", "|price"),
        ("<b>12,50 €</b>", None, "price", "|price"),
        ('<b itemprop="ratingCount">1204</b>', None, "rating_count", "|int"),
        ('<b class="zip">01234</b>', None, "zip", ""),
        ('<b class="rating">4.5</b>', None, "rating", "|float"),
        ('<b class="posted">3 March 2024</b>', None, "posted", "|date"),
        ('<b class="model">Canon 5D</b>', None, "model", ""),
        ('<a href="/p/1">Pen</a>', "href", "url", "|url"),
        ('<img src="/1.png">', "src", "image", "|url"),
    ],
)
def test_a_name_and_a_filter_are_proposed(markup, attribute, name, filters):
    page = f"<html><body><p>Welcome</p>{markup}</body></html>"
    proposal = Learner([page]).propose(at(page, markup, attribute=attribute))
    assert (proposal.name, proposal.filters) == (name, filters)


def test_a_label_or_a_column_s_heading_names_a_field_once():
    table = "<table><tr><th>Team</th><th>Points won</th></tr>" + "<tr><td>Ajax</td><td>31</td></tr>" * 3
    assert Learner([table]).propose(at(table, "31")).name == "points_won"
    learner = Learner([detail()])
    assert learner.pick(at(detail(), "9 kg")) == "weight"
    assert learner.propose(at(detail(), "9 kg")).name != "weight"


@pytest.mark.parametrize(
    ("place", "message"),
    [
        (Place(1, 0), "there is no page 1"),
        (Place(-1, 0), "there is no page -1"),
        (Place(0, 3), "no tag starts at offset 3"),
        (at(shop(), "Pen<", attribute="hraf"), 'no attribute "hraf"; did you mean "href"'),
        (at(shop(), "Pen<", text="Ink"), '"Ink" is not in "Pen"'),
        (at(shop(), "Pen<", text="Pen", occurrence=1), "is not in"),
        (Place(0, 0, path=("a",)), "has no data"),
        ((0, 0), "expected a Place"),
    ],
)
def test_a_place_that_is_not_there_is_named(place, message):
    with pytest.raises(LearnError, match=message):
        Learner([shop()]).pick(place, "name")


def test_an_element_with_no_text_offers_its_attributes():
    page = detail(price='<img src="/1.png" alt="Desk">')
    with pytest.raises(LearnError, match="this <img> has no text; its attributes are src, alt"):
        Learner([page]).pick(at(page, "<img"))


@pytest.mark.parametrize(("pages", "message"), [(shop(), "a list of pages"), ([""], "is empty")])
def test_bad_pages_are_refused(pages, message):
    with pytest.raises(LearnError, match=message):
        Learner(pages)
