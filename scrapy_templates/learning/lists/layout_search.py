"""Finds the rows that hold the shown values: lists the ways to divide the page, and takes the best."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from scrapy_templates.learning.lists.kinship import are_kin, has_same_classes, is_reply
from scrapy_templates.learning.lists.layout import Layout, Places
from scrapy_templates.learning.lists.layout_features import (
    clashes_of_marks,
    features_among,
    is_sound,
    own_features,
)
from scrapy_templates.learning.lists.partitions import (
    STARTER_KEYS,
    ByElements,
    ByLookAlikes,
    ByRuns,
    Partition,
)
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.labelled_lines import first_line_of_record, kind_of_line, recurring_label
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.learning.scoring.weights import doubt_of

# So many records choose the layout. So many places of a value may start a row, or be in a later one.
_MOST_RECORDS = 6
_MOST_STARTS = 8
_MOST_PLACES = 40
_MOST_LEVELS = 25
_LONGEST_PERIOD = 10


def layout_of_records(records: Sequence[Places], list_fields: Collection[str]) -> Layout | None:
    """For records in page order, each in a row of its own."""
    deciding = records[:_MOST_RECORDS]
    lead = max(deciding, key=len, default={})

    def layout_by(partition: Partition) -> Layout | None:
        # A few fields may be headings, but most of a record is in its row.
        if _count_held(partition.model, lead) < max(1, (len(lead) - 1) // 2):
            return None
        return Layout(partition, deciding, _rows_of_records(partition, deciding, lead), list_fields)

    best = _best_layout(lead, layout_by)
    if best is None or len(deciding) == len(records):
        return best
    return Layout(
        best.partition, records, _rows_of_records(best.partition, records, lead), list_fields, best.features
    )


def layout_of_marks(marks: Sequence[tuple[str, Spot]], list_fields: Collection[str]) -> Layout | None:
    """For the places of fields' values, in any order and any rows."""
    records = [{name: [spot]} for name, spot in marks]

    def layout_by(partition: Partition) -> Layout:
        layout = Layout(partition, records, [_row_of_mark(partition, spot) for _, spot in marks], list_fields)
        layout.features["layout_marks_clash"] = clashes_of_marks(layout)
        return layout

    firsts: dict[str, list[Spot]] = {}
    for name, spot in marks:
        firsts.setdefault(name, [spot])
    return _best_layout(firsts, layout_by)


def _best_layout(lead: Places, layout_by: Callable[[Partition], Layout | None]) -> Layout | None:
    """``lead`` has the places that a row is sought around."""

    def layouts_by(partitions: Iterable[Partition]) -> Iterator[Layout]:
        for layout in filter(None, map(layout_by, partitions)):
            if layout.routes and not _is_needless_run(layout):
                layout.features |= own_features(layout)
                yield layout

    layouts = list(layouts_by(_partitions(lead)))
    if not any(is_sound(each) and not each.outside and each.repeats for each in layouts):
        layouts += layouts_by(_partitions_by_count(lead))
        apart = layouts_by(map(ByLookAlikes, _elements_around(lead)))
        layouts += [each for each in apart if each.has_several_parts and each.repeats and not each.outside]
    for layout in layouts:
        layout.features |= features_among(layout, layouts)
    return min(layouts, key=lambda each: (doubt_of(each.features), each.model.first.depth), default=None)


def _is_needless_run(layout: Layout) -> bool:
    is_in_first = all(row.first.holds(spot.node) for _, row, spot in layout.held)
    return layout.model.is_run and is_in_first and not recurring_label(layout.model.first)


def _top_of(spot: Spot) -> Node:
    """The element that a spot is in; for loose text among an element's children, the child before it."""
    if spot.attribute or spot.is_whole:
        return spot.node
    before = [child for child in spot.node.children if child.last <= spot.first]
    return before[-1] if before else spot.node


def _elements_around(lead: Places) -> list[Node]:
    nodes: dict[Node, None] = {}
    for spots in lead.values():
        for top in map(_top_of, spots[:_MOST_STARTS]):
            nodes |= dict.fromkeys([top, *top.ancestors()][:_MOST_LEVELS])
    return [node for node in nodes if node.name]


