"""A set of places in a page, kept as sorted ranges."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from .document import Span


class Stretches:
    __slots__ = ("ends", "starts")

    def __init__(self) -> None:
        self.starts: list[int] = []
        self.ends: list[int] = []

    def add(self, start: int, end: int) -> None:
        if start >= end:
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
        return start, min(end, self.starts[index]) if index < len(self.starts) else end

    def gaps(self, start: int, end: int) -> Iterator[Span]:
        while (gap := self.next_gap(start, end))[0] < gap[1]:
            yield gap
            start = gap[1]
