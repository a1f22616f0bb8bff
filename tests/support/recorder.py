"""A Scrapy extension that hands a crawl's stats and item classes back to the test that started it."""

import json
from pathlib import Path

from scrapy import signals


class Recorder:
    def __init__(self, crawler):
        self.crawler = crawler
        self.classes = []
        crawler.signals.connect(self.item_scraped, signals.item_scraped)
        crawler.signals.connect(self.engine_stopped, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler)

    def item_scraped(self, item):
        self.classes.append(type(item).__name__)

    def engine_stopped(self):
        report = {"stats": self.crawler.stats.get_stats(), "classes": self.classes}
        Path(self.crawler.settings["RECORDER_FILE"]).write_text(json.dumps(report, default=str))
