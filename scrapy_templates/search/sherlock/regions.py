"""Cuts a page into lists, items and values at a plugin's literal markers."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from scrapy_templates.markup import Span
from scrapy_templates.markup.syntax import TOKEN

from .plugin import Markers

_LINK = re.compile(r"<a\s", re.IGNORECASE)


def list_span(text: str, markers: Markers, after: int) -> Span | None:
    """The list's inside. One that follows the previous list, which ends at ``after``, is preferred."""
    start = 0
    if markers.start:
        if not (opening := _literal(markers.start).search(text, after) or _find(markers.start, text)):
            return None
        start = opening.end()
    closing = _literal(markers.end).search(text, start) if markers.end else None
    return start, closing.start() if closing else len(text)


def item_spans(text: str, markers: Markers, start: int, end: int) -> Iterator[Span]:
    """Each item of a list, with its markers."""
    if markers.end and not markers.start:
        spans = _up_to_each(_literal(markers.end), text, start, end)
    else:
        opener = _literal(markers.start) if markers.start else _LINK
        is_closed = markers.end.lower() not in ("", markers.start.lower())
        spans = _from_each(opener, _literal(markers.end) if is_closed else None, text, start, end)
    for first, last in spans:
        yield _start_of_tag(text, start, first, last), last
        start = first


def between(item: str, markers: Markers) -> str | None:
    """A value's markup. A marker that is not set stands for that end of the item."""
    if not (opening := _find(markers.start, item)):
        return None
    if not markers.end:
        return item[opening.end() :]
    closing = _literal(markers.end).search(item, opening.end())
    return item[opening.end() : closing.start()] if closing else None


def _up_to_each(closer: re.Pattern[str], text: str, start: int, end: int) -> Iterator[Span]:
    for closing in closer.finditer(text, start, end):
        yield start, closing.end()
        start = closing.end()


def _from_each(
    opener: re.Pattern[str], closer: re.Pattern[str] | None, text: str, start: int, end: int
) -> Iterator[Span]:
    opening = opener.search(text, start, end)
    while opening:
        if closing := closer and closer.search(text, opening.end(), end):
            following = opener.search(text, closing.start(), end)
            yield opening.start(), closing.end()
        else:
            closer = None  # No later item has an end either.
            following = opener.search(text, opening.end(), end)
            yield opening.start(), following.start() if following else end
        opening = following


def _start_of_tag(text: str, floor: int, start: int, end: int) -> int:
    """A marker such as ``href=`` lies inside a tag, whose rest would be taken for text."""
    at = text.rfind("<", floor, start)
    tag = TOKEN.match(text, at, end) if at >= 0 else None
    return at if tag and tag.end() > start else start


def _find(marker: str, text: str) -> re.Match[str] | None:
    return _literal(marker).search(text)


@lru_cache(maxsize=256)
def _literal(marker: str) -> re.Pattern[str]:
    """Any letter case, any line ends, and accents either composed or not."""
    forms = dict.fromkeys(
        [marker, unicodedata.normalize("NFC", marker), unicodedata.normalize("NFD", marker)]
    )
    patterns = (r"(?:\r\n?|\n)".join(map(re.escape, form.split("\n"))) for form in forms)
    return re.compile("|".join(patterns), re.IGNORECASE)
