"""One field of a list: what has been shown of it, and the rules that read it in a row."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import exp
from statistics import fmean
from typing import Any

from scrapy_templates.learning.candidates.proposing import Proposal, best_rule
from scrapy_templates.learning.candidates.rule import Rule
from scrapy_templates.learning.lists.readings import Reading, reading_of
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.learning.scoring.samples import Sample, Stretch, agreement, members
from scrapy_templates.learning.scoring.weights import WEIGHTS, doubt_of
from scrapy_templates.template import Template


@dataclass
class ShownField:
    """What is known of one field. ``samples`` has an entry for each of ``rows``."""

    name: str
    rows: Sequence[Row]
    samples: Sequence[Sample]
    # Elements whose value is a wrong one, each with its row.
    wrong: Sequence[tuple[Row, Node]] = ()
    # Whether the shown members of a list are only some of them.
    shows_some_members: bool = False

    @property
    def judged_rows(self) -> list[Row]:
        return [*self.rows, *(row for row, _ in self.wrong)]

    def agreement(self, given: Any, sample: Sample) -> float:
        if self.shows_some_members and sample.values:
            return fmean(any(agreement(each, value) for each in members(given)) for value in sample.values)
        return agreement(given, sample.value)


@dataclass(eq=False)
class Candidate:
    """A rule that the matcher can run, as each shown row that suggests it has it."""

    shown: ShownField
    rules: Proposal
    template: Template
    # Whether the rule begins with the tag of the row, or the first tag of a run.
    names_row: bool
    features: dict[str, float] = field(default_factory=dict)

    @property
    def rule(self) -> Rule:
        return best_rule(self.rules)

    def window(self, row: Row) -> Stretch:
        start = row.start if self.names_row or row.is_run else row.first.inside
        return Stretch(row.first, row.tops[-1], start, row.end)

    def read(self, row: Row) -> Reading:
        return reading_of(self.template, row, self.window(row).start)

    @cached_property
    def scores(self) -> list[float]:
        """For each of ``shown.judged_rows``, 1 if the rule agrees with what the user has said of it."""
        shown = self.shown
        scores = []
        for row, sample in zip(shown.rows, shown.samples, strict=True):
            scores.append(shown.agreement(self.read(row).value, sample))
        for row, node in shown.wrong:
            place = self.read(row).place
            scores.append(float(not (place and node.holds(place.node) and place.node.size == node.size)))
        return scores

    @cached_property
    def finds(self) -> list[bool]:
        """For each of those rows, whether it finds anything."""
        return [self.read(row).is_found for row in self.shown.judged_rows]


@dataclass(eq=False)
class FieldRule:
    """How a field is read: by one rule, or by the first of several that finds something."""

    shown: ShownField
    candidates: list[Candidate]
    # The doubt of what it finds, or of its finding nothing, in each row that is not shown.
    row_doubts: dict[Row, float] = field(default_factory=dict)
    # Rows in which a rule that is nearly as good finds something else.
    disputed: list[Row] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.shown.name

    @property
    def first_rule(self) -> Rule:
        return self.candidates[0].rule

    def read(self, row: Row) -> Reading:
        for candidate in self.candidates:
            if (reading := candidate.read(row)).is_found:
                break
        return reading

    @cached_property
    def shortfall(self) -> float:
        """How much of what the user has said it gets wrong, in rows."""
        shortfall = 0.0
        for index in range(len(self.candidates[0].scores)):
            finder = next((each for each in self.candidates if each.finds[index]), self.candidates[-1])
            shortfall += 1 - finder.scores[index]
        return round(shortfall, 2)

    @property
    def own_doubt(self) -> float:
        return sum(doubt_of(candidate.features) for candidate in self.candidates)

    @property
    def doubt(self) -> float:
        found = [doubt for row, doubt in self.row_doubts.items() if self.read(row).is_found]
        features = {
            "doubt_in_other_rows": fmean(self.row_doubts.values()) if self.row_doubts else 0,
            "doubt_in_oddest_row": max(found, default=0),
            "missing_from_any_row": len(found) < len(self.row_doubts),
        }
        return self.own_doubt + doubt_of(features)

    @property
    def confidence(self) -> float:
        """From 0 to 1. It rises with the examples, and falls with odd finds and with rivals that disagree."""
        if self.shortfall:
            return 0.0
        examples = sum(bool(sample.values) for sample in self.shown.samples)
        rows = len(self.row_doubts)
        if not rows:
            return 1 - 0.5**examples
        risk = 0.2 + fmean(self.row_doubts.values()) / 2 + bool(self.disputed) / 4 + len(self.disputed) / rows
        return exp(-risk / examples)

    @property
    def doubtful_row(self) -> Row | None:
        """The row whose true value would teach most."""
        if self.disputed:
            return self.disputed[0]
        worst = max(self.row_doubts, key=self.row_doubts.__getitem__, default=None)
        return worst if worst and self.row_doubts[worst] >= WEIGHTS["place_missing"] else None
