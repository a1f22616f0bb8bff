"""List to detail: each card of the demo shop, completed by its product's page."""

from typing import Any

from example.arguments import DemoSiteSpider
from scrapy_templates import Info, Next, Theme


class CatalogueSpider(DemoSiteSpider):
    name = "catalogue"

    TEMPLATE = '<article class="product"><h3><a href="${url|url}">${name}</a></h3></article>'
    CLUES = [Next(), Info("url", theme="product", merge=True)]
    THEMES = {"product": Theme(template="templates/product.html")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.start_urls = [self.url("/shop/")]
