"""A search by GET query, with a lookup table for the board's area codes."""

from typing import Any

from example.arguments import DemoSiteSpider
from example.checks import pays_enough
from example.items import Job, JobQuery
from scrapy_templates import Canonical, Lookup, Next, Query


class QueryBoardSpider(DemoSiteSpider):
    name = "board_query"

    TEMPLATE = """
        <article class="job">
          <h2><a href="${url|url}">${position}</a></h2>
          <p class="employer">${employer}</p><p class="place">${place}</p><p class="rate">${rate}</p>
        </article>
    """
    CLUES = [Next()]
    CANONICAL = Canonical(
        Job, {"title": "position", "company": "employer", "location": "place", "pay": "rate|price"}
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.SEARCH = Query(
            self.url("/quickhire/"),
            request=JobQuery,
            translate={"skills": "q", "locations": Lookup("area", "areas.csv")},
            checks={"payrate": pays_enough},
        )
