"""Chooses how to read one field in a row: the shown rows must agree, and the other rows vote."""

from collections.abc import Sequence
from itertools import product
from math import inf

from scrapy_templates.learning.candidates.columns import Columns
from scrapy_templates.learning.candidates.proposing import Proposal, best_rule
from scrapy_templates.learning.candidates.rule import Rule
from scrapy_templates.learning.lists.fields import Candidate, FieldRule, ShownField
from scrapy_templates.learning.lists.places import Expectation, Place, expectation_of, shape_of
from scrapy_templates.learning.lists.proposals import propose_in_rows
from scrapy_templates.learning.lists.readings import template_of
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.lists.variants import varied, without_affix
from scrapy_templates.learning.lists.wording import Wording
from scrapy_templates.learning.page.tree import bare
from scrapy_templates.learning.scoring import evidence
from scrapy_templates.learning.scoring.samples import Sample, agreement
from scrapy_templates.learning.scoring.weights import WEIGHTS
from scrapy_templates.learning.scoring.wording import wording_features
from scrapy_templates.template.syntax import build

# So many rules are tried on the shown rows, and the other rows vote on so many of those that pass.
_MOST_TRIED, _MOST_VOTED_ON = 250, 40
# Rules with up to so much more doubt than the best are its rivals.
_MARGIN = 0.4
# A rule is weak in a row that adds so much doubt. Its rivals are first tried on so many of those.
_WEAK, _MOST_WEAK_ROWS = 0.3, 10
# Where no one rule does: so many rules are tried as alternatives, and so many that agree on the shown rows.
_MOST_JOINED, _MOST_OF_A_KIND = 30, 4
_MOST_ALTERNATIVES = 3
_MOST_FINALISTS = 20
# In rows: what another alternative must gain, and how much less of a shortfall is no less at all.
_LEAST_GAIN, _SAME_SHORTFALL = 0.5, 0.05


def choose_in_rows(
    shown: ShownField, others: Sequence[Row], columns: Columns, chosen: Sequence[FieldRule]
) -> FieldRule | None:
    """``others`` are rows whose values are not known, and ``chosen`` the rules of the fields so far."""
    ballot = _Ballot(shown, others, chosen)
    # If only words that the other rows lack give the value back, any words will have to do.
    for witnesses in ([*shown.rows, *others], shown.rows[:1]):
        wording = Wording(list(dict.fromkeys(witnesses)))
        for proposal in propose_in_rows(shown.name, shown.rows, shown.samples, columns, wording)[
            :_MOST_TRIED
        ]:
            ballot.consider(proposal)
        if ballot.has_winner:
            break
    return ballot.winner()


