"""Cuts a stretch out of a page, in the form that patterns and filters read."""

from collections.abc import Sequence

from ..markup import Fragment, Verbatim, decode_attribute, decode_entities
from .matches import Hole, Reading, gaps_between


def source_of(text: str, reading: Reading, start: int, end: int, holes: Sequence[Hole]) -> Fragment:
    """Return the page's text between two places, without the holes."""
    markup = _without_holes(text, start, end, holes) if holes else text[start:end]
    if reading == "markup":
        return Fragment(markup)
    if reading == "attribute":
        return Verbatim(decode_attribute(markup))
    return Verbatim(decode_entities(markup) if reading == "title" else markup)


def count_visible(text: str) -> int:
    """Count the characters that are not white space. A text and its markup agree on this count."""
    return sum(map(len, text.split()))


def _without_holes(text: str, start: int, end: int, holes: Sequence[Hole]) -> str:
    ends_of_blocks = {hole.end for hole in holes if hole.is_block}
    pieces = []
    for gap_start, gap_end in gaps_between(holes, start, end):
        if gap_start in ends_of_blocks:
            pieces.append(" ")
        pieces.append(text[gap_start:gap_end])
    return "".join(pieces)
