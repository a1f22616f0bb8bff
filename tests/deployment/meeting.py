"""A downloader middleware that gives each of two workers a share, however fast the other runs."""

import asyncio
import os
import time
from pathlib import Path

from scrapy import signals
from scrapy.exceptions import DontCloseSpider


class Meeting:
    """The workers start together. Neither fetches a URL with ``MEETING_PATH`` in it until both have one."""

    @classmethod
    def from_crawler(cls, crawler):
        meeting = cls()
        meeting.folder = Path(crawler.settings["MEETING_FOLDER"])
        meeting.path = crawler.settings["MEETING_PATH"]
        meeting.deadline = time.monotonic() + 60
        crawler.signals.connect(meeting.start_together, signals.spider_opened)
        if meeting.path:
            crawler.signals.connect(meeting.stay_until_met, signals.spider_idle)
        return meeting

    async def start_together(self):
        await self.meet("start")

    async def process_request(self, request, spider=None):
        if self.path and self.path in request.url:
            await self.meet("path")

    def stay_until_met(self):
        if self.is_waiting("path"):
            raise DontCloseSpider

    async def meet(self, place):
        (self.folder / f"{place}-{os.getpid()}").touch()
        while self.is_waiting(place):
            await asyncio.sleep(0.01)

    def is_waiting(self, place):
        return len(list(self.folder.glob(f"{place}-*"))) < 2 and time.monotonic() < self.deadline
