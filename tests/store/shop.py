"""A shop whose list is crawled now, and whose books are taken later."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count

from tests.support.processes import ADDONS, ROOT, SETTINGS, run_spider

SPIDER = """
    import scrapy
    from scrapy.exceptions import DropItem
    from scrapy_templates import Info, Next, Theme
    from scrapy_templates.crawling.stored import worker

    worker.LEASE_SECONDS = 4

    class Picky:
        def process_item(self, item, spider=None):
            if item.get("text") == "drop":
                raise DropItem
            if item.get("text") == "raise":
                raise ValueError
            with open("tally", "a") as tally:
                tally.write(".")
            return {**item, "text": object()} if item.get("text") == "unwritable" else item

    def fussy(text):
        if text == "fuss":
            raise RuntimeError
        return text

    class Shop(scrapy.Spider):
        name = "shop"
        custom_settings = {"ITEM_PIPELINES": {Picky: 1}, "TEMPLATE_FILTERS": {"fussy": fussy}}
        allowed_domains = ["127.0.0.1"]
        start_urls = ["START"]
        TEMPLATE = '<li><a href="${url|url}">${title}</a><b>${price|price}</b></li>'
        CLUES = [Info("url", theme="book", merge=True, later=True)]
        THEMES = {
            "book": Theme(template="<p>${text|fussy}</p>"),
            "shelf": Theme(template="<p>${text}</p>", clues=[Next()]),
        }
"""
TAKE = {"TEMPLATE_TAKE_CLUES": "book"}


class Shop:
    def __init__(self, folder, site, location):
        self.folder, self.site, self.location = folder, site, location

    def run(self, **settings):
        source = SPIDER.replace("START", self.site.url())
        return run_spider(self.folder, source, settings={"TEMPLATE_CLUE_STORE": self.location, **settings})

    def list_books(self, links):
        rows = (f'<li><a href="{link}">{title}</a><b>9.50</b></li>' for title, link in links.items())
        self.site.pages["/"] = "".join(rows)
        return self.run()

    def stop_after_five_items(self, books_at_once, **settings):
        """Take books, and return the titles that came.

        After the first ``books_at_once`` visits, a book's page waits for the fifth item. Otherwise a quick
        machine could download them all before Scrapy counts to five.
        """
        page, tally, visits = self.site.pages["/book"], self.folder / "tally", count()
        tally.write_text("")

        def held_page(visit):
            if next(visits) >= books_at_once:
                wait_until(lambda: tally.stat().st_size >= 5)
            return page

        self.site.pages["/book"] = held_page
        return self.run(**TAKE, CLOSESPIDER_ITEMCOUNT=5, **settings).values("title")

    @contextmanager
    def worker(self, feed, **more):
        """Take books in the background."""
        settings = {
            **SETTINGS,
            **TAKE,
            "TEMPLATE_CLUE_STORE": self.location,
            "CONCURRENT_REQUESTS": 4,
            **more,
        }
        settings |= {"ADDONS": json.dumps(ADDONS), "EXTENSIONS": "{}"}
        flags = [f"--set={name}={value}" for name, value in settings.items()]
        command = [sys.executable, "-m", "scrapy", "runspider", "spider.py", "-o", feed, *flags]
        env = {**os.environ, "PYTHONPATH": str(ROOT), "no_proxy": "*"}
        with subprocess.Popen(command, cwd=self.folder, env=env) as process:
            try:
                yield process
            finally:
                process.kill()

    def titles(self, feed):
        return [json.loads(line)["title"] for line in (self.folder / feed).read_text().splitlines()]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
