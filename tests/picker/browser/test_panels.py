"""The panels around the page, in Chromium against the real picker."""

import json
from contextlib import ExitStack
from html import escape

import pytest

from tests.picker.running import picking
from tests.support.server import Reply, Site

NAMES = '<li class="item"><h3>${name}</h3></li>'
PRICES = '<li class="item"><h3>${name}</h3><optional><b>${price|price}</b></optional></li>'
MARKUP = '<img src="nothing.png" class="planted">'


def goods(count, unpriced=()):
    rows = []
    for number in range(count):
        price = "" if number in unpriced else f'<b class="price">£{number + 1}.50</b>'
        rows.append(f'<li class="item"><h3>Pen {number}</h3>{price}</li>')
    return f"<title>Pens</title><h1>Pens</h1><ul>{''.join(rows)}</ul>"


@pytest.fixture
def start(user, project):
    """Opens the picker on a site that has one page."""
    with ExitStack() as running:

        def start(page):
            site = running.enter_context(Site({"/": page}))
            picker = running.enter_context(picking(site.url("/"), cwd=project))
            user.open(picker.url)
            return picker

        yield start


def hold_back(user, action):
    """Keep the next request for an action from the server until the returned function is called."""
    held = []
    user.tab.route(f"**/api/{action}", lambda route: held.append(route), times=1)

    def release():
        while not held:
            user.tab.wait_for_timeout(20)
        held[0].continue_()

    return release


def test_typing_outlives_a_late_answer_and_a_reload(user, start):
    start(goods(5))
    release = hold_back(user, "edit")
    with user.tab.expect_request("**/api/edit"):
        user.editor.fill(NAMES)
    user.editor.fill(PRICES)
    user.expect(user.tab.get_by_text("Trying the template…")).to_be_visible()
    release()
    user.expect(user.count("price")).to_have_text("5 of 5")
    user.expect(user.editor).to_have_value(PRICES)

    user.editor.evaluate(
        "(box, text) => { box.value = text; box.dispatchEvent(new Event('input')); location.reload(); }",
        NAMES,
    )
    user.expect(user.field("name")).to_be_visible()
    user.expect(user.field("price")).to_have_count(0)
    user.expect(user.editor).to_have_value(NAMES)


def test_a_syntax_error_is_marked_where_it_is(user, start):
    start(goods(5))
    user.edit(NAMES)
    user.edit("<!-- 🖊🖊 -->\n<h3>${name</h3>")
    user.expect(user.tab.get_by_test_id("template-error")).to_contain_text("Line 2, column 5")
    user.expect(user.tab.locator(".editor mark")).to_have_text("${name</h3>")
    user.expect(user.record_count).to_have_text("5 records")
    user.press("Back to the last good one")
    user.expect(user.editor).to_have_value(NAMES)


def test_a_field_is_changed_by_keyboard_faster_than_the_server_answers(user, start):
    start(goods(5))
    user.edit(PRICES)
    release = hold_back(user, "rename")
    user.control("textbox", "Name of price").fill("cost")
    user.tab.keyboard.press("Tab")
    user.tab.keyboard.type("flo")
    release()
    user.expect(user.control("combobox", "Filter of cost")).to_be_focused()
    user.tab.keyboard.type("at")
    user.keys("Enter")
    assert "${cost|float}" in user.editor.input_value()

    user.control("textbox", "Name of cost").fill("name")
    user.keys("Enter")
    user.expect(user.tab.get_by_test_id("message")).to_contain_text("name")
    user.expect(user.control("textbox", "Name of cost")).to_have_value("cost")


def test_a_new_field_cannot_take_the_name_of_another(user, start):
    start(goods(5))
    user.pick("h3", "name")
    template = user.editor.input_value()
    user.click("b")
    user.control("textbox", "Field name").fill("name")
    user.press("Add field")
    user.expect(user.offer.get_by_role("alert")).to_contain_text("already a field called name")
    user.expect(user.editor).to_have_value(template)


def test_every_one_of_a_thousand_records_can_be_reached(user, start):
    start(goods(1000, unpriced={700}))
    user.edit(PRICES)
    user.expect(user.count("price")).to_have_text("999 of 1,000")
    assert user.tab.get_by_role("row").count() < 50

    user.press("Show price")
    user.expect(user.cell(700, "price")).to_have_attribute("aria-selected", "true")
    user.expect(user.cell(700, "price")).to_be_in_viewport()
    user.expect(user.page.get_by_text("Pen 700")).to_be_in_viewport()

    user.control("grid", "Records").focus()
    user.keys("End", "ArrowLeft")
    user.expect(user.cell(999, "name")).to_have_attribute("aria-selected", "true")
    user.expect(user.page.get_by_text("Pen 999")).to_be_in_viewport()


def test_the_data_is_searched_and_picked_by_keyboard(user, start):
    pens = [{"title": f"Pen {number}", "code": f"c{number}x"} for number in range(300)]
    start(Reply(json.dumps({"pens": pens}), content_type="application/json"))
    user.control("searchbox", "Search the data").fill("c250x")
    user.expect(user.tab.get_by_role("treeitem")).to_have_count(1)
    user.keys("Tab", "ArrowDown", "Enter", "Enter")
    user.expect(user.count("code")).to_have_text("300 of 300")

    user.control("grid", "Records").focus()
    user.keys("End")
    user.expect(user.tab.get_by_role("treeitem", selected=True)).to_contain_text("c299x")


def test_a_pages_text_stays_text_in_every_panel(user, start):
    data = json.dumps({MARKUP: MARKUP, "name": "Pen"})
    script = f'<script type="application/json">{data}</script>'
    start(f"<title>{escape(MARKUP)}</title><h1>{escape(MARKUP)}</h1><p>Blue</p>{script}")
    user.click("h1")
    user.expect(user.offer).to_contain_text(MARKUP)
    user.add_field("title")
    user.expect(user.cell(0, "title")).to_have_text(MARKUP)
    user.control("tab", "Data").click()
    user.expect(user.control("tree", "Data")).to_contain_text(MARKUP)
    user.edit(f"<!-- {MARKUP} --><h1>${{title}}</h1>")
    user.expect(user.preview("pens")).to_contain_text(MARKUP)
    user.expect(user.tab.locator(".planted")).to_have_count(0)


def test_the_template_can_be_kept_when_the_picker_has_stopped(user, start, console_errors):
    picker = start(goods(5))
    user.expect(user.page.locator("h1")).to_be_visible()
    picker.stop()
    user.edit(PRICES)
    user.expect(user.tab.get_by_test_id("offline")).to_contain_text("has stopped")
    with user.tab.expect_download() as download:
        user.press("Download the template")
    assert download.value.path().read_text(encoding="utf-8") == PRICES
    console_errors[:] = [error for error in console_errors if "ERR_CONNECTION" not in error]
