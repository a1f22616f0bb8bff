"""A Scrapy extension that holds a worker back until the other has started too."""

import os
import time
from pathlib import Path

from scrapy import signals


class StartLine:
    @classmethod
    def from_crawler(cls, crawler):
        line = cls()
        line.folder = Path(crawler.settings["START_LINE"])
        crawler.signals.connect(line.wait, signals.spider_opened)
        return line

    def wait(self):
        (self.folder / str(os.getpid())).touch()
        deadline = time.monotonic() + 60
        while len(list(self.folder.iterdir())) < 2 and time.monotonic() < deadline:
            time.sleep(0.01)
