"""Knows which callback a request will reach, and lets a spider do without ``parse``."""

from __future__ import annotations

from types import MethodType
from typing import Any

from scrapy import Request, Spider
from scrapy.http import Response
from scrapy.spiders import CrawlSpider, SitemapSpider


def supply_parse(spider: Spider) -> None:
    """Replace Scrapy's stock ``parse``, which raises, on this one spider."""
    if not _is_stock_parse(spider.parse):
        return
    # Only a method of the spider itself survives being written to JOBDIR.
    spider.parse = MethodType(_parse_nothing, spider)
    for rule in spider._rules if isinstance(spider, CrawlSpider) else ():
        if _is_stock_parse(rule.callback):
            rule.callback = spider.parse


def replace_stock_parse(output: Any, spider: Spider) -> Any:
    """Mend a request whose callback was looked up before ``supply_parse``, as SitemapSpider's are."""
    if isinstance(output, Request) and _is_stock_parse(output.callback):
        output.callback = spider.parse
    return output


def has_default_callback(request: Request, spider: Spider) -> bool:
    callback: object = request.callback
    if isinstance(spider, CrawlSpider) and callback == spider._callback and "rule" in request.meta:
        callback = spider._rules[request.meta["rule"]].callback
    return callback in (None, spider.parse, spider._parse)


def is_sitemap(request: Request, spider: Spider) -> bool:
    return isinstance(spider, SitemapSpider) and request.callback == spider._parse_sitemap


def _is_stock_parse(callback: object) -> bool:
    return getattr(callback, "__func__", None) is vars(Spider)["parse"]


def _parse_nothing(self: Spider, response: Response, **kwargs: Any) -> None:
    return None
