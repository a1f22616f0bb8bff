"""The add-on, which is all that a project has to name in its settings."""

from __future__ import annotations

from tempfile import TemporaryDirectory

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from scrapy_templates.canonical.declaration import canonical_of
from scrapy_templates.crawling.browser.browser import Browser
from scrapy_templates.crawling.browser.settings import set_up_browser
from scrapy_templates.crawling.callbacks import command_of
from scrapy_templates.crawling.config.attributes import has_themes
from scrapy_templates.crawling.searching.plan import has_search
from scrapy_templates.crawling.stored.settings import TAKE_CLUES, keep_requests_in_process
from scrapy_templates.middlewares import ClueMiddleware, TemplateMiddleware
from scrapy_templates.middlewares.clicks import ClickMiddleware
from scrapy_templates.middlewares.commands import CommandMiddleware
from scrapy_templates.middlewares.origins import OriginMiddleware
from scrapy_templates.middlewares.search import SearchMiddleware
from scrapy_templates.middlewares.taking import TakingMiddleware
from scrapy_templates.pipelines import BogusPipeline, CanonicalPipeline, FilterPipeline


class Addon:
    """Switches the components on, leaving alone any that the project has placed or disabled itself."""

    _spider: Spider | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Addon:
        addon = cls()
        addon._spider = crawler.spider
        return addon

    def update_settings(self, settings: BaseSettings) -> None:
        place = settings.setdefault_in_component_priority_dict
        _offer_format(settings, "safe-csv", "SafeCsvItemExporter")
        if settings.get(TAKE_CLUES):  # Each run of a worker appends to its feed.
            _offer_format(settings, "csv", "AppendingCsvItemExporter")
        command = command_of(self._spider)
        if command == "fetch":  # It prints one page, and extracts nothing.
            return
        # Above 900, so that the depth, referer and URL-length middlewares see our output.
        if has_search(self._spider):
            place("SPIDER_MIDDLEWARES", SearchMiddleware, 960)
        place("SPIDER_MIDDLEWARES", TemplateMiddleware, 950)
        place("SPIDER_MIDDLEWARES", ClueMiddleware, 940)
        if command:
            place("SPIDER_MIDDLEWARES", CommandMiddleware, 970)
            self._spare_clue_store(settings)
        else:
            place("SPIDER_MIDDLEWARES", TakingMiddleware, 920)
        keep_requests_in_process(settings)
        if has_themes(self._spider):
            place("SPIDER_MIDDLEWARES", ClickMiddleware, 930)
            place("DOWNLOADER_MIDDLEWARES", Browser, 890)  # Inside retries and redirects, outside the cache.
            set_up_browser(self._spider, settings)
        # Projects number their pipelines from 0, and ours run first.
        place("ITEM_PIPELINES", BogusPipeline, -30)
        place("ITEM_PIPELINES", CanonicalPipeline, -20)
        place("ITEM_PIPELINES", FilterPipeline, -10)
        if canonical_of(self._spider):
            place("SPIDER_MIDDLEWARES", OriginMiddleware, 10)

    def _spare_clue_store(self, settings: BaseSettings) -> None:
        """Keep a trial's clues out of the project's store, unless the command line names a store."""
        self._scratch = TemporaryDirectory()
        path = f"{self._scratch.name}/clues.sqlite"
        settings.set("TEMPLATE_CLUE_STORE", path, SETTINGS_PRIORITIES["cmdline"] - 1)


def _offer_format(settings: BaseSettings, name: str, exporter: str) -> None:
    """Add a feed format, unless the project has its own of that name."""
    exporters = settings.getdict("FEED_EXPORTERS")
    if name not in exporters:
        exporters[name] = f"scrapy_templates.exporters.{exporter}"
        settings.set("FEED_EXPORTERS", exporters, settings.getpriority("FEED_EXPORTERS") or 0)
