"""A frame: one item for each row of the demo job board, whose old tables have no classes to go by."""

from typing import Any

from example.arguments import DemoSiteSpider

ROW = [
    ["TD", [["A", "url", "title"]]],
    ["TD", "company"],
    ["TD", "location"],
    ["TD", "pay|price"],
    ["TD", "posted|date"],
]


class JobsSpider(DemoSiteSpider):
    name = "jobs"

    FRAME = [
        "HTML",
        [
            ["COUNT", r"of ([\d,]+) matches"],
            ["NEXT", "<b>Next"],
            ["TABLE", "results", [["HIT*", [["TR", ROW]]]]],
            ["BOGUS", 1],  # Each page's first row is an advertisement.
        ],
    ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.start_urls = [self.url("/jobs/")]
