"""Chooses how to read one field in a row: the shown rows must agree, and the other rows vote."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import exp, inf
from statistics import fmean
from typing import Any

from scrapy_templates.learning.candidates.columns import Columns
from scrapy_templates.learning.candidates.pieces import nodes_of
from scrapy_templates.learning.candidates.proposing import Proposal, best_rule
from scrapy_templates.learning.candidates.rule import Rule
from scrapy_templates.learning.lists.places import Expectation, Place, expectation_of
from scrapy_templates.learning.lists.proposals import propose_in_rows
from scrapy_templates.learning.lists.readings import Reading, reading_of
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node, bare
from scrapy_templates.learning.scoring import evidence
from scrapy_templates.learning.scoring.samples import Sample, Stretch, agreement, compiled, members
from scrapy_templates.learning.scoring.weights import WEIGHTS, doubt_of
from scrapy_templates.learning.scoring.wording import wording_features
from scrapy_templates.markup import collapse
from scrapy_templates.template import Template
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Nodes
from scrapy_templates.template.syntax.printer import to_source

# So many rules are tried on the shown rows, and so many of those that pass on the other rows.
_MOST_TRIED, _MOST_VOTED_ON = 250, 40
# Rules with up to so much more doubt than the best are its runners-up.
_MARGIN = 0.4
_MOST_ALTERNATIVES = 3
_MOST_JOINED = 30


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
    def alternatives(self) -> list[Nodes]:
        return [nodes_of(candidate.rule.pieces) for candidate in self.candidates]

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
        mean = fmean(self.row_doubts.values()) if self.row_doubts else 0
        return self.own_doubt + WEIGHTS["doubt_in_other_rows"] * mean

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


def choose_in_rows(shown: ShownField, others: Sequence[Row], columns: Columns) -> FieldRule | None:
    """``others`` are rows of the same list whose values are not known."""
    places = [
        _place_of(sample, row)
        for row, sample in zip(shown.rows, shown.samples, strict=True)
        if any(sample.spots)
    ]
    if not places:
        return None
    ballot = _Ballot(shown, others, places)
    for proposal in propose_in_rows(shown.name, shown.rows, shown.samples, columns)[:_MOST_TRIED]:
        ballot.consider(proposal)
    return ballot.winner()


def _place_of(sample: Sample, row: Row) -> Place:
    spot: Spot = next(spots for spots in sample.spots if spots)[0]
    text = (
        collapse(spot.node.attributes[spot.attribute])[spot.first : spot.last]
        if spot.attribute
        else str(sample.values[0])
    )
    return Place(row, spot.node, bool(spot.attribute), text)


class _Ballot:
    """Tries rules one by one, and spares the work for any that cannot beat the best so far."""

    def __init__(self, shown: ShownField, others: Sequence[Row], places: Sequence[Place]) -> None:
        self._shown, self._others = shown, others
        self._voted_on: list[FieldRule] = []
        self._imperfect: list[FieldRule] = []
        self._votes = 0
        self._best_doubt = inf
        # A value may stand in several places of its row, and each has its own look-alikes in the others.
        self._expectations: dict[tuple[Place, ...], tuple[Expectation, dict[Place, float]]] = {}

    def consider(self, proposal: Proposal) -> None:
        if best_rule(proposal).doubt > self._best_doubt + _MARGIN or self._votes >= _MOST_VOTED_ON:
            return
        if (candidate := self._candidate(proposal)) is None:
            return
        rule = FieldRule(self._shown, [candidate])
        if rule.shortfall:
            self._imperfect.append(rule)
            return
        self._votes += 1
        self._add_evidence(candidate)
        if self._vote(rule, self._best_doubt + _MARGIN):
            self._voted_on.append(rule)
            self._best_doubt = min(self._best_doubt, rule.doubt)

    def winner(self) -> FieldRule | None:
        if not self._voted_on:
            return self._best_of_imperfect()
        best = min(self._voted_on, key=lambda rule: rule.doubt)
        rivals = [rule for rule in self._voted_on if rule.doubt <= best.doubt + _MARGIN]
        for row in self._others:
            if any(agreement(rival.read(row).value, best.read(row).value) < 1 for rival in rivals):
                best.disputed.append(row)
        return best

    def _candidate(self, proposal: Proposal) -> Candidate | None:
        index, rule = next(iter(proposal.items()))
        row = self._shown.rows[index]
        try:
            template = compiled(to_source([build.anywhere(*rule.nodes)]))
        except ValueError:
            return None
        if template is None:
            return None
        features = {**best_rule(proposal).features, "length": len(str(template)) / 100}
        candidate = Candidate(self._shown, proposal, template, rule.pieces[0].node is row.first, features)
        given = candidate.read(row).value
        return (
            candidate
            if self._shown.agreement(given, self._shown.samples[index])
            or _holds_most(given, self._shown.samples[index].value)
            else None
        )

    def _add_evidence(self, candidate: Candidate) -> None:
        index, rule = next(iter(candidate.rules.items()))
        row, sample = self._shown.rows[index], self._shown.samples[index]
        if len(candidate.rules) == 1:
            others = [each.stretch for each in [*self._shown.rows, *self._others] if each != row]
            candidate.features |= wording_features(rule, sample, others)
        if not rule.anchor.startswith("in_column"):
            within = Sample(candidate.window(row), sample.value)
            takes_another = evidence.of_place(candidate.template, rule, within).get(
                "takes_another_if_missing", 0
            )
            candidate.features["row_takes_another_if_missing"] = takes_another

    def _vote(self, rule: FieldRule, limit: float = inf) -> bool:
        """Let the other rows add their doubts. False if those pass the limit."""
        readings = [
            rule.read(row)
            for row, sample in zip(self._shown.rows, self._shown.samples, strict=True)
            if sample.values
        ]
        places = tuple(reading.place for reading in readings if reading.place)
        if not places:
            return False
        if places not in self._expectations:
            self._expectations[places] = expectation_of(places, [*self._shown.rows, *self._others]), {}
        expectation, known = self._expectations[places]
        allowance = (limit - rule.own_doubt) * len(self._others) / WEIGHTS["doubt_in_other_rows"]
        for row in self._others:
            place = rule.read(row).place
            if place and place not in known:
                known[place] = min(expectation.oddness(place), WEIGHTS["place_worst"])
            rule.row_doubts[row] = known[place] if place else WEIGHTS["place_missing"]
            allowance -= rule.row_doubts[row]
            if allowance < 0:
                return False
        return True

    def _best_of_imperfect(self) -> FieldRule | None:
        """The rule that falls least short, or several of which each finds nothing in the rows of the next."""
        singles = sorted(self._imperfect, key=lambda rule: (round(rule.shortfall, 1), rule.own_doubt))
        by_scores: dict[tuple[object, ...], list[FieldRule]] = {}
        for rule in singles:
            by_scores.setdefault((*rule.candidates[0].scores, *rule.candidates[0].finds), []).append(rule)
        varied = [rule for rules in by_scores.values() for rule in rules[:4]][:_MOST_JOINED]
        best = singles[: _MOST_VOTED_ON // 2]
        for _ in range(_MOST_ALTERNATIVES - 1):
            if not best or not best[0].shortfall:
                break
            joined = [
                FieldRule(self._shown, one.candidates + other.candidates)
                for one in [best[0], *varied]
                for other in [best[0], *varied]
            ]
            joined = [
                rule for rule in joined if rule.shortfall <= best[0].shortfall - 0.5 and _can_be_joined(rule)
            ]
            if not joined:
                break
            best = sorted(joined, key=lambda rule: (rule.shortfall, rule.own_doubt))[: _MOST_VOTED_ON // 2]
        finalists = [rule for rule in best if rule.shortfall <= best[0].shortfall + 0.05 and self._vote(rule)]
        return min(finalists, key=lambda rule: rule.doubt, default=None)


def _can_be_joined(rule: FieldRule) -> bool:
    """An alternative starts with a tag inside the row, so none can be the row's own text or attribute."""
    for candidate in rule.candidates:
        pieces = candidate.rule.pieces
        if candidate.names_row and (pieces[0].captures or not pieces[1].opens):
            return False
    return len(rule.candidates) <= _MOST_ALTERNATIVES


def _holds_most(given: Any, wanted: Any) -> bool:
    """Whether it is a long text with a little more in it, which may be all that another row wants."""
    ours, theirs = bare(given), bare(wanted)
    return len(theirs) > 40 and theirs[:20] in ours and len(ours) < 3 * len(theirs)
