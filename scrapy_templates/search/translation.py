"""Turns the requested values into the fields that each search sends to the site."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from enum import Enum
from itertools import chain, product
from math import prod
from typing import Any

from ..errors import LimitError, TemplatesError
from .front_end import Fields
from .lookup import Table

MOST_SEARCHES = 10_000


def alternatives(rule: Any, value: Any) -> list[Fields]:
    """Return what one requested value is sent as, by its ``rule`` in ``translate``.

    Each alternative takes a search of its own. Only a lookup table gives more than one.
    """
    if isinstance(rule, Table):
        natives = []
        for key in _each(value):
            natives += rule.values(_text(key))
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
    """Return the fields of every search: one for each way to pick an alternative of each value."""
    if (count := prod(map(len, choices))) > MOST_SEARCHES:
        raise LimitError(f"the request takes {count:,} searches; the limit is {MOST_SEARCHES:,}")
    return [
        _with_defaults(list(chain.from_iterable(chosen)), pairs(defaults)) for chosen in product(*choices)
    ]


def pairs(fields: Mapping[str, Any]) -> Fields:
    """Return a mapping as fields to send. A list repeats its name, and ``None`` is left out."""
    found = []
    for name, value in fields.items():
        for each in _each(value):
            found.append((str(name), _text(each)))
    return tuple(found)


def _with_defaults(fields: Fields, defaults: Fields) -> Fields:
    names = {name for name, _ in fields}
    unset = [(name, value) for name, value in defaults if name not in names]
    return [*fields, *unset]


def _each(value: Any) -> list[Any]:
    """Return the members of a collection, or a single value as a list."""
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    members = value if isinstance(value, list | tuple) else [value]
    return [each for each in members if each is not None]


def _text(value: Any) -> str:
    """Return a value as it is sent."""
    if isinstance(value, Enum):
        return _text(value.value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return value.isoformat() if isinstance(value, date) else str(value)
