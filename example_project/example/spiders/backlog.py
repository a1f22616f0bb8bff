"""Stored clues: one crawl notes the demo shop's product pages, and any number of others read them.

scrapy crawl backlog
scrapy crawl backlog -s TEMPLATE_TAKE_CLUES=product -O products.csv
"""

from example.spiders.catalogue import CatalogueSpider
from scrapy_templates import Info, Next


class BacklogSpider(CatalogueSpider):
    name = "backlog"

    CLUES = [Next(), Info("url", theme="product", merge=True, later=True)]
