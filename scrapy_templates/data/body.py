"""A response whose whole body is data: JSON, JSON Lines or JSONP, perhaps behind a guard such as )]}'."""

import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from ..errors import LimitError
from ..markup import Page
from .literals import read_lenient
from .sources import Broken, Source, attempt
from .values import DECODER, TOO_DEEP, read_json

_GUARD = r"\)\]\}'?,?|while ?\(1\);|for ?\(;;\);|/\*\*/"
_CALLBACK = r"(?:typeof [\w$.]+ ===? 'function' && |[\w$.]+ ?&& ?)?[A-Za-z_$][\w$.]*\s*\("
_OPENING = re.compile(rf"[\s\ufeff]*(?:(?:{_GUARD})\s*)?(?P<callback>{_CALLBACK}\s*)?(?=[{{\[])")
# No page of markup or prose starts like this, so such a body is JSON even if it is broken.
_SURELY_JSON = re.compile(r'[\[\s]*\{\s*"[^"]*"\s*:|\[\s*[\["]')
_MARKUP_NEXT = re.compile(r"\s*<")
_LINE = re.compile(r"\S[^\n]*")
_SECOND_RECORD = re.compile(r'[^\n]{2,}(?<![\[,:\r])\r?\n\{"[^\n]*\}\r?(?:\n|\Z)')
_BODIES: WeakKeyDictionary[Page, list[Source | Broken]] = WeakKeyDictionary()


def is_json_page(page: Page) -> bool:
    """Whether the page is data and not markup. Only a page that starts like data is decoded to find out."""
    return bool(body_of(page))


def body_of(page: Page) -> list[Source | Broken]:
    """The data of a JSON response; empty for any other page. Raises LimitError if it is too deep."""
    opening = None if page.opening == "<" else _OPENING.match(page.text)
    if opening is None:
        return []
    if page not in _BODIES:
        _BODIES[page] = _decode(page.text, opening)
    return _BODIES[page]


def _decode(text: str, opening: re.Match[str]) -> list[Source | Broken]:
    start, end = opening.end(), len(text.rstrip())
    if opening["callback"]:
        call = text.rstrip().removesuffix(";").rstrip()
        end = len(call.removesuffix(")").rstrip())
    is_first_whole = False
    try:
        value, value_end = DECODER.raw_decode(text, start)
    except RecursionError:
        raise LimitError(f"the page's JSON cannot be read: {TOO_DEEP}") from None
    except ValueError:
        pass
    else:
        if value_end == end:
            return [Source("body", (start, end), 0, value)]
        if _MARKUP_NEXT.match(text, value_end):
            return []
        is_first_whole = text.find("\n", start, value_end) < 0
    whole = attempt("body", (start, end), 0, read_lenient, text[start:end])
    if isinstance(whole, Source):
        return [whole]
    if not _SURELY_JSON.match(text, start) and not _is_all_lines(text, start):
        return []
    # In JSON Lines the first line is a whole value. If that one is broken, the second is, and not indented.
    if is_first_whole or _SECOND_RECORD.match(text, start):
        return list(_lines(text, start))
    return [whole]


def _is_all_lines(text: str, start: int) -> bool:
    return all(isinstance(line, Source) for line in _lines(text, start))


def _lines(text: str, start: int) -> Iterator[Source | Broken]:
    for line in _LINE.finditer(text, start):
        yield attempt("line", line.span(), 0, read_json, line[0])
