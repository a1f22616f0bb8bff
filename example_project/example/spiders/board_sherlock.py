"""A search by Sherlock plugin, which gives the request, the frame and the paging."""

from typing import Any

from example.arguments import DemoSiteSpider
from example.checks import is_in, pays_enough
from example.items import Job, JobQuery
from scrapy_templates import Canonical, Sherlock


class SherlockBoardSpider(DemoSiteSpider):
    name = "board_sherlock"

    CANONICAL = Canonical(Job, {"company": "name", "location": "avail", "pay": "price|price"})

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.SEARCH = Sherlock(
            self.url("/gigfinder/plugin.src"),
            request=JobQuery,
            translate={"skills": "words"},
            checks={"locations": is_in, "payrate": pays_enough},
        )
