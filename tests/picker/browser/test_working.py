"""Corrections, edits, the keyboard and mishaps, in Chromium."""

import csv
import os
import re
import signal
import subprocess
import sys

import pytest

from demo_site.catalogue import catalogue
from tests.picker.browser.crawls import crawled
from tests.picker.running import picking
from tests.support.processes import ROOT
from tests.support.server import Site

STATIONERY = """<!DOCTYPE html><title>Stationery</title><h1>Stationery</h1>
<ul>
  <li class="item"><h3>Pen</h3> <p><b>£2.50</b></p></li>
  <li class="item"><h3>Ink</h3> <p><b>£4.00</b></p></li>
  <li class="item"><h3>Pad</h3> <em class="offer">£1.20</em></li>
  <li class="item"><h3>Nib</h3> <div class="deposit"><b>£9.00</b></div></li>
  <li class="item"><h3>Clip</h3> <p><b>£0.30</b></p></li>
</ul>"""


@pytest.fixture
def shop(user, demo, project):
    """The picker, open on the demo shop."""
    with picking(f"{demo}/shop/", cwd=project) as picker:
        user.open(picker.url)
        yield picker


def test_corrections_with_undo_and_redo(user, project):
    with Site({"/": STATIONERY}) as site, picking(site.url(), cwd=project) as picker:
        user.open(picker.url)
        user.pick("h3", "name")
        user.pick("b", "price")
        user.expect(user.count("price")).to_have_text("4 of 5")

        user.click("em")
        user.press("Use as price")
        user.expect(user.cell(2, "price")).to_have_text("1.20")
        user.click(".deposit b")
        user.press("Wrong price")
        user.expect(user.cell(3, "price")).to_have_accessible_name("no value")

        user.press("Undo")
        user.expect(user.count("price")).to_have_text("5 of 5")
        user.keys("Control+z")
        user.expect(user.cell(2, "price")).to_have_accessible_name("no value")
        user.press("Redo")
        user.press("Redo")
        user.save("pens")

        prices = {"Pen": "2.50", "Ink": "4.00", "Pad": "1.20", "Nib": None, "Clip": "0.30"}
        assert crawled(project, "pens") == [{"name": name, "price": price} for name, price in prices.items()]


def test_a_spider_is_made_by_the_keyboard_alone(user, project):
    with Site({"/": STATIONERY}) as site, picking(site.url(), cwd=project) as picker:
        user.open(picker.url)
        user.tab_to(user.tab.locator("#stage iframe"))
        # From the heading to the list, its first row, and the name in that.
        user.keys("ArrowDown", "ArrowRight", "ArrowDown", "ArrowDown", "Enter")
        user.type_over("name")
        user.keys("Enter", "ArrowRight", "ArrowDown", "Enter")
        user.type_over("price")
        user.keys("Enter")
        user.expect(user.count("price")).to_have_text("4 of 5")

        user.tab_to(user.control("button", "Save spider"), key="Shift+Tab")
        user.keys("Enter")
        user.type_over("pens")
        user.keys("Enter")
        user.expect(user.tab.get_by_test_id("save-command")).to_contain_text("scrapy crawl pens")

        assert crawled(project, "pens")[:2] == [
            {"name": "Pen", "price": "2.50"},
            {"name": "Ink", "price": "4.00"},
        ]


def test_a_hand_edit_outlasts_a_mistake_a_click_and_a_reload(user, shop, project):
    user.pick(".card-title a", "name", value="Text")
    edited = "<!-- mine -->\n" + user.editor.input_value().replace("${name}", "${title}")
    broken = edited.replace("${title}", "${title")

    user.edit(broken)
    user.expect(user.tab.get_by_test_id("template-error")).to_be_visible()
    user.reload()
    user.expect(user.editor).to_have_value(broken)
    user.expect(user.cell(0, "name")).to_have_text("Oak desk")

    user.edit(edited)
    user.expect(user.cell(0, "title")).to_have_text("Oak desk")
    user.pick(".card .price", "price")
    user.reload()
    user.expect(user.editor).to_have_value(re.compile(r"<!-- mine -->.*\$\{price", re.DOTALL))
    user.save("edited")

    expected = [{"title": product.name, "price": str(product.price)} for product in catalogue()]
    assert crawled(project, "edited") == expected


def test_the_page_has_its_style_sheet_and_pictures_from_the_picker_alone(user, shop, demo):
    asked = []
    user.tab.on("request", lambda request: asked.append(request.url))
    user.reload()

    user.expect(user.page.locator(".masthead")).to_have_css("background-color", "rgb(36, 72, 59)")
    photo = user.page.locator(".photo").first
    assert photo.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    assert asked
    assert [url for url in asked if url.startswith(demo)] == []


def test_the_demo_opens_the_picker_on_its_shop(user, tmp_path):
    command = [sys.executable, ROOT / "example_project/pick.py", "--site-port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, start_new_session=True) as demo:
        try:
            user.open(demo.stdout.readline().decode().strip())
            user.expect(user.page.locator(".card")).to_have_count(8)
        finally:
            # As Ctrl-C in a terminal does.
            os.killpg(demo.pid, signal.SIGINT)

    assert demo.returncode == 0


def test_records_are_downloaded(user, shop):
    user.pick(".card-title a", "name", value="Text")

    with user.tab.expect_download() as download:
        user.press("Download CSV")

    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert list(rows) == [{"name": product.name} for product in catalogue()[:8]]


def test_a_stopped_server_is_said_and_the_template_stays(user, shop, console_errors):
    user.pick(".card-title a", "name", value="Text")
    template = user.editor.input_value() + "<!-- typed too late -->"

    assert shop.stop() == 0
    user.editor.fill(template)

    user.expect(user.tab.get_by_test_id("offline")).to_be_visible()
    user.expect(user.editor).to_have_value(template)
    user.expect(user.cell(0, "name")).to_have_text("Oak desk")
    # The browser itself logs each request that nothing answers.
    console_errors[:] = [error for error in console_errors if "ERR_CONNECTION_REFUSED" not in error]


def test_typing_does_not_take_back_a_click_that_is_being_learned(user, shop):
    user.pick(".card-title a", "name", value="Text")
    held = []
    user.tab.route("**/api/pick", lambda route: held.append(route))
    user.click(".card .price")
    user.tab.keyboard.press("Enter")

    user.editor.press("x")
    user.expect(user.tab.get_by_text("That was not typed")).to_be_visible()
    held[0].continue_()
    user.wait()

    user.expect(user.editor).to_be_editable()
    user.expect(user.editor).to_have_value(re.compile(r"\$\{price"))


@pytest.mark.parametrize("words", ["", "<span hidden>See more</span>"])
def test_the_link_that_covers_a_card_is_offered_at_its_text(user, project, words):
    cover = '<a href="/p/{}" style="position: absolute; inset: 0">' + words + "</a>"
    cards = [f'<li style="position: relative"><h3>{name}</h3>{cover.format(name)}</li>' for name in "ABC"]
    with (
        Site({"/": f"<!DOCTYPE html><ul>{''.join(cards)}</ul>"}) as site,
        picking(site.url(), cwd=project) as picker,
    ):
        user.open(picker.url)
        user.page.locator("h3").first.click(position={"x": 4, "y": 10}, force=True)
        user.wait()
        user.add_field("url", value="Link")

        user.expect(user.cell(2, "url")).to_have_text(site.url("/p/C"))
