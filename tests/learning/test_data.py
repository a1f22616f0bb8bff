"""Learning from a page's data and from JSON responses, stage by stage."""

import json
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from scrapy_templates import LearnError, Template
from scrapy_templates.learning.data import (
    DataPointer,
    data_of,
    data_rules,
    holds,
    infer_data,
    merged_pieces,
    records_at,
    records_template,
    rules_at,
    value_at,
)
from scrapy_templates.learning.page.tree import Tree
from scrapy_templates.template.syntax import build, to_source


def linked(*nodes):
    return f'<p>Shop</p><script type="application/ld+json">{json.dumps({"@graph": nodes})}</script>'


def product(**keys):
    return linked({"@type": "WebSite", "name": "Shop"}, {"@type": "Product", **keys})


def state(data):
    return f"<p>Shop</p><script>window.state = {json.dumps(data)};</script>"


def template_of(rules, *trees):
    return Template(to_source([build.anywhere(piece) for piece in merged_pieces(rules, trees)]))


def learned(page, **values):
    """The template that the best rule of each field makes."""
    tree = Tree(page)
    return template_of([data_rules(tree, field, value)[0] for field, value in values.items()], tree)


def listed(page, *records):
    return Template(to_source(records_template([(Tree(page), records)]).nodes))


def step(text):
    return {"@type": "HowToStep", "name": text, "text": text}


def section(name, *texts):
    return {"@type": "HowToSection", "name": name, "itemListElement": list(map(step, texts))}


