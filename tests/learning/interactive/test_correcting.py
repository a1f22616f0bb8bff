import json
import pickle
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_templates import Learner, LearnError
from scrapy_templates.learning.interactive import Evidence
from tests.learning.interactive.pages import GOODS, at, column, detail, product, shop, taught_shop


def shop_with(row):
    return shop([*(product(*good) for good in GOODS[:3]), row, product(*GOODS[3])])


def test_a_missed_value_is_asked_about_and_then_added():
    page = shop_with(product("Tin", "", '<em class="offer">£9.00</em>'))
    learner = taught_shop(page=page)
    learner.pick(at(page, "£9.00"), "price")
    assert column(learner, "price") == ["£2.50", "£4.00", "£1.20", "£9.00", "£0.80"]
    assert learner.questions() == []


def test_a_second_pick_in_a_row_replaces_the_first():
    learner = Learner([shop()])
    learner.pick(at(shop(), "Pen<"), "value")
    learner.pick(at(shop(), "£2.50"), "value")
    assert column(learner, "value") == [price for _, price in GOODS]


def test_a_rejected_row_is_left_out():
    page = shop_with(product("Advert", "£5.00").replace('class="product"', 'class="product sponsored"'))
    page = page.replace('class="product"', 'class="product own"')
    learner = taught_shop(page=page)
    learner.pick(at(page, "Advert<"), "name")
    learner.reject(at(page, "£5.00"))
    assert column(learner, "name") == ["Pen", "Ink", "Pad", "Nib"]


@pytest.mark.parametrize("say", ["reject", "has_none"])
def test_a_wrong_value_in_a_row_is_taken_out(say):
    page = shop_with(product("Tin", "", '<s><span class="price">£7.00</span></s>'))
    page = page.replace('</h3><span class="price">', '</h3><p><span class="price">')
    page = page.replace("</span></li>", "</span></p></li>")
    learner = taught_shop(page=page)
    learner.pick(at(page, "£7.00"), "price")
    if say == "reject":
        learner.reject(at(page, "£7.00"), "price")
    else:
        learner.has_none("price", at(page, "Tin<"))
    assert column(learner, "price") == ["£2.50", "£4.00", "£1.20", None, "£0.80"]


@pytest.mark.parametrize("say", ["reject", "has_none"])
def test_a_page_that_has_none_keeps_a_look_alike_out(say):
    first = detail(price='<div><p class="price">£90.00</p><button>Buy</button></div>')
    second = detail("Stool", price='<aside><p class="price">£5.00</p></aside>')
    learner = Learner([first])
    learner.pick(at(first, "Oak desk"), "name")
    learner.pick(at(first, "£90"), "price")
    learner.add_page(second)
    assert column(learner, "price", 1) == ["£5.00"]
    if say == "reject":
        learner.reject(at(second, "£5.00", page=1), "price")
    else:
        learner.has_none("price", 1)
    assert column(learner, "price", 0) + column(learner, "price", 1) == ["£90.00", None]


def test_a_click_that_no_rule_can_follow_changes_nothing():
    learner = Learner([detail(), detail()])
    learner.pick(at(detail(), "£90"), "price")
    before = learner.evidence
    with pytest.raises(LearnError, match='found no rule that leaves "price" empty on page 1'):
        learner.has_none("price", 1)
    assert learner.evidence is before
    assert learner.records(1) == [{"price": "£90.00"}]
    learner.undo()
    assert not learner.can_undo


def test_a_correction_is_not_followed_by_a_rule_that_names_one_row():
    learner = taught_shop()
    with pytest.raises(LearnError, match="found no rule"):
        learner.has_none("price", at(shop(), "Ink<"))
    assert column(learner, "price") == [price for _, price in GOODS]


def test_a_field_s_only_example_cannot_be_rejected():
    with pytest.raises(LearnError, match='would leave "price" with no example'):
        taught_shop().reject(at(shop(), "£2.50"), "price")


def test_only_what_the_template_gives_can_be_rejected():
    learner = taught_shop()
    with pytest.raises(LearnError, match='"price" takes no value from "Pen"'):
        learner.reject(at(shop(), "Pen<"), "price")
    with pytest.raises(LearnError, match='"Acme" is in no row'):
        learner.reject(at(shop(), "Acme"))


