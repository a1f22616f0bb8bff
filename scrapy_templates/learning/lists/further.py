"""Finds the rest of a list, given its first rows."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice

from scrapy_templates.learning.lists.rows import is_alike
from scrapy_templates.learning.page.likeness import signature
from scrapy_templates.learning.page.selectors import classes
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.learning.scoring.samples import Stretch
from scrapy_templates.template import Template


def further_rows(rows: Sequence[Stretch]) -> list[Node]:
    """The elements after the first row that stand where the rows do, in its own list or one like it."""
    shared = set.intersection(*(set(classes(row.first)) for row in rows))
    models = {row.first.parent: row.first for row in rows}.values()
    # The first few are often marked out from the rest, as paid or pinned ones are.
    builds = _builds(rows)
    return [
        node
        for node in rows[0].tree.nodes[rows[0].tree.nodes.index(rows[0].first) :]
        if any(_stands_as(node, model) for model in models)
        and (not shared or shared & set(classes(node)) or _build(node) in builds)
    ]


def left_out(rows: Sequence[Stretch], template: Template) -> list[Node]:
    """The elements of the rows' page that are built just as they are, and that give no record."""
    tree, builds = rows[0].tree, _builds(rows)
    starts = [match.span[0] for match in template.find(tree.page)]
    return [
        node
        for node in tree.nodes
        if node.name == rows[0].first.name
        and node.start > rows[0].start
        and bisect_left(starts, node.start) == bisect_left(starts, node.end)
        and _build(node) in builds
    ]


def _build(node: Node) -> tuple[str, ...]:
    return tuple(map(signature, islice(node.descendants(), 100)))


def _builds(rows: Sequence[Stretch]) -> set[tuple[str, ...]]:
    """Those with parts enough to know a record by."""
    return {build for row in rows if row.is_one_element and len(set(build := _build(row.first))) > 1}


def _stands_as(node: Node, model: Node) -> bool:
    if (node.name, node.depth) != (model.name, model.depth):
        return False
    return all(a is b or is_alike(a, b) for a, b in zip(node.ancestors(), model.ancestors(), strict=True))
