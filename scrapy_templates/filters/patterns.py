"""The re filter, whose patterns each have a time limit on each page."""

from functools import lru_cache
from time import perf_counter
from typing import Any

from ..errors import LimitError
from .unreadable import Unreadable

SECONDS_A_PAGE = 5.0


@lru_cache(maxsize=512)
def compile_pattern(source: str) -> Any:
    """Compile with the regex package, which can stop a search. Raises ValueError for a mistake."""
    import regex

    try:
        return regex.compile(source, regex.VERSION0)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        hint = r'; for "or", write "\|"' if source.count("(") > source.count(")") else ""
        raise ValueError(f"expected a regular expression ({error}){hint}") from None


def search(text: str, source: str, seconds_spent: dict[str, float]) -> str | None:
    """Group 1 of the first match, or all of it. ``seconds_spent`` holds each pattern's time on this page."""
    pattern = compile_pattern(source)
    spent = seconds_spent.get(source, 0.0)
    began = perf_counter()
    try:
        if spent >= SECONDS_A_PAGE:
            raise TimeoutError
        for found in pattern.finditer(text, timeout=SECONDS_A_PAGE - spent):
            if found[0] or any(found.groups()):  # "\d*" also matches the nothing before a word.
                value: str | None = found[1 if pattern.groups else 0]
                return value
    except (TimeoutError, MemoryError):
        raise LimitError(
            f'the filter "re:{source}" ran past the limit of {SECONDS_A_PAGE:g} s a page'
        ) from None
    finally:
        seconds_spent[source] = spent + perf_counter() - began
    raise Unreadable("the pattern does not match")
