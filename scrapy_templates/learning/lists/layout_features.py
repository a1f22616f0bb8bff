"""Reasons to doubt a layout, as features of the table of weights."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, islice, permutations
from math import log
from statistics import fmean

from scrapy_templates.learning.candidates.tags import tags_of
from scrapy_templates.learning.lists.kinship import are_kin, class_words, has_counterpart, stands_as
from scrapy_templates.learning.lists.layout import Layout
from scrapy_templates.learning.lists.partitions import ByRuns
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node, common_ancestor
from scrapy_templates.markup.names import HEADINGS

Features = dict[str, float]

_FAULTS = ("layout_value_in_no_row", "layout_marks_clash", "layout_rows_nested", "layout_run_cuts_a_record")
_FURNITURE = ("nav", "head", "footer", "aside")
# So many elements may lie between the repeated one and a row inside it.
_MOST_WRAPPERS = 6
_FEWEST_TEXTS = 4
# Rows are groups if one in so many holds several records.
_GROUPS_TO_ONE = 10


def own_features(layout: Layout) -> Features:
    model, rows = layout.model, layout.distinct_rows
    wanted = sum(name not in layout.outside for places in layout.records for name in places)
    spots = [spot for _, _, spot in layout.held]
    outside = [
        spots[0] for places in layout.records for name, spots in places.items() if name in layout.outside
    ]
    is_by_count = isinstance(layout.partition, ByRuns) and layout.partition.period > 1
    return {
        "layout_value_in_no_row": wanted - len(spots),
        "layout_field_outside": len(layout.outside),
        "layout_attribute_outside": bool(outside) and all(spot.attribute for spot in outside),
        "layout_part_of_a_text": fmean(not spot.is_whole for spot in spots),
        "layout_value_in_attribute": fmean(bool(spot.attribute) for spot in spots),
        "layout_rows_unlike": fmean(not are_kin(row.first, model.first) for row in rows),
        "layout_rows_nested": _has_wrapper_among(rows),
        "layout_single_text": layout.is_single_text,
        "layout_in_page_furniture": any(each.name in _FURNITURE for each in model.first.ancestors()),
        "layout_run": model.is_run,
        "layout_run_starts_late": model.is_run and _starts_late(layout),
        "layout_run_cuts_a_record": model.is_run and _cuts_a_record(layout),
        "layout_run_by_count": is_by_count,
        "layout_run_irregular": is_by_count and _irregularity(model, layout.partition.neighbours()),
    }


def is_sound(layout: Layout) -> bool:
    """Whether nothing that the user has shown contradicts it."""
    return not any(layout.features.get(fault) for fault in _FAULTS)


def clashes_of_marks(layout: Layout) -> int:
    """The pairs of marks that contradict it: one field twice in a row, or two fields in one place."""
    clashes = 0
    for (name, row, spot), (other_name, other_row, other_spot) in combinations(layout.held, 2):
        if name == other_name:
            clashes += row == other_row and name not in layout.list_fields
        elif row != other_row and spot.is_whole and _position(row, spot) == _position(other_row, other_spot):
            clashes += _are_one_part(spot.node, other_spot.node) or not _share_a_field(row, other_row, layout)
    return clashes


def _are_one_part(one: Node, other: Node) -> bool:
    """An optional part, such as an old price, may have the position that the price has in another row."""
    return one.name == other.name and class_words(one) == class_words(other)


def _share_a_field(one: Row, other: Row, layout: Layout) -> bool:
    return any(has_counterpart(one.tops, way) and has_counterpart(other.tops, way) for way in layout.routes)


def features_among(layout: Layout, layouts: Sequence[Layout]) -> Features:
    """The features that depend on the layouts around this one and inside it."""
    if not is_sound(layout):
        return {"layout_not_repeated": 1}
    around = None if layout.repeats else _repeated_around(layout, layouts)
    repeats = (around or layout).repeats
    holds_several = any(_is_list_inside(each, layout) for each in layouts) or _holds_several_elsewhere(layout)
    return {
        "layout_inside_the_repeated": around is not None,
        "layout_not_repeated": not repeats and len(layout.distinct_rows) < 2,
        "layout_log_of_repeats": log(1 + repeats),
        "layout_tag_doubt": tags_of(layout.model.first)[0].doubt,
        "layout_holds_several": holds_several,
        "layout_rows_are_parts": _are_parts_of_one_record(layout, layouts),
    }


def _are_parts_of_one_record(layout: Layout, layouts: Sequence[Layout]) -> bool:
    """Whether no shown row has a place for every field, while one element of a longer list holds all."""
    rows = layout.distinct_rows
    is_each_shown_once = len(layout.held) == len(layout.routes)
    if len(rows) < 2 or not is_each_shown_once or any(layout.fit_of(row) == 1 for row in rows):
        return False
    whole = (each for each in layouts if len(each.distinct_rows) == 1 and not each.outside and is_sound(each))
    return any(not each.model.is_run and each.repeats > layout.repeats for each in whole)


def _position(row: Row, spot: Spot) -> tuple[object, ...]:
    top, *below = row.route_to(spot.node)
    return top.index - row.first.index, *(node.index for node in below), spot.attribute


def _has_wrapper_among(rows: Sequence[Row]) -> bool:
    """Whether one row holds another, and not as a comment holds a reply: after parts of its own."""
    for outer, inner in combinations(sorted(rows, key=lambda row: row.start), 2):
        if outer.has(inner.first):
            own, others = outer.first.children[:1], inner.first.children[:1]
            if not (own and others) or own[0].name != others[0].name or own[0].holds(inner.first):
                return True
    return False


def _irregularity(model: Row, neighbours: Sequence[Row]) -> float:
    def rhythm(row: Row) -> list[tuple[str, int, bool]]:
        return [(top.name, len(top.children), any(map(str.isdigit, top.text[:20]))) for top in row.tops]

    return fmean(rhythm(row) != rhythm(model) for row in neighbours) if neighbours else 1.0


def _starts_late(layout: Layout) -> bool:
    """Whether a later field's like stands before the first run. Each run then has its neighbour's value."""
    first = min([layout.model, *layout.partition.neighbours()], key=lambda row: row.start).first
    starters = [row.first for row in layout.distinct_rows]
    for route in layout.routes:
        for top in first.before[-len(layout.model.tops) :]:
            # A bullet may have a value's tag. It is then more like the bullet that ends each run.
            twins = [each for each in layout.model.tops if _has_same_tag(each, top)]
            if twins and not _has_same_tag(route[0], top):
                continue
            if route[0] not in starters and are_kin(top, route[0]) and has_counterpart([top], route):
                return True
    return False


def _has_same_tag(one: Node, other: Node) -> bool:
    return one.name == other.name and one.attributes.keys() == other.attributes.keys()


def _cuts_a_record(layout: Layout) -> bool:
    """Whether two adjoining runs were shown for different fields, and one has no place for the other's."""
    fields: dict[Row, set[str]] = {}
    for name, row, _ in layout.held:
        fields.setdefault(row, set()).add(name)
    for one, other in permutations(fields, 2):
        adjoin = one.tree is other.tree and one.end == other.start
        if adjoin and fields[one].isdisjoint(fields[other]) and min(map(layout.fit_of, (one, other))) < 1:
            return True
    return False


