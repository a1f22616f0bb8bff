"""What a real browser makes of the server's policies."""

from shutil import which
from threading import Event

import pytest

from tests.browser.conftest import chromium  # noqa: F401
from tests.picker.running import picking
from tests.picker.server.steps import resources_in, shown_copy, style_sheet
from tests.support.server import Reply, Site

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"></svg>'


@pytest.fixture
def tab(chromium):  # noqa: F811
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=which("chromium") or which("chromium-browser"))
        yield browser.new_page()
        browser.close()


def test_resources_show_without_errors_and_slow_ones_hold_up_no_action(tab, tmp_path):
    released = Event()
    slow_images = "".join(f'<img src="slow?{number}">' for number in range(12))
    pages = {
        "/": '<link rel="stylesheet" href="a.css"><link rel="stylesheet" href="gone.css">'
        f'<h1>Desk</h1><img id="logo" src="a.svg"><img src="gone.png">{slow_images}',
        "/a.css": style_sheet("h1 { color: rgb(1, 2, 3) }"),
        "/a.svg": Reply(SVG, content_type="image/svg+xml"),
        "/slow": lambda visit: released.wait(60) and "",
    }
    errors = []
    tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
    with Site(pages) as site, picking(site.url(), cwd=tmp_path) as picker:
        tab.goto(picker.url, wait_until="domcontentloaded")
        copy = tab.frame_locator("iframe")
        copy.locator("h1").wait_for()
        frame = tab.frames[1]
        assert frame.evaluate("document.querySelector('#logo').decode().then(() => true)")
        assert frame.evaluate("getComputedStyle(document.querySelector('h1')).color") == "rgb(1, 2, 3)"
        assert tab.evaluate("fetch('api/state', {signal: AbortSignal.timeout(10000)}).then(each => each.ok)")
        assert errors == []
        released.set()

        picture = resources_in(shown_copy(picker))[2]
        assert "<svg" in picker.get(picture).text
        assert tab.goto(picture).status == 403
