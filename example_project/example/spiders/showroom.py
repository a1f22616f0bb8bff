"""JavaScript paging: a browser presses "Load more" until the demo showroom has shown every product."""

from typing import Any

from example.arguments import DemoSiteSpider
from scrapy_templates import Click


class ShowroomSpider(DemoSiteSpider):
    name = "showroom"

    TEMPLATE = '<article class="product"><h3>${name}</h3><p class="price">${price|price}</p></article>'
    CLUES = [Click("#more")]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.start_urls = [self.url("/showroom/")]
