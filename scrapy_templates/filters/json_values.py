"""The filters that read JSON and choose from it."""

import json
from typing import Any

from .unreadable import Unreadable


def read_json(written: str) -> Any:
    try:
        return json.loads(written, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(str(error)) from None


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
        found = jmespath.search(expression, data)
    except (ValueError, TypeError, ArithmeticError, RecursionError) as error:  # as in comparing 1 with "a"
        raise Unreadable(str(error)[:200]) from None
    if found is None and isinstance(data, str):
        raise Unreadable('it is text; write "json" before "jmespath"')
    return found
