"""Errbacks that survive JOBDIR, which can only save a method of the spider itself."""

from __future__ import annotations

from collections.abc import Callable
from types import MethodType
from typing import Any

from scrapy import Spider
from twisted.python.failure import Failure

MERGE_FAILED = "_template_merge_failed"
PAGING_FAILED = "_template_paging_failed"


def bind_errback(spider: Spider, name: str, handle: Callable[[Any], Any]) -> None:
    def errback(self: Spider, failure: Failure) -> Any:
        return handle(failure)

    setattr(spider, name, MethodType(errback, spider))
