"""A browser page: its buttons, and waiting for what it loads."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable
from time import monotonic
from typing import Any, NamedTuple

from scrapy_templates.clues import Click
from scrapy_templates.clues.anchors import says_disabled
from scrapy_templates.clues.selecting import is_xpath
from scrapy_templates.crawling.browser.sessions import Session

# Playwright's objects. It is optional, so it is imported only once there is a page.
BrowserPage = Any
Locator = Any

# Waits, in seconds.
POLL = 0.1
STILL = 0.25  # For more records, after some have come.
GRACE = 5.0  # The same, while a request is open.
PATIENCE = 3.0  # For a page that is loading nothing to change.
DEADLINE = 30.0

_DATA = ("document", "fetch", "script", "xhr")
_OWN_AND_PARENT_ATTRIBUTES = """button => [button, button.parentElement ?? button].map(
    element => Object.fromEntries([...element.attributes].map(each => [each.name, each.value])))"""


class View(NamedTuple):
    """The page at one moment."""

    url: str
    markup: str


class Tab:
    def __init__(self, page: BrowserPage, session: Session) -> None:
        self.page, self.session = page, session
        self.trouble: str | None = None  # What went wrong with loading, since the last click.
        self._loading: set[Any] = set()
        self._last_loaded = 0.0
        page.on("request", self._started)
        page.on("response", self._answered)
        page.on("requestfinished", self._ended)
        page.on("requestfailed", self._failed)

    async def settle(self, read: Callable[[View], Any], patience: float = PATIENCE) -> View:
        """Return the page once ``read`` finds something in it that holds still, or waiting is of no use."""
        start = changed = monotonic()
        view, found = View(self.page.url, ""), None
        while True:
            earlier, view = view, await self.view() or view
            before, found = found, found if view == earlier else read(view)
            now = monotonic()
            if found != before:
                changed = now
            elif found and now - changed > (GRACE if self._loading else STILL):
                return view
            if now - start > DEADLINE:
                self.trouble = self.trouble or (
                    f"still loading after {DEADLINE:.0f} s" if self._loading else None
                )
                return view
            if not found and not self._loading and now - max(start, self._last_loaded) > patience:
                return view
            await asyncio.sleep(POLL)

    async def button(self, clue: Click) -> Locator | None:
        """Return the clue's first visible, enabled button. Sites often switch it off while they load."""
        scope = self.page if clue.within is None else self.page.locator(_locator(clue.within))
        buttons = scope.locator(_locator(clue.selector, is_scoped=clue.within is not None))
        end = monotonic() + PATIENCE
        while monotonic() < end + (GRACE if self._loading else 0):
            for button in await buttons.locator("visible=true").all():
                if not any(map(says_disabled, await button.evaluate(_OWN_AND_PARENT_ATTRIBUTES))):
                    return button
            await asyncio.sleep(POLL)
        return None

    async def press(self, button: Locator) -> None:
        from playwright.async_api import TimeoutError as BrowserTimeout

        self.trouble = None
        self._loading.clear()  # A long poll that is already open says nothing about this click.
        try:
            await button.click(trial=True, timeout=1000)
        except BrowserTimeout:  # Something covers it, such as a cookie notice.
            await button.dispatch_event("click")
        else:
            await button.click()

    async def view(self) -> View | None:
        from playwright.async_api import Error

        try:
            markup = await self.page.content()
        except Error as error:
            if "navigating" not in error.message:
                raise
            return None
        return View(self.page.url, markup)

    def _started(self, request: Any) -> None:
        if request.resource_type in _DATA:
            self._loading.add(request)

    def _answered(self, response: Any) -> None:
        if response.request in self._loading and response.status >= 400:
            self.trouble = f"{response.url} answered {response.status}"

    def _failed(self, request: Any) -> None:
        if request in self._loading and "ABORTED" not in request.failure:  # The page has given it up.
            self.trouble = f"{request.url} failed: {request.failure}"
        self._ended(request)

    def _ended(self, request: Any) -> None:
        if request in self._loading:
            self._loading.remove(request)
            self._last_loaded = monotonic()


def _locator(selector: str, is_scoped: bool = False) -> str:
    """CSS goes through parsel, so that a selector means the same as in any other clue."""
    from parsel import css2xpath

    if not is_xpath(selector):
        return f"xpath={css2xpath(selector)}"
    return "xpath=" + (re.sub(r"^([\s(]*)//", r"\1.//", selector) if is_scoped else selector.strip())
