"""Tests the page's text against patterns, in time that grows in step with the page."""

import re
from bisect import bisect_left
from enum import Enum, auto

from ....markup import collapse
from ....markup.dialect import Dialect
from ....markup.text import pieces
from ...sources import source_of
from .pattern import TextPattern
from .window import Holes

# How many times the page's size may be read piecemeal before its text is indexed instead.
READINGS = 4
# A stretch of at most this length is simply read.
SHORT = 200


class TextOutcome(Enum):
    """Whether a stretch of text fits a pattern and, if not, whether a longer stretch might."""

    FITS = auto()
    # There is too little text to tell.
    TOO_SHORT = auto()
    # The words before the first gap fit.
    BEGINS_WELL = auto()
    NEVER = auto()


class Reader:
    """Tests stretches of one page. Once it has read the page several times over, it builds an index."""

    __slots__ = ("_budget", "_dialect", "_index", "_text")

    def __init__(self, text: str) -> None:
        self._text = text
        self._dialect: Dialect | None = None
        self._budget = READINGS * len(text)
        self._index: _TextIndex | None = None

    def test(self, pattern: TextPattern, start: int, end: int, holes: Holes | None) -> TextOutcome:
        if self._budget < 0 and end - start > SHORT and holes is None and not pattern.raw:
            self._index = self._index or _TextIndex(self._text)
            outcome = self._index.test(pattern, start, end)
            # A JSON value may swallow a literal that the index has seen, so only reading proves a fit.
            if outcome and not (outcome is TextOutcome.FITS and pattern.reads_json):
                return outcome
        if end - start > SHORT and pattern.literals[0] and holes is None and not pattern.raw:
            beginning = self._beginning(start, end, len(pattern.literals[0]))
            if _outlook(pattern, beginning) is TextOutcome.NEVER:
                return TextOutcome.NEVER
        self._budget -= end - start
        touching = holes.touching(start, end) if holes else ()
        text = pattern.text_in(source_of(self._text, pattern.reading, start, end, touching))
        return TextOutcome.FITS if pattern.fits(text) else _outlook(pattern, collapse(text))

    def _beginning(self, start: int, end: int, length: int) -> str:
        """More than ``length`` characters of the text, if it has them."""
        text, reached = "", end
        self._dialect = self._dialect or Dialect(self._text, is_excerpt=True)
        for piece, token in pieces(self._text, start, end, self._dialect):
            text += piece
            if piece.strip() and len(collapse(text)) > length:
                reached = token.start() if token else end
                break
        self._budget -= reached - start
        return collapse(text)


def _outlook(pattern: TextPattern, beginning: str) -> TextOutcome:
    """Judge a text that is not known to fit by its beginning."""
    if len(beginning) <= len(pattern.literals[0]):
        return TextOutcome.TOO_SHORT if pattern.literals[0] else TextOutcome.BEGINS_WELL
    return TextOutcome.BEGINS_WELL if pattern.gaps and pattern.head.match(beginning) else TextOutcome.NEVER


class _TextIndex:
    """The whole page's text, so that nested or overlapping stretches need not each be read."""

    def __init__(self, markup: str) -> None:
        # For each token, where it starts in the markup, and how much text comes before that.
        self._places, self._lengths = [0], [0]
        self._occurrences: dict[str, list[int]] = {}
        words: list[str] = []
        length, after_space = 0, True
        for piece, token in pieces(markup):
            piece = re.sub(r"\s+", " ", piece)
            if piece := piece.lstrip() if after_space else piece:
                words.append(piece)
                length, after_space = length + len(piece), piece[-1] == " "
            self._places += token.span() if token else (len(markup), len(markup))
            self._lengths += (length, length)
        self._text = "".join(words)

    def test(self, pattern: TextPattern, start: int, end: int) -> TextOutcome | None:
        """The outcome for the text between two tags, if it is certain without reading all of it."""
        first, last = (self._lengths[bisect_left(self._places, place)] for place in (start, end))
        if last - first <= 2 * SHORT:
            text = self._text[first:last].strip()
            return TextOutcome.FITS if pattern.fits(text) else _outlook(pattern, text)
        edges = f"{self._text[first : first + SHORT]}\0{self._text[last - SHORT : last]}"
        if pattern.fits(edges.strip()):
            return TextOutcome.FITS
        beginning = self._rules_out(pattern, first, last)
        return None if beginning is None else _outlook(pattern, beginning)

    def _rules_out(self, pattern: TextPattern, first: int, last: int) -> str | None:
        """If this stretch of the text certainly does not fit, its beginning."""
        head, tail = pattern.literals[0], pattern.literals[-1].strip()
        beginning = self._text[first : min(last, first + len(head) + 3)].strip()
        ending = self._text[max(first, last - len(tail) - 1) : last].rstrip()
        if _outlook(pattern, beginning) is TextOutcome.NEVER or (head and not pattern.head.match(beginning)):
            return beginning
        if tail and not re.search(re.escape(tail.split()[-1]) + r"\Z", ending, pattern.flags):
            return beginning
        for word in " ".join(pattern.literals).split():
            first = self._next(word, first) + len(word)
        return beginning if first > last else None

    def _next(self, word: str, start: int) -> int:
        """Return where a word next occurs in the text, or else the text's end."""
        if word not in self._occurrences:
            found = re.finditer(f"(?={re.escape(word)})", self._text, re.IGNORECASE)
            self._occurrences[word] = [*(each.start() for each in found), len(self._text)]
        places = self._occurrences[word]
        return places[min(bisect_left(places, start), len(places) - 1)]
