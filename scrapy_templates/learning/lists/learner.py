"""Learns the template of a list: finds its rows, chooses each field's rule, and tries whole templates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from scrapy_templates.learning.candidates.columns import Columns
from scrapy_templates.learning.lists.drafts import drafts_of
from scrapy_templates.learning.lists.evidence import Mark, Rejection, ShownRecord
from scrapy_templates.learning.lists.fields import FieldRule, ShownField
from scrapy_templates.learning.lists.headings import fields_outside
from scrapy_templates.learning.lists.left_out import left_out
from scrapy_templates.learning.lists.lesson import Lesson, lesson_of_marks, lesson_of_records
from scrapy_templates.learning.lists.restating import restate_in_one_row
from scrapy_templates.learning.lists.roster import Roster, take_roster
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.lists.trial import Trial
from scrapy_templates.learning.lists.voting import choose_in_rows
from scrapy_templates.learning.page.tree import Node, Tree
from scrapy_templates.learning.scoring.samples import UNKNOWN
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.nodes import Nodes
from scrapy_templates.template.syntax.printer import to_source

# No rows vote on a field that stands outside them.
_CONFIDENCE_OUTSIDE = 0.5


@dataclass
class LearnedList:
    """A template for a list, with what is known of its worth."""

    # Its alternatives, as ``to_source`` takes them.
    nodes: Sequence[Nodes]
    # The fields that could not be learned.
    missing: list[str]
    # For each of the others, from 0 to 1.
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


def learn_list(records: Sequence[ShownRecord], *, pages: Sequence[Tree] = ()) -> LearnedList | None:
    """None if the records are not rows of one list. ``pages`` are further pages of it, with no values."""
    lesson = lesson_of_records(records)
    return _learn(lesson, pages) if lesson else None


def learn_list_from_marks(
    marks: Sequence[Mark], *, rejections: Sequence[Rejection] = (), pages: Sequence[Tree] = ()
) -> LearnedList | None:
    """None if the marks are in no list."""
    lesson = lesson_of_marks(marks, rejections)
    more_pages = [*pages, *(rejection.node.tree for rejection in rejections)]
    return _learn(lesson, more_pages) if lesson else None


def _learn(lesson: Lesson, pages: Sequence[Tree]) -> LearnedList | None:
    roster, rules = _rows_and_rules(lesson, pages)
    if not rules:
        return None
    outside = fields_outside(lesson, roster)
    outcome = Trial(rules, roster, outside).best(drafts_of(rules, roster))
    if outcome is None:
        return None
    confidences = {rule.name: rule.confidence for rule in rules}
    learned = [name for name in lesson.fields if name in outcome.template.fields]
    return LearnedList(
        nodes=outcome.alternatives,
        missing=[name for name in lesson.fields if name not in learned],
        confidence={name: confidences.get(name, _CONFIDENCE_OUTSIDE) for name in learned},
        doubtful={rule.name: row.first for rule in rules if (row := rule.doubtful_row)},
        shown=roster.shown,
    )


def _rows_and_rules(lesson: Lesson, pages: Sequence[Tree]) -> tuple[Roster, list[FieldRule]]:
    rows = lesson.rows
    columns = Columns([row.first for row in rows], lesson.fields)
    roster = take_roster(lesson, columns, pages)
    in_attributes = {name for name, _, spot in lesson.layout.held if spot.attribute}
    names = [name for name in lesson.fields if name not in lesson.layout.outside]
    rules: list[FieldRule] = []
    # Texts come first, so that a link's address can be read from the tag of its text.
    for name in sorted(names, key=lambda name: name in in_attributes):
        samples = [lesson.sample(row, name) for row in rows]
        shown = ShownField(name, rows, samples, lesson.wrong.get(name, ()), name in lesson.partly_shown)
        unknown = [row for row, sample in zip(rows, samples, strict=True) if sample.value is UNKNOWN]
        if rule := choose_in_rows(shown, [*unknown, *roster.tried], columns, rules):
            rules.append(rule)
    if rules:
        restate_in_one_row(rules, columns)
    return roster, sorted(rules, key=lambda rule: names.index(rule.name))
