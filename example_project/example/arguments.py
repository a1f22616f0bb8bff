"""Spider arguments that say where a crawl starts."""

from typing import Any

import scrapy


class DemoSiteSpider(scrapy.Spider):
    """Takes `-a site=URL`, for a demo site that is not on its default port."""

    site = "http://127.0.0.1:8000"

    def url(self, path: str) -> str:
        return self.site.rstrip("/") + path


class PracticeSiteSpider(scrapy.Spider):
    """Takes `-a start=URL[,URL]`, to crawl those pages in place of the whole site."""

    # Left to Scrapy, the argument would be set as an attribute and hide Spider.start().
    def __init__(self, *args: Any, start: str = "", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if start:
            self.start_urls = [url.strip() for url in start.split(",") if url.strip()]
