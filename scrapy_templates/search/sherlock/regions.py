"""Cuts a page into lists, items and values at a plugin's literal markers."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from scrapy_templates.frame.paired_element import paired_element
from scrapy_templates.markup import Page, Span, Stretches
from scrapy_templates.markup.syntax import TOKEN

from .plugin import Markers

_LINK = re.compile(r"<a\s", re.IGNORECASE)
_LINK_END = re.compile(r"</a\s*>|\Z", re.IGNORECASE)


def list_span(text: str, markers: Markers, after: int) -> Span | None:
    """Return the span inside a list's markers.

    Its start is sought first from ``after``, where the previous list ended, and then anywhere.
    """
    start = 0
    if markers.start:
        opener = _literal(markers.start)
        opening = opener.search(text, after) or opener.search(text)
        if opening is None:
            return None
        start = opening.end()
    closing = _literal(markers.end).search(text, start) if markers.end else None
    return start, closing.start() if closing else len(text)


def item_spans(page: Page, markers: Markers, start: int, end: int) -> Iterator[Span]:
    """Each item of a list, with its markers."""
    text = page.text
    if markers.end and not markers.start:
        spans = _up_to_each(_literal(markers.end), text, start, end)
    else:
        spans = _from_each(page, markers, start, end)
    for first, last in spans:
        yield _start_of_tag(text, start, first, last), last
        start = first


def banner_stretches(text: str, markers: Markers) -> Stretches:
    """The page's banners, with their markers. One that lacks its end marker ends with its first link."""
    banners = Stretches()
    opener = _literal(markers.start)
    after = 0
    while markers.start and (opening := opener.search(text, after)):
        following = opener.search(text, opening.end())
        limit = following.end() if following else len(text)
        closing = _literal(markers.end).search(text, opening.end(), limit) if markers.end else None
        if closing is None:
            closing = _LINK_END.search(text, opening.end(), following.start() if following else limit)
        end = closing.end() if closing else limit
        banners.add(_start_of_tag(text, after, opening.start(), end), end)
        after = end
    return banners


def value_span(item: str, markers: Markers) -> Span | None:
    """Return a value's span in an item. A marker that is not set stands for that end of the item."""
    opening = _literal(markers.start).search(item)
    if opening is None:
        return None
    start, end = opening.end(), len(item)
    if markers.end:
        if not (closing := _literal(markers.end).search(item, start)):
            return None
        end = closing.start()
    if markers.start.endswith("="):
        # A marker that was cut at a quote, such as <b class=, leaves the rest of its tag, which is no text.
        tag = TOKEN.match(item, _start_of_tag(item, 0, start - 1, len(item)))
        if tag and start < tag.end() <= end:
            start = tag.end()
    return start, end


def _up_to_each(closer: re.Pattern[str], text: str, start: int, end: int) -> Iterator[Span]:
    """Yield items that have no start marker: each runs from the previous end marker through its own."""
    for closing in closer.finditer(text, start, end):
        yield start, closing.end()
        start = closing.end()


def _from_each(page: Page, markers: Markers, start: int, end: int) -> Iterator[Span]:
    """Items that begin at a start marker or a link. One that lacks its end marker ends at the next start."""
    text = page.text
    opener = _literal(markers.start) if markers.start else _LINK
    has_end_marker = markers.end.lower() not in ("", markers.start.lower())
    opening = opener.search(text, start, end)
    closing = _literal(markers.end).search(text, start, end) if has_end_marker else None
    while opening:
        if closing and closing.start() < opening.end():
            closing = closing.re.search(text, opening.end(), end)
        limit = closing.start() if closing else end
        following = opener.search(text, opening.end(), limit)
        # A start inside a nested list or table begins no item.
        if following and (element := paired_element(page, opening.start(), markers.end, end)):
            while following and element.surely_holds(following.start()):
                following = opener.search(text, following.end(), limit)
        if following or not closing:
            yield opening.start(), following.start() if following else end
        else:
            yield opening.start(), closing.end()
            following = opener.search(text, closing.start(), end)
        opening = following


def _start_of_tag(text: str, floor: int, start: int, end: int) -> int:
    """Move a start that lies inside a tag, as a marker such as ``href=`` does, back to the tag's start.

    Otherwise the rest of that tag would be taken for text. The tag is sought no earlier than ``floor``.
    """
    at = text.rfind("<", floor, start)
    tag = TOKEN.match(text, at, end) if at >= 0 else None
    return at if tag and tag.end() > start else start


@lru_cache(maxsize=256)
def _literal(marker: str) -> re.Pattern[str]:
    """Return a pattern for a marker in any letter case, with any line ends, and accents composed or not."""
    forms = dict.fromkeys(
        [marker, unicodedata.normalize("NFC", marker), unicodedata.normalize("NFD", marker)]
    )
    patterns = []
    for form in forms:
        lines = [re.escape(line) for line in form.split("\n")]
        patterns.append(r"(?:\r\n?|\n)".join(lines))
    return re.compile("|".join(patterns), re.IGNORECASE)
