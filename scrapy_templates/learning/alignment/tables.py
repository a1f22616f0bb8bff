"""Reads the headings of tables, so that a cell can be named by ``under``."""

import re
from collections import Counter
from collections.abc import Iterator

from scrapy_templates.learning.alignment.fields import VALUE, Field, Place
from scrapy_templates.learning.alignment.regions import Regions
from scrapy_templates.learning.page.tree import Node, bare
from scrapy_templates.markup.grid import Grid
from scrapy_templates.markup.headings import SEPARATOR, HeadedTable, RowKind
from scrapy_templates.template.syntax import build

_DIGIT = re.compile(r"\d")
_BOLD = re.compile(r"<(?:b|strong)\b", re.IGNORECASE)


class Headings:
    """Tells the heading of each cell of a row, as the matcher will see it."""

    def __init__(self) -> None:
        self._tables: dict[Grid, HeadedTable] = {}

    def is_data(self, row: Node) -> bool:
        """Whether a ``tr`` is neither a row of headings nor one cell across its table."""
        found = self._table_of(row)
        return found is not None and found[0].kind_of(found[1]) is RowKind.DATA

    def has_headings(self, row: Node) -> bool:
        """Whether a row's table really has headings. The matcher would take any first row for them."""
        found = self._table_of(row)
        if found is None:
            return False
        table, number = found
        for each in table.grid.rows[:number]:
            if each.in_thead or (len(each.cells) > 1 and all(cell.name == "th" for cell in each.cells[1:])):
                return not all(cell.name == "th" for cell in table.grid.rows[number].cells)
        cells = self.cells_of(row)
        if len(cells) < 2 or any(_DIGIT.search(heading) for heading in cells):
            return False
        # Words above numbers, or bold words above plain ones.
        markup = row.tree.page.text
        above = [path[-1] for _, path in table.header_of(number).columns if path]
        are_bold = all(_BOLD.search(markup, heading.start, heading.end) for heading in above)
        return any(_DIGIT.search(cell.text) for cell in cells.values()) or (
            are_bold and not all(_BOLD.search(cell.markup) for cell in cells.values())
        )

    def cells_of(self, row: Node) -> dict[str, Node]:
        """A row's cells by the shortest headings that tell them apart. A column with none is left out."""
        found = self._table_of(row)
        if found is None:
            return {}
        table, number = found
        paths = {column: [each.text for each in path] for column, path in table.header_of(number).columns}
        lowest = Counter(path[-1].casefold() if path else "" for path in paths.values())
        names = {}
        for column, path in paths.items():
            is_enough = not path or lowest[path[-1].casefold()] == 1
            names[column] = SEPARATOR.join(path[-1:] if is_enough else path)
        counts = Counter(names.values())
        columns = {cell.tag_start: cell.column for cell in table.grid.rows[number].cells}
        cells = {}
        for child in row.children:
            name = names.get(columns.get(child.start, -1))
            if name is not None and counts[name] == 1:
                cells[name] = child
        return cells

    def _table_of(self, row: Node) -> tuple[HeadedTable, int] | None:
        page = row.tree.page
        if row.name != "tr" or row.inside not in page.grids.rows:
            return None
        grid, number = page.grids.rows[row.inside]
        if grid not in self._tables:
            self._tables[grid] = HeadedTable(grid, page.text)
        return self._tables[grid], number


def fields_under_headings(regions: Regions) -> Iterator[Field]:
    """A field for each column of a table that has its labels in one row and their values in the next."""
    headings = Headings()
    by_heading: dict[str, dict[int, list[Place]]] = {}
    for number, region in enumerate(regions):
        for row in region.content:
            if row.name != "tr" or not _is_second_of_two(row):
                continue
            cells = headings.cells_of(row) if headings.is_data(row) else {}
            if len(cells) > 1 and all(regions.is_usual(bare(heading)) for heading in cells if heading):
                for heading, cell in cells.items():
                    if heading and cell.size:
                        by_heading.setdefault(heading, {}).setdefault(number, [Place.of(cell)])
    for heading, places in by_heading.items():
        rule = (build.pair("tr", build.pair("td", VALUE, attributes={"under": heading})),)
        yield Field(places, [rule], label=heading)


def _is_second_of_two(row: Node) -> bool:
    place = row.tree.page.grids.rows.get(row.inside)
    return place is not None and place.row == 1 and len(place.grid.rows) == 2
