"""A set of places in a page, kept as sorted ranges."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from .document import Span


class Stretches:
    """Ranges that neither touch nor overlap. Each includes its start and not its end."""

    __slots__ = ("ends", "starts")

    def __init__(self) -> None:
        self.starts: list[int] = []
        self.ends: list[int] = []

    def add(self, start: int, end: int) -> None:
        """Add a range, merging it with those that it touches."""
        if start >= end:
            return
        if not self.ends or start > self.ends[-1]:  # Pages are read forwards, so this is the usual case.
            self.starts.append(start)
            self.ends.append(end)
            return
        first, last = bisect_left(self.ends, start), bisect_right(self.starts, end)
        if first < last:
            start, end = min(start, self.starts[first]), max(end, self.ends[last - 1])
        self.starts[first:last] = [start]
        self.ends[first:last] = [end]

    def covers(self, place: int) -> bool:
        index = bisect_right(self.starts, place)
        return index > 0 and place < self.ends[index - 1]

    def next_gap(self, start: int, end: int) -> Span:
        """The first range between two places that is outside the set; it is empty if there is none."""
        index = bisect_right(self.starts, start)
        if index:
            start = min(max(start, self.ends[index - 1]), end)
        if index < len(self.starts):
            end = min(end, self.starts[index])
        return start, end

    def gaps(self, start: int, end: int) -> Iterator[Span]:
        """Each range between two places that is outside the set."""
        while True:
            gap_start, gap_end = self.next_gap(start, end)
            if gap_start >= gap_end:
                return
            yield gap_start, gap_end
            start = gap_end
