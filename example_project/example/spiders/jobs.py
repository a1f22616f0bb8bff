"""A frame: one item for each row of the demo job board, whose old tables have no classes to go by."""

from typing import Any

from example.arguments import DemoSiteSpider


class JobsSpider(DemoSiteSpider):
    name = "jobs"

    FRAME = "frames/jobs.json"  # Its BOGUS drops each page's first row, an advertisement.

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.start_urls = [self.url("/jobs/")]
