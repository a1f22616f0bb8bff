"""The part of the page in which steps are matched."""

from bisect import bisect_left, bisect_right

from ..markup import Span, Stretches
from ..markup.names import INLINE
from .log import Log
from .matches import Hole

_LAYOUT = frozenset({"table", "tr", "td"})


class Holes(Stretches):
    """The records inside another record, which takes nothing from them."""

    __slots__ = ("_blocks", "layout")

    def __init__(self) -> None:
        super().__init__()
        self.layout = Stretches()
        self._blocks: set[int] = set()

    def add_record(self, name: str, span: Span) -> None:
        self.add(*span)
        if name in _LAYOUT:
            self.layout.add(*span)
        if name not in INLINE:
            self._blocks.add(span[1])

    def touching(self, start: int, end: int) -> tuple[Hole, ...]:
        """Return the holes that lie between two places or touch them."""
        indexes = range(bisect_left(self.ends, start), bisect_right(self.starts, end))
        return tuple(Hole(self.starts[i], self.ends[i], self.ends[i] in self._blocks) for i in indexes)

    def markup(self, text: str, start: int, end: int) -> str:
        return "".join((" " if a in self._blocks else "") + text[a:b] for a, b in self.gaps(start, end))


class Scope:
    __slots__ = ("anywheres", "end", "holes", "start")

    def __init__(self, start: int, end: int, holes: Holes | None = None) -> None:
        self.start, self.end, self.holes = start, end, holes
        self.anywheres: dict[object, Log] | None = None
