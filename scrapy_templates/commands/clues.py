"""``scrapy templates clues``: what a spider's clue store holds."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from contextlib import closing
from typing import Any

from scrapy import Spider

from scrapy_templates.clues.store.store import TO_RECOGNISE
from scrapy_templates.commands.records import print_records
from scrapy_templates.commands.spiders import find_spider
from scrapy_templates.commands.status import Status, say
from scrapy_templates.crawling.config.themes import DEFAULT
from scrapy_templates.crawling.stored.location import store_for
from scrapy_templates.errors import counted

EXAMPLE = "scrapy templates clues books --retry"
_NONE = dict.fromkeys(["start", "taken", "done", "failed", TO_RECOGNISE], 0)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("spider", metavar="SPIDER", help="a spider's name, or its .py file")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--retry", action="store_true", help="return failed clues to start")
    add("--reset", action="store_true", help="return all clues to start")


def run(options: Namespace, process: Any) -> Status:
    spider, settings = find_spider(options.spider, process), process.settings.copy()
    spider.update_settings(settings)  # Its custom_settings may name the store.
    with closing(store_for(settings, spider.name)) as store:
        if options.retry or options.reset:
            say(f"returned {counted(store.retry() if options.retry else store.reset(), 'clue')} to start")
        counts = store.counts(_defined_themes(spider))
    if not counts:
        say(f'the clue store {store.name} holds no clues of "{spider.name}"')
    print_records([{"theme": theme, **_NONE, **found} for theme, found in counts.items()], sys.stdout)
    return Status.SUCCESS


def _defined_themes(spider: type[Spider]) -> list[str] | None:
    """None where only a running spider knows, as when THEMES is a property."""
    themes = getattr(spider, "THEMES", None) or {}
    return [DEFAULT, *themes] if isinstance(themes, Mapping) else None
