from decimal import Decimal

import pytest

from scrapy_templates import Learner, LearnError, Place, TemplateSyntaxError
from tests.learning.interactive.pages import GOODS, at, column, detail, product, shop, taught_shop

WRITTEN = """<!-- the goods -->
<li class="product">
  <h3>${name}</h3>
  <optional><span class="price">£${price|float}</span></optional>
</li>${shop="Acme"}
"""


def edited(source, page=None):
    learner = Learner([page or shop()])
    learner.edit(source)
    return learner


def test_a_click_after_an_edit_keeps_the_edit():
    learner = taught_shop()
    learner.edit("<!-- mine -->\n" + str(learner.template).replace("${price}", "£${cost|float}"))
    learner.pick(at(shop(), "Pen<", attribute="href"), "link")
    assert learner.records()[1] == {"link": "/p/ink", "name": "Ink", "cost": 4.0}
    assert str(learner.template).startswith("<!-- mine -->\n")
    assert learner.evidence.examples("cost") == [at(shop(), "£2.50")]


def test_a_new_field_is_added_to_a_template_that_was_written_by_hand():
    learner = edited(WRITTEN)
    learner.pick(at(shop(), "Pen<", attribute="href"), "link")
    assert column(learner, "link") == [f"/p/{name.lower()}" for name, _ in GOODS]
    assert [line for line in str(learner.template).splitlines() if "link" not in line] == WRITTEN.splitlines()


def test_a_missed_value_is_added_to_a_field_that_was_written_by_hand():
    page = shop([product(*GOODS[0]), product("Tin", "", '<em class="offer">9.5</em>'), product(*GOODS[1])])
    learner = edited(WRITTEN, page)
    learner.pick(at(page, "9.5"), "price")
    assert column(learner, "price") == [2.5, 9.5, 4.0]


def test_a_field_of_the_whole_page_is_added_to_an_edit():
    learner = edited(WRITTEN)
    learner.pick(at(shop(), "Stationery"), "section")
    assert column(learner, "section") == ["Stationery"] * 5
    learner = edited("<anywhere><h1>Oak ${kind}</h1></anywhere>", detail())
    learner.pick(at(detail(), "£90"))
    assert learner.records() == [{"kind": "desk", "price": Decimal("90.00")}]


def test_a_click_that_does_not_fit_the_edit_says_so_and_the_edit_can_be_discarded():
    learner = taught_shop()
    source = "<li><h3>P${name}</h3></li>"
    learner.edit(source)
    with pytest.raises(LearnError, match="fits into the edited template, which is left as it is"):
        learner.pick(at(shop(), "Ink<"), "name")
    with pytest.raises(LearnError, match="discard the edit"):
        learner.set_list(False)
    assert str(learner.template) == source
    learner.discard_edit()
    assert column(learner, "name") == [name for name, _ in GOODS]


def test_a_syntax_error_loses_nothing():
    learner = taught_shop()
    before = learner.evidence
    with pytest.raises(TemplateSyntaxError):
        learner.edit("<li>${name</li>")
    assert learner.evidence is before


def test_renaming_retyping_and_deleting_touch_only_their_field():
    learner = edited(WRITTEN)
    learner.rename("shop", "seller")
    learner.rename("name", "title")
    learner.retype("price", "price")
    expected = WRITTEN.replace("shop=", "seller=").replace("{name}", "{title}").replace("|float", "|price")
    assert str(learner.template) == expected
    learner.delete("price")
    learner.delete("seller")
    assert str(learner.template) == '<!-- the goods -->\n<li class="product">\n  <h3>${title}</h3>\n</li>\n'


def test_every_way_to_write_a_field_is_renamed():
    learner = edited('<ul><repeat as="a"><li><a href="$<b>">${ c* |re:(.)}</a></li></repeat></ul>')
    learner.rename("a", "links")
    assert (
        str(learner.template)
        == '<ul><repeat as="links"><li><a href="$<b>">${ c* |re:(.)}</a></li></repeat></ul>'
    )
    learner = edited('<a href="$<b>">${ c* |re:(.)}</a>')
    learner.rename("b", "link")
    learner.rename("c", "initial")
    learner.retype("initial", "")
    assert str(learner.template) == '<a href="$<link>">${initial*}</a>'


def test_a_user_s_own_filters_are_known():
    learner = Learner([shop()], filters={"shout": str.upper})
    learner.pick(at(shop(), "Pen<"), "name", filters="shout")
    learner.edit(f"<!-- mine -->{learner.template}")
    learner.pick(at(shop(), "£2.50"), "price")
    assert learner.records()[1] == {"name": "INK", "price": "£4.00"}


def test_a_key_is_added_to_json_that_was_written_by_hand():
    learner = edited(
        '{"hits": [{"id": ${id|float}}]}', '{"hits": [{"id": 1, "by": "Ann"}, {"id": 2, "by": "Bo"}]}'
    )
    learner.pick(Place(0, 0, path=("hits", 0, "by")))
    assert learner.records() == [{"id": 1.0, "by": "Ann"}, {"id": 2.0, "by": "Bo"}]
    assert "${id|float}" in str(learner.template)


def test_denying_a_field_s_only_example_does_not_take_it_out_of_an_edit():
    learner = taught_shop()
    learner.edit(f"<!-- mine -->{learner.template}")
    with pytest.raises(LearnError, match="left as it is"):
        learner.has_none("price", at(shop(), "Pen<"))
    assert learner.template.fields == ("name", "price")