class _Ballot:
    """Tries rules one by one, and spares the work for any that cannot beat the best so far."""

    def __init__(self, shown: ShownField, others: Sequence[Row], chosen: Sequence[FieldRule]) -> None:
        self._shown, self._others, self._chosen = shown, others, chosen
        self._considered: set[object] = set()
        # The rules that agree with all that is shown and were once near the best, and those that fall short.
        self._perfect: list[FieldRule] = []
        self._imperfect: list[FieldRule] = []
        self._votes = 0
        self._best: FieldRule | None = None
        self._best_doubt = inf
        # Where the best rule finds nothing, or something odd.
        self._weak_rows: list[Row] = []
        # A value may stand in several places of its row, and each has its own like in the other rows.
        self._expectations: dict[tuple[Place, ...], Expectation] = {}

    @property
    def has_winner(self) -> bool:
        return bool(self._perfect)

    def consider(self, proposal: Proposal) -> None:
        proposed, limit = best_rule(proposal), self._best_doubt + _MARGIN
        if proposed.doubt > limit or self._votes >= _MOST_VOTED_ON or proposed.key in self._considered:
            return
        self._considered.add(proposed.key)
        # A rule that is more doubtful in itself can win only by doing better where the best is weak.
        must_do_better = self._best is not None and proposed.doubt > self._best.own_doubt + _MARGIN
        if must_do_better and not self._weak_rows:
            return
        candidate = self._candidate(proposal)
        if candidate is None or not self._is_promising(candidate):
            return
        rule = FieldRule(self._shown, [candidate])
        if rule.shortfall:
            self._imperfect.append(rule)
            return
        self._votes += 1
        if must_do_better and not self._does_better(rule):
            return
        self._add_evidence(candidate)
        if not candidate.features.get("words_of_a_value") and self._vote(rule, limit):
            self._perfect.append(rule)
            if (doubt := rule.doubt) < self._best_doubt:
                self._best, self._best_doubt = rule, doubt
                worst_first = sorted(self._others, key=lambda row: -rule.row_doubts[row])
                self._weak_rows = [row for row in worst_first if rule.row_doubts[row] >= _WEAK][
                    :_MOST_WEAK_ROWS
                ]

    def _does_better(self, rule: FieldRule) -> bool:
        expectation, best = self._expectation(rule), self._best
        if expectation is None or best is None:
            return False
        return any(
            expectation.doubt_of(rule.read(row).place) < best.row_doubts[row] for row in self._weak_rows
        )

    def winner(self) -> FieldRule | None:
        if not self._perfect:
            return self._best_of_imperfect()
        best = min(self._perfect, key=lambda rule: rule.doubt)
        rivals = [rule for rule in self._perfect if rule.doubt <= best.doubt + _MARGIN]
        best = self._with_fallback(best)
        for row in self._others:
            if any(agreement(rival.read(row).value, best.read(row).value) < 1 for rival in rivals):
                best.disputed.append(row)
        return best

    def _candidate(self, proposal: Proposal) -> Candidate | None:
        index, rule = next(iter(proposal.items()))
        if (template := template_of((build.anywhere(*rule.nodes),))) is None:
            return None
        features = {**best_rule(proposal).features, "length": len(str(template)) / 100}
        names_row = rule.pieces[0].node is self._shown.rows[index].first
        return Candidate(self._shown, proposal, template, names_row, features)

    def _is_promising(self, candidate: Candidate) -> bool:
        """Whether it gives its own row's value; or a long text with a little more, as another may want."""
        index = next(iter(candidate.rules))
        sample, given = self._shown.samples[index], candidate.read(self._shown.rows[index]).value
        if self._shown.agreement(given, sample):
            return True
        ours, theirs = bare(given), bare(sample.value)
        return len(theirs) > 40 and theirs[:20] in ours and len(ours) < 3 * len(theirs)

    def _add_evidence(self, candidate: Candidate) -> None:
        index, rule = next(iter(candidate.rules.items()))
        row, sample = self._shown.rows[index], self._shown.samples[index]
        features = candidate.features
        if len(candidate.rules) == 1:
            others = [each.stretch for each in [*self._shown.rows, *self._others] if each != row]
            features |= wording_features(rule, sample, others)
        features["row_bare_div"] = _reads_bare_div(rule)
        if not rule.anchor.startswith("in_column"):
            features["row_label_is_data"] = _spells_a_cell_of_data(rule, row)
            found = evidence.of_place(candidate.template, rule, Sample(candidate.window(row), sample.value))
            features["row_takes_another_if_missing"] = found.get("takes_another_if_missing", 0)
        if place := candidate.read(row).place:
            taken = [each for chosen in self._chosen if (each := chosen.read(row).place)]
            texts = [each.node for each in taken if not each.is_attribute]
            links = [
                spot.node for spot in sample.spots[0] if spot.attribute and any(map(spot.node.holds, texts))
            ]
            features["row_place_of_another_field"] = place in taken
            features["row_link_apart_from_its_text"] = bool(links) and place.node not in links

    def _shown_places(self, rule: FieldRule) -> tuple[Place, ...]:
        rows = [
            row for row, sample in zip(self._shown.rows, self._shown.samples, strict=True) if sample.values
        ]
        return tuple(place for row in rows if (place := rule.read(row).place))

    def _expectation(self, rule: FieldRule) -> Expectation | None:
        places = self._shown_places(rule)
        if places and places not in self._expectations:
            self._expectations[places] = expectation_of(places, [*self._shown.rows, *self._others])
        return self._expectations.get(places)

    def _vote(self, rule: FieldRule, limit: float = inf) -> bool:
        """Let the other rows add their doubts. False if the rule's doubt then passes the limit."""
        if (expectation := self._expectation(rule)) is None:
            return False
        allowance = (limit - rule.own_doubt) * len(self._others) / WEIGHTS["doubt_in_other_rows"]
        for row in self._others:
            rule.row_doubts[row] = expectation.doubt_of(rule.read(row).place)
            allowance -= rule.row_doubts[row]
            if allowance < 0:
                return False
        return True

    def _with_fallback(self, best: FieldRule) -> FieldRule:
        """Where the shown rows have words beside the value that others lack, an alternative without them."""
        silent = [row for row in self._others if not best.read(row).is_found]
        if not silent or self._was_labelled(best):
            return best
        shapes = {shape_of(place.text) for place in self._shown_places(best)}
        for proposal in varied(best.candidates[0].rules, lambda _, rule: without_affix(rule)):
            if candidate := self._candidate(proposal):
                places = [place for row in silent if (place := candidate.read(row).place)]
                joined = FieldRule(self._shown, [*best.candidates, candidate])
                looks_right = places and all(shape_of(place.text) in shapes for place in places)
                if looks_right and _can_be_joined(joined) and not joined.shortfall and self._vote(joined):
                    return joined
        return best

    def _was_labelled(self, rule: FieldRule) -> bool:
        """Whether its words tell the value from others like it, which it would take without them."""
        expectation = self._expectations[self._shown_places(rule)]
        return expectation.has_look_alikes or rule.first_rule.anchor == "after_words_with_colon"

    def _best_of_imperfect(self) -> FieldRule | None:
        """The rule that falls least short, or several of which each finds nothing in the rows of the next."""
        singles = sorted(self._imperfect, key=lambda rule: (round(rule.shortfall, 1), rule.own_doubt))
        by_kind: dict[tuple[float, ...], list[FieldRule]] = {}
        for rule in singles:
            by_kind.setdefault((*rule.candidates[0].scores, *rule.candidates[0].finds), []).append(rule)
        parts = [rule for rules in by_kind.values() for rule in rules[:_MOST_OF_A_KIND]][:_MOST_JOINED]
        best = singles[:_MOST_FINALISTS]
        while best and best[0].shortfall:
            joined = []
            for one, other in product([best[0], *parts], repeat=2):
                rule = FieldRule(self._shown, one.candidates + other.candidates)
                if rule.shortfall <= best[0].shortfall - _LEAST_GAIN and _can_be_joined(rule):
                    joined.append(rule)
            if not joined:
                break
            best = sorted(joined, key=lambda rule: (rule.shortfall, rule.own_doubt))[:_MOST_FINALISTS]
        finalists = [rule for rule in best if rule.shortfall <= best[0].shortfall + _SAME_SHORTFALL]
        return min(filter(self._vote, finalists), key=lambda rule: rule.doubt, default=None)


