"""Finds the columns that a template's headings name in a page's tables."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....markup import Page
from ....markup.grid import Grid
from ....markup.headings import SEPARATOR, HeadedTable, Header, Heading, RowKind
from ...matches import Part, Taken
from ...program import TagSpec
from .log import TAKEN, Log
from .pattern import TextPattern
from .steps import DataRow
from .tagtest import TagTest

_UNDER_WITH_VALUE = re.compile(r"[uU][nN][dD][eE][rR]\s*=")


class Fit(NamedTuple):
    """A column whose heading fits a pattern, with what the pattern's captures take from the heading."""

    column: int
    log: Log


class TableRow(NamedTuple):
    """A row of the page, with its table and its number there."""

    grid: Grid
    number: int
    kind: RowKind
    header: Header


class UnderTags:
    """Tells whether a page's cells really have the ``under`` attributes that a template names."""

    def __init__(self, tags: Sequence[TagSpec]) -> None:
        self._tests = [TagTest(tag) for tag in tags]
        unders = [each for tag in tags for each in tag.attributes if each.name == "under"]
        self._all_need_a_value = all(attribute.words for attribute in unders)

    def occur_in(self, page: Page, start: int, end: int) -> bool:
        # Hardly any page has the attribute, and that is much quicker to see in its text than tag by tag.
        if self._all_need_a_value and not _UNDER_WITH_VALUE.search(page.text, start, end):
            return False
        return any(test.find(page.document, start, end) for test in self._tests)


class Tables:
    """Answers for one page. Each heading of the template is compared with each table only once."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._tables: dict[Grid, HeadedTable] = {}
        self._rows: dict[int, TableRow] = {}
        self._fits: dict[tuple[TextPattern, Header], list[Fit]] = {}

    def row_at(self, start: int) -> TableRow | None:
        """Return the row whose content starts at this place. None if the range cuts its tag short."""
        if start not in self._rows:
            if start not in self._page.grids.rows:
                return None
            grid, number = self._page.grids.rows[start]
            if grid not in self._tables:
                self._tables[grid] = HeadedTable(grid, self._page.text)
            table = self._tables[grid]
            self._rows[start] = TableRow(grid, number, table.kind_of(number), table.header_of(number))
        return self._rows[start]

    def fits(self, pattern: TextPattern, header: Header) -> list[Fit]:
        """The same as ``fitting_columns``, remembered."""
        if (pattern, header) not in self._fits:
            self._fits[pattern, header] = fitting_columns(pattern, header)
        return self._fits[pattern, header]

    def could_be_record(self, step: DataRow, start: int) -> bool:
        """Whether a row is no row of headings, and its table has any of the template's columns."""
        row = self.row_at(start)
        if row is None:
            return False
        patterns = (*step.headings, *step.repeated_headings)
        return row.kind is not RowKind.HEADINGS and any(self.fits(each, row.header) for each in patterns)


def fitting_columns(pattern: TextPattern, header: Header) -> list[Fit]:
    """Return the columns that a pattern names, from left to right. ``program.Column`` has the rules."""
    lead = "/ " if pattern.literals[0].startswith("/") else ""
    for ends_at_lowest in (True, False):
        fits = []
        for column, path in header.columns:
            for before, way in _ways(path, ends_at_lowest, lead):
                name = before + SEPARATOR.join(heading.text for heading in way)
                if (spans := pattern.spans(name)) is not None:
                    fits.append(Fit(column, _captured(pattern, spans, name, len(before), way)))
                    break
        if fits:
            return fits
    return []


def _ways(
    path: tuple[Heading, ...], ends_at_lowest: bool, lead: str
) -> Iterator[tuple[str, tuple[Heading, ...]]]:
    """Yield the runs of headings that can name a column, shortest first, each with the text before it."""
    if not path:
        yield "", ()
    for end in [len(path)] if ends_at_lowest else range(len(path) - 1, 0, -1):
        for start in reversed(range(end)):
            yield "", path[start:end]
        if lead:
            yield lead, path[:end]


def _captured(
    pattern: TextPattern, spans: list[tuple[int, int]], name: str, first: int, way: tuple[Heading, ...]
) -> Log:
    """Return what the captures take from a column's name, whose first heading starts at ``first``."""
    log: Log = []
    for gap, (start, end) in zip(pattern.gaps, spans, strict=True):
        at = first
        for heading in way if gap.capture else ():
            if gap.capture and start <= at + len(heading.text):
                part = Part(name[at : max(end, at + len(heading.text))], max(0, start - at), max(0, end - at))
                log.append((TAKEN, Taken(gap.capture.number, "markup", heading.start, heading.end, (), part)))
                break
            at += len(heading.text) + len(SEPARATOR)
    return log
