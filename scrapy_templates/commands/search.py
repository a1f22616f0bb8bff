"""``scrapy templates search``: several spiders, one feed."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from scrapy import signals

from scrapy_templates.addon import Addon
from scrapy_templates.commands.feed import Feed
from scrapy_templates.commands.search_site import Site
from scrapy_templates.commands.spiders import add_spider_arguments, find_spider
from scrapy_templates.commands.status import Status, say
from scrapy_templates.crawling.config.mistakes import naming
from scrapy_templates.errors import TemplatesError
from scrapy_templates.pipelines.expression import Expression

EXAMPLE = 'scrapy templates search board other -a skills=python -a "locations=CA-San Jose" -o jobs.jsonl'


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
    if isinstance(where := settings["TEMPLATE_WHERE"], str) and where:
        with naming("TEMPLATE_WHERE"):
            Expression(where)  # One message, rather than one from each spider.
    settings.setdefault_in_component_priority_dict("ADDONS", Addon, 500)
    settings.set("FEEDS", {}, "cmdline")  # The crawlers would overwrite each other's.


def _finish(sites: list[Site], feed: Feed) -> Status:
    outcomes = [site.outcome() for site in sites]
    statuses = [status for status, _ in outcomes]
    for site, (_, words) in zip(sites, outcomes, strict=True):
        say(f"{site.name}: {words}")
    # An empty feed would say that nothing was found, and cost the last search's results.
    if Status.SUCCESS in statuses or any(site.results for site in sites):
        feed.close()
    return max(statuses)


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f'expected a whole number above 0, got "{text}"')
    return int(text)
