"""The part of the page in which steps are matched, and the holes in it."""

from bisect import bisect_left, bisect_right

from ....markup import Span, Stretches
from ....markup.names import INLINE
from ...matches import Hole
from .log import Log

_LAYOUT = frozenset({"table", "tr", "td"})


class Holes(Stretches):
    """The records inside another record, which takes nothing from them."""

    __slots__ = ("_ends_of_blocks", "layout")

    def __init__(self) -> None:
        super().__init__()
        # Those that are parts of a table. What would capture one is a layout table, and no record.
        self.layout = Stretches()
        self._ends_of_blocks: set[int] = set()

    def add_record(self, name: str, span: Span) -> None:
        """``name`` is that of the record's first tag."""
        start, end = span
        self.add(start, end)
        if name in _LAYOUT:
            self.layout.add(start, end)
        if name not in INLINE:
            self._ends_of_blocks.add(end)

    def touching(self, start: int, end: int) -> tuple[Hole, ...]:
        """Return the holes that lie between two places or touch them."""
        holes = []
        for index in range(bisect_left(self.ends, start), bisect_right(self.starts, end)):
            hole_end = self.ends[index]
            holes.append(Hole(self.starts[index], hole_end, hole_end in self._ends_of_blocks))
        return tuple(holes)


class Window:
    """The searched range, or the content of one pair."""

    __slots__ = ("anywheres", "end", "holes", "start")

    def __init__(self, start: int, end: int, holes: Holes | None = None) -> None:
        self.start, self.end, self.holes = start, end, holes
        # What each ``Anywhere`` step found here, since that does not depend on the cursor.
        self.anywheres: dict[object, Log] | None = None
