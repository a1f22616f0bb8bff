"""Finds the rows that hold the shown values: lists the ways to divide the page, and weighs each."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from math import log
from statistics import fmean

from scrapy_templates.learning.candidates.tags import tags_of
from scrapy_templates.learning.lists.kinship import are_kin, has_counterpart, is_built_like
from scrapy_templates.learning.lists.partitions import STARTER_KEYS, ByElements, ByRuns, Partition
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.learning.scoring.weights import doubt_of

# Where each field of one record could be. A mark is a record with one field in one place.
Places = Mapping[str, Sequence[Spot]]

# So many records choose the partition, so many places of a value start one, and so many are tried as a row.
_MOST_RECORDS = 6
_MOST_STARTS = 8
_MOST_PLACES = 40
_MOST_LEVELS = 25
_LONGEST_PERIOD = 10
_ITEMS = ("li", "tr", "option", "article")


@dataclass(eq=False)
class Layout:
    """A partition, with the row that it gives each record. ``outside`` are the fields that are in no row."""

    partition: Partition
    records: Sequence[Places]
    rows: list[Row | None]
    outside: list[str]
    features: dict[str, float] = field(default_factory=dict)

    @cached_property
    def held(self) -> list[dict[str, Spot]]:
        """For each record, the best place of each value that its row holds."""
        held = []
        for places, row in zip(self.records, self.rows, strict=True):
            firsts = (
                {name: next(filter(row.holds, spots), None) for name, spots in places.items()} if row else {}
            )
            held.append({name: spot for name, spot in firsts.items() if spot and name not in self.outside})
        return held

    @cached_property
    def routes(self) -> dict[str, list[Node]]:
        """For each field, the way to it in the first row that has it."""
        routes: dict[str, list[Node]] = {}
        for spots, row in zip(self.held, self.rows, strict=True):
            for name, spot in spots.items():
                if row and name not in routes:
                    routes[name] = row.route_to(spot.node)
        return routes

    def fit_of(self, row: Row) -> float:
        """The share of the fields that a row has a place for."""
        if self.partition.model.letters and not row.letters:
            return 0.0
        return fmean(has_counterpart(row.tops, route) for route in self.routes.values())

    @cached_property
    def repeats(self) -> int:
        """How many of the model's neighbours have places for its fields too."""
        model = self.partition.model
        neighbours = self.partition.neighbours()
        if model.first.name in ("td", "th", "dd", "dt") and not model.is_run:
            # Cells are a record's parts, unless each is a whole card, as in a grid made of a table.
            neighbours = [
                each for each in neighbours if is_built_like(each.first, model.first) and not self.is_simple
            ]
        least = 0.6 if model.is_run else 0.5
        return sum(row in self.rows or self.fit_of(row) >= least for row in neighbours)

    @property
    def is_simple(self) -> bool:
        """Whether a row is a single text, as most parts of a record are."""
        model = self.partition.model
        return not model.is_run and model.first.name not in _ITEMS and len(model.first.texts(2)) < 2

    @property
    def has_several_parts(self) -> bool:
        return len({route[-1].first for route in self.routes.values()}) > 1

    @property
    def doubt(self) -> float:
        return doubt_of(self.features)


def known_layout(records: Sequence[Places], rows: Sequence[Sequence[Node]]) -> Layout | None:
    """The layout of records whose elements, or runs of siblings, are known."""
    partition: Partition = ByElements(rows[0][0])
    is_run = any(len(tops) > 1 for tops in rows)
    if is_run:
        longest = max(rows, key=len)
        namesakes = sum(top.name == longest[0].name for top in longest)
        keys = [key for key in STARTER_KEYS if all(key(top) != key(longest[0]) for top in longest[1:])]
        partition = ByRuns(longest[0], keys[0]) if keys else ByRuns(longest[0], STARTER_KEYS[0], namesakes)
    known: list[Row | None] = [Row(tuple(tops), is_run) for tops in rows]
    layout = Layout(partition, records, known, _fields_outside(records, known))
    return layout if layout.routes else None


