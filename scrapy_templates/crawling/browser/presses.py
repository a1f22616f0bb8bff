"""Presses a theme's buttons on one browser page, until they bring nothing new."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.utils.url import url_is_from_any_domain

from scrapy_templates.clues import Click
from scrapy_templates.crawling.browser.records import Shown
from scrapy_templates.crawling.browser.tab import Locator, Tab, View
from scrapy_templates.crawling.browser.views import keys_in, resume_request, view_request
from scrapy_templates.crawling.compat import is_closing
from scrapy_templates.crawling.config.themes import CompiledTheme
from scrapy_templates.crawling.meta import REPLAY, Trail
from scrapy_templates.errors import TemplatesError
from scrapy_templates.urls import has_web_scheme

if TYPE_CHECKING:
    from scrapy_templates.crawling.reading.reader import PageReader

logger = logging.getLogger(__name__)


class _Stop(Exception):
    """Ends the clicking of one clue, with a reason for the stats and its words for the log."""

    def __init__(self, reason: str, why: str, level: int = logging.INFO) -> None:
        self.reason, self.why, self.level = reason, why, level


class Clicking:
    """The clicking on one page."""

    def __init__(self, reader: PageReader, theme: CompiledTheme, response: Response, tab: Tab) -> None:
        self._reader = reader
        self._crawler = reader.crawler
        self._themes = reader.themes
        self._theme = theme
        self._response = response
        self._tab = tab
        self._shown = Shown()
        self._pages = 0
        self._replayed = response.meta.get(REPLAY, 0)
        # Asking to resume has cost a level.
        self._depth = response.meta.get("depth", 0) - (REPLAY in response.meta)

    async def requests(self) -> AsyncIterator[Request]:
        """Yield a request for each view that has new records. A paused crawl gets one to resume with."""
        for clue in self._theme.clicks:
            try:
                async for request in self._follow(clue):
                    yield request
            except _Stop as stop:
                self._report(clue, stop)
            except Exception as error:
                self._report(clue, _Stop("click_failed", f"{type(error).__name__}: {error}", logging.ERROR))
            if is_closing(self._crawler):
                yield resume_request(self._response, max(self._pages, self._replayed))
                return
        self._check_count()

    async def _follow(self, clue: Click) -> AsyncIterator[Request]:
        if not self._pages:
            self._shown.add(keys_in(View(self._response.url, self._response.text), self._theme))
        target = self._theme if clue.theme is None else self._themes.named(clue.theme)
        for clicks in count():
            if is_closing(self._crawler):
                return
            self._check_limits(clue, clicks)
            button = await self._button(clue)
            # Records that came late would be gone after the click.
            theme = target if clicks else self._theme
            if (view := await self._tab.view()) and theme.extractor is not None and self._news(view, theme):
                for request in self._send(view, theme):
                    yield request
            if button is None:
                raise _Stop("no_button", "the button is missing, hidden or disabled")
            await self._tab.press(button)
            view = await self._tab.settle(lambda view: self._news(view, target))
            await self._tab.session.save_cookies()
            for request in self._send(view, target, clicks=1):
                yield request

    def _check_limits(self, clue: Click, clicks: int) -> None:
        if clue.limit is not None and clicks >= clue.limit:
            raise _Stop("limit", f"the limit of {clue.limit} is reached")
        if 0 < self._crawler.settings.getint("DEPTH_LIMIT") <= self._depth + self._pages:
            raise _Stop("too_deep", "DEPTH_LIMIT is reached")

    async def _button(self, clue: Click) -> Locator | None:
        delay = getattr(self._themes.spider, "download_delay", None)
        await asyncio.sleep(float(delay or self._crawler.settings.getfloat("DOWNLOAD_DELAY")))
        return await self._tab.button(clue)

    def _send(self, view: View, theme: CompiledTheme, clicks: int = 0) -> Iterator[Request]:
        """Yield the request for a view, unless it came out before the crawl was paused."""
        fresh = self._take(view, theme)
        is_replay = self._pages < self._replayed
        self._pages += clicks
        if not is_replay:
            yield view_request(self._response, view, theme.name, fresh, self._depth + self._pages)

    def _news(self, view: View, theme: CompiledTheme) -> list[str | None]:
        """Return the keys of a view's hits that have not been shown yet."""
        keys = keys_in(view, theme)
        return [keys[place] for place in self._shown.fresh(keys)]

    def _take(self, view: View, theme: CompiledTheme) -> list[int]:
        """Note a view as shown, and return the places of its new hits."""
        domains = getattr(self._themes.spider, "allowed_domains", None)
        is_web = has_web_scheme(view.url)
        if is_web and domains and not url_is_from_any_domain(_without_port(view.url), domains):
            raise _Stop("offsite", f"the button leads off the site, to {view.url}")
        keys = keys_in(view, theme) if is_web else []
        if fresh := self._shown.fresh(keys):
            self._shown.add(keys)
            return fresh
        if self._tab.trouble:
            raise _Stop("click_failed", f"no new records came, and {self._tab.trouble}", logging.WARNING)
        raise _Stop("repeated_records", "the click has brought no new records")

    def _check_count(self) -> None:
        with suppress(TemplatesError):  # The reader has reported it.
            if self._theme.extractor is not None and (total := self._theme.run(self._response).count):
                trail = Trail(
                    url=self._response.url, first="", latest="", given=len(self._shown), promised=total
                )
                self._reader.paging.check_count(self._theme.name, trail)

    def _report(self, clue: Click, stop: _Stop) -> None:
        self._reader.stats.count(self._theme.name, f"paging_stopped/{stop.reason}")
        where = f'{self._response.url} (theme "{self._theme.name}"), page {self._pages + 1} of {clue!r}'
        logger.log(
            stop.level, "Paging stops at %s: %s", where, stop.why, extra={"spider": self._themes.spider}
        )


def _without_port(url: str) -> str:
    return f"//{urlsplit(url).hostname}"
