"""A search through a POST form with a hidden token and a session, on a Windows-1252 page."""

from typing import Any

from example.arguments import DemoSiteSpider
from example.checks import pays_enough
from example.items import Job, JobQuery
from scrapy_templates import Canonical, Form, Lookup

# The labels of the form's <select>.
REGIONS = {"CA-San Jose": "San Jose", "CA-Oakland": "Oakland", "CA-Fresno": "Fresno"}
ROW = [["TD", [["A", "url", "title"]]], ["TD", "company"], ["TD", "region"], ["TD", "salary"]]


def city(record: dict[str, Any]) -> str:
    return str(record["region"]).removesuffix(", CA").title()


class FormBoardSpider(DemoSiteSpider):
    name = "board_form"

    FRAME = ["HTML", [["COUNT", r"(\d+) jobs"], ["NEXT", "More jobs"], ["TABLE", [["HIT*", [["TR", ROW]]]]]]]
    CANONICAL = Canonical(Job, {"location": city, "pay": "salary|price"})

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.SEARCH = Form(
            self.url("/jobvault/"),
            form="advanced",
            request=JobQuery,
            translate={"skills": "keywords", "locations": Lookup("region", REGIONS)},
            checks={"payrate": pays_enough},
        )
