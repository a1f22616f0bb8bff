"""A page's tables, with each cell in the column where a browser lays it out.

Nothing here is kept for each place of the grid, so a huge span costs no more than a small one.
"""

import re
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from . import tidy
from .document import Document
from .finder import tags_named
from .syntax import TOKEN, Token, attributes
from .text import decode_attribute

# HTML's limits for the two attributes.
_MOST_COLUMNS_SPANNED = 1000
_MOST_ROWS_SPANNED = 65534
_NUMBER = re.compile(r"\s*\+?0*([0-9]{1,9})", re.ASCII)
_ROW_GROUPS = ("thead", "tbody", "tfoot")
_PARTS = ("td", "th", "tr", "table", *_ROW_GROUPS, "caption", "colgroup", "col")
_column_of = attrgetter("column")


@dataclass(slots=True, eq=False)
class Cell:
    """A ``td`` or ``th``. It covers ``width`` columns from ``column``, and ``height`` rows from ``row``."""

    name: str
    tag_start: int
    # Its content.
    start: int
    end: int
    row: int
    column: int = 0
    width: int = 1
    # Until the table is laid out, this is the rowspan as written, where 0 means all the group's rows.
    height: int = 1
    # Where the first table inside it starts, and whether a table inside it holds yet another.
    inner_table: int | None = None
    holds_deep_tables: bool = False


@dataclass(slots=True, eq=False)
class Row:
    """A ``tr``, or the row that a browser adds around cells that have none."""

    # Rows of one thead, tbody or tfoot have the same number here.
    group: int
    in_thead: bool
    # The cells that are written in it, from left to right.
    cells: list[Cell] = field(default_factory=list)


class Grid:
    """One table. Its rows are in the order of the page, and are counted from 0, as its columns are."""

    def __init__(self, start: int) -> None:
        self.start = start
        self.rows: list[Row] = []
        # The columns in which some cell begins, in order. A browser gives the others no width of their own.
        self.columns: list[int] = []
        # The cells that reach into later rows, by their first column; and those columns, in order.
        self._tall_cells: dict[int, list[Cell]] = {}
        self._tall_columns: list[int] = []
        self._widest_tall_cell = 0

    def cell_at(self, row: int, column: int) -> Cell | None:
        """Return the cell that covers a place. Where cells overlap, the row's own cell is the one."""
        own = self.own_cell_up_to(row, column)
        if own and column < own.column + own.width:
            return own
        first = bisect_right(self._tall_columns, column - self._widest_tall_cell)
        for start in self._tall_columns[first : bisect_right(self._tall_columns, column)]:
            cells = self._tall_cells[start]
            if above := bisect_left(cells, row, key=attrgetter("row")):
                cell = cells[above - 1]
                if row < cell.row + cell.height and column < cell.column + cell.width:
                    return cell
        return None

    def own_cell_up_to(self, row: int, column: int) -> Cell | None:
        """Return the last cell that is written in a row and begins in this column or before it."""
        cells = self.rows[row].cells
        count = bisect_right(cells, column, key=_column_of)
        return cells[count - 1] if count else None

    def last_column_of(self, row: int) -> int:
        """Return a column after which no cell covers this row."""
        cells = self.rows[row].cells
        own_end = cells[-1].column + cells[-1].width if cells else 0
        tall_end = self._tall_columns[-1] + self._widest_tall_cell if self._tall_columns else 0
        return max(own_end, tall_end) - 1

    def lay_out(self) -> None:
        """Give each cell its column, and end its rowspan with its row group."""
        group_ends = {row.group: index + 1 for index, row in enumerate(self.rows)}
        columns: set[int] = set()
        occupied = _Occupied()
        for index, row in enumerate(self.rows):
            occupied.begin_row(index)
            rows_left, column = group_ends[row.group] - index, 0
            for cell in row.cells:
                if self._tall_cells:
                    column = occupied.next_free(column)
                cell.column = column
                columns.add(column)
                column += cell.width
                if cell.height == 1:
                    continue
                cell.height = min(cell.height or rows_left, rows_left)
                if cell.height > 1:
                    occupied.add(cell)
                    self._tall_cells.setdefault(cell.column, []).append(cell)
                    self._widest_tall_cell = max(self._widest_tall_cell, cell.width)
        self.columns, self._tall_columns = sorted(columns), sorted(self._tall_cells)


class _Occupied:
    """The columns that cells with a rowspan take up in the row being laid out."""

    def __init__(self) -> None:
        # The start and end of each run of occupied columns, in turn. Runs that touch are one.
        self._edges: list[int] = []
        # The cells that occupy them, from left to right; and the same cells by the row after their last.
        self._cells: list[Cell] = []
        self._ending: defaultdict[int, list[Cell]] = defaultdict(list)
        # A colspan may run across a cell from above. When one of the two ends, the other keeps its columns.
        self._overlapping: defaultdict[Cell, list[Cell]] = defaultdict(list)

    def next_free(self, column: int) -> int:
        edges_passed = bisect_right(self._edges, column)
        return self._edges[edges_passed] if edges_passed % 2 else column

    def add(self, cell: Cell) -> None:
        first = bisect_left(self._cells, cell.column, key=_column_of)
        last = bisect_left(self._cells, cell.column + cell.width, key=_column_of)
        for other in self._cells[first:last]:
            self._overlapping[cell].append(other)
            self._overlapping[other].append(cell)
        insort(self._cells, cell, key=_column_of)
        self._ending[cell.row + cell.height].append(cell)
        self._mark(cell, is_occupied=True)

    def begin_row(self, row: int) -> None:
        """Free the columns of the cells that end above this row."""
        for cell in reversed(self._ending.pop(row, ())):
            del self._cells[bisect_left(self._cells, cell.column, key=_column_of)]
            self._mark(cell, is_occupied=False)
            for other in self._overlapping.pop(cell, ()):
                if other.row + other.height > row:
                    self._mark(other, is_occupied=True)

    def _mark(self, cell: Cell, is_occupied: bool) -> None:
        start, end = cell.column, cell.column + cell.width
        first, last = bisect_left(self._edges, start), bisect_right(self._edges, end)
        # An odd index is inside a run. An edge is needed only where the state beside the cell differs.
        edges = [edge for edge, index in ((start, first), (end, last)) if index % 2 != is_occupied]
        self._edges[first:last] = edges