def _partitions(lead: Places) -> Iterator[Partition]:
    for node in _elements_around(lead):
        if _is_line_of_a_record(node, lead):
            yield ByRuns(first_line_of_record(node), kind_of_line)
            continue
        yield ByElements(node)
        if _could_start_run(node, lead):
            distinct: dict[tuple[Row, ...], Partition] = {}
            for key in STARTER_KEYS:
                partition = ByRuns(node, key)
                distinct.setdefault((partition.model, *partition.neighbours()), partition)
            yield from distinct.values()


def _is_line_of_a_record(node: Node, lead: Places) -> bool:
    """Whether its label comes round in each record. A label that is itself shown as a value is no label."""
    if not (node.parent and recurring_label(node)):
        return False
    labels = [line.children[0] for line in node.parent.children if recurring_label(line)]
    spots = [spot for spots in lead.values() for spot in spots[:1]]
    return not any(label.holds(spot.node) for label in labels for spot in spots)


def _partitions_by_count(lead: Places) -> Iterator[Partition]:
    """For siblings that differ in nothing but their turn, as the cells of a CSS grid do."""
    for node in _elements_around(lead):
        if node.parent and _could_start_run(node, lead):
            namesakes = sum(child.name == node.name for child in node.parent.children)
            for period in range(2, min(_LONGEST_PERIOD, namesakes // 2) + 1):
                yield ByRuns(node, STARTER_KEYS[0], period)


def _could_start_run(node: Node, lead: Places) -> bool:
    """Whether a value that the element lacks is beside it in its parent: a mark may be in any row."""
    parent = node.parent
    if parent is None or parent.name == "tr":
        return False
    for spots in lead.values():
        near = [spot for spot in spots if spot.node.tree is node.tree and parent.holds(spot.node)]
        if any(node.holds(spot.node) and spot.is_whole for spot in near):
            continue
        for spot in near:
            is_after = spot.node.start >= node.end or (spot.node is parent and spot.first >= node.last)
            if is_after or (len(spots) == 1 and spot.node.end <= node.start):
                return True
    return False


def _count_held(row: Row, places: Places) -> int:
    return sum(any(map(row.holds, spots)) for spots in places.values())


def _rows_holding(partition: Partition, spot: Spot) -> list[Row]:
    return [row for row in partition.rows_around(_top_of(spot)) if row.holds(spot)]


def _row_of_mark(partition: Partition, spot: Spot) -> Row | None:
    model = partition.model.first
    rows = [row for row in _rows_holding(partition, spot) if are_kin(row.first, model)]
    for row in rows:
        if not row.is_run and has_same_classes(row.first, model) and is_reply(row.first):
            return row
    return min(rows, key=lambda row: abs(row.first.depth - model.depth), default=None)


def _rows_of_records(partition: Partition, records: Sequence[Places], lead: Places) -> list[Row | None]:
    rows: list[Row | None] = []
    for places in records:
        rows.append(partition.model if places is lead else _row_of_record(partition, places, rows))
    return rows


def _row_of_record(partition: Partition, places: Places, earlier: Sequence[Row | None]) -> Row | None:
    """The row that holds most of the values, is most like the model, and comes soonest after the last."""
    model = partition.model.first
    taken = {partition.model, *earlier}
    previous = next(filter(None, reversed(earlier)), None)
    options: dict[Row, None] = {}
    for spots in sorted(places.values(), key=len)[:3]:
        # In a long list, the places that matter are those after the previous record.
        later = [spot for spot in spots if previous and spot.node.end > previous.start]
        for spot in dict.fromkeys([*spots[:_MOST_PLACES], *later[:_MOST_PLACES]]):
            options |= dict.fromkeys(row for row in _rows_holding(partition, spot) if row not in taken)

    def rank(row: Row) -> tuple[int, ...]:
        is_out_of_order = bool(previous and previous.tree is row.tree and row.start < previous.start)
        levels = 0 if is_reply(row.first) else abs(row.first.depth - model.depth)
        return -_count_held(row, places), not are_kin(row.first, model), is_out_of_order, levels, row.end

    return min(
        (row for row in options if not row.has(model) or are_kin(row.first, model)), key=rank, default=None
    )
