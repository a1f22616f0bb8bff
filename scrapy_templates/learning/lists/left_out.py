"""Finds what a template leaves out of a page, though it is built just like the records."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice

from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.likeness import signature
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.template import Template

_MOST_PARTS = 100


def left_out(template: Template, shown: Sequence[Row]) -> list[Node]:
    """The elements below the first shown row that are made as the rows are, and give no record."""
    model = shown[0].first
    # An element of a single part is too plain to know a record by.
    makes = {make for row in shown if not row.is_run and len(set(make := _make_of(row.first))) > 1}
    later = [node for node in model.tree.nodes if node.name == model.name and node.start > model.start]
    alike = [node for node in later if _make_of(node) in makes]
    if not alike:
        return []
    spans = sorted(match.span for match in template.find(model.tree.page))
    nodes = []
    for node in alike:
        count = bisect_left(spans, (node.end, 0))
        if not count or spans[count - 1][1] <= node.start:
            nodes.append(node)
    return nodes


def _make_of(node: Node) -> tuple[str, ...]:
    return tuple(map(signature, islice(node.descendants(), _MOST_PARTS)))