def _reads_bare_div(rule: Rule) -> bool:
    """Whether the value is the first ``<div>`` of another tag. A wrapper added there would be read whole."""
    return any(
        outer.opens and tag.opens and tag.node and tag.node.name == "div" and not tag.attributes
        for outer, tag, text in zip(rule.pieces, rule.pieces[1:], rule.pieces[2:], strict=False)
        if text.parts and text.captures
    )


def _spells_a_cell_of_data(rule: Rule, row: Row) -> bool:
    """Whether its label is a value that a column has in several rows, such as "Buy" among "Sell"."""
    line = row.first
    if row.is_run or line.name != "tr" or line.parent is None:
        return False
    words = {bare(part) for piece in rule.pieces for part in piece.parts or () if isinstance(part, str)}
    for cell in line.children:
        if cell.size and bare(cell.text) in words and not cell.text.endswith(":"):
            peers = [each for each in line.parent.children if len(each.children) == len(line.children)]
            column = [each.children[cell.index].text for each in peers if each.children[-1].name == "td"]
            if 1 < column.count(cell.text) < len(column):
                return True
    return False


def _can_be_joined(rule: FieldRule) -> bool:
    """An alternative starts with a tag inside the row, so none can be the row's own text or attribute."""
    for candidate in rule.candidates:
        pieces = candidate.rule.pieces
        if candidate.names_row and (pieces[0].captures or not pieces[1].opens):
            return False
    return len(rule.candidates) <= _MOST_ALTERNATIVES
