"""Knows which callback a request will reach, and gives a spider the methods that it lacks."""

from __future__ import annotations

from collections.abc import Callable
from inspect import ismethod, unwrap
from types import MethodType
from typing import Any

from scrapy import Request, Spider
from scrapy.http import Response
from scrapy.spiders import CrawlSpider

from scrapy_templates.crawling import compat


def bind_method(spider: Spider, name: str, handle: Callable[[Any], Any]) -> None:
    """Make ``handle`` a callback or errback. JOBDIR can save only a method of the spider itself."""

    def method(self: Spider, outcome: Any) -> Any:
        return handle(outcome)

    setattr(spider, name, MethodType(method, spider))


def supply_parse(spider: Spider) -> None:
    """Replace Scrapy's stock ``parse``, which raises, on this one spider."""
    if not _is_stock_parse(spider.parse):
        return
    spider.parse = MethodType(_parse_nothing, spider)
    for rule in compat.rules_of(spider):
        if _is_stock_parse(rule.callback):
            rule.callback = spider.parse


def replace_stock_parse(request: Request, spider: Spider) -> None:
    """Mend a request whose callback was looked up before ``supply_parse``, as SitemapSpider's are."""
    if _is_stock_parse(request.callback):
        request.callback = spider.parse


def command_of(spider: object) -> str | None:
    """Return "fetch", "parse" or "check" if that command of Scrapy's has replaced the spider's ``start``.

    ``scrapy view`` counts as "fetch".
    """
    module = getattr(getattr(spider, "start", None), "__module__", None) or ""
    package, _, command = module.rpartition(".")
    return command if package == "scrapy.commands" else None


def intended_callback(request: Request, spider: Spider) -> Any:
    """Return the request's callback, without the wrappers that ``scrapy parse`` and ``check`` put on it."""
    if request.callback is None or command_of(spider) not in ("parse", "check"):
        return request.callback
    callback = unwrap(request.meta.get(compat.PARSE_CALLBACK) or request.callback, stop=ismethod)
    if getattr(callback, "__module__", None) != "scrapy.commands.parse":
        return callback
    # With --rules, the command has yet to choose.
    if isinstance(spider, CrawlSpider) and request.meta.get(compat.PARSE_DEPTH) == 1:
        for rule in compat.rules_of(spider):
            if rule.link_extractor.matches(request.url):
                return rule.callback or spider.parse
        return callback
    return spider.parse


def leads_to_parse(request: Request, spider: Spider) -> bool:
    """Whether the response goes to ``parse``, or to no callback, and so is for the default theme."""
    callback: object = intended_callback(request, spider)
    if compat.is_rule_callback(callback, spider) and "rule" in request.meta:
        callback = compat.rules_of(spider)[request.meta["rule"]].callback
    return callback in (None, spider.parse, compat.implicit_callback(spider))


def _is_stock_parse(callback: object) -> bool:
    return getattr(callback, "__func__", None) is vars(Spider)["parse"]


def _parse_nothing(self: Spider, response: Response, **kwargs: Any) -> None:
    return None
