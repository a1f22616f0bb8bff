"""The stretch between a start pattern and an end pattern."""

from dataclasses import dataclass
from typing import NamedTuple

from ..errors import line_and_column
from ..markup import Span, text_of
from .paired_element import PairedElement, paired_element
from .patterns import Pattern
from .region import Region
from .run import Run


class Marked(NamedTuple):
    """A stretch from ``start`` to ``end``. The outer offsets include its markers."""

    outer_start: int
    start: int
    end: int
    outer_end: int


@dataclass(frozen=True, eq=False)
class Markers:
    """The two patterns of a BODY, DATA or CALLBACK. Either may be missing."""

    start: Pattern | None
    end: Pattern | None
    # Whether a region with no end pattern ends at the next start, rather than with the scope.
    ends_at_next_start: bool = False
    # Whether the opcode runs again and again in one scope, so that each start begins another record.
    repeats: bool = False
    # Whether the region is stored as one value, rather than entered.
    is_value: bool = False

    def find(self, region: Region, run: Run) -> Marked | None:
        """Return the first unconsumed stretch. One that lacks its end marker ends at the next start."""
        opening = None if self in region.resume else self._opening(region, run)
        if opening is None:
            return None
        outer_start, start = opening
        if self.end is None:
            end = self._open_end(region, outer_start, start, run)
            return Marked(outer_start, start, end, end)
        closing = self._closing(self.end, region, start, run)
        early_end = self._end_without_marker(region, opening, closing, run)
        if early_end is not None:
            # Later regions need not look through the same markup for an end marker again.
            region.resume[self.end] = closing[0] if closing else region.end + 1
            return Marked(outer_start, start, early_end, early_end)
        if closing:
            return Marked(outer_start, start, *closing)
        region.resume[self] = region.end  # No later start can have an end either.
        return None

    def consume(self, region: Region, marked: Marked) -> None:
        """Consume a stretch that ``find`` returned."""
        # An end marker is left for the next region to start with, unless it is like the second of two quotes.
        consumes_end = self.start is None or (self.is_value and self._are_alike)
        region.consume(marked.outer_start, marked.outer_end if consumes_end else marked.end)
        region.sheet.end_markers.add(marked.end, marked.outer_end)

    @property
    def _are_alike(self) -> bool:
        return self.start is not None and self.end is not None and self.start.source == self.end.source

    def _opening(self, region: Region, run: Run) -> Span | None:
        """Return the next start marker or, with no pattern, an empty span where the residue begins."""
        if self.start is None:
            for start, _ in region.residue_spans():
                return start, start
            return None
        found = self.start.first(region, run)
        return (region.start + found.start(), region.start + found.end()) if found else None

    def _closing(self, end: Pattern, region: Region, after: int, run: Run) -> Span | None:
        """Return the next end marker that has not ended another stretch."""
        for found in end.matches(region, max(after, region.resume.get(end, 0)), run):
            if not region.sheet.end_markers.covers(region.start + found.start()):
                return region.start + found.start(), region.start + found.end()
        return None

    def _open_end(self, region: Region, outer_start: int, start: int, run: Run) -> int:
        """Return where a stretch ends if there is no end pattern."""
        if self.start and self.ends_at_next_start:
            for found in self.start.matches(region, max(start, outer_start + 1), run):
                return region.start + int(found.start())
        return region.end

    def _end_without_marker(
        self, region: Region, opening: Span, closing: Span | None, run: Run
    ) -> int | None:
        """Where the region ends if ``closing``, the next end marker, is missing or is a later region's."""
        if self.start is None or self.end is None or self._are_alike or self.start.is_anchored:
            return None
        outer_start, start = opening
        limit = closing[0] if closing else region.end
        if closing:
            following = next(self.start.matches(region, start, run), None)
            if following is None or region.start + following.end() > limit:
                return None  # The usual case, settled without reading any markup.
        element = paired_element(region.sheet.page, outer_start, self.end.source, region.end)
        if not self.repeats and (element is None or element.has_end_tag):
            # A region that is taken once may well hold its start again, as from the first <h2> to the footer.
            return None
        next_start = self._next_start(self.start, region, start, limit, element, run)
        if next_start is not None or closing or not self.repeats:
            return next_start
        if element:
            return region.end if element.end is None else element.end
        if not region.sheet.end_markers.covers(outer_start):
            _warn_of_missing_end(self.start, self.end, region, outer_start, run)
        return None

    def _next_start(
        self, marker: Pattern, region: Region, start: int, limit: int, element: PairedElement | None, run: Run
    ) -> int | None:
        """Return the first start marker between two offsets that begins a region of its own."""
        text = region.sheet.page.text
        blank_to = start
        for found in marker.matches(region, start, run):
            begins, ends = region.start + int(found.start()), region.start + int(found.end())
            if ends > limit or begins == ends == start:
                return None
            if element and element.surely_holds(begins):
                continue
            if self.is_value and not text_of(text[blank_to:begins]):
                # Only tags lie between the two starts, as with ">" in <li><b>: both lead to the same value.
                blank_to = ends
                continue
            return begins
        return None


def _warn_of_missing_end(start: Pattern, end: Pattern, region: Region, offset: int, run: Run) -> None:
    if start.path in run.warnings:
        return
    where = ""
    if region.sheet.page is run.page:
        line, _ = line_and_column(run.page.text, offset)
        where = f" at line {line}"
    run.warnings[start.path] = (
        f'the last "{start.source}"{where} has no "{end.source}" after it, and is left out'
    )
