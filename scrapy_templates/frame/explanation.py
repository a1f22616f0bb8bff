"""Counts what each opcode takes, to say why a frame gives nothing or too little."""

from dataclasses import dataclass

from ..errors import counted, line_and_column
from ..markup import Page
from ..template.explanations.explanation import accent_hints, shown
from .opcodes.control import Bogus, For, Hits, Trace
from .opcodes.paging import Count, Next
from .opcodes.strings import Residue
from .run import Opcode, Run
from .scope import Scope

_TAKE_NOTHING = (Bogus, For, Hits, Residue, Trace)


@dataclass
class _Count:
    is_paging: bool
    first_scope: list[str]
    tried: int = 0
    took: int = 0


class Tally:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.counts: dict[str, _Count] = {}

    def __call__(self, opcode: Opcode, path: str, scope: Scope, run: Run) -> None:
        if isinstance(opcode, _TAKE_NOTHING):
            opcode(scope, run)
            return
        if path not in self.counts:
            self.counts[path] = _Count(isinstance(opcode, Count | Next), self._describe(scope))
        count, before = self.counts[path], _state(scope, run)
        opcode(scope, run)
        count.tried += 1
        count.took += _state(scope, run) != before

    def _describe(self, scope: Scope) -> list[str]:
        region = scope.region
        start, end = region.sheet.consumed.next_gap(region.start, region.end)
        where = (
            f" at page line {line_and_column(self.page.text, start)[0]}"
            if region.sheet.page is self.page
            else ""
        )
        left = region.sheet.page.text[start : min(end, start + 1000)]
        return [f"Its first scope{where} began:", shown(left.strip() or "(nothing left)")]

    def explanation(self, records: int, source: str) -> str:
        lines = [f"{counted(records, 'record')}." if records else "No match."]
        idle = [path for path, count in self.counts.items() if not (count.took or count.is_paging)]
        if idle:
            lines[0] += f" The first opcode that never took anything is {idle[0]}."
            lines += self.counts[idle[0]].first_scope
        lines += accent_hints(source, self.page)
        lines.append("Times that each opcode took something, of the times that it ran:")
        lines += (f"    {count.took} of {count.tried}: {path}" for path, count in self.counts.items())
        return "\n".join(lines)


def _state(scope: Scope, run: Run) -> tuple[object, ...]:
    return scope.progress, run.count, run.next_url, len(run.hits), list(run.values.values.values())
