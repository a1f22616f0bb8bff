"""Counts what each opcode takes, to say why a frame gives nothing or too little."""

from dataclasses import dataclass

from ..errors import counted, line_and_column
from ..markup import Page
from ..template.explanations.explanation import accent_hints, shown
from .opcodes.control import Bogus, For, HitLoop, Trace
from .opcodes.paging import FindNext, ReadCount
from .opcodes.strings import Residue
from .run import Opcode, Run
from .scope import Scope

_TAKE_NOTHING = (Bogus, For, HitLoop, Residue, Trace)


@dataclass(frozen=True)
class Explanation:
    """How a frame fared on a page, as lines of text."""

    summary: str
    # What may have kept records or values out; empty if nothing did.
    causes: list[str]
    counts: list[str]


@dataclass
class _OpcodeCount:
    # COUNT and NEXT take nothing on many a page that is in good order.
    is_paging: bool
    # Lines that show the scope in which it first ran.
    first_scope: list[str]
    tried: int = 0
    took: int = 0


class Tally:
    """A run's watcher: it calls each opcode, and counts how often that took something."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.counts: dict[str, _OpcodeCount] = {}

    def __call__(self, opcode: Opcode, path: str, scope: Scope, run: Run) -> None:
        if isinstance(opcode, _TAKE_NOTHING):
            opcode(scope, run)
            return
        if path not in self.counts:
            self.counts[path] = _OpcodeCount(isinstance(opcode, ReadCount | FindNext), self._describe(scope))
        count = self.counts[path]
        before = _state(scope, run)
        opcode(scope, run)
        count.tried += 1
        if _state(scope, run) != before:
            count.took += 1

    def _describe(self, scope: Scope) -> list[str]:
        region = scope.region
        start, end = region.sheet.consumed.next_gap(region.start, region.end)
        where = ""
        if region.sheet.page is self.page:
            line, _ = line_and_column(self.page.text, start)
            where = f" at page line {line}"
        left = region.sheet.page.text[start : min(end, start + 1000)]
        return [f"Its first scope{where} began:", shown(left.strip() or "(nothing left)")]

    def explanation(self, records: int, source: str) -> Explanation:
        """Put the counts in words. ``source`` is the frame as text."""
        summary = f"{counted(records, 'record')}." if records else "No match."
        causes: list[str] = []
        for path, count in self.counts.items():
            if not (count.took or count.is_paging):
                summary += f" The first opcode that never took anything is {path}."
                causes += count.first_scope
                break
        causes += accent_hints(source, self.page)
        counts = ["Times that each opcode took something, of the times that it ran:"]
        for path, count in self.counts.items():
            counts.append(f"    {count.took} of {count.tried}: {path}")
        return Explanation(summary, causes, counts)


def _state(scope: Scope, run: Run) -> tuple[object, ...]:
    """Return something that changes whenever an opcode takes or stores anything."""
    return scope.progress, run.count, run.next_url, len(run.hits), list(run.values.values.values())
