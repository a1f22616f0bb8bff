"""The stage and the copy of a page, in Chromium."""

import os
from importlib.util import find_spec
from shutil import which

import pytest

from scrapy_templates import Learner, Place
from tests.picker.staging import Staging
from tests.support.server import Site

pytestmark = pytest.mark.slow

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="60" height="40"/>'
ROWS = """<!doctype html><ul>
<li><a href="/pen"><b>Pen</b></a> <i hidden>new</i> <span class="price">£2.50</span></li>
<li><a href="/ink"><b>Ink</b></a> <span class="price">£4.00</span></li></ul>"""
FILLER = "<p>Some words that fill the page.</p>" * 100


@pytest.fixture(scope="module")
def browser():
    program = which("chromium") or which("chromium-browser")
    if not (find_spec("playwright") and program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs playwright, and chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def stage(browser):
    with Site() as server, browser.new_page(viewport={"width": 800, "height": 600}) as tab:
        staging = Staging(tab, server)
        yield staging
    # Playwright's locators put listeners of their own into the frame, which the sandbox refuses to call.
    assert [error for error in staging.errors if not error.startswith("Blocked script execution")] == []


def style(stage, selector, name):
    return stage.page.locator(selector).evaluate("(element, name) => getComputedStyle(element)[name]", name)


def test_the_copy_has_the_styles_and_pictures_of_the_page(stage):
    stage.resources = {
        "/shop/css/main.css": '@import "more.css"; h1 { background: url(../back.svg) }',
        "/shop/css/more.css": "body > :nth-child(2) { color: rgb(1, 2, 3) }",
        "/shop/pen.svg": PICTURE,
    }
    stage.show(
        """<!doctype html><base href="/shop/"><link rel="stylesheet" href="css/main.css">
        <style>@media (width < 900px) { [data-kind=a] > svg { width: 30px } }
        .lazyload { display: none }</style>
        <body><script></script><h1>Pens</h1><img class="lazyload" src="wait.gif" data-src="pen.svg">
        <my-icon data-kind="a"><svg viewBox="0 0 9 9"><defs><path id="p" d="M0 0h9v9z"/></defs>
        <use xlink:href="#p"/></svg></my-icon>"""
    )
    stage.tab.wait_for_function("frames[0].document.readyState === 'complete'")
    assert style(stage, "h1", "color") == "rgb(1, 2, 3)"
    assert stage.page.locator("img").bounding_box()["width"] == 60
    assert stage.page.locator("use").bounding_box()["width"] == pytest.approx(30)
    assert set(stage.asked) == {*stage.resources, "/shop/back.svg"}


@pytest.mark.parametrize(
    ("start", "mode"),
    [
        ("", "BackCompat"),
        ('<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">', "BackCompat"),
        ("\ufeff<!-- hi -->\n<!DOCTYPE html>", "CSS1Compat"),
    ],
)
def test_the_copy_keeps_the_mode_of_the_page(stage, start, mode):
    stage.show(f"{start}<p>Pen</p>")
    assert stage.in_page("document.compatMode") == mode


def test_pictures_far_down_are_loaded_when_they_come_near(stage):
    stage.show("".join(f'<div style="height: 200px"><img src="/{n}.svg"></div>' for n in range(200)))
    stage.call("reveal", stage.place('<img src="/150.svg"'))
    stage.tab.wait_for_function("frames[0].document.images[150].currentSrc.includes('150')")
    assert "/150.svg" in stage.asked and "/80.svg" not in stage.asked


def test_nothing_in_the_page_runs_loads_or_leads_away(stage):
    with Site() as site:
        markup = """<meta http-equiv="refresh" content="0; url={0}/moved">
        <link rel="prefetch" href="{0}/next">
        <body onload="document.title = 'ran'"><script>document.title = 'ran'</script>
        <a id="link" href="{0}/link" target="_top" ping="{0}/ping">A link</a>
        <a id="code" href="javascript:document.title = 'ran'">Code</a>
        <form action="{0}/sent"><input name="parentElement" id="closest">
        <button id="send">Send</button></form>
        <img name="body" src="{0}/image" onerror="document.title = 'ran'"><iframe src="{0}/frame"></iframe>
        <object data="{0}/object"></object><video src="{0}/film" autoplay></video>
        <svg><a href="{0}/drawn"><text id="drawn" y="20">Drawn</text>
        <set attributeName="href" to="{0}"/></a></svg>
        """.format(site.url(""))
        path = stage.show(markup)
        for name in ("link", "code", "closest", "send", "drawn"):
            assert f'id="{name}"' in markup[stage.click(f"#{name}")["place"]["start"] :].partition(">")[0]
            stage.page.locator(f"#{name}").click(button="middle")
        assert stage.in_page("[document.title, document.URL]") == ["", stage.server.url(path)]
        assert (site.paths, len(stage.tab.context.pages)) == ([], 1)

        # The page itself does act, so the checks above can fail.
        site.pages["/"] = markup.replace("refresh", "other")
        with stage.tab.context.browser.new_page() as other:
            other.goto(site.url())
            assert other.title() == "ran" and "/frame" in site.paths


def test_the_frame_runs_no_script_even_if_a_copy_had_one(stage):
    stage.server.pages["/raw"] = "<html data-picker-copy><body><script>document.title = 'ran'</script>"
    stage.call("show", "/raw")
    assert stage.in_page("[document.scripts.length, document.title]") == [1, ""]


def test_the_sandbox_has_nothing_to_refuse(stage):
    stage.show(
        '<script>run()</script><body onload="run()"><a href="javascript:run()" onclick="run()">Pen</a>'
    )
    stage.tab.mouse.click(14, 14)
    assert (stage.last_pick()["place"], stage.errors) == (stage.place("<a"), [])


def test_what_is_no_copy_is_refused_with_a_message(stage):
    stage.server.pages["/other"] = "Not here"
    with pytest.raises(Exception, match="could not be shown"):
        stage.call("show", "/other")


def test_hovering_outlines_and_a_click_picks(stage):
    stage.show(ROWS)
    picked = stage.click("li:first-child b")
    assert stage.tab.locator(".stage-label:visible").inner_text() == "b"
    outline, box = stage.tab.locator(".stage-aim").bounding_box(), picked["box"]
    assert outline["width"] == pytest.approx(box["right"] - box["left"] + 4, abs=0.1)
    assert picked["place"] == stage.place("<b>")
    assert picked["link"] == stage.place("<a", attribute="href")


@pytest.mark.parametrize(
    ("keys", "tag"),
    [
        ("Up", "<a"),
        ("Up Right", "<span"),
        ("Up Right Up Down", "<span"),
        ("Up Up Right Down", '<a href="/ink"'),
        ("Left", "<b>"),
    ],
)
def test_the_keys_move_and_pick(stage, keys, tag):
    stage.show(ROWS)
    stage.point_at("li:first-child b")
    for key in keys.split():
        stage.tab.keyboard.press(f"Arrow{key}")
    stage.tab.keyboard.press("Enter")
    assert stage.last_pick()["place"] == stage.place(tag)


def test_the_keyboard_alone_is_enough_and_other_keys_reach_the_picker(stage):
    stage.show(ROWS)
    for key in ("Tab", "ArrowDown", "Enter", "Control+z"):
        stage.tab.keyboard.press(key)
    assert stage.last_pick()["place"] == stage.place("<b>")
    assert stage.tab.evaluate("keys.pop()") == ["z", True]
    stage.tab.keyboard.press("Tab")
    assert stage.tab.evaluate("document.activeElement.textContent") == "Show hidden content"


@pytest.mark.parametrize("tag", ["p", 'a href="/"'])
def test_a_selected_part_is_a_place_that_the_learner_reads(stage, tag):
    stage.show(
        f"<{tag} id=t>😀&nbsp;12 kg<style>/**/</style><!-- 12 --> <u>or</u>\r\n 12 kg 12 boxes</{tag[0]}>"
    )
    box = stage.in_page(
        """{ const range = document.createRange(), text = document.getElementById("t").lastChild;
        range.setStart(text, 2); range.setEnd(text, 7); return range.getBoundingClientRect().toJSON() }"""
    )
    stage.drag(box["left"] + 1, box["right"] - 1, box["top"] + 8)
    place = stage.last_pick()["place"]
    assert place == {"start": 0, "text": "12 kg", "occurrence": 1}
    learner = Learner([stage.markup])
    learner.pick(Place(0, **place), "weight")
    assert learner.result(0).hits[0].captures[0].span[0] == stage.markup.rindex("12 kg")


def test_what_lies_under_a_transparent_cover_can_be_picked(stage):
    stage.resources["/pen.svg"] = PICTURE
    stage.show(
        """<div style="position: relative"><img src="/pen.svg" width=60 height=40>
        <p><a href="/maker">Maker</a>
        <p><b style="pointer-events: none">£2</b>
        <a href="/pen" style="position: absolute; inset: 0"></a></div>"""
    )
    assert stage.click("p:first-of-type a")["link"] == stage.place('<a href="/maker"', attribute="href")
    assert stage.click("img")["place"] == stage.place("<img")
    price, cover = stage.click("b"), stage.place('<a href="/pen"')
    assert (price["place"], price["link"]["start"]) == (stage.place("<b"), cover["start"])
    for key in "u", "u", "u", "Enter":
        stage.tab.keyboard.press(key)
    assert stage.last_pick()["place"] == cover


def test_a_menu_that_cannot_be_seen_is_not_picked(stage):
    stage.show(
        '<nav style="position: absolute; opacity: 0; pointer-events: none"><i>Menu</i></nav><b>Pen</b>'
    )
    assert stage.click("b")["place"] == stage.place("<b>")


def test_marks_are_painted_and_replaced_and_move_nothing(stage):
    stage.show(ROWS)
    layout = "[...document.querySelectorAll('*')].map((each) => each.getBoundingClientRect().toJSON())"
    before = stage.in_page(layout)
    fields = [
        {"name": "name", "colour": "red", "places": [stage.place("<b>Pen"), stage.place("<b>Ink")]},
        {"name": "price", "colour": "green", "places": [stage.place("<span", text="2. 50"), {"start": 1}]},
        {"name": "url", "colour": "rgb(0, 0, 255)", "places": [stage.place("<a", attribute="href")]},
    ]
    second_row = stage.place('<li><a href="/ink"')
    stage.call("mark", {"fields": fields, "rows": [stage.place("<li")], "misses": [second_row]})
    assert stage.highlighted() == [["Pen", "Ink"], ["2.50"], []]
    assert style(stage, "li:first-child a", "outline") == "color(srgb 0 0 1) solid 2px"
    assert style(stage, "li:last-child", "outlineStyle") == "dashed"
    assert stage.in_page(layout) == before
    picked = stage.click("li:first-child b")
    assert [mark["name"] for mark in picked["marked"]] == ["name", "url"]

    stage.call("mark", {"fields": fields[1:2]})
    assert stage.highlighted() == [["2.50"]]
    assert stage.page.locator("[data-picker-mark]").count() == 0


def test_a_page_cannot_mark_itself_or_move_its_offsets(stage):
    stage.show('<body><p data-picker-start="0" data-picker-mark="miss" data-picker-hidden>Pen</p>')
    assert stage.click("p")["place"] == stage.place("<p")
    assert style(stage, "p", "outlineStyle") == "none"


def test_a_place_is_uncovered_scrolled_to_and_flashed(stage):
    first = stage.show(
        f"{FILLER}<div hidden><details><summary>More</summary><b>Pen</b></details></div>{FILLER}"
    )
    assert stage.call("reveal", stage.place("<b>"))
    box = stage.page.locator("b").bounding_box()
    assert 200 < box["y"] < 400 and stage.page.locator("b").is_visible()
    assert stage.tab.locator(".stage-flash").bounding_box()["y"] == pytest.approx(box["y"] - 2, abs=0.1)
    assert not stage.call("reveal", {"start": 1})

    scrolled = stage.in_page("document.body.scrollTop")
    stage.show(ROWS)
    stage.call("show", first)
    assert stage.in_page("document.body.scrollTop") == scrolled


def test_overlays_are_hidden_and_come_back(stage):
    stage.show(
        f"""<!doctype html><body style="overflow: hidden; position: fixed">
        <header style="position: fixed; top: 0; width: 100%; background: #fff"><b>Shop</b></header>
        <div style="filter: blur(4px)" id="content">{FILLER}</div>
        <div id="shade" style="position: fixed; inset: 0; z-index: 8; background: #0008"></div>
        <div id="ask" class="cookie-bar" style="position: fixed; top: 40px; right: 0; z-index: 9">Agree?</div>
        """
    )

    def visible():
        return [name for name in ("header", "#shade", "#ask") if stage.page.locator(name).is_visible()]

    assert (visible(), style(stage, "#content", "filter")) == (["header"], "none")
    stage.tab.mouse.move(300, 300)
    stage.tab.mouse.wheel(0, 500)
    stage.tab.wait_for_function("frames[0].scrollY === 500")
    stage.point_at("b")
    stage.tab.keyboard.press("h")
    assert visible() == []
    stage.tab.get_by_role("button", name="Show overlays (3)").click()
    assert visible() == ["header", "#shade", "#ask"]
    stage.tab.get_by_role("button", name="Hide overlays").click()
    assert visible() == ["header"]


def test_a_fixed_box_that_holds_the_page_is_no_overlay(stage):
    stage.show(f'<div style="position: fixed; inset: 0; overflow: auto; z-index: 1">{FILLER}</div>')
    assert stage.page.locator("div").is_visible()


def test_content_that_waits_for_a_script_is_shown(stage):
    stage.show(
        f"""<body style="visibility: hidden"><div style="display: none"><h1 style="opacity: 0">Pens</h1>
        <b style="display: none">Tab</b><template><i>Later</i></template>{FILLER}</div>"""
    )
    assert stage.page.locator("h1").is_visible() and style(stage, "h1", "opacity") == "1"
    for is_shown in (True, False):
        stage.tab.get_by_role("button", name="Show hidden content").click()
        assert [stage.page.locator(name).is_visible() for name in "bi"] == [is_shown, is_shown]
