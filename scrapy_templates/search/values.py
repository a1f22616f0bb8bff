"""Gives an argument, which arrives as text, its field's type."""

from __future__ import annotations

import csv
from collections.abc import Callable, Sequence
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

from ..errors import TemplatesError
from .lookup import folded


class _Reader(NamedTuple):
    read: Callable[[str], Any]
    # What to ask for if it fails.
    wanted: str


_TRUTH = dict.fromkeys(["true", "yes", "on", "1"], True) | dict.fromkeys(["false", "no", "off", "0"], False)
_READERS: dict[Any, _Reader] = {
    bool: _Reader(lambda text: _TRUTH[text.lower()], "yes or no"),
    int: _Reader(int, "a whole number, such as 50"),
    float: _Reader(lambda text: float(_finite(text)), "a number, such as 49.5"),
    Decimal: _Reader(lambda text: _finite(text), "a number, such as 49.50"),
    date: _Reader(date.fromisoformat, "a date, such as 2024-06-28"),
    datetime: _Reader(datetime.fromisoformat, "a date and time, such as 2024-06-28T09:30"),
}


def typed(value: Any, kind: Any) -> Any:
    """Convert a text to the type annotation ``kind``, or raise ``TemplatesError`` with what is expected.

    A value that is no text, or whose type is unknown, is returned as it is.
    """
    if not isinstance(value, str):
        return value
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        return _first_that_fits(value, [each for each in arguments if each is not NoneType])
    if origin in (list, tuple, set, frozenset, Sequence):
        cells = next(csv.reader([" ".join(value.splitlines())], skipinitialspace=True), [])
        member_kind = arguments[0] if arguments else str
        members = [typed(cell.strip(), member_kind) for cell in cells if cell.strip()]
        return members if origin is Sequence else origin(members)
    if origin is Literal:
        return _chosen(value, {str(each): each for each in arguments})
    if isinstance(kind, type) and issubclass(origin, Enum):
        return _chosen(value, {str(each.value): each for each in origin})
    return _read(value, *_READERS[origin]) if origin in _READERS else value


def _read(text: str, read: Callable[[str], Any], wanted: str) -> Any:
    try:
        return read(text.strip())
    except (ArithmeticError, KeyError, ValueError):
        raise TemplatesError(f'expected {wanted}, got "{text}"') from None


def _first_that_fits(text: str, kinds: list[Any]) -> Any:
    try:
        return typed(text, kinds[0])
    except TemplatesError:
        if len(kinds) == 1:
            raise
        return _first_that_fits(text, kinds[1:])


def _chosen(text: str, choices: dict[str, Any]) -> Any:
    """Return the choice that a text names, in any letter case."""
    if text.strip() in choices:  # Some differ only in letter case.
        return choices[text.strip()]
    by_key = {folded(name): choice for name, choice in choices.items()}
    return _read(text, lambda text: by_key[folded(text)], f"one of {', '.join(choices)}")


def _finite(text: str) -> Decimal:
    if not (number := Decimal(text)).is_finite():
        raise ValueError(text)
    return number
