"""Remembers the stretches of a page in which no element fits a step."""

from bisect import bisect_right
from sys import maxsize

from ....markup import Span, Stretches

# A block with more stretches than this is split in two.
LONGEST_BLOCK = 4096


class Barren:
    """Stretches, kept in blocks. Nested records are tried last first, which would shift one long list."""

    __slots__ = ("_blocks", "_ends")

    def __init__(self, so_far: Stretches) -> None:
        self._blocks = [so_far]
        # Where each block's part of the page ends. A stretch of the next block starts there.
        self._ends = [maxsize]

    def add(self, start: int, end: int) -> None:
        while start < end:
            index = bisect_right(self._ends, start)
            block, reached = self._blocks[index], min(end, self._ends[index])
            block.add(start, reached)
            if len(block.starts) > LONGEST_BLOCK:
                self._split(index)
            start = reached

    def next_gap(self, start: int, end: int) -> Span:
        """The first range between two places that is not known to be barren; empty if there is none."""
        while True:
            index = bisect_right(self._ends, start)
            block_end = self._ends[index]
            start, gap_end = self._blocks[index].next_gap(start, min(end, block_end))
            if start < block_end:
                return start, gap_end

    def _split(self, index: int) -> None:
        block, later, middle = self._blocks[index], Stretches(), LONGEST_BLOCK // 2
        later.starts, later.ends = block.starts[middle:], block.ends[middle:]
        del block.starts[middle:], block.ends[middle:]
        self._blocks.insert(index + 1, later)
        self._ends.insert(index, later.starts[0])