def _repeated_around(layout: Layout, layouts: Sequence[Layout]) -> Layout | None:
    """The layout of the repeated element just around these rows. They do as well, and may be better named."""
    own = layout.model
    if own.is_run or not layout.looks_like_record or layout.is_single_text:
        return None
    around = []
    for other in layouts:
        is_near = 0 < own.first.depth - other.model.first.depth <= _MOST_WRAPPERS
        is_around = is_near and not other.model.is_run and other.model.has(own.first)
        if is_around and other.outside == layout.outside and is_sound(other) and other.repeats:
            around.append(other)
    nearest = max(around, key=lambda other: other.model.first.depth, default=None)
    # Only a whole row of a table can go by its headings.
    return nearest if nearest and nearest.model.first.name != "tr" else None


def _is_list_inside(inner: Layout, outer: Layout) -> bool:
    """Whether a row of the outer layout holds several records of the inner one."""
    part = inner.model
    row = next((row for row in outer.distinct_rows if row.has(part.first) and part.end <= row.end), None)
    if row is None or (part.start, part.end) == (row.start, row.end):
        return False
    if not is_sound(inner) or inner.features["layout_run_by_count"]:
        return False
    # A record may have a few single texts that are alike. Many more of them than of it are a list.
    if inner.is_single_text and not _repeats_at_least(inner, _FEWEST_TEXTS + 2 * outer.repeats):
        return False
    if all(name in inner.list_fields for name, _, _ in inner.held) and inner.outside != outer.outside:
        return False
    # What the inner layout leaves out must be a heading, and then its rows must look like records.
    may_have_heading = inner.has_several_parts or _are_items_under_heading(inner, outer)
    if len(inner.outside) - len(outer.outside) > may_have_heading:
        return False
    neighbours = inner.partition.neighbours()
    return any(row.has(each.first) and inner.fit_of(each) == 1 for each in neighbours) and inner.repeats > 0


def _repeats_at_least(layout: Layout, count: int) -> bool:
    """``repeats`` asks only the nearest siblings, and most of those may be other parts of the records."""
    own = layout.model.first
    if layout.repeats >= count or layout.repeats < 2 or own.parent is None:
        return layout.repeats >= count
    kin = (Row((each,)) for each in own.parent.children if each is not own and are_kin(own, each))
    return len(list(islice((row for row in kin if layout.fit_of(row) == 1), count))) == count


def _are_items_under_heading(inner: Layout, outer: Layout) -> bool:
    """Whether it is a list's items below a title, rather than a card's details below its name."""
    headings = [row.route_to(spot.node) for name, row, spot in outer.held if name in inner.outside]
    if inner.model.first.name not in ("li", "tr", "article") or not headings:
        return False
    names = {node.name for node in headings[0]}
    is_linked = any(node.name == "a" for route in inner.routes for node in route)
    return bool(names & HEADINGS) and "a" not in names and (outer.model.is_run or is_linked)


def _holds_several_elsewhere(layout: Layout) -> bool:
    """Whether the model is a group of just one record: some of its like hold several."""
    model = layout.model
    spots = [spot for _, row, spot in layout.held if row == model]
    if model.is_run or not layout.looks_like_record or not spots:
        return False
    core = common_ancestor(*(spot.node for spot in spots))
    if core.depth <= model.first.depth:
        return False
    counts: Counter[Node] = Counter()
    for node in _like_of(core, tuple(spot.node for spot in spots)):
        counts[list(node.ancestors())[core.depth - model.first.depth - 1]] += 1
    return _GROUPS_TO_ONE * sum(count > 1 for count in counts.values()) >= len(counts)


def _like_of(core: Node, parts: tuple[Node, ...]) -> list[Node]:
    """The elements that stand as this one does, and have the like of all these parts of it."""
    key, memory = ("like of", core, parts), core.tree.memory
    if key not in memory:
        routes = [Row((core,)).route_to(part) for part in parts]
        placed = [node for node in core.tree.nodes if stands_as(node, core)]
        memory[key] = [node for node in placed if all(has_counterpart([node], route) for route in routes)]
    like: list[Node] = memory[key]
    return like
