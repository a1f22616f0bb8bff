"""The filters that make one value of a list, and the arguments that stand for a value."""

import json
import math
from typing import Any

from .unreadable import Unreadable


def as_written(value: Any) -> str:
    """A typed value as text. A number from JSON is as the page wrote it, and so is ``true``."""
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, list | dict):
        kind = "a list" if isinstance(value, list) else "an object"
        raise Unreadable(f"it is {kind}, not one value")
    return str(getattr(value, "written", value))


def _members(value: Any) -> list[Any]:
    """The members that are not empty. A lone value is a list of one."""
    members = value if isinstance(value, list | tuple) else [value]
    return [member for member in members if member not in (None, "", [])]


def first(value: Any) -> Any:
    members = _members(value)
    return members[0] if members else None


def join(value: Any, separator: str = " ") -> str:
    in_quotes = read_scalar(separator)
    if isinstance(in_quotes, str):
        separator = in_quotes
    members = _members(value)
    if any(isinstance(member, list | dict) for member in members):
        raise Unreadable("its members are lists or objects")
    return separator.join(map(as_written, members))


def read_scalar(argument: str) -> Any:
    """The JSON scalar that an argument spells, or else the argument itself."""
    try:
        value = json.loads(argument)
    except (ValueError, RecursionError):
        return argument
    if isinstance(value, list | dict) or (isinstance(value, float) and not math.isfinite(value)):
        return argument
    return value