class RowPlace(NamedTuple):
    """A row's table, and its number there."""

    grid: Grid
    row: int


class _OpenTable:
    """A table being read, with the row group, row and cell that are open in it."""

    def __init__(self, start: int) -> None:
        self.grid = Grid(start)
        self.group, self.group_name = 0, "tbody"
        self.row: Row | None = None
        self.cell: Cell | None = None

    def end_cell(self, at: int) -> None:
        if self.cell:
            self.cell.end, self.cell = at, None

    def begin_group(self, name: str, at: int) -> None:
        self.end_cell(at)
        self.group, self.group_name, self.row = self.group + 1, name, None

    def begin_row(self, at: int) -> Row:
        self.end_cell(at)
        self.row = Row(self.group, in_thead=self.group_name == "thead")
        self.grid.rows.append(self.row)
        return self.row

    def begin_cell(self, name: str, tag: Token) -> None:
        start, end = tag.span()
        self.end_cell(start)
        row = self.row or self.begin_row(start)
        self.cell = cell = Cell(name, start, end, len(tag.string), len(self.grid.rows) - 1)
        row.cells.append(cell)
        if "span" in tag[0].lower():
            _read_spans(cell, tag)

    def read_tidy_cells(self, text: str, start: int) -> int:
        """Add the well-formed cells that follow to the open row, each in one go. Return the place reached."""
        assert self.row
        cells, number, match = self.row.cells, len(self.grid.rows) - 1, _tidy_cell().match
        while found := match(text, start):
            cell = Cell(found["name"], found.start("tag"), found.end("tag"), found.end("content"), number)
            if "span" in found["tag"].lower() and (tag := TOKEN.match(text, cell.tag_start)):
                _read_spans(cell, tag)
            cells.append(cell)
            start = found.end()
        return start

    def meet_end_tag(self, name: str, at: int) -> None:
        """End the part that the tag names. Like a browser, ignore the tag if no such part is open."""
        if self.cell and name == self.cell.name:
            self.end_cell(at)
        elif name == "tr":
            self.end_cell(at)
            self.row = None
        elif name == self.group_name:
            self.begin_group("tbody", at)


class Grids:
    """All the tables of a page. Rows that are in no ``<table>``, as in a fragment, make one together."""

    def __init__(self, document: Document) -> None:
        # In the order of their starts.
        self.all: list[Grid] = []
        # Each ``tr``, by the place where its content starts.
        self.rows: dict[int, RowPlace] = {}
        self._open: list[_OpenTable] = []
        parts, start = tags_named(*_PARTS), 0
        while tag := document.find(parts, start, document.size):
            start = tag.end()
            self._read(tag)
            if self._open and self._open[-1].row and not self._open[-1].cell:
                start = self._open[-1].read_tidy_cells(document.text, start)
        for grid in self.all:
            grid.lay_out()

    def _read(self, tag: Token) -> None:
        name = tag["name"].lower()
        if tag["closing"]:
            if self._open and name == "table":
                self._open.pop().end_cell(tag.start())
            elif self._open:
                self._open[-1].meet_end_tag(name, tag.start())
            return
        if name == "table" or not self._open:
            self._begin_table(tag.start())
        table = self._open[-1]
        if name in ("td", "th"):
            table.begin_cell(name, tag)
        elif name == "tr":
            table.begin_row(tag.start())
            self.rows[tag.end()] = RowPlace(table.grid, len(table.grid.rows) - 1)
        elif name != "table":
            table.begin_group(name if name in _ROW_GROUPS else "tbody", tag.start())

    def _begin_table(self, at: int) -> None:
        # Only a cell can hold a table. Anywhere else, a new table ends the open one.
        if self._open and not self._open[-1].cell:
            self._open.pop()
        if self._open and (holder := self._open[-1].cell) and holder.inner_table is None:
            holder.inner_table = at
        if len(self._open) > 1 and (outer_holder := self._open[-2].cell):
            outer_holder.holds_deep_tables = True
        self._open.append(_OpenTable(at))
        self.all.append(self._open[-1].grid)


@cache
def _tidy_cell() -> re.Pattern[str]:
    """A pattern for a whole cell that has its end tag, and holds no table or script."""
    tag = rf"<(?P<name>t[dh]){tidy.BOUNDARY}{tidy.REST_OF_TAG}"
    return re.compile(rf"\s*(?P<tag>{tag})(?P<content>{tidy.skip(_PARTS)})</(?P=name)>", re.ASCII)


def _read_spans(cell: Cell, tag: Token) -> None:
    written = attributes(tag)
    cell.width = _span(written.get("colspan", ""), _MOST_COLUMNS_SPANNED) or 1
    cell.height = _span(written.get("rowspan", ""), _MOST_ROWS_SPANNED)


def _span(written: str, most: int) -> int:
    """Read a colspan or rowspan as a browser does: its leading digits, or else 1."""
    number = _NUMBER.match(decode_attribute(written))
    return min(int(number[1]), most) if number else 1
