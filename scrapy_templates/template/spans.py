"""Finds exactly where on the page a captured value is written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..extractor import Capture
from ..filters import Chain
from ..markup import Page, Span, collapse, decode_attribute, decode_entities, scan
from ..markup.text import ENTITY
from .matches import Reading, Taken, gaps_between
from .sources import count_visible, source_of

_ENTITY_OR_WORD = re.compile(rf"(?P<entity>{ENTITY.pattern})|[^\s&]+|&")


class _Piece(NamedTuple):
    """A stretch of the page that gives ``length`` visible characters: a word, or an entity."""

    start: int
    end: int
    length: int

    def span_of(self, index: int) -> Span:
        """Return where one of its characters is written."""
        if self.end - self.start == self.length:
            return self.start + index, self.start + index + 1
        return self.start, self.end


def locate(taken: Taken, chain: Chain, page: Page) -> Capture:
    """Return a capture whose span runs from the value's first visible character to its last.

    An empty value has an empty span. A whole text that goes to a filter which reads markup keeps its tags.
    """
    if taken.part:
        whole_text, start, end = taken.part
        text, skipped = collapse(whole_text[start:end]), count_visible(whole_text[:start])
    else:
        text, skipped = source_of(page.text, taken.reading, taken.start, taken.end, taken.holes).text(), 0

    if taken.part is None and chain.reads == "markup":
        start, end = taken.start, taken.end
    else:
        start, end = _span_of_characters(page.text, taken, skipped, count_visible(text))
    holes = tuple((hole.start, hole.end) for hole in taken.holes if start <= hole.start and hole.end <= end)
    is_shown = taken.reading == "markup"
    return Capture(chain.field, text, (start, end), holes, None if is_shown else _tag_start(page, taken))


def _span_of_characters(markup: str, taken: Taken, skipped: int, length: int) -> Span:
    """Return where ``length`` visible characters are written that follow ``skipped`` others."""
    start = end = taken.start
    first, last, passed = skipped, skipped + length - 1, 0
    for piece in _pieces(markup, taken):
        if passed > last:
            break
        if passed <= first < passed + piece.length:
            start = piece.span_of(first - passed)[0]
        end = piece.span_of(min(last - passed, piece.length - 1))[1]
        passed += piece.length
    return (start, end) if length else (end, end)


def _pieces(markup: str, taken: Taken) -> Iterator[_Piece]:
    for start, end in gaps_between(taken.holes, taken.start, taken.end):
        if taken.reading != "markup":
            yield from _pieces_of_run(markup, start, end, taken.reading)
            continue
        in_xmp = False
        for run, token in scan(markup, start, end):
            run_end = token.start() if token else end
            yield from _pieces_of_run(markup, run_end - len(run), run_end, "script" if in_xmp else "markup")
            if token and token["cdata"]:
                yield from _pieces_of_run(markup, token.start("cdata"), token.end("cdata"), "script")
            elif token and token["name"]:
                in_xmp = token["name"].lower() == "xmp" and not (token["closing"] or token["empty"])


def _pieces_of_run(markup: str, start: int, end: int, reading: Reading) -> Iterator[_Piece]:
    """Yield the words and entities of a stretch that has no tags."""
    for found in _ENTITY_OR_WORD.finditer(markup, start, end):
        written = decoded = found[0]
        if found["entity"] and reading == "attribute":
            # A "=" after it can mean that it is no entity.
            following = "=" if markup.startswith("=", found.end(), end) else ""
            decoded = decode_attribute(written + following)
            decoded = decoded[: len(decoded) - len(following)]
        elif found["entity"] and reading != "script":
            decoded = decode_entities(written)

        # In "&pound12", the entity is followed by ordinary characters.
        ordinary = len(decoded) - 1 if written.endswith(decoded[1:]) and decoded else 0
        middle = found.end() - ordinary
        if length := count_visible(decoded[: len(decoded) - ordinary]):
            yield _Piece(found.start(), middle, length)
        if ordinary:
            yield _Piece(middle, found.end(), ordinary)


def _tag_start(page: Page, taken: Taken) -> int:
    """Return where the tag starts that holds an attribute, or that a script's text follows."""
    return page.document.start_of_real_tag(taken.start - 1)
