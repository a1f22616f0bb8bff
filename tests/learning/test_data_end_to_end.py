"""``learn`` on pages' data and on JSON responses."""

import json
from decimal import Decimal

import pytest

from scrapy_templates import LearnError, learn
from tests.learning.test_data import item, linked, product, state

pytestmark = pytest.mark.filterwarnings("ignore:one example is weak")


def test_a_list_in_a_json_response():
    def response(*numbers):
        return json.dumps({"total": 9, "items": [item(n, note="<b>New</b>") for n in numbers]})

    template = learn([(response(1, 2), [{"name": "Lamp 1", "price": "$1.50", "note": "New"}])])
    assert template.extract(response(3)) == [{"name": "Lamp 3", "price": "$3.50", "note": "New"}]
    assert template.extract('{"error": {"title": "Too many requests"}}') == []


def test_one_record_in_a_json_response():
    template = learn([(json.dumps(item(1)), {"name": "Lamp 1", "price": Decimal("1.50")})])
    assert template.extract(json.dumps(item(2))) == [{"name": "Lamp 2", "price": Decimal("2.50")}]
    assert template.extract('{"title": "Not found", "status": 404}') == []


def test_a_list_that_only_the_data_of_a_page_has():
    template = learn([(state({"items": [item(1), item(2)]}), [{"name": "Lamp 1", "id": 101}])])
    assert template.extract(state({"items": [item(3)]})) == [{"name": "Lamp 3", "id": 103}]


def test_structured_data_is_preferred_to_markup_and_is_one_piece():
    def page(name, sku):
        return f'<div class="x"><b>{name}</b><i>{sku}</i></div>' + product(name=name, sku=sku)

    template = learn([(page("Oak mug", "K-100"), {"name": "Oak mug", "sku": "K-100"})])
    assert str(template).count("<anywhere>") == 1
    assert template.extract(product(sku="K-2", name="Jug")) == [{"name": "Jug", "sku": "K-2"}]


def test_a_node_that_an_error_page_has_too_is_not_taken():
    def page(title):
        return linked({"@type": "WebPage", "name": title})

    template = learn([(page("Oak mug") + '<h1 class="product-name">Oak mug</h1>', {"name": "Oak mug"})])
    assert template.extract(page("Not found") + "<h1>Not found</h1>") == []


def test_a_mistyped_value_is_named_with_the_nearest_text_of_the_data():
    with pytest.raises(LearnError, match="nearest text is 'Lamp 1'"):
        learn([(json.dumps([item(1), item(2)]), [{"name": "Lammp 1"}])])


@pytest.mark.parametrize("pack", ["".join, list])
def test_a_list_in_the_markup_that_a_json_response_holds(pack):
    def response(*numbers):
        rows = [f'<li class="card"><h3>Lamp {n}</h3><b>${n}.50</b></li>' for n in numbers]
        return json.dumps({"more": True, "html": pack(rows)})

    template = learn([(response(1, 2, 3), [{"name": "Lamp 1", "price": "$1.50"}])])
    assert "json-string" not in str(template)
    assert template.extract(response(4, 5)) == [{"name": f"Lamp {n}", "price": f"${n}.50"} for n in (4, 5)]


def test_a_list_in_the_data_whose_first_values_are_in_the_markup_by_chance():
    page = "<h1>Lamp 1</h1>" + state({"items": [item(1), item(2), item(3)]})
    template = learn([(page, [{"name": "Lamp 1", "id": 101}, {"name": "Lamp 2", "id": 102}])])
    assert [record["id"] for record in template.extract(page)] == [101, 102, 103]


def steps_page(name, steps, before=()):
    return linked(*before, {"@type": "HowTo", "name": name, "step": steps})


def as_objects(*texts):
    return [{"@type": "HowToStep", "text": text} for text in texts]


def test_a_list_is_read_past_a_node_that_only_sums_the_page_up():
    shown = {"name": "Fix a tap", "steps": ["Shut the valve", "Change the washer"]}
    template = learn([(steps_page("Fix a tap", as_objects(*shown["steps"])), shown)])
    summary = {"@type": "HowTo", "name": "Hang a door"}
    page = steps_page("Hang a door", as_objects("Fit the hinges", "Lift it in"), before=[summary])
    assert template.extract(page) == [{"name": "Hang a door", "steps": ["Fit the hinges", "Lift it in"]}]


@pytest.mark.parametrize("is_shown", [True, False])
def test_a_list_of_objects_that_another_page_has_as_texts(is_shown):
    first = {"name": "Fix a tap", "steps": ["Shut the valve", "Change the washer"]}
    second = {"name": "Hang a door", "steps": ["Fit the hinges", "Lift it in"]}
    examples = [(steps_page(first["name"], as_objects(*first["steps"])), first)]
    page = steps_page(second["name"], second["steps"])
    template = learn([*examples, (page, second)]) if is_shown else learn(examples, pages=[page])
    assert template.extract(page) == [second]
    assert template.extract(examples[0][0]) == [first]
