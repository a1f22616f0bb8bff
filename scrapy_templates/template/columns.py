"""Rewrites a template's nodes so that its cells with ``under`` stand for columns.

Afterwards each such cell is a ``ColumnCell``, which is a pair directly in a ``HeadedRow`` or in its groups.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from .program import TextSpec
from .specs import Specs
from .syntax.nodes import Attribute, Element, Given, Group, Node, Nodes, first_required, walk
from .syntax.parser import Peeled

_CELLS = ("td", "th")
_ABOVE_CELLS = ("tr", "thead", "tbody", "tfoot", "table")


class ColumnCell(Element):
    """A cell that is found by its column's heading."""

    def heading(self, specs: Specs) -> TextSpec:
        under = _under(self)
        assert under
        return TextSpec(self.offset, specs.parts(under.parts))

    def without_under(self) -> Element:
        others = tuple(attribute for attribute in self.attributes if attribute.name != "under")
        return Element(self.offset, self.name, others, content=self.content)


class HeadedRow(Element):
    """A ``<tr>`` pair that has a ``ColumnCell``."""

    def columns(self, *, repeated: bool) -> list[ColumnCell]:
        """Return its cells that stand for one column each, or those that stand for all that fit."""
        nodes = list(_in_groups(self.content or ()))
        firsts: set[Element | None] = set()
        for node in nodes:
            if isinstance(node, Group) and repeats_columns(node):
                firsts.update(map(first_required, node.alternatives))
        return [node for node in nodes if isinstance(node, ColumnCell) and (node in firsts) == repeated]


def has_under(node: Node) -> bool:
    """Whether a node is a ``td`` or ``th`` with an ``under`` attribute."""
    return isinstance(node, Element) and node.name in _CELLS and _under(node) is not None


def cells_with_under(alternatives: Sequence[Nodes]) -> list[Element]:
    nodes = walk([node for nodes in alternatives for node in nodes])
    return [node for node in nodes if isinstance(node, Element) and has_under(node)]


def by_heading(holders: Sequence[Element], alternatives: Sequence[Nodes]) -> Peeled:
    """Return the pairs around a template's ``<each>`` and the template inside, with its columns marked."""
    is_in_row = any(map(has_under, holders)) or (holders and holders[-1].name == "tr")
    if is_in_row and all(map(first_required, alternatives)):
        # The row has to be matched by steps, so the <each> goes back into it. No node has this offset.
        node: Node = Group(holders[-1].offset + 1, "each", tuple(alternatives))
        for holder in reversed(holders):
            node = replace(holder, content=(node,))
        holders, alternatives = [], [(node,)]
    return Peeled(list(holders), tuple(map(_with_columns, alternatives)))


def repeats_columns(group: Group) -> bool:
    """Whether a group is a ``<repeat>`` or ``<each>`` whose rounds are columns of one row."""
    firsts = map(first_required, group.alternatives)
    return group.kind in ("repeat", "each") and all(isinstance(first, ColumnCell) for first in firsts)


def _with_columns(nodes: Nodes, in_row: bool = False) -> Nodes:
    """Return one alternative, or a pair's content, with its columns and their rows marked."""
    if not any(map(has_under, walk(nodes))):
        return nodes
    nodes = _with_end_tags(nodes)
    if not in_row and any(map(has_under, nodes)):
        nodes = _with_row(nodes)
    marked: list[Node] = []
    for node in nodes:
        if isinstance(node, Group):
            alternatives = tuple(_with_columns(inner, in_row) for inner in node.alternatives)
            marked.append(replace(node, alternatives=alternatives))
        elif isinstance(node, Element) and node.content is not None:
            content = _with_columns(node.content, in_row=node.name == "tr")
            kind = ColumnCell if has_under(node) else Element
            if node.name == "tr" and any(map(has_under, _in_groups(content))):
                kind = HeadedRow
            marked.append(kind(node.offset, node.name, node.attributes, False, content, node.follows_label))
        else:
            marked.append(node)
    return tuple(marked)


def _under(element: Element) -> Attribute | None:
    return next((attribute for attribute in element.attributes if attribute.name == "under"), None)


def _in_groups(nodes: Sequence[Node]) -> Iterator[Node]:
    """Yield the nodes and what their groups hold, but not what their pairs hold."""
    for node in nodes:
        yield node
        if isinstance(node, Group):
            for alternative in node.alternatives:
                yield from _in_groups(alternative)


def _has_element(node: Node, names: Sequence[str]) -> bool:
    return any(isinstance(inner, Element) and inner.name in names for inner in _in_groups([node]))


def _with_end_tags(nodes: Nodes) -> Nodes:
    """Make pairs of the rows and columns whose end tags the template leaves out, as a page may."""
    paired: list[Node] = []
    start = 0
    while start < len(nodes):
        node, end = nodes[start], start + 1
        is_open = isinstance(node, Element) and node.content is None and not node.closing
        if isinstance(node, Element) and is_open and (node.name == "tr" or has_under(node)):
            stops = _ABOVE_CELLS if node.name == "tr" else _ABOVE_CELLS + _CELLS
            while end < len(nodes) and not (isinstance(nodes[end], Given) or _has_element(nodes[end], stops)):
                end += 1
            content = nodes[start + 1 : end]
            if has_under(node) or any(map(has_under, _in_groups(content))):
                node = replace(node, content=content)
            else:
                end = start + 1
        paired.append(node)
        start = end
    return tuple(paired)


def _with_row(nodes: Nodes) -> Nodes:
    """Put a ``<tr>`` around cells that are written without one."""
    places = [index for index, node in enumerate(nodes) if _has_element(node, _CELLS)]
    start, end = places[0], places[-1] + 1
    return (*nodes[:start], Element(nodes[start].offset, "tr", content=nodes[start:end]), *nodes[end:])
