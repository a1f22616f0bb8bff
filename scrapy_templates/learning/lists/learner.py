"""Learns the template of a list, from records that are shown by their values or from marks on the page."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from scrapy_templates.learning.candidates.columns import Columns
from scrapy_templates.learning.lists.drafts import drafts_of
from scrapy_templates.learning.lists.evidence import Mark, Rejection, ShownRecord
from scrapy_templates.learning.lists.fields import FieldRule, ShownField, choose_in_rows
from scrapy_templates.learning.lists.headings import headings_of, heads_a_group, page_field, spot_above
from scrapy_templates.learning.lists.kinship import are_kin, class_words
from scrapy_templates.learning.lists.layouts import Layout, find_layout, known_layout
from scrapy_templates.learning.lists.left_out import left_out
from scrapy_templates.learning.lists.roster import Roster, take_roster
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.lists.trial import Trial
from scrapy_templates.learning.page.spots import Spot, find_spots
from scrapy_templates.learning.page.tree import Node, Tree
from scrapy_templates.learning.scoring.samples import UNKNOWN, Sample, members
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.nodes import Nodes
from scrapy_templates.template.syntax.printer import to_source


@dataclass
class LearnedList:
    """A template for a list, with what is known of its worth."""

    # Its alternatives, as ``to_source`` takes them.
    nodes: tuple[Nodes, ...]
    # The fields that could not be learned.
    missing: list[str]
    confidence: dict[str, float]
    # For each field that is in doubt, the row whose value would teach most.
    doubtful: dict[str, Node]
    shown: Sequence[Row]

    @property
    def source(self) -> str:
        return to_source(*self.nodes, readable=True) + "\n"

    @cached_property
    def left_out(self) -> list[Node]:
        """The elements of the first page that are built like its records, and give none."""
        return left_out(Template(self.source), self.shown)


@dataclass
class _Lesson:
    """All that the user has said, sorted by row."""

    layout: Layout
    fields: list[str]
    values: dict[Row, dict[str, Any]] = field(default_factory=dict)
    # For each member of a value, the places where it may be.
    spots: dict[Row, dict[str, list[list[Spot]]]] = field(default_factory=dict)
    wrong: dict[str, list[tuple[Row, Node]]] = field(default_factory=dict)
    rejected: list[Row] = field(default_factory=list)
    is_marked: bool = False


def learn_list(
    records: Sequence[ShownRecord], *, pages: Sequence[Tree] = (), may_enclose: bool = True
) -> LearnedList | None:
    """None if the records are not rows of one list. ``pages`` are further pages of it, with no values."""
    lesson = _lesson_of_records(records)
    return _learn(lesson, pages, may_enclose) if lesson else None


def record_nodes(records: Sequence[ShownRecord]) -> Nodes | None:
    """The pattern of one record alone, for the caller to put in a group."""
    lesson = _lesson_of_records(records)
    if lesson is None:
        return None
    columns = _columns(lesson)
    roster = take_roster(
        lesson.layout, list(lesson.values), columns, _trees(lesson, ()), (), shows_first=True
    )
    rules = _choose_rules(lesson, roster, columns)
    for draft in drafts_of(rules, roster, may_enclose=False) if rules else ():
        with suppress(ValueError):
            return draft.record()
    return None


def learn_list_from_marks(
    marks: Sequence[Mark], *, rejections: Sequence[Rejection] = (), pages: Sequence[Tree] = ()
) -> LearnedList | None:
    """None if the marks are in no list."""
    layout = find_layout(
        [{mark.field: [mark.spot]} for mark in marks],
        are_marks=True,
        lists={mark.field for mark in marks if mark.is_member},
    )
    if layout is None or layout.features["layout_not_repeated"]:
        return None
    lesson = _Lesson(layout, list(dict.fromkeys(mark.field for mark in marks)), is_marked=True)
    for mark, row in zip(marks, layout.rows, strict=True):
        if row and mark.field not in layout.outside:
            _add_mark(lesson, mark, row)
    for rejection in rejections:
        _add_rejection(lesson, rejection)
    for mark in marks:
        if mark.field in layout.outside:
            _add_mark_above(lesson, mark)
    more_pages = [*pages, *(rejection.node.tree for rejection in rejections)]
    return _learn(lesson, more_pages, may_enclose=True)


def warn_of_left_out(learned: LearnedList) -> None:
    """Only the user knows whether they are more of the list, or another one."""
    if nodes := learned.left_out:
        warnings.warn(
            f"the template leaves out {len(nodes)} of the page's elements that are built like its records, "
            f"such as {nodes[0].text[:60]!r}; if you want them, loosen the template's outer tags",
            stacklevel=4,
        )


def _lesson_of_records(records: Sequence[ShownRecord]) -> _Lesson | None:
    spots = [{name: _spots_of(record, name) for name in record.values} for record in records]
    places = [
        {name: next(filter(None, each)) for name, each in record.items() if any(each)} for record in spots
    ]
    if records and all(record.row for record in records):
        layout = known_layout(places, [record.row for record in records])
    else:
        layout = find_layout(places)
    if layout is None:
        return None
    lesson = _Lesson(layout, list(dict.fromkeys(name for record in records for name in record.values)))
    lists = {name for record in records for name, value in record.values.items() if isinstance(value, list)}
    for record, own_spots, row in zip(records, spots, layout.rows, strict=True):
        if row:
            lesson.values[row] = {
                name: members(value) if name in lists else value
                for name, value in record.values.items()
                if value is not UNKNOWN
            }
            lesson.spots[row] = own_spots
    return lesson


def _spots_of(record: ShownRecord, name: str) -> list[list[Spot]]:
    if name in record.spots:
        return [[spot] for spot in record.spots[name]]
    within = (record.row[0], record.row[0]) if len(record.row) == 1 else ()
    return [find_spots(record.tree, value, *within) for value in members(record.values[name])]


def _add_mark(lesson: _Lesson, mark: Mark, row: Row) -> None:
    values, spots = lesson.values.setdefault(row, {}), lesson.spots.setdefault(row, {})
    if not mark.is_member:
        values[mark.field], spots[mark.field] = mark.value, [[mark.spot]]
        return
    known = {
        each[0]: value
        for each, value in zip(spots.get(mark.field, []), values.get(mark.field, []), strict=True)
    }
    known = dict(_like_members(mark.spot, row)) | known | {mark.spot: mark.value}
    ordered = sorted(known, key=lambda spot: (spot.node.start, spot.first))
    values[mark.field], spots[mark.field] = [known[spot] for spot in ordered], [[spot] for spot in ordered]


def _like_members(spot: Spot, row: Row) -> Iterator[tuple[Spot, str]]:
    """The texts of a row that are reached by the same tags and classes as a marked one."""

    def way_to(node: Node) -> list[tuple[str, frozenset[str]]]:
        return [(each.name, class_words(each)) for each in row.route_to(node)]

    if spot.is_whole and not (spot.attribute or spot.filters):
        for node in row.nodes():
            if node.name == spot.node.name and node.size and way_to(node) == way_to(spot.node):
                yield Spot(node, node.first, node.last), node.text


def _add_mark_above(lesson: _Lesson, mark: Mark) -> None:
    """A heading is shown for the first row below it."""
    shown = list(lesson.values)
    rows = lesson.layout.partition.rows_on(mark.spot.node.tree, shown)
    below = [row for row in rows if row.start > mark.spot.node.start and lesson.layout.fit_of(row) >= 0.5]
    row = next(iter(below), shown[0])
    lesson.values.setdefault(row, {})[mark.field] = mark.value
    lesson.spots.setdefault(row, {})[mark.field] = [[mark.spot]]


def _add_rejection(lesson: _Lesson, rejection: Rejection) -> None:
    model, node = lesson.layout.partition.model, rejection.node
    around = lesson.layout.partition.rows_around(node)
    row = next((each for each in around if are_kin(each.first, model.first)), None)
    if rejection.field is None:
        lesson.rejected.append(row if row and row not in lesson.values else Row((node,)))
    elif row and rejection.has_none:
        lesson.values.setdefault(row, {})[rejection.field] = None
        lesson.spots.setdefault(row, {})[rejection.field] = []
    elif row:
        lesson.wrong.setdefault(rejection.field, []).append((row, node))


def _trees(lesson: _Lesson, pages: Sequence[Tree]) -> list[Tree]:
    return list(dict.fromkeys([*(row.tree for row in lesson.values), *pages]))


def _columns(lesson: _Lesson) -> Columns:
    return Columns([row.first for row in lesson.values], lesson.fields)


def _learn(lesson: _Lesson, pages: Sequence[Tree], may_enclose: bool) -> LearnedList | None:
    columns = _columns(lesson)
    roster = take_roster(
        lesson.layout,
        list(lesson.values),
        columns,
        _trees(lesson, pages),
        lesson.rejected,
        shows_first=not lesson.is_marked,
    )
    rules = _choose_rules(lesson, roster, columns)
    if not rules:
        return None
    of_page, above = [], {}
    for name in lesson.layout.outside:
        spots = {
            row: spot
            for row, each in lesson.spots.items()
            if each.get(name) and (spot := spot_above(row, each[name][0]))
        }
        if spots and may_enclose and heads_a_group(spots, roster):
            above[name] = spots
        elif group := page_field(
            name, {row: each[name] for row, each in lesson.values.items() if name in each}
        ):
            of_page.append(group)
    headings = []
    if headed := next(
        (row for row in lesson.values if above and all(row in spots for spots in above.values())), None
    ):
        headings = list(
            headings_of(
                headed, {name: (spots[headed], lesson.values[headed][name]) for name, spots in above.items()}
            )
        )
    wanted_above = {
        row: {name: values[name] for name in above if name in values and headings}
        for row, values in lesson.values.items()
    }
    outcome = Trial(rules, roster, wanted_above).best(drafts_of(rules, roster, may_enclose), headings)
    if outcome is None:
        return None
    nodes = (*of_page, *outcome.nodes)
    learned = Template(to_source(nodes)).fields
    confidence = {name: 0.5 for name in lesson.fields if name in learned} | {
        rule.name: rule.confidence for rule in rules if rule.name in learned
    }
    doubtful = {rule.name: row.first for rule in rules if (row := rule.doubtful_row)}
    return LearnedList(
        (nodes,), [name for name in lesson.fields if name not in learned], confidence, doubtful, roster.shown
    )


def _choose_rules(lesson: _Lesson, roster: Roster, columns: Columns) -> list[FieldRule]:
    rules = []
    rows = list(lesson.values)
    for name in lesson.fields:
        if name in lesson.layout.outside:
            continue
        samples = [_sample(lesson, row, name) for row in rows]
        shown = ShownField(
            name,
            rows,
            samples,
            lesson.wrong.get(name, ()),
            lesson.is_marked and any(isinstance(each.value, list) for each in samples),
        )
        unknown = [row for row, sample in zip(rows, samples, strict=True) if sample.value is UNKNOWN]
        others = list(dict.fromkeys([*unknown, *(row for row in roster.tried if row not in lesson.values)]))
        if rule := choose_in_rows(shown, others, columns):
            rules.append(rule)
    return rules


def _sample(lesson: _Lesson, row: Row, name: str) -> Sample:
    values = lesson.values[row]
    if name not in values:
        return Sample(row.stretch, UNKNOWN, [])
    spots = []
    for value, places in zip(members(values[name]), lesson.spots[row][name], strict=False):
        # The search of a whole page gives up on a very common value before it reaches a late row.
        spots.append(
            list(filter(row.holds, places))
            or list(filter(row.holds, find_spots(row.tree, value, row.first, row.tops[-1])))
        )
    beside = [each for other, value in values.items() if other != name for each in members(value)]
    return Sample(row.stretch, values[name], spots, beside=beside)
