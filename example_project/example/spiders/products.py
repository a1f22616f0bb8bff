"""Detail pages: one Product for each page in the demo shop's sitemap, with the template in a file."""

from typing import Any

from scrapy.spiders import SitemapSpider

from example.arguments import DemoSiteSpider
from example.items import Product


class ProductsSpider(DemoSiteSpider, SitemapSpider):
    name = "products"

    TEMPLATE = "templates/product.html"
    ITEM = Product

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sitemap_urls = [self.url("/shop/sitemap.xml")]
