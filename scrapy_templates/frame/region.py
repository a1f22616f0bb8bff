"""A stretch of markup, and which parts of it opcodes have consumed."""

from collections.abc import Iterator
from functools import cached_property

from ..markup import Page, Span, Stretches, Token, tags_named


class Sheet:
    """One text that opcodes work on: the page, or markup that a callback or an XPath gave."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.consumed = Stretches()
        # End markers are spent, yet may still begin whatever comes next.
        self.end_markers = Stretches()
        self.consumptions = 0


class Region:
    def __init__(self, sheet: Sheet, start: int, end: int) -> None:
        self.sheet, self.start, self.end = sheet, start, end
        # For each seeker, the place before which it has nothing left to find.
        self.resume: dict[object, int] = {}

    @classmethod
    def of(cls, page: Page) -> "Region":
        return cls(Sheet(page), 0, len(page.text))

    @cached_property
    def markup(self) -> str:
        return self.sheet.page.text[self.start : self.end]

    def part(self, start: int, end: int) -> "Region":
        return Region(self.sheet, start, end)

    def consume(self, start: int, end: int) -> None:
        if self.sheet.consumed.next_gap(start, end)[0] < end:
            self.sheet.consumed.add(start, end)
            self.sheet.consumptions += 1

    def left_between(self, start: int, end: int) -> str:
        """The markup between two places that is not consumed."""
        text = self.sheet.page.text
        return " ".join([text[a:b] for a, b in self.sheet.consumed.gaps(start, end)])

    def unspent(self, start: int) -> Iterator[Span]:
        for gap in self.sheet.consumed.gaps(start, self.end):
            yield from self.sheet.end_markers.gaps(*gap)

    def residue(self) -> str:
        return " ".join([self.sheet.page.text[a:b] for a, b in self.unspent(self.start)])

    def next_element(self, name: str, start: int) -> tuple[Token, Span] | None:
        """The first unconsumed element of this name from a place on: its opening tag and its end."""
        page, consumed = self.sheet.page, self.sheet.consumed
        while tag := page.document.find(tags_named(name), consumed.next_gap(start, self.end)[0], self.end):
            start = tag.end()
            if not (tag["closing"] or consumed.covers(tag.start())):
                if end := page.elements.end(name, tag, self.end):
                    return tag, end
                # A marker may have cut the region short of the end tag.
                if self.end < len(page.text):
                    return tag, (self.end, self.end)
        return None
