"""Whole crawls of the demo shop, by template and by hand: python benchmarks/crawl.py [PAGES] [NAME ...]

The spiders of a crawl run at the same time, each in its own process, so they meet the same load.
Exits with 1 if their items differ, or if a template's spider takes too much CPU or its memory grows faster.
"""

import hashlib
import json
import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import spiders
from engines import ENGINES, say_if_rust_is_missing, using
from memory import peak_mb
from pages import LargeShop
from scrapy import signals
from scrapy.crawler import CrawlerProcess

sys.path.append(str(Path(__file__).resolve().parent.parent / "example_project"))

from demo_site import serve
from demo_site.catalogue import catalogue
from demo_site.shop import PAGE_SIZE, Shop


class Crawl(NamedTuple):
    # What the names of its spiders start with.
    spiders: str
    shop: type
    # How many of its pages each list page stands for.
    pages_a_list: int
    # The most CPU that each engine may take, as a share of the hand-written spider's.
    most_cpu: dict[str, float]


# On pages of a few kB, the python engine saves about as much as the middlewares, stats and health checks add.
ON_SMALL_PAGES = {"python": 1.05, "rust": 1}
ON_LARGE_PAGES = {"python": 1, "rust": 0.7}
CRAWLS = {
    "Next": Crawl("Next", Shop, 1, ON_SMALL_PAGES),
    "Pattern": Crawl("Pattern", Shop, 1, ON_SMALL_PAGES),
    "Details": Crawl("Details", Shop, 1 + PAGE_SIZE, ON_SMALL_PAGES),
    "LargeNext": Crawl("Next", LargeShop, 1, ON_LARGE_PAGES),
    "LargeDetails": Crawl("Details", LargeShop, 1 + PAGE_SIZE, ON_LARGE_PAGES),
}
MEMORY_NOISE_MB = 1


class Tally:
    """Keeps no items, since that would hide the crawl's own memory."""

    def __init__(self, expected_pages):
        self.tenth = max(1, expected_pages // 10)
        self.pages = self.items = self.checksum = self.early_mb = 0

    def page(self):
        self.pages += 1
        if self.pages == self.tenth:
            self.early_mb = peak_mb()

    def item(self, item):
        self.items += 1
        text = json.dumps(item, sort_keys=True, default=str)
        self.checksum += int(hashlib.sha256(text.encode()).hexdigest(), 16)  # A sum ignores their order.

    def close(self):
        self.seconds, self.mb = time.process_time(), peak_mb()
        self.growth = self.mb - self.early_mb


def crawl(spider, site, pages):
    process = CrawlerProcess({"LOG_LEVEL": "WARNING", "TELNETCONSOLE_ENABLED": False})
    crawler, tally = process.create_crawler(getattr(spiders, spider)), Tally(pages)
    crawler.signals.connect(tally.page, signals.response_received)
    crawler.signals.connect(tally.item, signals.item_scraped)
    process.crawl(crawler, start_urls=[f"{site}/shop/"])
    process.start()
    tally.close()
    return tally


def crawl_with(engine, *arguments):
    with using(engine):
        return crawl(*arguments)


def run_together(plan, pages):
    """Return the tally of the hand-written spider, those of the engines, and how many items there are."""
    shop = plan.shop(catalogue(pages // plan.pages_a_list * PAGE_SIZE))
    spawn = multiprocessing.get_context("spawn")
    with serve(shop.routes()) as site, ProcessPoolExecutor(1 + len(ENGINES), spawn) as pool:
        by_hand = pool.submit(crawl, f"{plan.spiders}ByHand", site, pages)
        runs = {
            name: pool.submit(crawl_with, name, f"{plan.spiders}ByTemplate", site, pages) for name in ENGINES
        }
        return by_hand.result(), {name: run.result() for name, run in runs.items()}, len(shop.products)


def compare(name, pages):
    """Print one crawl's figures, and say whether every engine meets its targets."""
    plan = CRAWLS[name]
    theirs, by_engine, products = run_together(plan, pages)
    for way, tally in {"by hand": theirs, **by_engine}.items():
        print(
            f"{name:12} {way:7} {tally.pages:,} pages, {tally.items:,} items: {tally.seconds:5.1f} s of CPU "
            f"({tally.seconds / theirs.seconds:4.0%}), peak {tally.mb:.0f} MB, "
            f"{tally.growth:+.1f} MB after a tenth",
            flush=True,
        )
    faults = []
    for engine, ours in by_engine.items():
        if ours.checksum != theirs.checksum or ours.items != products:
            faults.append(f"{engine}: the items differ")
        if ours.seconds > theirs.seconds * plan.most_cpu[engine]:
            faults.append(f"{engine}: it takes more than {plan.most_cpu[engine]:.0%} of the CPU")
        if ours.growth > theirs.growth + MEMORY_NOISE_MB:
            faults.append(f"{engine}: its memory grows faster")
    for fault in faults:
        print(f"{name} fails with {fault}")
    return not faults


def main(pages=10_000, *names):
    say_if_rust_is_missing()
    passed = [compare(name, int(pages)) for name in names or CRAWLS]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
