"""Says what a page's tables are headed with, where a cell with ``under`` found no column."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from ...errors import inert
from ...markup import Page
from ...markup.grid import Grid
from ...markup.headings import SEPARATOR, HeadedColumn, HeadedTable, Header, RowKind
from ..columns import ColumnCell, cells_with_under, has_under
from ..engine import columns_under
from ..matches import Stall
from ..program import TextSpec, literals_of
from ..specs import Specs
from ..syntax.nodes import Element, Node
from .fitting import first_fitting_tag
from .places import place

_MOST_TABLES = 5
_MOST_HEADINGS = 40
_LONGEST_HEADING = 60


class TableExplainer:
    """``nodes`` are all those of the template, at any depth."""

    def __init__(self, nodes: Sequence[Node], page: Page) -> None:
        self._page = page
        cells = [node for node in nodes if isinstance(node, Element) and has_under(node)]
        # Where the page really has the attribute, the cells are ordinary ones.
        is_attribute = any(first_fitting_tag(cell, page, 0, len(page.text)) for cell in cells)
        self._patterns = {} if is_attribute else {cell.offset: _pattern(cell) for cell in cells}

    def stopped(self, node: Node, stall: Stall) -> list[str]:
        """Explain a stall in a row that is read by its headings; give nothing for any other stall."""
        if not (self._patterns and stall.start in self._page.grids.rows):
            return []
        grid, row = self._page.grids.rows[stall.start]
        table = HeadedTable(grid, self._page.text)
        kind, header = table.kind_of(row), table.header_of(row)
        is_column = node.offset in self._patterns
        if not (is_column or (isinstance(node, Element) and node.name == "tr" and _has_columns(node))):
            return []
        if kind is RowKind.BANNER:
            return ["That row is one cell across the whole table, so it gives no record."]
        if not is_column or kind is RowKind.HEADINGS:
            return list(self.absent_columns())
        pattern = self._patterns[node.offset]
        fits = columns_under(pattern, header)
        if not fits:
            return [*self._no_column(pattern, header), self._listed(grid, header)]
        if len(fits) > 1:
            columns = set(fits)
            rivals = [each for each in header.columns if each.column in columns]
            return [*_told_apart(pattern, rivals, header), self._listed(grid, header)]
        cell = grid.cell_at(row, fits[0])
        if cell is None:
            return [f"That row has no cell under {_written(pattern)}. An <optional> around it allows that."]
        where = place(self._page.text, cell.tag_start)
        return [f"The cell under {_written(pattern)}, at page {where}, does not fit."]

    def absent_columns(self) -> Iterator[str]:
        """Name the headings that no table has, and list those that the page's largest tables do have."""
        if not self._patterns:
            return
        grids = sorted(self._page.grids.all, key=lambda grid: -len(grid.rows))
        headers = {grid: HeadedTable(grid, self._page.text).header for grid in grids if grid.columns}
        absent = []
        for pattern in self._patterns.values():
            if not any(columns_under(pattern, header) for header in headers.values()):
                absent.append(_written(pattern))
        if absent:
            yield f"No table has a column under {' or '.join(dict.fromkeys(absent))}."
            for grid in list(headers)[:_MOST_TABLES]:
                yield self._listed(grid, headers[grid])
            if not headers:
                yield "The page has no table."

    def _no_column(self, pattern: TextSpec, header: Header) -> Iterator[str]:
        names = {_name(column).casefold(): column for column in header.columns[:_MOST_HEADINGS]}
        wanted = " ".join(literals_of(pattern.parts)).casefold()
        close = get_close_matches(wanted[:_LONGEST_HEADING], names, n=1)
        hint = f" The closest is {_quoted(_name(names[close[0]]))}." if close else ""
        yield f"That table has no column under {_written(pattern)}.{hint}"

    def _listed(self, grid: Grid, header: Header) -> str:
        names = ", ".join(_quoted(_name(column)) for column in header.columns[:_MOST_HEADINGS])
        more = ", …" if len(header.columns) > _MOST_HEADINGS else ""
        return f"The headings of the table at page {place(self._page.text, grid.start)} are: {names}{more}."


def _has_columns(row: Element) -> bool:
    return bool(cells_with_under([(row,)]))


def _pattern(cell: Element) -> TextSpec:
    return ColumnCell(cell.offset, cell.name, cell.attributes).heading(Specs())


def _told_apart(pattern: TextSpec, rivals: list[HeadedColumn], header: Header) -> Iterator[str]:
    yield f"The heading {_written(pattern)} fits {len(rivals)} columns, so the table gives no record."
    names = [_own_name(column, header) for column in rivals[:_MOST_HEADINGS]]
    if any(names):
        yield (
            "To tell them apart, write "
            + " or ".join(f'under="{inert(name)}"' for name in names if name)
            + "."
        )
    if not all(names):
        yield (
            "Columns with the same headings are told apart by their place: write a plain <td> for each, "
            "after the cell of the column to their left or at the start of the row."
        )


def _own_name(column: HeadedColumn, header: Header) -> str | None:
    """Return the shortest heading that fits this column and no other."""
    texts = [heading.text for heading in column.path]
    names = [SEPARATOR.join(texts[start:]) for start in reversed(range(len(texts)))]
    for name in [*names, f"/ {_name(column)}"]:
        if columns_under(TextSpec(0, (name,)), header) == [column.column]:
            return name
    return None


def _name(column: HeadedColumn) -> str:
    return SEPARATOR.join(heading.text for heading in column.path)


def _written(pattern: TextSpec) -> str:
    return _quoted("...".join(literals_of(pattern.parts)))


def _quoted(text: str) -> str:
    short = text if len(text) <= _LONGEST_HEADING else f"…{text[-_LONGEST_HEADING:]}"
    return f'"{inert(short, invisible_too=True)}"'