def find_layout(
    records: Sequence[Places], *, are_marks: bool = False, lists: Collection[str] = ()
) -> Layout | None:
    """The likeliest layout. Marks, unlike records, come in any order and may share a row."""
    if not any(records):
        return None
    deciding = records if are_marks else records[:_MOST_RECORDS]
    leads = _first_of_each_field(deciding) if are_marks else [max(deciding, key=len)]
    layouts = _layouts(_partitions(leads, deciding), deciding, leads, are_marks, lists)
    if not any(_is_complete(layout) and layout.repeats for layout in layouts):
        layouts += _layouts(_periodic_partitions(leads, deciding), deciding, leads, are_marks, lists)
    for layout in layouts:
        _weigh_among(layout, layouts)
    best = min(layouts, key=lambda layout: (layout.doubt, layout.partition.model.first.depth), default=None)
    if best is None or len(deciding) == len(records):
        return best
    return Layout(
        best.partition,
        records,
        _assign(best.partition, records, leads, are_marks),
        best.outside,
        best.features,
    )


def _first_of_each_field(marks: Sequence[Places]) -> list[Places]:
    return list({tuple(mark): mark for mark in reversed(marks) if mark}.values())[::-1]


def top_of(spot: Spot) -> Node:
    """The element that a spot is in; for loose text among an element's children, the child before it."""
    if spot.attribute or spot.is_whole:
        return spot.node
    before = [child for child in spot.node.children if child.last <= spot.first]
    return before[-1] if before else spot.node


def _lineages(leads: Sequence[Places]) -> list[Node]:
    """Every element around a likely place of a leading value."""
    nodes: dict[Node, None] = {}
    for lead in leads:
        for spots in lead.values():
            for spot in spots[:_MOST_STARTS]:
                top = top_of(spot)
                nodes |= dict.fromkeys([top, *top.ancestors()][:_MOST_LEVELS])
    return [node for node in nodes if node.name]


def _partitions(leads: Sequence[Places], records: Sequence[Places]) -> Iterator[Partition]:
    for node in _lineages(leads):
        yield ByElements(node)
        if _could_start_run(node, leads):
            distinct = {}
            for key in STARTER_KEYS:
                partition = ByRuns(node, key)
                distinct.setdefault((partition.model, *partition.neighbours()), partition)
            yield from distinct.values()


