"""Knows which callback a request will reach, and lets a spider do without ``parse``."""

from __future__ import annotations

from inspect import ismethod, unwrap
from types import MethodType
from typing import Any

from scrapy import Request, Spider
from scrapy.http import Response
from scrapy.spiders import CrawlSpider, SitemapSpider

# The meta key in which ``scrapy parse`` keeps the callback that it will run.
PARSE_CALLBACK = "_callback"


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


def command_of(spider: object) -> str | None:
    """Return "fetch", "parse" or "check" if that command of Scrapy's has replaced the spider's ``start``.

    ``scrapy view`` counts as "fetch".
    """
    module = getattr(getattr(spider, "start", None), "__module__", None) or ""
    package, _, command = module.rpartition(".")
    return command if package == "scrapy.commands" else None


def intended_callback(request: Request, spider: Spider) -> Any:
    """Return the request's callback, without the wrappers that ``scrapy parse`` and ``check`` put on it."""
    command = command_of(spider)
    if request.callback is None or command not in ("parse", "check"):
        return request.callback
    callback = unwrap(request.meta.get(PARSE_CALLBACK) or request.callback, stop=ismethod)
    if getattr(callback, "__module__", None) != "scrapy.commands.parse":
        return callback
    # With --rules, the command has yet to choose.
    if isinstance(spider, CrawlSpider) and request.meta.get("_depth") == 1:
        for rule in spider._rules:
            if rule.link_extractor.matches(request.url):
                return rule.callback or spider.parse
        return callback
    return spider.parse


def has_default_callback(request: Request, spider: Spider) -> bool:
    callback: object = intended_callback(request, spider)
    if isinstance(spider, CrawlSpider) and callback == spider._callback and "rule" in request.meta:
        callback = spider._rules[request.meta["rule"]].callback
    return callback in (None, spider.parse, spider._parse)


def is_sitemap(request: Request, spider: Spider) -> bool:
    return isinstance(spider, SitemapSpider) and request.callback == spider._parse_sitemap


def _is_stock_parse(callback: object) -> bool:
    return getattr(callback, "__func__", None) is vars(Spider)["parse"]


def _parse_nothing(self: Spider, response: Response, **kwargs: Any) -> None:
    return None
