"""Ranks a field's rules: the examples propose them, the real matcher checks them, and the weights decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import fmean
from typing import Any

from scrapy_templates.learning.candidates.proposing import Proposal, best_rule, propose, propose_paths
from scrapy_templates.learning.candidates.rule import Rule
from scrapy_templates.learning.page.tree import bare
from scrapy_templates.learning.scoring import evidence
from scrapy_templates.learning.scoring.samples import Sample, Stretch, agreement, compiled, members
from scrapy_templates.learning.scoring.trials import reads_spot, value_in
from scrapy_templates.learning.scoring.weights import doubt_of
from scrapy_templates.learning.scoring.wording import wording_features
from scrapy_templates.template import Template
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Nodes
from scrapy_templates.template.syntax.printer import to_source

# Rules with up to so much more doubt than the best are still ranked, as its runners-up.
_MARGIN = 0.5
_MOST_PATHS = 3
_MOST_ALTERNATIVES = 3
# Alternatives with more doubt than this between them fit the examples only by chance.
_MOST_DOUBT_OF_ALTERNATIVES = 12


@dataclass(eq=False)
class Candidate:
    """A rule that the matcher has tried. ``values`` and ``scores`` have an entry for each sample."""

    field: str
    samples: Sequence[Sample]
    rules: Proposal
    # The rule in an ``<anywhere>``.
    template: Template
    values: list[Any]
    # 1 where it gives back the sample, 0 where it does not, and for a list the share of its members.
    scores: list[float]
    other_values: list[Any]
    features: dict[str, float]

    @property
    def rule(self) -> Rule:
        return best_rule(self.rules)

    @property
    def nodes(self) -> Nodes:
        return self.rule.nodes

    @property
    def source(self) -> str:
        return to_source(self.nodes)

    @cached_property
    def doubt(self) -> float:
        return doubt_of(self.features)


@dataclass(eq=False)
class Choice:
    """How a field is read: by one rule, or by the first of several that finds something."""

    candidates: list[Candidate]

    @property
    def field(self) -> str:
        return self.candidates[0].field

    @property
    def rule(self) -> Rule:
        return self.candidates[0].rule

    @property
    def rules(self) -> Proposal:
        return self.candidates[0].rules

    @property
    def alternatives(self) -> tuple[Nodes, ...]:
        return tuple(candidate.nodes for candidate in self.candidates)

    @property
    def doubt(self) -> float:
        return sum(candidate.doubt for candidate in self.candidates)

    @cached_property
    def scores(self) -> list[float]:
        scores = []
        for index in range(len(self.candidates[0].scores)):
            finders = (each for each in self.candidates if members(each.values[index]))
            scores.append(next(finders, self.candidates[-1]).scores[index])
        return scores


def choose(
    field: str, samples: Sequence[Sample], others: Sequence[Stretch] = (), effort: int = 120
) -> Choice | None:
    """The best way to read a field. The arguments are those of ``rank``."""
    return best_of(rank(field, samples, others, effort))


def rank(
    field: str,
    samples: Sequence[Sample],
    others: Sequence[Stretch] = (),
    effort: int = 120,
    margin: float = _MARGIN,
) -> list[Candidate]:
    """The rules that give back some of the samples: first those that give back most, then the least doubtful.

    ``others`` are further rows or pages of the same kind, whose values are not known. About ``effort`` rules
    are tried at most, and none that is sure to have ``margin`` more doubt than the best.
    """
    candidates: list[Candidate] = []
    best: Candidate | None = None
    for proposal in _in_turns(propose(field, samples, effort), effort):
        # Trying a rule only ever adds to its doubt.
        if best and doubt_of(_plain_features(proposal, samples)) > best.doubt + margin:
            continue
        if candidate := _tried(field, proposal, samples, others):
            candidates.append(candidate)
            if min(candidate.scores) == 1 and (best is None or candidate.doubt < best.doubt):
                best = candidate
    if not candidates:
        tried = (_tried(field, proposal, samples, others) for proposal in propose_paths(field, samples))
        candidates += islice(filter(None, tried), _MOST_PATHS)
    return sorted(candidates, key=lambda each: (-merit(each.scores), each.doubt))


def merit(scores: Sequence[float]) -> float:
    """How much of the samples is given back. Among rules that fall short, a slight lead does not count."""
    return sum(scores) if min(scores) == 1 else min(round(sum(scores), 1), len(scores) - 0.05)


def best_of(ranked: Sequence[Candidate]) -> Choice | None:
    """The first, or several of which each finds nothing on the pages of the next, if they give back more."""
    if not ranked:
        return None
    best = Choice([ranked[0]])
    singles = [Choice([candidate]) for candidate in ranked[:80]]
    while min(best.scores) < 1 and len(best.candidates) < _MOST_ALTERNATIVES:
        joined = [
            Choice(first.candidates + second.candidates)
            for first in [best, *singles[:40]]
            for second in [best, *singles]
        ]
        top = min(joined, key=lambda choice: (-round(sum(choice.scores), 2), choice.doubt))
        if sum(top.scores) < sum(best.scores) + 0.5 or top.doubt > _MOST_DOUBT_OF_ALTERNATIVES:
            break
        best = top
    return best


def _in_turns(proposals: list[Proposal], effort: int) -> list[Proposal]:
    """Those that most examples suggest, and then some that fewer do, for examples that differ."""
    by_voters: dict[tuple[int, ...], list[Proposal]] = {}
    for proposal in proposals:
        by_voters.setdefault(tuple(proposal), []).append(proposal)
    first, *later = list(by_voters.values())[:7] or [[]]
    # Positions are the last resort, so they come late; they must still get their turn.
    positions = [proposal for proposal in first[effort:] if "by_position" in best_rule(proposal).features]
    return [
        *first[:effort],
        *positions[: effort // 2],
        *(each for group in later for each in group[: effort // 5]),
    ]


def _tried(
    field: str, proposal: Proposal, samples: Sequence[Sample], others: Sequence[Stretch]
) -> Candidate | None:
    rule, own = best_rule(proposal), samples[next(iter(proposal))]
    template = _template_of(rule)
    if template is None or not _is_promising(value_in(template, own.stretch), own.value):
        return None
    values = [value_in(template, sample.stretch) for sample in samples]
    scores = [_score(template, value, sample) for value, sample in zip(values, samples, strict=True)]
    if not any(score and sample.values for score, sample in zip(scores, samples, strict=True)):
        return None
    features = _plain_features(proposal, samples)
    features["length"] = len(str(template)) / 100
    if len(proposal) == 1:
        stretches = [sample.stretch for sample in samples if sample is not own]
        features |= wording_features(proposal[next(iter(proposal))], own, [*stretches, *others])
    places = [evidence.of_place(template, proposal[index], samples[index]) for index in list(proposal)[:2]]
    for feature in {feature: None for place in places for feature in place}:
        features[feature] = fmean(place.get(feature, 0) for place in places)
    other_values = [value_in(template, other) for other in others]
    if others:
        features |= evidence.of_others(other_values, samples)
    features = {feature: float(amount) for feature, amount in features.items() if amount}
    return Candidate(field, samples, proposal, template, values, scores, other_values, features)


def _plain_features(proposal: Proposal, samples: Sequence[Sample]) -> dict[str, float]:
    """Those that take no matching to find."""
    rule = best_rule(proposal)
    if not (samples[0].stretch.is_page and evidence.fits_error_page(rule)):
        return dict(rule.features)
    return {**rule.features, "fits_error_page": 1, "fits_block_page": evidence.fits_block_page(rule)}


def _template_of(rule: Rule) -> Template | None:
    try:
        return compiled(to_source([build.anywhere(*rule.nodes)]))
    except ValueError:
        return None


def _score(template: Template, value: Any, sample: Sample) -> float:
    if any(reads_spot(template, sample.stretch, spot) for spot in sample.rejected):
        return 0.0
    return agreement(value, sample.value)


def _is_promising(given: Any, wanted: Any) -> bool:
    """Whether it is right, or is a long text with a little more in it, as another example may want."""
    ours, theirs = bare(given), bare(wanted)
    return agreement(given, wanted) > 0 or (
        len(theirs) > 40 and theirs[:20] in ours and len(ours) < 3 * len(theirs)
    )
