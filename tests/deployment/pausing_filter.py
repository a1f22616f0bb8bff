"""scrapy-redis's duplicate filter, which stands still at a chosen moment so that another worker overtakes."""

from urllib.request import urlopen

from scrapy import signals
from scrapy_redis.dupefilter import RFPDupeFilter


class PausingFilter(RFPDupeFilter):
    """Once a page has arrived, answers ``PAUSE_AFTER`` questions, and then waits for ``PAUSE_URL``."""

    answers_left = None

    @classmethod
    def from_spider(cls, spider):
        made = super().from_spider(spider)
        made.settings = spider.settings
        spider.crawler.signals.connect(made.page_arrived, signals.response_received)
        return made

    def page_arrived(self):
        if self.answers_left is None:
            self.answers_left = self.settings.getint("PAUSE_AFTER")

    def request_seen(self, request):
        if self.answers_left == 0:
            urlopen(self.settings["PAUSE_URL"]).close()
        if self.answers_left is not None:
            self.answers_left -= 1
        return super().request_seen(request)