def test_a_name_and_a_filter_last_through_later_clicks():
    learner = taught_shop()
    learner.rename("price", "cost")
    learner.retype("cost", "currency")
    learner.retype("cost", "price")
    learner.pick(at(shop(), "Pen<", attribute="href"), "link")
    learner.delete("name")
    assert learner.records()[0] == {"link": "/p/pen", "cost": Decimal("2.50")}
    learner.delete("link")
    learner.delete("cost")
    assert (learner.template, learner.records()) == (None, [])


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("rename", ("price", "name"), 'there is a field "name" already'),
        ("rename", ("price", "a}<b"), "cannot name a field"),
        ("retype", ("price", "prise"), 'did you mean "price"'),
        ("delete", ("nane",), 'no field "nane"; did you mean "name"'),
        ("has_none", ("price", 4), "there is no page 4"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(method, arguments, message):
    learner = taught_shop()
    before = learner.evidence
    with pytest.raises(LearnError, match=message):
        getattr(learner, method)(*arguments)
    assert learner.evidence is before


def test_saved_evidence_carries_on_in_another_learner():
    saved = taught_shop().evidence
    assert pickle.loads(pickle.dumps(saved)) == saved
    learner = Learner([shop()])
    learner.evidence = Evidence.from_dict(json.loads(json.dumps(saved.to_dict())))
    assert hash(learner.evidence) == hash(saved)
    learner.pick(at(shop(), "Pen<", attribute="href"), "link")
    assert learner.records()[1] == {"link": "/p/ink", "name": "Ink", "price": "£4.00"}
    with pytest.raises(LearnError, match="there is no page 0"):
        Learner().evidence = saved


def test_it_asks_first_about_a_page_with_no_record_and_then_about_odd_rows():
    page = shop_with(product("Tin", "Ask us"))
    learner = taught_shop("<html><body><p>Please log in</p></body></html>", page=page)
    first, second = learner.questions()
    assert (first.page, first.place, first.reason) == (1, None, "this page gives no record")
    assert (second.field, second.place) == ("price", at(page, "Ask us"))
    assert learner.confidence("price").score < learner.confidence("name").score
    learner.retype("price", "price")
    assert learner.questions()[1].reason.startswith('cannot read "Ask us"')


def test_an_answer_settles_its_question():
    learner = taught_shop(page=shop_with(product("Tin", "")))
    (question,) = learner.questions()
    before = learner.confidence("price")
    assert (before.filled, before.records) == (4, 5)
    learner.has_none(question.field, question.place)
    assert learner.questions() == []
    assert learner.confidence("price").score > before.score


def test_further_pages_raise_or_lower_the_confidence():
    learner = Learner([detail()])
    learner.pick(at(detail(), "Oak desk"), "name")
    learner.pick(at(detail(), "£90"), "price")
    alone = learner.confidence("name").score
    learner.add_page(detail("Stool", price=""))
    assert learner.confidence("price").score < alone < learner.confidence("name").score


PAGE = shop_with(product("Tin", "", "<em>£9.00</em>"))
PLACES = st.sampled_from(
    ["Pen<", "Pad<", "£2.50", "£9.00", "Stationery", "Home", '<li class="p', "<ul class"]
)
FIELDS = st.sampled_from(["a", "b"])
PLACE = PLACES.map(lambda written: at(PAGE, written))
STEPS = st.one_of(
    st.tuples(st.just("pick"), PLACE, FIELDS),
    st.tuples(st.just("pick"), PLACE),
    st.tuples(st.just("reject"), PLACE, st.none() | FIELDS),
    st.tuples(st.just("has_none"), FIELDS, st.just(0) | PLACE),
    st.tuples(st.just("set_many"), FIELDS, st.booleans()),
    st.tuples(st.just("set_list"), st.none() | st.booleans()),
    st.tuples(st.just("rename"), FIELDS, FIELDS),
    st.tuples(st.just("retype"), FIELDS, st.sampled_from(["", "price", "html", "split:,"])),
    st.tuples(st.just("delete"), FIELDS),
    st.tuples(st.just("edit"), st.just('<li class="product"><a>${a}</a></li>')),
    st.tuples(st.just("discard_edit")),
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(PLACE, st.lists(STEPS, min_size=3, max_size=8))
def test_any_steps_keep_fields_and_template_alike_and_can_be_undone_and_redone(first, steps):
    learner = Learner([PAGE])
    states = [(learner.evidence, [])]
    for method, *arguments in [("pick", first, "a"), *steps]:
        with suppress(LearnError):
            getattr(learner, method)(*arguments)
        names = learner.template.fields if learner.template else ()
        assert sorted(names) == sorted(field.name for field in learner.fields)
        assert all(question.page == 0 for question in learner.questions())
        if learner.evidence != states[-1][0]:
            states.append((learner.evidence, learner.records()))
    for state in reversed(states[:-1]):
        learner.undo()
        assert (learner.evidence, learner.records()) == state
    for state in states[1:]:
        learner.redo()
        assert (learner.evidence, learner.records()) == state
    assert not learner.can_redo


def test_a_value_that_comes_out_as_the_next_row_s_heading_does_not_follow_its_click():
    rows = (f'<div><b>{name}</b><a href="/{name}"><time>day {name}</time></a></div>' for name in "ABCD")
    page = f"<time>day 0</time>{''.join(rows)}"
    learner = Learner([page])
    learner.edit('<time>${day}</time><each><b>${name}</b><a href="${link}"></each>')
    assert column(learner, "day") == ["day 0", "day A", "day B", "day C"]
    with pytest.raises(LearnError, match="found no rule"):
        learner.pick(at(page, "day B"), "day")
