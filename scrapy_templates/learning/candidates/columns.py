"""What the headings of a table say about its rows and cells."""

import re
from collections.abc import Iterator, Sequence

from scrapy_templates.learning.candidates.pieces import SKIP
from scrapy_templates.learning.page.names import tells_of
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.markup.grid import Cell, RowPlace
from scrapy_templates.markup.headings import SEPARATOR, HeadedTable, RowKind
from scrapy_templates.template.syntax.nodes import Parts

_LONGEST_HEADING = 60
# A heading's words, without a count, a footnote or a sorting arrow after them.
_WORDS = re.compile(r"(.*?\w)(\s*[(\[]\d[\d,. ]*[)\]]|\s*[←-⇿▲-◿⬆⬇])+")


def _place_of(row: Node) -> RowPlace | None:
    return row.tree.page.grids.rows.get(row.inside) if row.name == "tr" else None


def _element_of(cell: Cell, row: Node) -> Node:
    return row.tree.node_at(cell.tag_start)


def cells_from_above(row: Node) -> list[Node]:
    """The cells of earlier rows whose ``rowspan`` reaches into this one."""
    if (place := _place_of(row)) is None:
        return []
    cells = dict.fromkeys(place.grid.cell_at(place.row, column) for column in place.grid.columns[:50])
    return [_element_of(cell, row) for cell in cells if cell and cell.row < place.row]


class Columns:
    """The tables that some shown rows are in. It tells which have real headings, and what those are."""

    def __init__(self, shown: Sequence[Node], fields: Sequence[str]) -> None:
        self._shown, self._fields = shown, fields
        self._tables: dict[object, HeadedTable] = {}
        self._are_headed: dict[object, bool] = {}

    def is_heading_or_banner(self, row: Node) -> bool:
        table, place = self._headed_table(row), _place_of(row)
        return bool(table and place and table.kind_of(place.row) is not RowKind.DATA)

    def headings_of(self, cell: Node, row: Node) -> Iterator[Parts]:
        """The ways to name a cell's column in ``under``, shortest first."""
        table, place = self._headed_table(row), _place_of(row)
        if not (table and place) or table.kind_of(place.row) is not RowKind.DATA:
            return
        paths = []
        own = None
        for column in table.header_of(place.row).columns:
            paths.append(path := [heading.text for heading in column.path])
            found = place.grid.cell_at(place.row, column.column)
            if own is None and found and found.tag_start == cell.start:
                own = path
        if own is None or any(len(text) > _LONGEST_HEADING for text in own[-1:]):
            return
        if not own and paths.count([]) == 1:
            yield ()
        for length in range(1, len(own) + 1):
            if sum(path[-length:] == own[-length:] for path in paths) == 1:
                text = SEPARATOR.join(own[-length:])
                if words := _WORDS.fullmatch(text):
                    yield words[1], SKIP
                yield (text,)
                return

    def _headed_table(self, row: Node) -> HeadedTable | None:
        if (place := _place_of(row)) is None:
            return None
        if place.grid not in self._tables:
            self._tables[place.grid] = HeadedTable(place.grid, row.tree.page.text)
            self._are_headed[place.grid] = self._has_headings(self._tables[place.grid], row)
        return self._tables[place.grid] if self._are_headed[place.grid] else None

    def _has_headings(self, table: HeadedTable, row: Node) -> bool:
        """The matcher takes any first row for the headings. Here it must be marked so, or look the part."""
        grid = table.grid
        kinds = [table.kind_of(number) for number in range(min(len(grid.rows), 12))]
        heads = [grid.rows[number] for number, kind in enumerate(kinds) if kind is RowKind.HEADINGS]
        body = [grid.rows[number] for number, kind in enumerate(kinds) if kind is RowKind.DATA]
        for shown in self._shown:
            place = _place_of(shown)
            if place and place.grid is grid and table.kind_of(place.row) is not RowKind.DATA:
                return False
        if not (heads and body and len(table.header.columns) > 1):
            return False
        if any(head.in_thead or sum(cell.name == "th" for cell in head.cells) > 1 for head in heads):
            return True
        cells = [_element_of(cell, row) for cell in heads[-1].cells]
        below = [
            [_element_of(cell, row) for cell in each.cells] for each in body if len(each.cells) == len(cells)
        ]
        if not below or any(_has_digit(cell.text) or cell.size > _LONGEST_HEADING for cell in cells):
            return False
        for column, cell in enumerate(cells):
            if any(tells_of(field, cell.text) for field in self._fields):
                return True
            if cell.size and all(_stands_apart(cell, each[column]) for each in below):
                return True
        return False


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _stands_apart(heading: Node, cell: Node) -> bool:
    """Whether a cell is a number below a word, or is not marked up as the one at the top is."""
    return _has_digit(cell.text) or [each.name for each in heading.children[:1]] != [
        each.name for each in cell.children[:1]
    ]
