"""Finds the elements, or the runs of siblings, that hold a list's first records."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from scrapy_templates.learning.page.selectors import classes
from scrapy_templates.learning.page.spots import Spot, find_spots
from scrapy_templates.learning.page.tree import Node, Tree, common_ancestor
from scrapy_templates.learning.scoring.samples import Stretch, members

_MOST_STARTS = 12
Places = dict[str, list[Spot]]


def find_rows(tree: Tree, records: Sequence[Mapping[str, Any]]) -> list[Stretch] | None:
    places = [
        {field: find_spots(tree, values[0]) for field, value in record.items() if (values := members(value))}
        for record in records
    ]
    options = [rows for anchors in _anchors(places) for rows in _rows_around(anchors, places)]
    return min(options, key=lambda rows: _badness(rows, places), default=None)


def _anchors(places: list[Places]) -> Iterator[list[Spot]]:
    """For each field, spots of its values that are alike and in order."""
    for field in places[0]:
        for first in places[0][field][:_MOST_STARTS]:
            chain = [first]
            for record in places[1:]:
                later = [spot for spot in record.get(field, ()) if _place(spot) > _place(chain[-1])]
                if not later:
                    break
                chain.append(min(later, key=lambda spot: (_unlikeness(first, spot), _place(spot))))
            else:
                yield chain


def _place(spot: Spot) -> tuple[int, int]:
    return (spot.node.first, spot.node.start) if spot.attribute else (spot.first, spot.node.start)


def _unlikeness(one: Spot, other: Spot) -> tuple[bool, int]:
    return one.attribute != other.attribute, abs(one.node.depth - other.node.depth) + (
        one.node.name != other.node.name
    )


def _rows_around(anchors: list[Spot], places: list[Places]) -> Iterator[list[Stretch]]:
    nodes = [_node_of(spot) for spot in anchors]
    if len(nodes) == 1:
        lineage = [nodes[0], *nodes[0].ancestors()]
        repeated = [
            node
            for node in lineage
            if node.parent and sum(is_alike(node, each) for each in node.parent.children) > 1
        ]
        yield from ([Stretch.of(node)] for node in repeated or lineage)
        return
    yield from _nested(nodes)
    tops = [_outermost_without(node, [other for other in nodes if other is not node]) for node in nodes]
    if len(set(tops)) < len(tops):
        return
    if len({top.name for top in tops}) == 1:
        yield [Stretch.of(top) for top in tops]
    if len({(top.name, top.parent) for top in tops}) > 1:
        yield from _namesakes(nodes, tops)
    for back in range(4):
        if all(top.parent and top.index >= back for top in tops):
            firsts = [top.parent.children[top.index - back] for top in tops if top.parent]
            if len({first.name for first in firsts}) == 1 and all(
                a.start < b.start for a, b in zip(tops, firsts[1:], strict=False)
            ):
                yield _runs(firsts)


def _nested(nodes: list[Node]) -> Iterator[list[Stretch]]:
    """Rows inside one another, as replies are in a thread."""
    for first in nodes[0].ancestors():
        nearest = (
            next((each for each in node.ancestors() if _is_namesake(each, first)), None) for node in nodes
        )
        rows = [row for row in dict.fromkeys(nearest) if row]
        if len(rows) == len(nodes) and rows[0] is first and any(a.holds(b) for a, b in pairwise(rows)):
            yield [Stretch.of(row) for row in rows]


def _namesakes(nodes: list[Node], tops: list[Node]) -> Iterator[list[Stretch]]:
    """Rows that are no siblings, as in a grid or a thread whose first post stands apart."""
    lineages = [
        [each for each in [node, *node.ancestors()] if top.holds(each)]
        for node, top in zip(nodes, tops, strict=True)
    ]
    for first in reversed(lineages[0]):
        rows = [
            max(
                alike,
                key=lambda each: (len({*classes(each)} & {*classes(first)}), -abs(each.depth - first.depth)),
            )
            for lineage in lineages
            if (alike := [each for each in lineage if _is_namesake(each, first)])
        ]
        if len(rows) == len(nodes):
            yield [Stretch.of(row) for row in rows]


def _node_of(spot: Spot) -> Node:
    """For text among an element's children, the child before it."""
    before = (
        [] if spot.attribute or spot.is_whole else [c for c in spot.node.children if c.last <= spot.first]
    )
    return before[-1] if before and len(spot.node.children) > 4 else spot.node


def _outermost_without(node: Node, others: list[Node]) -> Node:
    while node.parent and not any(node.parent.holds(other) for other in others):
        node = node.parent
    return node


def _runs(firsts: list[Node]) -> list[Stretch]:
    length = max((b.index - a.index for a, b in pairwise(firsts) if a.parent is b.parent), default=1)
    runs = []
    for first, following in zip(firsts, [*firsts[1:], None], strict=True):
        assert first.parent
        siblings = first.parent.children
        stop = (
            following.index
            if following and following.parent is first.parent
            else min(len(siblings), first.index + length)
        )
        runs.append(
            Stretch(
                first,
                siblings[stop - 1],
                first.start,
                siblings[stop].start if stop < len(siblings) else first.parent.close,
            )
        )
    return runs


def _badness(rows: list[Stretch], places: list[Places]) -> tuple[float, ...]:
    missing = parts = 0
    for row, record in zip(rows, places, strict=True):
        for spots in record.values():
            inside = [spot for spot in spots if _is_in(spot, row)]
            missing += not inside
            parts += not any(spot.is_whole for spot in inside)
    is_run = not rows[0].is_one_element
    apart = common_ancestor(*(row.first for row in rows))
    unnamed = is_run and rows[0].first.name in ("br", "img")
    unalike = not all(_is_namesake(rows[0].first, row.first) for row in rows)
    # Where neighbours share a value, a run that starts late would take it from the next record.
    passed_over = is_run and sum(
        any(apart.start < spot.node.start and spot.node.end <= rows[0].start for spot in spots)
        for spots in places[0].values()
    )
    return (
        missing,
        is_run,
        unalike,
        parts,
        rows[0].first.depth - apart.depth,
        unnamed,
        passed_over,
        rows[-1].end - rows[0].first.start,
    )


def _is_in(spot: Spot, row: Stretch) -> bool:
    if row.has(spot.node):
        return True
    parent = row.first.parent
    if row.is_one_element or spot.attribute or parent is None or spot.node is not parent:
        return False
    following = parent.children[row.last.index + 1 : row.last.index + 2]
    return row.first.first <= spot.first and spot.last <= (following[0].first if following else parent.last)


def is_alike(one: Node, other: Node) -> bool:
    own, others = set(classes(one)), set(classes(other))
    return one.name == other.name and (bool(own & others) or not (own and others))


def _is_namesake(one: Node, other: Node) -> bool:
    return is_alike(one, other) and bool(classes(one)) == bool(classes(other))
