"""Whole crawls of the demo shop, by template and by hand: python benchmarks/crawl.py [PAGES] [NAME ...]

The two spiders of a pair run at the same time, each in its own process, so they meet the same load.
Exits with 1 if their items differ, or the template's spider takes more CPU or its memory grows faster.
"""

import hashlib
import json
import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import spiders
from memory import peak_mb
from scrapy import signals
from scrapy.crawler import CrawlerProcess

sys.path.append(str(Path(__file__).resolve().parent.parent / "example_project"))

from demo_site import serve
from demo_site.catalogue import catalogue
from demo_site.shop import PAGE_SIZE, Shop

# A crawl's name, and how many of its pages each list page stands for.
CRAWLS = {"Next": 1, "Pattern": 1, "Details": 1 + PAGE_SIZE}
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


def run_pair(name, pages):
    shop = Shop(catalogue(pages // CRAWLS[name] * PAGE_SIZE))
    spawn = multiprocessing.get_context("spawn")
    with serve(shop.routes()) as site, ProcessPoolExecutor(2, spawn) as pool:
        runs = {way: pool.submit(crawl, f"{name}By{way}", site, pages) for way in ("Template", "Hand")}
        return {way: run.result() for way, run in runs.items()}, len(shop.products)


def compare(name, pages):
    tallies, products = run_pair(name, pages)
    for way, tally in tallies.items():
        print(
            f"{name:8} by {way.lower():9} {tally.pages:,} pages, {tally.items:,} items: "
            f"{tally.seconds:5.1f} s of CPU, peak {tally.mb:.0f} MB, {tally.growth:+.1f} MB after a tenth",
            flush=True,
        )
    ours, theirs = tallies.values()
    checks = {
        "the items differ": ours.checksum == theirs.checksum and ours.items == products,
        "it takes more CPU": ours.seconds < theirs.seconds,
        "its memory grows faster": ours.growth <= theirs.growth + MEMORY_NOISE_MB,
    }
    for fault in (fault for fault, passed in checks.items() if not passed):
        print(f"{name} by template fails: {fault}")
    return all(checks.values())


def main(pages=10_000, *names):
    passed = [compare(name, int(pages)) for name in names or CRAWLS]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
