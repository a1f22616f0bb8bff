"""The filters that read JSON and choose from it."""

import json
import re
from typing import Any

from ..data import read_lenient
from ..markup.halves import whole_characters
from .unreadable import Unreadable

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def read_json(written: str) -> Any:
    """Exactly one value: JSON, or a literal as JavaScript writes it."""
    try:
        data = json.loads(written, strict=False)
        return _plain(data) if _ESCAPED_SURROGATE.search(written) else data
    except (ValueError, RecursionError) as error:
        cause = str(error)
    try:
        return _plain(read_lenient(written))
    except (ValueError, RecursionError):
        raise Unreadable(cause) from None


def _plain(data: Any) -> Any:
    """A copy in which the numbers that remember their spelling are ordinary floats, and characters whole."""
    return json.loads(whole_characters(json.dumps(data, ensure_ascii=False)))


def check_path(expression: str) -> None:
    import jmespath

    try:
        jmespath.compile(expression)
    except (ValueError, RecursionError) as error:
        reason = str(error).splitlines()[0].rstrip(":")
        raise ValueError(f"expected a JMESPath expression ({reason})") from None


def follow_path(data: Any, expression: str) -> Any:
    import jmespath

    try:
        # JMESPath's functions know a number by the name of its class.
        found = jmespath.search(expression, _plain(data) if "(" in expression else data)
    except (ValueError, TypeError, ArithmeticError, RecursionError) as error:  # as in comparing 1 with "a"
        raise Unreadable(str(error)[:200]) from None
    if found is None and isinstance(data, str):
        raise Unreadable('it is text; write "json" before "jmespath"')
    return found
