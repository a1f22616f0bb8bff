"""A table by its headings: one item for each branch, though cells span rows and columns."""

from typing import Any

from example.arguments import DemoSiteSpider


class BranchesSpider(DemoSiteSpider):
    name = "branches"

    TEMPLATE = """
        <tr>
          <td under="Town">${town}</td>
          <td under="Region">${region}</td>
          <td under="Weekdays / Opens">${opens}</td>
          <td under="Sunday / Closes">${closes_on_sunday}</td>
        </tr>
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.start_urls = [self.url("/branches/")]
