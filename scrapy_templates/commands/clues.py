"""``scrapy templates clues``: what a spider's clue store holds."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from contextlib import closing
from typing import Any

from scrapy import Spider

from scrapy_templates.clues.store.store import TO_RECOGNISE
from scrapy_templates.commands.support.spiders import find_spider
from scrapy_templates.commands.support.status import Status, say
from scrapy_templates.commands.support.terminal import print_records
from scrapy_templates.crawling.config.themes import DEFAULT
from scrapy_templates.crawling.stored.location import store_for
from scrapy_templates.errors import counted

EXAMPLE = "scrapy templates clues books --retry"
_ZERO_COUNTS = dict.fromkeys(["start", "taken", "done", "failed", TO_RECOGNISE], 0)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("spider", metavar="SPIDER", help="a spider's name, or its .py file")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--retry", action="store_true", help="return failed clues to start")
    add("--reset", action="store_true", help="return all clues to start")


def run(options: Namespace, process: Any) -> Status:
    spider = find_spider(options.spider, process)
    settings = process.settings.copy()
    spider.update_settings(settings)  # Its custom_settings may name the store.
    with closing(store_for(settings, spider.name)) as store:
        if options.retry or options.reset:
            returned = store.retry() if options.retry else store.reset()
            say(f"returned {counted(returned, 'clue')} to start")
        counts = store.counts(_defined_themes(spider))
    if not counts:
        say(f'the clue store {store.name} holds no clues of "{spider.name}"')
    print_records([{"theme": theme, **_ZERO_COUNTS, **found} for theme, found in counts.items()], sys.stdout)
    return Status.SUCCESS


def _defined_themes(spider: type[Spider]) -> list[str] | None:
    """Return the themes' names, or ``None`` if only a running spider knows them."""
    themes = getattr(spider, "THEMES", None) or {}
    return [DEFAULT, *themes] if isinstance(themes, Mapping) else None
