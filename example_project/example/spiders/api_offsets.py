"""An API that pages by offset: each request asks for the products after those that have come."""

from typing import Any

from example.arguments import DemoSiteSpider
from scrapy_templates import Increment


class ApiOffsetsSpider(DemoSiteSpider):
    name = "api_offsets"

    TEMPLATE = '{"results": [{"sku": ${sku}, "name": ${name}, "price": ${price|price}, "tags": [${tags}]}]}'
    CLUES = [Increment("offset", by="records")]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.start_urls = [self.url("/api/products")]
