"""A list: one item for each product card, on every page of the demo shop."""

from typing import Any

from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

from example.arguments import DemoSiteSpider


class ShopSpider(DemoSiteSpider, CrawlSpider):
    name = "shop"
    rules = [Rule(LinkExtractor(restrict_css=".pager .next"))]

    TEMPLATE = """
        <article class="product">
          <h3><a href="${url|url}">${name}</a></h3>
          <optional><s>${old_price|price}</s></optional>
          <p class="price">${price|price}</p>
          <repeat><span class="tag">${tags}</span></repeat>
        </article>
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.start_urls = [self.url("/shop/")]
