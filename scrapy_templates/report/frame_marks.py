"""Finds where a frame's values are, by watching what each opcode consumes as it stores them."""

from typing import Any, NamedTuple

from ..frame import Frame
from ..frame.explanation import Tally
from ..frame.hits import Values
from ..frame.run import Opcode, Run
from ..frame.scope import Scope
from ..markup import Page, Span, Stretches
from .marks import Marks, unspaced, visible


class _Stored(NamedTuple):
    values: Values
    name: str
    stretches: list[Span]


class _Consumed(Stretches):
    """Also lists, in order, each stretch that was not consumed before."""

    def __init__(self) -> None:
        super().__init__()
        self.fresh: list[Span] = []

    def add(self, start: int, end: int) -> None:
        self.fresh += self.gaps(start, end)
        super().add(start, end)


class _Watcher(Tally):
    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.consumed, self.stored = _Consumed(), list[_Stored]()
        self._has_begun = False

    def __call__(self, opcode: Opcode, path: str, scope: Scope, run: Run) -> None:
        if not self._has_begun:
            scope.region.sheet.consumed, self._has_begun = self.consumed, True
        values, before = run.values, dict(run.values.values)
        first_stretch, first_stored = len(self.consumed.fresh), len(self.stored)
        opcode(scope, run)
        by_inner_opcodes = {each.name for each in self.stored[first_stored:]}
        for name, value in values.values.items():
            if value is not before.get(name) and value not in (None, []) and name not in by_inner_opcodes:
                self.stored.append(_Stored(values, name, sorted(self.consumed.fresh[first_stretch:])))


def frame_marks(frame: Frame, page: Page) -> Marks:
    marks, watcher = Marks(), _Watcher(page)
    frame.watched_run(page, watcher)
    for values, name, stretches in watcher.stored:
        if stretches and not values.bogus:
            value = values.values[name]
            for each in value if isinstance(value, list) else [value]:
                _mark(marks, page, name, each, stretches)
    return marks


def _mark(marks: Marks, page: Page, name: str, value: Any, stretches: list[Span]) -> None:
    text, places = visible(page.text, stretches)
    wanted = unspaced(str(value))
    if (at := text.find(wanted)) >= 0:
        marks.highlight(places[at : at + len(wanted)], name, stretches)
    else:  # It is in an attribute, or a filter has changed it.
        marks.label(stretches[0][0], name, str(value))
