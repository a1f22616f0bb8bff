"""Runs the steps that read a table's row by its headings."""

from typing import Any, Protocol

from ....markup import Page, Token
from ....markup.grid import Cell
from ....markup.headings import RowKind
from .log import ROUND_BEGAN, Log
from .pattern import TextPattern
from .steps import Column, Columns, DataRow, Seek, Step, TableStep
from .tables import Fit, TableRow, Tables
from .window import Holes, Window


class Host(Protocol):
    """What these steps need of the ``Matcher``."""

    page: Page

    def run(self, step: Step | None, cursor: int, window: Window, log: Log) -> int | None: ...

    def land(self, step: Seek, tag: Token, log: Log, window: Window) -> object | None: ...

    def take(self, text: TextPattern, start: int, end: int, holes: Holes | None, log: Log) -> bool: ...

    def stall(self, required: bool, template_offset: int, start: int, end: int) -> None: ...


class ColumnMatcher:
    """Matches table steps on one page. Their window is always the content of a ``<tr>``."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        # What each cell that reaches down from a row above gave, so that it is matched only once.
        self._from_above: dict[tuple[Column, Cell], Log | None] = {}
        # For each step and header, the columns of its rounds from left to right.
        self._rounds: dict[tuple[Columns, object], list[tuple[Fit, Column]]] = {}

    def match(
        self,
        host: Host,
        step: TableStep,
        cursor: int,
        text: TextPattern | None,
        window: Window,
        failures: dict[Any, int],
        log: Log,
    ) -> int | None:
        """Match one step, adding to the log. Return where the cursor goes, or None if the step fails."""
        row = self._tables.row_at(window.start)
        if row is None:
            return None
        if isinstance(step, DataRow):
            return cursor if self._is_data_row(host, step, row, window) else None
        # The outcome does not depend on the cursor, so a second visit would fail as the first has.
        if (step, text) in failures:
            return None
        failures[step, text] = cursor
        if isinstance(step, Columns):
            if text and not host.take(text, cursor, cursor, None, log):
                return None
            self._add_rounds(host, step, row, window, log)
            return cursor

        fits = self._tables.fits(step.heading, row.header)
        cell = row.grid.cell_at(row.number, fits[0].column) if len(fits) == 1 else None
        entries = self._read(host, step, cell, row, window) if cell else None
        if cell is None or entries is None:
            host.stall(step.td.needed_by_record, step.heading.offset, window.start, window.end)
            return None
        if text and not host.take(text, cursor, max(cursor, cell.tag_start), window.holes, log):
            host.stall(step.td.needed_by_record, text.offset, cursor, max(cursor, cell.tag_start))
            return None
        log += fits[0].log
        log += entries
        return _after_column(row, fits[0].column, window)

    def _is_data_row(self, host: Host, step: DataRow, row: TableRow, window: Window) -> bool:
        if row.kind is not RowKind.DATA:
            host.stall(step.needed_by_record, step.offset, window.start, window.end)
            return False
        for heading in step.headings:
            if len(self._tables.fits(heading, row.header)) > 1:
                host.stall(step.needed_by_record, heading.offset, window.start, window.end)
                return False
        return True

    def _add_rounds(self, host: Host, step: Columns, row: TableRow, window: Window, log: Log) -> None:
        if (step, row.header) not in self._rounds:
            rounds = [
                (fit, first) for first in step.rounds for fit in self._tables.fits(first.heading, row.header)
            ]
            self._rounds[step, row.header] = sorted(rounds, key=lambda each: each[0].column)
        taken_column, last_column = -1, row.grid.last_column_of(row.number)
        for fit, first in self._rounds[step, row.header]:
            if fit.column > last_column:
                break
            cell = row.grid.cell_at(row.number, fit.column) if fit.column > taken_column else None
            if cell and (entries := self._read(host, first, cell, row, window)) is not None:
                entries = [(ROUND_BEGAN, step.offset), *fit.log, *entries]
                if host.run(first.next, _after_column(row, fit.column, window), window, entries) is not None:
                    log += entries
                    taken_column = fit.column

    def _read(self, host: Host, step: Column, cell: Cell, row: TableRow, window: Window) -> Log | None:
        """Return what a cell gives, or None if it does not fit."""
        if cell.row == row.number:
            return _land(host, step, cell, window)
        if (step, cell) not in self._from_above:
            self._from_above[step, cell] = _land(host, step, cell, Window(cell.tag_start, window.start))
        return self._from_above[step, cell]


def _land(host: Host, step: Column, cell: Cell, window: Window) -> Log | None:
    if cell.start > window.end:
        return None
    seek = step.td if cell.name == "td" else step.th
    if seek.text and not (seek.tag.attributes or seek.may_start_record):
        # The usual cell asks for nothing but its text, and the grid knows where that is.
        entries: Log = []
        if host.take(seek.text, cell.start, min(cell.end, window.end), window.holes, entries):
            return entries
    tag = seek.test.at(host.page.text, cell.tag_start)
    if tag is None or (log := seek.test.read(tag)) is None:
        return None
    return log if host.land(seek, tag, log, window) else None


def _after_column(row: TableRow, column: int, window: Window) -> int:
    own = row.grid.own_cell_up_to(row.number, column)
    return min(own.end, window.end) if own else window.start
