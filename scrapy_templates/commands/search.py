"""``scrapy templates search``: several spiders, one feed."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any, NamedTuple

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from scrapy_templates.addon import Addon
from scrapy_templates.commands.support.feed import Feed
from scrapy_templates.commands.support.spiders import add_spider_arguments, find_spider
from scrapy_templates.commands.support.status import Status, say
from scrapy_templates.crawling.compat import close_spider
from scrapy_templates.crawling.downloads import collect_crashes
from scrapy_templates.crawling.searching.plan import FAILURES, RESULT_PAGES, plan_of
from scrapy_templates.errors import TemplatesError, counted
from scrapy_templates.mistakes import naming
from scrapy_templates.pipelines.expression import Expression

EXAMPLE = 'scrapy templates search board other -a skills=python -a "locations=CA-San Jose" -o jobs.jsonl'
_AT_LIMIT = "template_limit"
_ERROR_STATS = (FAILURES, "spider_exceptions/count")
_DROPPED_ITEMS = {
    "templates/canonical/dropped": "could not be built",
    "templates/filter/dropped/error": "could not be compared",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("spiders", nargs="+", metavar="SPIDER", help="a spider's name, or its .py file")
    add_spider_arguments(parser)
    add(
        "-o",
        "-O",
        "--output",
        action="append",
        metavar="FILE",
        help="a .jsonl, .json, .csv or .xml file to replace (default: JSON lines on standard output)",
    )
    add("--limit", type=_positive, metavar="N", help="the most results to take from each spider")


def run(options: Namespace, process: Any) -> Status:
    spiders = dict.fromkeys(find_spider(name, process) for name in options.spiders)
    target, *others = options.output or ["-"]
    if others:
        raise TemplatesError("a search writes one feed; give -o once")
    _prepare(process.settings)
    feed = Feed(target, process.settings)
    crawlers = [process.create_crawler(spider) for spider in spiders]
    sites = [Site(crawler, feed, options.limit) for crawler in crawlers]

    def show_progress() -> None:
        print(f"{sum(site.results for site in sites)} results", end="\r", file=sys.stderr)

    for crawler, site in zip(crawlers, sites, strict=True):
        if sys.stderr.isatty() and target != "-":
            crawler.signals.connect(show_progress, signals.item_scraped)
        site.start(process, dict(options.arguments))
    process.start()
    return _finish(sites, feed)


def _prepare(settings: Any) -> None:
    """Turn the add-on on and the project's feeds off, and check the filter."""
    if isinstance(where := settings["TEMPLATE_WHERE"], str) and where:
        with naming("TEMPLATE_WHERE"):
            Expression(where)  # One message, rather than one from each spider.
    settings.setdefault_in_component_priority_dict("ADDONS", Addon, 500)
    settings.set("FEEDS", {}, "cmdline")  # The crawlers would overwrite each other's.


def _finish(sites: list[Site], feed: Feed) -> Status:
    """Print a line about each site, close the feed, and return the worst status."""
    statuses = []
    for site in sites:
        summary = site.summary()
        say(f"{site.name}: {summary.message}")
        statuses.append(summary.status)
    # An empty feed would say that nothing was found, and would replace the last search's results.
    if Status.SUCCESS in statuses or any(site.results for site in sites):
        feed.close()
    return max(statuses)


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f'expected a whole number above 0, got "{text}"')
    return int(text)


class Summary(NamedTuple):
    """How one site's search ended."""

    status: Status
    message: str


class Site:
    """One spider's part in a search. It passes the items to the feed, and closes the spider at the limit."""

    def __init__(self, crawler: Crawler, feed: Feed, limit: int | None) -> None:
        self.name, self.results = crawler.spidercls.name, 0
        self._crawler, self._feed, self._limit = crawler, feed, limit
        self._pages = self._lost_items = 0
        self._crashes: list[BaseException] = []
        crawler.signals.connect(self._take, signals.item_scraped)
        crawler.signals.connect(self._count_lost_item, signals.item_error)
        crawler.signals.connect(self._count_page, signals.response_received)

    def start(self, process: Any, arguments: dict[str, str]) -> None:
        self._crashes = collect_crashes(process.crawl(self._crawler, **arguments))

    def summary(self) -> Summary:
        """Judge the finished crawl by its stats."""
        crash = next(iter(self._crashes), None)
        if isinstance(crash, TemplatesError):
            return Summary(Status.MISTAKE, f"failed: {crash}")
        if crash:
            return Summary(Status.FAILURE, f"failed: {type(crash).__name__}: {crash}")
        assert self._crawler.stats
        stats = self._crawler.stats.get_stats()
        if not self._read_results(stats):
            return Summary(Status.FAILURE, "failed: no results page was read")
        found = counted(self.results, "result")
        for key, cause in _DROPPED_ITEMS.items():
            if stats.get(key):
                found += f", {stats[key]} more {cause}"
        if self.results == self._limit:
            return Summary(Status.SUCCESS, f"{found} (the limit)")
        if errors := self._lost_items + sum(stats.get(key, 0) for key in _ERROR_STATS):
            return Summary(Status.FAILURE, f"{found}, incomplete: {counted(errors, 'error')} in the log")
        if (reason := stats.get("finish_reason")) != "finished":
            return Summary(Status.FAILURE, f"{found}, incomplete: stopped by {reason or 'an interruption'}")
        return Summary(Status.SUCCESS, found)

    def _read_results(self, stats: dict[str, Any]) -> bool:
        """Whether any page of results was read, even an empty one."""
        if plan_of(self._crawler.spider):
            return bool(stats.get(RESULT_PAGES))
        return bool(self._pages or self.results)

    def _take(self, item: Any) -> None:
        if self.results == self._limit:  # Items under way still arrive while the spider closes.
            return
        try:
            self._feed.write(item)
        except Exception:
            self._count_lost_item()
            raise
        self.results += 1
        if self.results == self._limit:
            close_spider(self._crawler, _AT_LIMIT)

    def _count_lost_item(self) -> None:
        self._lost_items += 1

    def _count_page(self, response: Response) -> None:
        if 200 <= response.status < 300 and not response.url.endswith("/robots.txt"):
            self._pages += 1