def properties(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


@pytest.mark.parametrize(
    ("key", "first", "shown", "second", "wanted"),
    [
        ("name", "Mug", "Mug", "Salt &amp; <b>pepper</b>", "Salt & pepper"),
        ("name", "A &amp;amp; B", "A & B", "C &amp;amp; D", "C & D"),
        ("name", "Mug | Shop", "Mug", "Tall jug | Shop", "Tall jug"),
        ("sku", 1234, "1234", "K-9", "K-9"),
        ("image", "/a.jpg?w=1&copy=2", "/a.jpg?w=1&copy=2", ["/b?w=1&copy=3", "/c"], "/b?w=1&copy=3"),
        ("image", ["/a.jpg", "/b.jpg"], "/a.jpg", {"url": "/c.jpg"}, "/c.jpg"),
        ("brand", {"name": "Acme"}, "Acme", "Best", "Best"),
        ("brand", "Acme", "Acme", [{"name": "Best"}], "Best"),
        ("size", ["4", "4 cups"], "4 cups", "1 jug", "1 jug"),
        ("colour", ["Red", "Blue"], "Red, Blue", ["Tan", "Grey", "Pink"], "Tan, Grey, Pink"),
        ("tags", ["oak", "new"], ["oak", "new"], "pine", ["pine"]),
        ("tags", ["- oak", "- new"], ["oak", "new"], ["- pine", "old"], ["pine", "old"]),
        ("tags", "oak", ["oak"], ["pine", "old"], ["pine", "old"]),
        ("tags", "oak, new", ["oak", "new"], "a,b, c", ["a", "b", "c"]),
        ("notes", "<p>Wash</p><p>Dry</p>", ["Wash", "Dry"], "Oil<br>Rub", ["Oil", "Rub"]),
        ("offers", {"price": "12.50"}, Decimal("12.5"), [{"price": 1.299}], Decimal("1.299")),
        ("weight", "1,200 g", 1200, "85 g", 85),
        ("rating", 4.5, 4.5, "4", 4.0),
        ("time", "PT45M", 45, "PT5M", 5),
        ("time", "PT45M", 45, "PT1H5M", None),
        ("released", "2024-03-01T10:00:00Z", date(2024, 3, 1), "2023-12-24", date(2023, 12, 24)),
        ("stock", "https://schema.org/InStock", "InStock", "https://schema.org/SoldOut", "SoldOut"),
        ("free", True, True, False, False),
        (
            "how",
            [step("Mix"), step("Bake")],
            ["Mix", "Bake"],
            [section("Top", "Ice"), step("Eat")],
            ["Ice", "Eat"],
        ),
        (
            "how",
            [section("Base", "Mix", "Bake"), section("Top", "Ice")],
            ["Base", "Mix", "Bake", "Top", "Ice"],
            [step("Wash"), section("Tea", "Boil")],
            ["Wash", "Tea", "Boil"],
        ),
        ("more", properties(Colour="Red", Wood="Oak"), "Red", properties(Wood="Elm", Colour="Tan"), "Tan"),
        ("more", properties(Colour="Red", Wood="Oak"), "Oak", properties(Colour="Tan"), None),
    ],
)
def test_a_value_is_read_from_the_next_page_in_whatever_shape(key, first, shown, second, wanted):
    template = learned(product(**{key: first}), x=shown)
    assert template.extract(product(**{key: first})) == [{"x": shown}]
    assert (template.first(product(**{key: second})) or {"x": None}) == {"x": wanted}


def test_a_number_may_be_shown_as_a_browser_writes_it():
    template = learned('{"price": 249.0, "was": 2490}', x="249")
    assert template.extract('{"price": 131.50, "was": 9}') == [{"x": 131.5}]


def test_a_text_is_read_from_its_own_key_and_not_from_a_copy_that_may_be_cut_short():
    template = learned(product(steps=[step("Mix"), step("Bake")]), steps=["Mix", "Bake"])
    assert template.extract(product(steps=[{"name": "Stir…", "text": "Stir it"}])) == [{"steps": ["Stir it"]}]


def test_several_keys_make_one_piece_and_a_missing_one_costs_only_itself():
    page = product(name="Mug", sku="K-1", offers={"price": "12.50", "priceCurrency": "EUR"})
    template = learned(page, name="Mug", price=Decimal("12.50"), currency="EUR", sku="K-1")
    assert str(template).count("<anywhere>") == 1
    assert template.extract(product(offers={"price": 3}, name="Jug")) == [
        {"name": "Jug", "sku": None, "price": Decimal(3), "currency": None}
    ]
    assert template.extract(linked({"@type": "WebSite", "name": "Shop"})) == []


def test_a_missing_key_is_not_taken_from_a_related_thing():
    template = learned(product(name="Mug", sku="K-1"), name="Mug", sku="K-1")
    page = product(name="Jug", isRelatedTo={"@type": "Product", "name": "Cup", "sku": "K-7"})
    assert template.extract(page) == [{"name": "Jug", "sku": None}]


def test_a_reference_is_followed_and_not_the_first_node_of_its_type():
    def page(*people):
        nodes = [{"@type": "Person", "@id": f"#{name}", "name": name} for name in people]
        return linked(*nodes, {"@type": "Book", "name": "Tides", "author": {"@id": f"#{people[-1]}"}})

    assert learned(page("Kimberly"), by="Kimberly").extract(page("Editor", "Ann")) == [{"by": "Ann"}]


@pytest.mark.parametrize("key", ["item-{}", "Product:{}", "{}", "/p/{}"])
def test_a_key_that_is_an_id_is_not_required(key):
    def page(number, name):
        return state({"menu": {"name": "Home"}, "cache": {key.format(number): {"name": name, "stock": 3}}})

    assert learned(page(41, "Oak mug"), x="Oak mug").extract(page(977, "Jug")) == [{"x": "Jug"}]


def test_another_value_of_the_record_is_no_label():
    tree = Tree(state({"rows": [{"label": "Cup", "cost": "7.00"}, {"label": "Mug", "cost": "9.50"}]}))
    assert any('"Mug"' in rule.source for rule in data_rules(tree, "price", "9.50"))
    assert not any('"Mug"' in rule.source for rule in data_rules(tree, "price", "9.50", ["Mug"]))


@pytest.mark.parametrize(
    "form",
    [
        '<div data-page=\'{{"item": {{"title": "{}"}}}}\'></div>',
        "<script>shop({{item: {{title: '{}'}}}})</script>",
        '<script id="__NUXT_DATA__">[{{"item": 1}}, {{"title": 2, "up": 0}}, "{}"]</script>',
        '<script>self.__next_f.push([1, "1:{{\\"item\\": {{\\"title\\": \\"{}\\"}}}}\\n"])</script>',
        "<script>var title = '{}';</script>",
        '{{"item": {{"title": "{}"}}}}',
    ],
)
def test_every_source(form):
    assert holds(Tree(form.format("Oak mug")), "Oak mug")
    assert not holds(Tree(form.format("Oak mug")), "Jug")
    assert learned(form.format("Oak mug"), x="Oak mug").extract(form.format("Jug")) == [{"x": "Jug"}]


def item(number, **more):
    return {"id": 100 + number, "title": f"Lamp {number}", "cost": {"gross": f"${number}.50"}, **more}


@pytest.mark.parametrize(
    "write",
    [
        lambda items: json.dumps(items),
        lambda items: json.dumps({"total": 3, "items": items, "adverts": [item(9)]}),
        lambda items: json.dumps({"related": {"items": [item(9)]}, "found": {"items": items}}),
        lambda items: json.dumps({"groups": [{"items": items[:1]}, {"items": items[1:]}]}),
        lambda items: json.dumps({"edges": [{"node": each} for each in items]}),
        lambda items: json.dumps({"menu": {"title": "Home"}, "byId": {each["id"]: each for each in items}}),
        lambda items: "\n".join(map(json.dumps, items)),
        lambda items: state({"menu": [{"title": "Home"}], "page": {"items": items}}),
    ],
)
def test_a_list_of_records(write):
    template = listed(write([item(1), item(2), item(3)]), {"name": "Lamp 1", "price": Decimal("1.50")})
    assert template.extract(write([item(4), item(5, cost=None), item(6)])) == [
        {"name": "Lamp 4", "price": Decimal("4.50")},
        {"name": "Lamp 5", "price": None},
        {"name": "Lamp 6", "price": Decimal("6.50")},
    ]


def test_records_take_fields_from_the_objects_around_them():
    groups = [{"room": "Hall", "items": [item(1, tags=["a", "b"])]}, {"room": "Den", "items": [item(2)]}]
    page = json.dumps({"shop": {"name": "Glow"}, "groups": groups})
    shown = {"name": "Lamp 1", "tags": ["a", "b"], "room": "Hall", "shop": "Glow"}
    assert listed(page, shown).extract(page) == [
        shown,
        {"name": "Lamp 2", "tags": [], "room": "Den", "shop": "Glow"},
    ]


def test_a_second_record_settles_which_key_is_meant():
    page = json.dumps([{"was": 5, "now": 5}, {"was": 9, "now": 7}, {"was": 4, "now": 3}])
    assert listed(page, {"price": 5}, {"price": 7}).extract(page) == [{"price": n} for n in (5, 7, 3)]


def test_a_late_record_may_have_a_value_that_all_have():
    page = json.dumps([item(number, shop="Glow") for number in range(2500)])
    assert len(listed(page, {"name": "Lamp 2400", "shop": "Glow"}).fields) == 2


def test_a_field_that_the_data_lacks_is_left_out():
    tree = Tree(json.dumps([item(1), item(2)]))
    assert records_template([(tree, [{"name": "Lamp 1", "colour": "Red"}])]).fields == ("name",)
    assert records_template([(tree, [{"colour": "Red"}])]) is None


def start_of(tree):
    return data_of(tree).roots[0].source.span[0]


def test_a_place_tells_apart_two_keys_with_one_value():
    tree = Tree(state({"cost": {"was": "5", "now": "5"}}))
    rule = rules_at(tree, "price", start_of(tree), ("cost", "now"), filters="|price")[0]
    assert template_of([rule], tree).extract(state({"cost": {"was": "9", "now": "7"}})) == [{"price": 7}]


def test_a_place_may_be_a_member_of_a_list():
    tree = Tree(state({"items": [item(1), item(2)]}))
    rule = rules_at(tree, "names", start_of(tree), ("items", 1, "title"), is_member=True)[0]
    assert template_of([rule], tree).extract(state({"items": [item(3)]})) == [{"names": ["Lamp 3"]}]


def test_records_from_places():
    page = json.dumps({"items": [item(1), item(2, tags=["a"])]})
    places = {"id": DataPointer(0, ("items", 1, "id")), "tags": DataPointer(0, ("items", 1, "tags"))}
    template = Template(to_source(records_at((Tree(page), places)).nodes))
    assert template.extract(page) == [{"id": 101, "tags": []}, {"id": 102, "tags": ["a"]}]


@pytest.mark.parametrize(("path", "cause"), [(("nope",), "has nothing at"), (("cost",), "whole objects")])
def test_a_place_that_gives_no_value(path, cause):
    with pytest.raises(LearnError, match=cause):
        value_at(Tree(json.dumps(item(1))), 0, path)


def inferred(*pages):
    return Template(to_source(infer_data([Tree(page) for page in pages]).nodes))


def test_infer_takes_what_differs_between_pages():
    def page(name, price):
        return product(
            name=name, brand={"name": f"{name} Co"}, offers={"price": price, "priceCurrency": "EUR"}
        )

    assert inferred(page("Mug", 1), page("Jug", 2)).extract(page("Cup", 3)) == [
        {"name": "Cup", "brand": "Cup Co", "price": 3}
    ]


def test_infer_finds_the_subject_of_app_state():
    def page(number):
        return state({"user": {"name": "Guest"}, "item": item(number, stockLeft=number)})

    assert inferred(page(1), page(2)).extract(page(3)) == [
        {"id": 103, "title": "Lamp 3", "gross": "$3.50", "stock_left": 3}
    ]


def test_infer_lists_the_records_of_a_response():
    page = json.dumps({"total": 2, "items": [item(1), item(2, tags=["a"])]})
    assert inferred(page).extract(page) == [
        {"id": 101, "title": "Lamp 1", "gross": "$1.50", "tags": []},
        {"id": 102, "title": "Lamp 2", "gross": "$2.50", "tags": ["a"]},
    ]


@pytest.mark.parametrize(
    "holder",
    [
        {"grid": [[{"name": "Pen"}, {"name": "Ink"}], [{"name": "Cap"}]]},
        {"grid": [[{"cell": [{"name": "Pen"}]}, {"cell": [{"name": "Ink"}, {"name": "Cap"}]}]]},
    ],
)
def test_a_list_in_arrays_of_arrays_keeps_every_row_and_takes_no_other(holder):
    page = json.dumps({**holder, "menu": [{"name": "Home"}], "footer": {"cell": [{"name": "Help"}]}})
    assert listed(page, {"x": "Pen"}).extract(page) == [{"x": "Pen"}, {"x": "Ink"}, {"x": "Cap"}]


def test_infer_finds_nothing_in_a_page_without_data():
    assert infer_data([Tree("<p>One</p>"), Tree("<p>Two</p>")]) is None


KEYS = st.sampled_from(["name", "text", "items", "a b", "$<x>", "a...", 'q"', "é", "image", "url", "<split>"])
WORDS = st.text(st.sampled_from('ab 1.$<{}"\\|é&'), max_size=8)
NOISE = st.recursive(
    st.none() | st.booleans() | st.integers(0, 9) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
# The way down to a value: each key, the other keys beside it, and whether its value is in an array.
WAYS = st.lists(
    st.tuples(KEYS, st.dictionaries(KEYS, NOISE, max_size=2), st.booleans()), min_size=1, max_size=3
)


def buried(value, way):
    for key, others, in_array in way:
        value = {**others, key: [value] if in_array else value}
    return value


@settings(max_examples=150, derandomize=True, deadline=None)
@given(WAYS, WORDS)
def test_every_rule_gives_its_value_back_and_does_not_depend_on_it(way, words):
    def page(value):
        return json.dumps({"@type": "Thing", **buried(value, way)})

    value = f"Zed {words}".replace("<", "< ").replace("&", "& ")
    rules = data_rules(Tree(page(value)), "x", value)
    assert rules
    for rule in rules:
        template = Template(to_source([build.anywhere(rule.node)]))
        assert template.first(page(value))["x"].split() == value.split()
        assert template.extract(page("Other")) == [{"x": "Other"}]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(WAYS, WAYS, st.integers(2, 4))
# One template gives as many records as the list has rows, but one of them is no row.
@example([("name", {}, True), ("name", {}, False)], [("name", {}, False), ("name", {}, True)], 2)
def test_one_record_teaches_its_whole_list(way_to_list, way_to_value, count):
    page = json.dumps(buried([buried(f"Zed {n}", way_to_value) for n in range(count)], way_to_list))
    names = [record["x"] for record in listed(page, {"x": "Zed 0"}).extract(page)]
    assert [name for name in names if str(name).startswith("Zed")] == [f"Zed {n}" for n in range(count)]
