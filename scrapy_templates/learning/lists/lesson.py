"""All that the user has said of a list, sorted by row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from scrapy_templates.learning.lists.evidence import Mark, Rejection, ShownRecord
from scrapy_templates.learning.lists.kinship import are_kin, class_words
from scrapy_templates.learning.lists.layout import Layout
from scrapy_templates.learning.lists.layout_search import layout_of_marks, layout_of_records
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.spots import Spot, find_spots
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.learning.scoring.samples import UNKNOWN, Sample, members
from scrapy_templates.markup import collapse


@dataclass
class Lesson:
    """``values`` has the shown rows, each with what is known of its fields."""

    layout: Layout
    fields: list[str]
    # Marks may be in any row, while records are the first ones.
    is_marked: bool = False
    # The list fields of which only some members are known.
    partly_shown: set[str] = field(default_factory=set)
    values: dict[Row, dict[str, Any]] = field(default_factory=dict)
    # For each member of those values, the places where it may be.
    spots: dict[Row, dict[str, list[list[Spot]]]] = field(default_factory=dict)
    # For each field, the elements whose value is a wrong one, each with its row.
    wrong: dict[str, list[tuple[Row, Node]]] = field(default_factory=dict)
    # What the user has called no record.
    rejected: list[Row] = field(default_factory=list)

    @property
    def rows(self) -> list[Row]:
        return list(self.values)

    def show(self, row: Row, name: str, value: Any, spots: list[list[Spot]]) -> None:
        self.values.setdefault(row, {})[name] = value
        self.spots.setdefault(row, {})[name] = spots

    def sample(self, row: Row, name: str) -> Sample:
        """One field of one row, with its places in that row."""
        values = self.values[row]
        if name not in values:
            return Sample(row.stretch, UNKNOWN, [])
        spots = []
        for value, places in zip(members(values[name]), self.spots[row][name], strict=False):
            held = list(filter(row.holds, places))
            # The search of a whole page gives up on a very common value before it reaches a late row.
            spots.append(held or find_spots(row.tree, value, row.first, row.tops[-1]))
        beside = [each for other, value in values.items() if other != name for each in members(value)]
        return Sample(row.stretch, values[name], spots, beside=beside)


def lesson_of_records(records: Sequence[ShownRecord]) -> Lesson | None:
    """None if the values are in no rows."""
    spots = [{name: _spots_of(record, name) for name in record.values} for record in records]
    places = [{name: next(filter(None, each)) for name, each in own.items() if any(each)} for own in spots]
    lists = {name for record in records for name, value in record.values.items() if isinstance(value, list)}
    layout = layout_of_records(places, lists)
    if layout is None:
        return None
    lesson = Lesson(layout, list(dict.fromkeys(name for record in records for name in record.values)))
    for record, own, row in zip(records, spots, layout.rows, strict=True):
        for name, value in record.values.items():
            if row:
                lesson.show(row, name, members(value) if name in lists else value, own[name])
    return lesson


def lesson_of_marks(marks: Sequence[Mark], rejections: Sequence[Rejection]) -> Lesson | None:
    """None if the marks are in no element that is one of several."""
    list_fields = {mark.field for mark in marks if mark.is_member}
    layout = layout_of_marks([(mark.field, mark.spot) for mark in marks], list_fields)
    if layout is None or layout.features["layout_not_repeated"]:
        return None
    lesson = Lesson(layout, list(dict.fromkeys(mark.field for mark in marks)), is_marked=True)
    for mark, row in zip(marks, layout.rows, strict=True):
        if row and mark.field not in layout.outside:
            _add_mark(lesson, mark, row)
    for mark in marks:
        if mark.field in layout.outside:
            lesson.show(_row_below(lesson, mark.spot.node), mark.field, mark.value, [[mark.spot]])
    for rejection in rejections:
        _add_rejection(lesson, rejection)
    return lesson


def _spots_of(record: ShownRecord, name: str) -> list[list[Spot]]:
    return [find_spots(record.tree, value) for value in members(record.values[name])]


def _add_mark(lesson: Lesson, mark: Mark, row: Row) -> None:
    if not mark.is_member:
        lesson.show(row, mark.field, mark.value, [[mark.spot]])
        return
    known: dict[Spot, Any] = dict(_like_members(mark.spot, row))
    if not known:
        lesson.partly_shown.add(mark.field)
    if earlier := lesson.spots.get(row, {}).get(mark.field):
        known |= zip((spots[0] for spots in earlier), lesson.values[row][mark.field], strict=True)
    known[mark.spot] = mark.value
    ordered = sorted(known, key=lambda spot: (spot.node.start, spot.first))
    lesson.show(row, mark.field, [known[spot] for spot in ordered], [[spot] for spot in ordered])


def _like_members(spot: Spot, row: Row) -> Iterator[tuple[Spot, str]]:
    """The values of a row that are reached by the same tags and classes as a marked one."""

    def way_to(node: Node) -> list[tuple[str, frozenset[str]]]:
        return [(each.name, class_words(each)) for each in row.route_to(node)]

    if not spot.is_whole or spot.filters:
        return
    for node in row.nodes():
        if node.name != spot.node.name or way_to(node) != way_to(spot.node):
            continue
        if spot.attribute and (value := collapse(node.attributes.get(spot.attribute, ""))):
            yield Spot(node, 0, len(value), spot.attribute), value
        elif node.size and not spot.attribute:
            yield Spot(node, node.first, node.last), node.text


def _row_below(lesson: Lesson, heading: Node) -> Row:
    """The first row below a heading, or else any shown row."""
    layout = lesson.layout
    rows = layout.partition.rows_on(heading.tree, lesson.rows)
    return next(
        (row for row in rows if row.start > heading.start and layout.fit_of(row) == 1), lesson.rows[0]
    )


def _add_rejection(lesson: Lesson, rejection: Rejection) -> None:
    layout, node = lesson.layout, rejection.node
    around = layout.partition.rows_around(node)
    row = next((each for each in around if are_kin(each.first, layout.model.first)), None)
    if rejection.field is None:
        lesson.rejected.append(row if row and row not in lesson.values else Row((node,)))
    elif row and rejection.has_none:
        lesson.show(row, rejection.field, None, [])
    elif row:
        lesson.wrong.setdefault(rejection.field, []).append((row, node))
