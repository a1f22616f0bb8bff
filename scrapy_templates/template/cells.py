"""Which cells of a template stand for columns, and so must be the very next in their row."""

from ..markup.names import CELLS
from .syntax.nodes import Data, Element, Given, Node, Text, captures_something, is_anywhere, walk


def cell_after(node: Node, before: str | None) -> str | None:
    """The cell or row that a match has just passed after this node, whichever way it went."""
    if isinstance(node, Text):
        return None
    if isinstance(node, Given | Data):
        return before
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


def is_label(node: Node) -> bool:
    """Whether a node is a cell that is known by its words and captures nothing, as ``<th>Weight</th>`` is."""
    if not (isinstance(node, Element) and node.name in CELLS and node.content):
        return False
    has_words = any(isinstance(inner, Text) and not inner.only_skips for inner in walk(node.content))
    return has_words and not captures_something(node.content)


def stays_in_row(element: Element) -> bool:
    """Whether an element is the cell of a label's value."""
    return element.follows_label and element.name in CELLS and not (element.closing or is_label(element))
