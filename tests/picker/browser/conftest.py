from shutil import which

import pytest

from demo_site import serve
from tests.browser.conftest import chromium  # noqa: F401
from tests.support.processes import write_files

PROJECT = {
    "scrapy.cfg": "[settings]\ndefault = furniture.settings\n",
    "furniture/__init__.py": "",
    "furniture/settings.py": """
        SPIDER_MODULES = ["furniture.spiders"]
        NEWSPIDER_MODULE = "furniture.spiders"
        ADDONS = {"scrapy_templates.Addon": 500}
        TELNETCONSOLE_ENABLED = False
        REMOTE_CONTROL_ENABLED = False
    """,
    "furniture/spiders/__init__.py": "",
}
PATIENCE_MS = 30_000
# Playwright puts listeners of its own into the page's copy, whose sandbox stops them.
BLOCKED_SCRIPT = "Blocked script execution in"


@pytest.fixture(scope="module")
def demo():
    with serve() as url:
        yield url


@pytest.fixture
def project(tmp_path):
    write_files(tmp_path, PROJECT)
    return tmp_path


@pytest.fixture
def console_errors():
    """The test fails if any is left here at its end."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def user(chromium, console_errors):  # noqa: F811
    from playwright.sync_api import expect, sync_playwright

    from tests.picker.browser.user import User

    def note(message):
        if message.type == "error" and not message.text.startswith(BLOCKED_SCRIPT):
            console_errors.append(f"{message.text} ({message.location['url']})")

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=which("chromium") or which("chromium-browser"))
        tab = browser.new_page(viewport={"width": 1280, "height": 720})
        tab.set_default_timeout(PATIENCE_MS)
        tab.on("console", note)
        tab.on("pageerror", lambda error: console_errors.append(str(error)))
        yield User(tab)
        browser.close()
