"""What a rule gives in a row, by the real matcher. Readings are kept with the page's tree."""

from functools import cached_property
from typing import Any

from scrapy_templates.filters import Refusals
from scrapy_templates.learning.lists.places import Place
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.tree import Node, bare
from scrapy_templates.learning.scoring.samples import compiled, members
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.nodes import Nodes
from scrapy_templates.template.syntax.printer import to_source

# A text of more letters is placed by so many at each of its ends, which is quicker than asking the matcher.
_LONG, _EDGE = 200, 60


class Reading:
    """The first value that a template of one field gives between ``start`` and the end of a row."""

    def __init__(self, template: Template, row: Row, start: int) -> None:
        self._row = row
        self._match = next(template.find(row.tree.page, start, row.end, shortcuts=False), None)
        self.value: Any = self._match.record(Refusals())[template.fields[0]] if self._match else None
        self.is_found = bool(members(self.value))

    @cached_property
    def place(self) -> Place | None:
        """Where the value is, or its first member."""
        if not (self._match and self.is_found):
            return None
        row, tree = self._row, self._row.tree
        if isinstance(self.value, str) and len(self.value) > _LONG:
            letters = bare(self.value)
            first, last = row.letters.find(letters[:_EDGE]), row.letters.rfind(letters[-_EDGE:])
            if 0 <= first <= last:
                offset = row.first.first
                return Place(row, tree.around(offset + first, offset + last + _EDGE), False, self.value)
        capture = next((each for each in self._match.captures() if each.text), None)
        if capture is None:
            return None
        if capture.tag_start is not None:
            return Place(row, tree.node_at(capture.tag_start), True, capture.text)
        start, end = capture.span
        node = tree.node_at(start)
        while node.parent and not (node.inside <= start and end <= node.close):
            node = node.parent
        return Place(row, _innermost(node, len(bare(capture.text))), False, capture.text)


def template_of(*alternatives: Nodes) -> Template | None:
    """None if no valid source says these nodes."""
    try:
        return compiled(to_source(*alternatives))
    except ValueError:
        return None


def reading_of(template: Template, row: Row, start: int) -> Reading:
    key, memory = ("reading", template, row, start), row.tree.memory
    if key not in memory:
        memory[key] = Reading(template, row, start)
    reading: Reading = memory[key]
    return reading


def _innermost(node: Node, size: int) -> Node:
    """The innermost element that holds all of a text that is all of ``node``."""
    while node.size == size and (inner := [child for child in node.children if child.size == size]):
        node = inner[0]
    return node
