"""A stretch of markup, and which parts of it opcodes have consumed."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..markup import Page, Span, Stretches, Token, tags_named


class Sheet:
    """One text that opcodes work on: the page itself, or markup that a callback or an XPath gave."""

    def __init__(self, page: Page, log: list[Span] | None = None) -> None:
        self.page = page
        self.consumed = Stretches()
        # An end marker is no part of the residue, but is not consumed: it may begin the next region.
        self.end_markers = Stretches()
        # How often something new was consumed. A HIT* stops when this no longer grows.
        self.consumptions = 0
        # If given, each span that an opcode consumes is appended to it.
        self.log = log


class FoundElement(NamedTuple):
    """An element in a region."""

    tag: Token
    # Where its end tag starts, and where it ends. They are equal if it has none.
    inner_end: int
    end: int


class Region:
    """The part of a sheet from ``start`` to ``end``."""

    def __init__(self, sheet: Sheet, start: int, end: int) -> None:
        self.sheet = sheet
        self.start = start
        self.end = end
        # For each opcode or pattern that has searched here, the place where its next search begins.
        self.resume: dict[object, int] = {}

    @classmethod
    def of(cls, page: Page, log: list[Span] | None = None) -> "Region":
        """Return the whole of a page, with nothing consumed."""
        return cls(Sheet(page, log), 0, len(page.text))

    @cached_property
    def markup(self) -> str:
        """All its markup, consumed or not."""
        return self.sheet.page.text[self.start : self.end]

    def part(self, start: int, end: int) -> "Region":
        """Return a smaller region. What is consumed in one is consumed in both."""
        return Region(self.sheet, start, end)

    def consume(self, start: int, end: int) -> None:
        """Hide a span from the opcodes that run later."""
        sheet = self.sheet
        if sheet.log is not None:
            sheet.log.append((start, end))
        first_unconsumed, _ = sheet.consumed.next_gap(start, end)
        if first_unconsumed < end:
            sheet.consumed.add(start, end)
            sheet.consumptions += 1

    def left_between(self, start: int, end: int) -> str:
        """Return the unconsumed markup between two places, with a space for each consumed part."""
        text = self.sheet.page.text
        return " ".join([text[first:last] for first, last in self.sheet.consumed.gaps(start, end)])

    def left(self) -> str:
        """Return all its unconsumed markup."""
        return self.left_between(self.start, self.end)

    def residue_spans(self) -> Iterator[Span]:
        """Yield the parts that are neither consumed nor an end marker."""
        for start, end in self.sheet.consumed.gaps(self.start, self.end):
            yield from self.sheet.end_markers.gaps(start, end)

    def next_element(self, name: str, start: int) -> FoundElement | None:
        """Return the first unconsumed element of this name from ``start`` on."""
        page, consumed = self.sheet.page, self.sheet.consumed
        while True:
            start, _ = consumed.next_gap(start, self.end)
            tag = page.document.find(tags_named(name), start, self.end)
            if tag is None:
                return None
            start = tag.end()
            if tag["closing"] or consumed.covers(tag.start()):
                continue
            if end_tag := page.elements.end(name, tag, self.end):
                return FoundElement(tag, *end_tag)
            if self.end < len(page.text):  # A marker may have cut the region short of the end tag.
                return FoundElement(tag, self.end, self.end)
