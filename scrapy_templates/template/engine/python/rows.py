"""Finds the next cell of a row on the page, and where the row ends."""

from typing import NamedTuple

from ....markup import Page, Token, name_of, tags_named
from ....markup.names import CELLS


def row_names(cell: str) -> tuple[str, ...]:
    """The tags that make up the row, or the list of definitions, that such a cell is in."""
    return (
        ("td", "th", "tr", "table", "tbody", "thead", "tfoot") if cell in ("td", "th") else ("dt", "dd", "dl")
    )


def next_cell(page: Page, name: str, start: int, limit: int) -> Token | None:
    """The very next cell of this name in the row around ``start``."""
    while tag := page.document.find(tags_named(*row_names(name)), start, limit):
        found, start = name_of(tag), tag.end()
        if tag["closing"]:
            if found not in CELLS:
                break
        elif found == name:
            return tag
        elif found in ("td", "th", "table", "dd") and (end := page.elements.end(found, tag, limit)):
            start = end[1]
        else:
            break
    return None


class _RestOfRow(NamedTuple):
    end: int
    has_cell: bool


class Rows:
    """Finds how far the value of a label may be sought. Each row of the page is read once."""

    __slots__ = ("_known", "_page")

    def __init__(self, page: Page) -> None:
        self._page = page
        self._known: dict[tuple[str, int], _RestOfRow] = {}

    def limit(self, name: str, start: int) -> int:
        """Where the row around ``start`` ends, if it has a further cell of this name; else the page."""
        document, rivals = self._page.document, tags_named(*row_names(name))
        passed: list[tuple[int, Token]] = []
        while (name, start) not in self._known:
            tag = document.find(rivals, start, document.size)
            if tag and (end := self._end_of_part(tag)):
                passed.append((start, tag))
                start = end
            else:
                self._known[name, start] = _RestOfRow(tag.start() if tag else document.size, has_cell=False)
        rest = self._known[name, start]
        for place, tag in reversed(passed):
            if not tag["closing"] and name_of(tag) == name:
                rest = _RestOfRow(rest.end, has_cell=True)
            self._known[name, place] = rest
        return rest.end if rest.has_cell else document.size

    def _end_of_part(self, tag: Token) -> int | None:
        """Where the row goes on after this tag and its element; None if the row ends here."""
        name = name_of(tag)
        if tag["closing"]:
            return tag.end() if name in CELLS else None
        if name not in ("td", "th", "table", "dd"):
            return None
        end = self._page.elements.end(name, tag, self._page.document.size)
        return end[1] if end else None
