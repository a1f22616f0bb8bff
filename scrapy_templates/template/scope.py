"""The part of the page in which steps are matched."""

from ..markup import Span, Stretches
from ..markup.names import INLINE
from .log import Log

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

    def markup(self, text: str, start: int, end: int) -> str:
        return "".join((" " if a in self._blocks else "") + text[a:b] for a, b in self.gaps(start, end))


class Scope:
    __slots__ = ("anywheres", "end", "holes", "start")

    def __init__(self, start: int, end: int, holes: Holes | None = None) -> None:
        self.start, self.end, self.holes = start, end, holes
        self.anywheres: dict[object, Log] | None = None
