"""Which cells of a template stand for columns, and so must be the very next in their row."""

from ..markup import Page, Token, name_of, tags_named
from ..markup.names import CELLS
from .nodes import Element, Node, Text, captures_something, is_anywhere


def cell_after(node: Node, before: str | None) -> str | None:
    """The cell or row that a match has just passed after this node, whichever way it went."""
    if isinstance(node, Text):
        return None
    if isinstance(node, Element):
        opens_row = node.name == "tr" and node.content is None and not node.closing
        return node.name if node.name in CELLS or opens_row else None
    for nodes in () if is_anywhere(node) else node.alternatives:
        last = before
        for inner in nodes:
            last = cell_after(inner, last)
        if last is None:
            return None
    return before


def is_plain_cell(element: Element) -> bool:
    """A bare cell that captures, or holds nothing to be sought by, stands for a column."""
    if element.name not in CELLS or element.attributes or element.content is None:
        return False
    holds_nothing = all(isinstance(node, Text) and node.only_skips for node in element.content)
    return holds_nothing or captures_something(element.content)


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
