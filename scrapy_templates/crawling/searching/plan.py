"""Reads a spider's ``SEARCH`` and arguments into the searches to send and the checks to apply."""

from __future__ import annotations

import codecs
import logging
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from scrapy import Spider

from scrapy_templates.crawling.callbacks import command_of
from scrapy_templates.crawling.config.files import owner_of, read_bytes
from scrapy_templates.crawling.searching.arguments import (
    field_names,
    given_values,
    requested_values,
    warn_of_strays,
)
from scrapy_templates.crawling.seen import digest
from scrapy_templates.errors import TemplatesError, did_you_mean
from scrapy_templates.mistakes import expected, naming
from scrapy_templates.search.front_end import Fields, FrontEnd, ReadFile
from scrapy_templates.search.lookup import Lookup
from scrapy_templates.search.translation import alternatives, searches

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)

RESULT_PAGES = "templates/search/result_pages"
FAILURES = "templates/search/failures"

_SHARED = "_templates_search"

Check = tuple[str, Callable[[Any], bool]]


@dataclass(frozen=True)
class Plan:
    """The searches that a spider's arguments ask for, and the checks of their results."""

    front_end: FrontEnd
    first_url: str | None  # What the front end needs downloaded before each search.
    searches: dict[str, Fields]  # By a digest, which names the search in meta.
    checks: list[Check]


def checks_of(crawler: Crawler) -> list[Check]:
    """For each requested field that has a check, its name and a function of the item."""
    plan = plan_of(crawler.spider)
    return [] if plan is None else plan.checks


def has_search(spider: object) -> bool:
    return isinstance(getattr(spider, "SEARCH", None), FrontEnd)


def plan_of(spider: Any) -> Plan | None:
    """Return the spider's plan, or ``None`` if it has no ``SEARCH``.

    The plan is made once and kept on the spider, since commands ask for it where there is no crawl.
    """
    if not has_search(spider):
        return None
    if not hasattr(spider, _SHARED):
        with naming(f'Spider "{spider.name}", SEARCH'):
            setattr(spider, _SHARED, _plan(spider, copy(spider.SEARCH)))
    plan: Plan = getattr(spider, _SHARED)
    return plan


def _plan(spider: Spider, front_end: FrontEnd) -> Plan:
    _check_options(front_end)
    read = partial(read_bytes, owner=owner_of(spider, "SEARCH"))
    first_url = front_end.prepare(read)
    if command_of(spider):  # It asks for pages of its own, so the search needs no arguments.
        return Plan(front_end, first_url, searches={}, checks=[])
    translate = {**front_end.implied, **front_end.translate}
    names = field_names(front_end.request, translate)
    _check_names(front_end, names)
    warn_of_strays(spider, names)
    given = given_values(spider, names)
    values = requested_values(front_end.request, given)
    choices = _choices(translate, values, read)
    for name in given:
        if translate.get(name) is None and name not in front_end.checks:
            message = 'Spider "%s" neither sends nor checks "%s", so its results are not limited by it'
            logger.warning(message, spider.name, name, extra={"spider": spider})
    checks = [(name, _bound(each, values[name])) for name, each in front_end.checks.items() if name in values]
    by_digest = {digest(fields): fields for fields in searches(front_end.defaults, choices)}
    return Plan(front_end, first_url, by_digest, checks)


def _choices(translate: dict[str, Any], values: dict[str, Any], read: ReadFile) -> list[list[Fields]]:
    """For each requested field, return the alternative values that the site is asked for."""
    choices = []
    for name, rule in translate.items():
        with naming(f'translate["{name}"]'):
            if not (callable(rule) or isinstance(rule, str | Lookup | None)):
                raise expected("the site's name for the field, a function, a Lookup or None", rule)
            ready = rule.load(read) if isinstance(rule, Lookup) else rule
            if ready is not None and name in values:
                choices.append(alternatives(ready, values[name]))
    return choices


def _bound(check: Callable[[Any, Any], Any], value: Any) -> Callable[[Any], bool]:
    return lambda item: bool(check(item, value))


def _check_options(front_end: FrontEnd) -> None:
    for option in ("translate", "defaults", "checks"):
        if not isinstance(getattr(front_end, option), Mapping):
            raise expected(f"a dict as {option}", getattr(front_end, option))
    for name, check in front_end.checks.items():
        if not callable(check):
            raise expected(f'a function of the item and the requested value as checks["{name}"]', check)
    try:
        codecs.lookup(front_end.charset or "utf-8")
    except (LookupError, TypeError):
        raise expected('a charset such as "utf-8" or "windows-1252"', front_end.charset) from None


def _check_names(front_end: FrontEnd, names: list[str]) -> None:
    for option in ("translate", "checks"):
        for name in getattr(front_end, option):
            if name not in names:
                hint = did_you_mean(str(name), names) or f"; they are: {', '.join(names) or 'none'}"
                raise TemplatesError(f'{option} names "{name}", which is no field of the request{hint}')
