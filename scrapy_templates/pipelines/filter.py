"""The item pipeline for ``WHERE`` and a search's ``checks``."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from itemadapter import ItemAdapter
from scrapy import Spider
from scrapy.exceptions import DropItem, NotConfigured
from scrapy.settings import SETTINGS_PRIORITIES

from scrapy_templates.canonical.declaration import canonical_of
from scrapy_templates.crawling.config.attributes import has_themes
from scrapy_templates.crawling.searching.plan import checks_of, plan_of
from scrapy_templates.mistakes import expected, naming

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from typing_extensions import Self


class _Test(NamedTuple):
    """A condition that each item has to meet."""

    cause: str  # The end of its stats key.
    name: str
    passes: Callable[[Any], object]


class FilterPipeline:
    """Drops the items that fail the search's ``checks``, ``WHERE`` or ``TEMPLATE_WHERE``."""

    def __init__(self, crawler: Crawler, tests: list[_Test]) -> None:
        assert crawler.stats
        self._stats, self._tests = crawler.stats, tests
        for cause in [*(test.cause for test in tests), "error"]:
            self._stats.set_value(f"templates/filter/dropped/{cause}", 0)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (tests := list(_tests(crawler))):
            raise NotConfigured
        return cls(crawler, tests)

    def process_item(self, item: Any, spider: Spider | None = None) -> Any:
        trouble = None
        for test in self._tests:
            try:
                if test.passes(item):
                    continue
            except DropItem:
                raise
            except Exception as error:  # It matters only if no other test rules the item out.
                trouble = trouble or f"{test.name} cannot judge this item: {type(error).__name__}: {error}"
            else:
                raise self._drop(test.cause, f"it fails {test.name}", "DEBUG")
        if trouble:
            raise self._drop("error", trouble, "WARNING")
        return item

    def _drop(self, cause: str, reason: str, level: str) -> DropItem:
        self._stats.inc_value(f"templates/filter/dropped/{cause}")
        return DropItem(reason, log_level=level)


def _tests(crawler: Crawler) -> Iterator[_Test]:
    """Yield the crawl's conditions: the search's checks, then ``WHERE``, then ``TEMPLATE_WHERE``."""
    spider, settings = crawler.spider, crawler.settings
    if spider is None:  # In scrapy shell.
        return
    is_ours = has_themes(spider) or plan_of(spider) is not None or canonical_of(spider) is not None
    if is_ours:
        for field, check in checks_of(crawler):
            yield _Test(f"check/{field}", f'the check of "{field}"', check)
        where = getattr(spider, "WHERE", None)
        with naming(f'Spider "{spider.name}", WHERE'):
            yield from _conditions(spider, "WHERE", where, functions=True)
    # A project-wide setting leaves other spiders alone, but one given for this crawl is meant.
    if is_ours or (settings.getpriority("TEMPLATE_WHERE") or 0) > SETTINGS_PRIORITIES["project"]:
        with naming("TEMPLATE_WHERE"):
            yield from _conditions(spider, "TEMPLATE_WHERE", settings["TEMPLATE_WHERE"], functions=False)


def _conditions(spider: Spider, name: str, value: Any, functions: bool) -> Iterator[_Test]:
    """Yield a test for each JMESPath expression or, where ``functions`` allows it, each function."""
    if value is None or value == "":
        return
    from scrapy_templates.pipelines.expression import Expression

    # A plain function in a class body arrives as a method, whether or not it was written as one.
    if getattr(value, "__self__", None) is spider and _takes_no_item(value):
        value = value.__func__
    canonical = canonical_of(spider)
    fields = ItemAdapter.get_field_names_from_class(canonical.item_class) if canonical else None
    for condition in value if isinstance(value, list | tuple) else [value]:
        if isinstance(condition, str):
            yield _Test(name.lower(), f"{name} ({condition})", Expression(condition, fields))
        elif functions and callable(condition):
            yield _Test(name.lower(), name, condition)
        else:
            wanted = (
                "a function of the item or a JMESPath expression" if functions else "a JMESPath expression"
            )
            raise expected(wanted, condition)


def _takes_no_item(method: Callable[..., Any]) -> bool:
    return all(
        parameter.default is not parameter.empty
        for parameter in inspect.signature(method).parameters.values()
    )
