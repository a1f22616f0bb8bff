"""Knows which callback a request will reach, and adds our own callbacks to a spider."""

from __future__ import annotations

from collections.abc import Callable
from inspect import ismethod, unwrap
from types import MethodType
from typing import Any

from scrapy import Request, Spider
from scrapy.spiders import CrawlSpider

from scrapy_templates.crawling import compat


def bind_method(spider: Spider, name: str, handle: Callable[[Any], Any]) -> None:
    """Make ``handle`` a callback or errback. JOBDIR can save only a method of the spider itself."""

    def method(self: Spider, outcome: Any) -> Any:
        return handle(outcome)

    setattr(spider, name, MethodType(method, spider))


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
