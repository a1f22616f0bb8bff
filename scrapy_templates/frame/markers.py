"""The stretch between a start pattern and an end pattern."""

from dataclasses import dataclass
from typing import NamedTuple

from .patterns import Pattern
from .region import Region
from .run import Run


class Marked(NamedTuple):
    outer_start: int
    start: int
    end: int
    outer_end: int


@dataclass(frozen=True, eq=False)
class Markers:
    start: Pattern | None
    end: Pattern | None
    ends_at_next_start: bool = False
    # Whether an end marker is of no more use to anything, like the second of two quotes.
    consumes_end: bool = False

    def find(self, region: Region, run: Run) -> Marked | None:
        opening = None if self in region.resume else self._opening(region, run)
        if opening is None:
            return None
        if self.end is None:
            return Marked(*opening, end := self._open_end(region, *opening, run), end)
        for found in self.end.matches(region, opening[1], run):
            if not region.sheet.end_markers.covers(region.start + found.start()):
                return Marked(*opening, region.start + found.start(), region.start + found.end())
        region.resume[self] = region.end  # no later start can have an end either
        return None

    def consume(self, region: Region, marked: Marked) -> None:
        region.consume(marked.outer_start, marked.outer_end if self.consumes_end else marked.end)
        region.sheet.end_markers.add(marked.end, marked.outer_end)

    def _opening(self, region: Region, run: Run) -> tuple[int, int] | None:
        if self.start is None:
            gap = next(region.unspent(region.start), None)
            return gap and (gap[0], gap[0])
        found = self.start.first(region, run)
        return (region.start + found.start(), region.start + found.end()) if found else None

    def _open_end(self, region: Region, outer_start: int, start: int, run: Run) -> int:
        if self.start and self.ends_at_next_start:
            for found in self.start.matches(region, max(start, outer_start + 1), run):
                return region.start + int(found.start())
        return region.end