def _periodic_partitions(leads: Sequence[Places], records: Sequence[Places]) -> Iterator[Partition]:
    """For siblings that differ in nothing but their turn, as the cells of a CSS grid do."""
    for node in _lineages(leads):
        if _could_start_run(node, leads) and node.parent:
            namesakes = sum(child.name == node.name for child in node.parent.children)
            for period in range(2, min(_LONGEST_PERIOD, namesakes // 2) + 1):
                yield ByRuns(node, STARTER_KEYS[0], period)


def _could_start_run(node: Node, leads: Sequence[Places]) -> bool:
    """Whether a value that the element lacks comes after it in its parent."""
    parent = node.parent
    if parent is None or parent.name == "tr":
        return False
    for lead in leads:
        for spots in lead.values():
            near = [spot for spot in spots if spot.node.tree is node.tree and parent.holds(spot.node)]
            if not any(node.holds(spot.node) and spot.is_whole for spot in near):
                for spot in near:
                    if spot.node.start >= node.end or (spot.node is parent and spot.first >= node.last):
                        return True
    return False


def _layouts(
    partitions: Iterator[Partition],
    records: Sequence[Places],
    leads: Sequence[Places],
    are_marks: bool,
    lists: Collection[str],
) -> list[Layout]:
    layouts = []
    for partition in partitions:
        # A few fields may be headings, but most of a record is in its row.
        if not are_marks and _count_held(partition.model, leads[0]) < max(1, (len(leads[0]) - 1) // 2):
            continue
        rows = _assign(partition, records, leads, are_marks)
        layout = Layout(partition, records, rows, _fields_outside(records, rows))
        if layout.routes:
            layout.features = _features(layout)
            if are_marks:
                layout.features["layout_marks_clash"] = _clashes(layout, lists)
            layouts.append(layout)
    return layouts


def _count_held(row: Row, places: Places) -> int:
    return sum(any(map(row.holds, spots)) for spots in places.values())


def _assign(
    partition: Partition, records: Sequence[Places], leads: Sequence[Places], are_marks: bool
) -> list[Row | None]:
    """For each record, the row that holds most of its values and is most like the model."""
    model = partition.model.first
    rows: list[Row | None] = []
    for places in records:
        if not are_marks and places is leads[0]:
            rows.append(partition.model)
            continue
        taken = [] if are_marks else [partition.model, *filter(None, rows)]
        options: dict[Row, None] = {}
        for spots in sorted(places.values(), key=len)[:3]:
            for spot in spots[:_MOST_PLACES]:
                options |= dict.fromkeys(
                    row for row in partition.rows_around(top_of(spot)) if row.holds(spot)
                )
        previous = next((row for row in reversed(rows) if row), None)
        ranked = []
        for row in options:
            is_around_model = row.first is not model and row.has(model) and not are_kin(row.first, model)
            if row in taken or is_around_model or (are_marks and not are_kin(row.first, model)):
                continue
            is_out_of_order = bool(previous and previous.tree is row.tree and row.start < previous.start)
            is_unlike = not are_kin(row.first, model)
            # A comment holds the values of its replies, too.
            holds_a_row = (
                any(
                    row.has(other.first) and other != row
                    for other in options
                    if are_kin(other.first, model) and _count_held(other, places) == len(places)
                )
                if len(options) < 20
                else False
            )
            rank = (
                -_count_held(row, places),
                is_unlike,
                is_out_of_order and not are_marks,
                holds_a_row and row.first.depth != model.depth,
                abs(row.first.depth - model.depth),
                row.start,
            )
            ranked.append((rank, row))
        rows.append(min(ranked, key=lambda each: each[0])[1] if ranked else None)
    return rows


def _fields_outside(records: Sequence[Places], rows: Sequence[Row | None]) -> list[str]:
    outside = []
    for name in dict.fromkeys(name for places in records for name in places):
        are_held = [
            bool(row and any(map(row.holds, places[name])))
            for places, row in zip(records, rows, strict=True)
            if name in places
        ]
        if 2 * sum(are_held) < len(are_held):
            outside.append(name)
    return outside


def _features(layout: Layout) -> dict[str, float]:
    model = layout.partition.model
    wanted = sum(name not in layout.outside for places in layout.records for name in places)
    spots = [spot for held in layout.held for spot in held.values()]
    rows = list(dict.fromkeys(filter(None, layout.rows)))
    period = layout.partition.period if isinstance(layout.partition, ByRuns) else 1
    features: dict[str, float] = {
        "layout_value_in_no_row": wanted - len(spots),
        "layout_field_outside": len(layout.outside),
        "layout_part_of_a_text": fmean(not spot.is_whole for spot in spots),
        "layout_value_in_attribute": fmean(bool(spot.attribute) for spot in spots),
        "layout_rows_unlike": fmean(not are_kin(row.first, model.first) for row in rows),
        "layout_rows_nested": _nesting(layout),
        "layout_run": model.is_run,
        "layout_run_by_count": period > 1,
        "layout_run_irregular": _irregularity(model, layout.partition.neighbours()) if period > 1 else 0,
        "layout_single_text": layout.is_simple,
        "layout_in_page_furniture": any(
            each.name in ("nav", "head", "footer", "aside") for each in model.first.ancestors()
        ),
    }
    if model.is_run:
        features["layout_run_starts_late"] = _starts_late(layout)
    return features


def _nesting(layout: Layout) -> bool:
    """Whether one row holds another that does not look like a reply to it, and so is just a wrapper."""
    rows = list(dict.fromkeys(filter(None, layout.rows)))
    for one, other in combinations(sorted(rows, key=lambda row: row.start), 2):
        own, others = one.first.children[:1], other.first.children[:1]
        if one.has(other.first) and not (
            own and others and own[0].name == others[0].name and not own[0].holds(other.first)
        ):
            return True
    return False


def _irregularity(model: Row, neighbours: Sequence[Row]) -> float:
    def rhythm(row: Row) -> list[tuple[str, int, bool]]:
        return [(top.name, len(top.children), any(map(str.isdigit, top.text[:20]))) for top in row.tops]

    return fmean(rhythm(row) != rhythm(model) for row in neighbours) if neighbours else 1.0


def _starts_late(layout: Layout) -> bool:
    """Whether a record's worth of values stands before the first run, which then takes its neighbour's."""
    model = layout.partition.model
    first = min([model, *layout.partition.neighbours()], key=lambda row: row.start).first
    passed_over = first.before[-len(model.tops) :]
    later_routes = [
        route
        for route in layout.routes.values()
        if route[0] is not model.first and route[0].name != first.name
    ]
    return any(
        are_kin(top, route[0]) and has_counterpart([top], route)
        for route in later_routes
        for top in passed_over
    )


def _clashes(layout: Layout, lists: Collection[str]) -> int:
    """The pairs of marks that contradict it: one field twice in a row, or two fields in one place."""
    marks = []
    for held, row in zip(layout.held, layout.rows, strict=True):
        for name, spot in held.items():
            if row:
                route = row.route_to(spot.node)
                place = (
                    route[0].index - row.first.index,
                    *(node.index for node in route[1:]),
                    spot.attribute,
                )
                marks.append((name, row, place, spot.is_whole))
    clashes = 0
    for (name, row, place, is_whole), (other_name, other_row, other_place, _) in combinations(marks, 2):
        if name == other_name:
            clashes += row == other_row and name not in lists
        else:
            clashes += row != other_row and place == other_place and is_whole
    return clashes


def _is_complete(layout: Layout) -> bool:
    return not layout.outside and _is_sound(layout)


def _is_sound(layout: Layout) -> bool:
    faults = ("layout_value_in_no_row", "layout_marks_clash", "layout_rows_nested")
    return not any(layout.features.get(fault) for fault in faults)


def _weigh_among(layout: Layout, layouts: Sequence[Layout]) -> None:
    """Add the features that depend on the layouts around this one and inside it."""
    model, features = layout.partition.model, layout.features
    if not _is_sound(layout):
        features["layout_not_repeated"] = 1
        return
    repeats = layout.repeats
    is_same = [
        each for each in layouts if each is not layout and each.outside == layout.outside and _is_sound(each)
    ]
    if not repeats and layout.has_several_parts and not model.is_run:
        # An element inside the repeated one does as well, and may be better named.
        around = [
            each
            for each in is_same
            if not each.partition.model.is_run and each.partition.model.has(model.first) and each.repeats
        ]
        nearest = max(around, key=lambda each: each.partition.model.first.depth, default=None)
        if (
            nearest
            and nearest.partition.model.first.name != "tr"
            and model.first.depth - nearest.partition.model.first.depth <= 3
        ):
            repeats = nearest.repeats
            features["layout_inside_the_repeated"] = 1
    shown = len(set(filter(None, layout.rows)))
    features["layout_not_repeated"] = not repeats and shown < 2
    features["layout_log_of_repeats"] = log(1 + repeats)
    features["layout_tag_doubt"] = tags_of(model.first)[0].doubt
    features["layout_holds_several"] = any(
        _is_list_inside(each, layout) for each in layouts if each is not layout
    )


def _is_list_inside(inner: Layout, outer: Layout) -> bool:
    """Whether one row of the outer layout holds several records of the inner one."""
    row, part = outer.partition.model, inner.partition.model
    if not (row.has(part.first) and part.end <= row.end and (part.start, part.end) != (row.start, row.end)):
        return False
    if not _is_sound(inner) or inner.is_simple or inner.features["layout_run_by_count"]:
        return False
    if len(inner.outside) > len(outer.outside) and not (
        inner.has_several_parts and len(inner.outside) == len(outer.outside) + 1
    ):
        return False
    return any(
        row.has(each.first) and inner.fit_of(each) == 1 for each in inner.partition.neighbours()
    ) and bool(inner.repeats)
