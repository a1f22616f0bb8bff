"""The spider middleware for ``SEARCH``."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any

from itemadapter import ItemAdapter
from scrapy import Request, Spider
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from scrapy_templates.crawling.callbacks import command_of
from scrapy_templates.crawling.compat import reads_responses
from scrapy_templates.crawling.meta import FOUND_BY, SEARCH
from scrapy_templates.crawling.searching.plan import Plan, plan_of
from scrapy_templates.crawling.searching.repeats import Repeats
from scrapy_templates.crawling.searching.sender import Sender
from scrapy_templates.crawling.seen import Seen
from scrapy_templates.crawling.state import state_of
from scrapy_templates.errors import TemplatesError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from typing_extensions import Self


class SearchMiddleware:
    """Sends the spider's ``SEARCH`` in place of its start requests.

    It stands aside for ``scrapy fetch``, ``view``, ``parse`` and ``check``, which bring their own.
    """

    def __init__(self, plan: Plan, crawler: Crawler) -> None:
        self._reader = state_of(crawler).reader
        self._sender = Sender(plan, crawler)
        themes = self._reader.themes.by_name.values() if self._reader else ()
        is_by_hand = all(theme.extractor is None for theme in themes)
        # The reader sees to the records of templates and frames.
        self._repeats = Repeats(Seen(crawler)) if is_by_hand and len(plan.searches) > 1 else None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        spider = crawler.spider
        if spider is None or command_of(spider) or (plan := plan_of(spider)) is None:
            raise NotConfigured
        if not reads_responses(spider) and state_of(crawler).reader is None:
            raise TemplatesError(
                f'Spider "{spider.name}", SEARCH: nothing reads the results; add TEMPLATE, FRAME or parse()'
            )
        return cls(plan, crawler)

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        for request in self._sender.start():
            yield request

    def process_spider_input(self, response: Response, spider: Spider | None = None) -> None:
        if response.request is not None and SEARCH in response.meta:
            self._sender.answered(response)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any], spider: Spider | None = None
    ) -> AsyncIterator[Any]:
        meta = {} if response.request is None else response.meta
        if SEARCH in meta and self._reader and (reading := self._reader.read(response)):
            for request in self._sender.next_page(reading, response):
                yield request
        search = meta.get(SEARCH) or meta.get(FOUND_BY)
        async for output in result:
            if search and isinstance(output, Request) and meta.get("cookiejar"):
                output.meta.setdefault("cookiejar", meta["cookiejar"])
            if not search or self._is_new(output, search, response):
                yield output

    def _is_new(self, output: Any, search: str, response: Response) -> bool:
        """Whether a callback's output is not an item that another search has given."""
        if self._repeats is None:
            return True
        if isinstance(output, Request):
            output.meta[FOUND_BY] = search
        elif ItemAdapter.is_item(output):
            return self._repeats.is_new(ItemAdapter(output).asdict(), search, response)
        return True
