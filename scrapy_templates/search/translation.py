"""From the requested values to each search's native fields."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from enum import Enum
from itertools import product
from math import prod
from typing import Any

from ..errors import LimitError, TemplatesError
from .front_end import Fields
from .lookup import Table

MOST_SEARCHES = 10_000


def alternatives(rule: Any, value: Any) -> list[Fields]:
    """What one canonical value is sent as. Each alternative takes a search of its own."""
    if isinstance(rule, Table):
        natives = [native for key in _each(value) for native in rule.values(_text(key))]
        return list(dict.fromkeys(pairs({rule.native: native}) for native in natives))
    if isinstance(rule, str):
        return [pairs({rule: value})]
    try:
        native = rule(value)
    except Exception as error:
        raise TemplatesError(f"the function raised {error!r} for {value!r}") from error
    if not isinstance(native, Mapping | None):
        raise TemplatesError(f'expected the function to return fields, such as {{"q": ...}}, got {native!r}')
    return [pairs(native or {})]


def searches(defaults: Mapping[str, Any], choices: list[list[Fields]]) -> list[Fields]:
    if (count := prod(map(len, choices))) > MOST_SEARCHES:
        raise LimitError(f"the request takes {count:,} searches; the limit is {MOST_SEARCHES:,}")
    return [_over(pairs(defaults), [pair for part in parts for pair in part]) for parts in product(*choices)]


def pairs(fields: Mapping[str, Any]) -> Fields:
    """A list repeats its name, and ``None`` is left out."""
    return tuple((str(name), _text(each)) for name, value in fields.items() for each in _each(value))


def _over(defaults: Fields, fields: Fields) -> Fields:
    names = {name for name, _ in fields}
    return [*fields, *(pair for pair in defaults if pair[0] not in names)]


def _each(value: Any) -> list[Any]:
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return [each for each in (value if isinstance(value, list | tuple) else [value]) if each is not None]


def _text(value: Any) -> str:
    if isinstance(value, Enum):
        return _text(value.value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return value.isoformat() if isinstance(value, date) else str(value)
