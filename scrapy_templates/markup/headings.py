"""Which rows of a table are its headings, and what each column is called."""

from bisect import bisect_left
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from .grid import Cell, Grid, Row
from .text import text_of

# It stands between the headings on the way to a column, as in "2024 / Q1".
SEPARATOR = " / "
# Only so many rows of headings, counted from the lowest, and so much of each text name a column.
_MOST_LEVELS = 8
_LONGEST_HEADING = 500


class RowKind(Enum):
    DATA = auto()
    # A row of headings, or a repeat of one further down.
    HEADINGS = auto()
    # One cell across the whole table, such as the title of a section.
    BANNER = auto()


class Heading(NamedTuple):
    """The text of a heading, and the stretch of the page that it is read from."""

    text: str
    start: int
    end: int


class HeadedColumn(NamedTuple):
    """A column of the grid with the headings above it, highest first. Empty headings are left out."""

    column: int
    path: tuple[Heading, ...]


class Header:
    """Some rows of headings, which name the columns of the rows below them."""

    def __init__(self, columns: list[HeadedColumn]) -> None:
        self.columns = columns


class HeadedTable:
    """A table with the kind of each row, and the header that is in force there."""

    def __init__(self, grid: Grid, markup: str) -> None:
        self.grid, self._markup = grid, markup
        self._headings: dict[Cell, Heading] = {}
        self._heading_rows = self._find_heading_rows()
        # A title may stand above the headings, but a cell across the table below them names no column.
        naming_rows = list(self._heading_rows)
        while len(naming_rows) > 1 and self._is_banner(naming_rows[-1]):
            naming_rows.pop()
        self._naming_rows = naming_rows[-_MOST_LEVELS:]
        self.header = self._header_of(self._naming_rows)

    def kind_of(self, row: int) -> RowKind:
        return self._rows[row][0]

    def header_of(self, row: int) -> Header:
        return self._rows[row][1]

    def _find_heading_rows(self) -> list[int]:
        """Return the thead, or else the leading rows of ``th`` cells, or else the first row."""
        rows = self.grid.rows
        first_thead = next((row.group for row in rows if row.in_thead and row.cells), None)
        thead = [index for index, row in enumerate(rows) if row.group == first_thead]
        if not all(map(self._is_title_or_blank, thead)):
            return thead
        first = next((index for index in range(len(rows)) if not self._is_title_or_blank(index)), None)
        if first is None:
            return [0] if rows else []
        end = first + 1
        if self._has_only_th(rows[first]):
            while end < len(rows) and self._has_only_th(rows[end]) and not self._is_banner(end):
                end += 1
            # If every cell of the table is a th, the tag says nothing about its rows.
            end = end if end < len(rows) else first + 1
        while end < min(len(rows), first + _MOST_LEVELS) and self._is_subdivided(end - 1):
            end += 1
        return list(range(end))

    def _is_title_or_blank(self, row: int) -> bool:
        """Whether a row cannot be the one that names the columns."""
        cells = self.grid.rows[row].cells
        is_spacer = all(cell.name == "td" and not self._heading(cell).text for cell in cells)
        return is_spacer or self._is_banner(row)

    def _has_only_th(self, row: Row) -> bool:
        """Whether a row's cells are ``th``, apart from empty ones in the table's left corner."""
        has_th = False
        for cell in row.cells:
            if cell.name == "th":
                has_th = True
            elif has_th or self._heading(cell).text:
                return False
        return has_th

    def _is_subdivided(self, row: int) -> bool:
        """Whether one heading reaches into the next row, and another leaves its columns to be named there."""
        cells = [cell for cell in self.grid.rows[row].cells if self._heading(cell).text]
        reaches_down = any(cell.height > 1 for cell in cells)
        return reaches_down and any(cell.width > 1 and cell.height == 1 for cell in cells)

    def _is_banner(self, row: int, last_column: int | None = None) -> bool:
        """Whether a row is one cell that reaches from the first column to the last."""
        cells = self.grid.rows[row].cells
        if len(cells) != 1 or cells[0].column > 0:
            return False
        return 0 < (last_column or self.grid.columns[-1]) < cells[0].width

    def _heading(self, cell: Cell) -> Heading:
        if cell not in self._headings:
            self._headings[cell] = self._read(cell)
        return self._headings[cell]

    def _read(self, cell: Cell) -> Heading:
        # Tables within tables are layout. Reading them at every level would take quadratic time.
        end = cell.inner_table if cell.inner_table and cell.holds_deep_tables else cell.end
        text = text_of(self._markup[cell.start : end])
        return Heading(
            text if len(text) <= _LONGEST_HEADING else f"{text[:_LONGEST_HEADING]}…", cell.start, end
        )

    def _header_of(self, rows: list[int]) -> Header:
        paths: dict[int, list[Heading]] = {}
        columns = self.grid.columns
        for row in rows:
            for cell in self.grid.rows[row].cells:
                heading = self._heading(cell)
                first, last = (
                    bisect_left(columns, cell.column),
                    bisect_left(columns, cell.column + cell.width),
                )
                for column in columns[first:last]:
                    paths.setdefault(column, []).extend([heading] if heading.text else [])
        return Header([HeadedColumn(column, tuple(paths[column])) for column in sorted(paths)])

    @cached_property
    def _rows(self) -> list[tuple[RowKind, Header]]:
        """The kind of each row, with its header."""
        heading_rows, header = set(self._heading_rows), self.header
        # The header of each row of headings that may come again, by the row's texts.
        known = {self._texts(row): header for row in self._naming_rows}
        words = {text for texts in known for text in texts if text}
        # A stray cell beyond the headings should not keep a banner from being one.
        last_column = header.columns[-1].column if header.columns else None
        rows = []
        for index, row in enumerate(self.grid.rows):
            kind = RowKind.DATA
            if index in heading_rows:
                kind = RowKind.HEADINGS
            elif self._is_banner(index, last_column):
                kind = RowKind.BANNER
            elif texts := self._texts_if_like_headings(index, words):
                is_marked = row.in_thead or self._has_only_th(row)
                if texts not in known and is_marked and 2 * sum(text in words for text in texts) > len(texts):
                    # Most of the same headings in another arrangement: the columns have moved.
                    known[texts] = self._header_of([index])
                if texts in known:
                    kind, header = RowKind.HEADINGS, known[texts]
            rows.append((kind, header))
        return rows

    def _texts_if_like_headings(self, index: int, words: set[str]) -> tuple[str, ...]:
        """Return a row's texts, unless its first cell shows it to be data, as it does for nearly all rows."""
        cells = self.grid.rows[index].cells
        if not cells:
            return ()
        if cells[-1].name == "td" and (first := self._read(cells[0]).text) and first.casefold() not in words:
            return ()
        texts = self._texts(index)
        return texts if any(texts) else ()

    def _texts(self, row: int) -> tuple[str, ...]:
        return tuple(self._read(cell).text.casefold() for cell in self.grid.rows[row].cells)
