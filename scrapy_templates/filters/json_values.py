"""The filters that read JSON and choose from it."""

import json
import re
from typing import Any

from ..data import read_lenient
from .unreadable import Unreadable

# A bracket, or a string or comment, in which brackets do not count. An unclosed one runs to the end.
_BRACKET = re.compile(
    r"""(?P<opens>[{\[])|(?P<closes>[}\]])|(?P<quote>["'`])|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL
)
_STRING_ENDS = {quote: re.compile(rf"\\.|(?P<end>{quote})", re.DOTALL) for quote in "\"'`"}
# What older pages put around a script's content.
_OPENING_WRAPPER = re.compile(r"(?://|/\*)? ?(?:<!\[CDATA\[|<!--) ?(?:\*/)?\s*")
_CLOSING_WRAPPER = re.compile(r"\s*(?:(?://|/\*) ?)?(?:\]\]>|-->)(?: ?\*/)?")


def read_json(written: str) -> Any:
    """Exactly one value: JSON, or an object or array as JavaScript writes it."""
    try:
        return json.loads(written, strict=False)
    except (ValueError, RecursionError) as error:
        cause = str(error)
    wrapper = _OPENING_WRAPPER.match(written)
    start = wrapper.end() if wrapper else 0
    end = end_of_literal(written, start)
    if end is None or not (end == len(written) or (wrapper and _CLOSING_WRAPPER.fullmatch(written, end))):
        raise Unreadable(cause)
    try:
        return _plain(read_lenient(written[start:end]))
    except (ValueError, RecursionError):
        raise Unreadable(cause) from None


def end_of_literal(text: str, start: int) -> int | None:
    """Where the JavaScript object or array that starts here ends; None if there is none."""
    if not text.startswith(("{", "["), start):
        return None
    depth, position = 0, start
    while token := _BRACKET.search(text, position):
        position = _end_of_string(text, token) if token["quote"] else token.end()
        depth += bool(token["opens"]) - bool(token["closes"])
        if not depth:
            return position
    return None


def _end_of_string(text: str, quote: re.Match[str]) -> int:
    for found in _STRING_ENDS[quote[0]].finditer(text, quote.end()):
        if found["end"]:
            return found.end()
    return len(text)


def _plain(data: Any) -> Any:
    """A copy in which the numbers that remember their spelling are ordinary floats."""
    return json.loads(json.dumps(data))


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
