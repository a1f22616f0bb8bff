"""Decodes JSON proper, and walks through decoded values."""

import json
from collections.abc import Iterator
from typing import Any

TOO_DEEP = "it is nested too deeply"


class Number(float):
    """A number with a point or an exponent. ``written`` is its text in the page, such as "1.250"."""

    __slots__ = ("written",)

    def __init__(self, written: str) -> None:
        self.written = written


def _no_number(_name: str) -> None:
    """NaN and Infinity are not numbers that a record or a feed can hold."""


# strict=False allows raw line breaks in strings, which real pages have.
DECODER = json.JSONDecoder(parse_float=Number, parse_constant=_no_number, strict=False)


def read_json(text: str) -> Any:
    """The one JSON value in a text. Raises ValueError for anything else."""
    try:
        return DECODER.decode(text)
    except RecursionError:
        raise ValueError(TOO_DEEP) from None


def values_in(root: Any) -> Iterator[Any]:
    """A value and all the values inside it, in the order written. A shared dict or list comes once."""
    seen: set[int] = set()
    waiting = [root]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list):
            if id(value) in seen:
                continue
            seen.add(id(value))
            waiting.extend(reversed(value.values() if isinstance(value, dict) else value))
        yield value
