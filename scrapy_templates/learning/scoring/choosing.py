"""Chooses a field's rule: the examples vote on candidates, and the real matcher checks the best."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean as mean

from scrapy_templates.learning.candidates.contexts import in_context
from scrapy_templates.learning.candidates.repeats import list_targets
from scrapy_templates.learning.candidates.rules import Rule
from scrapy_templates.learning.candidates.targets import targets
from scrapy_templates.learning.page.tree import bare
from scrapy_templates.learning.scoring.doubts import doubt_of_words, is_ambiguous, oddness
from scrapy_templates.learning.scoring.samples import Sample, Stretch, agreement, compiled, members

_MOST_VOTERS = 5
_MOST_SPOTS = 14
_FINALISTS = 10


@dataclass
class Choice:
    """A rule as each example that suggested it has it, and how well it gives back each example."""

    rules: dict[int, Rule]
    scores: list[float]
    silent: list[bool]
    doubt: float
    fallback: "Choice | None" = None

    @property
    def rule(self) -> Rule:
        return next(iter(self.rules.values()))

    @property
    def source(self) -> str:
        return self.rule.source + (f"<split>{self.fallback.source}" if self.fallback else "")

    @property
    def is_peculiar(self) -> bool:
        return self.rule.is_peculiar and (self.fallback is None or self.fallback.is_peculiar)


def choose(
    field: str, samples: Sequence[Sample], others: Sequence[Stretch] = (), effort: int = 120
) -> Choice | None:
    """``others`` are further records of the same kind, whose values are not known."""
    candidates = _candidates(field, samples, effort)
    checked: list[Choice] = []
    finalists = 2 * _FINALISTS if others else max(3, _FINALISTS * effort // 120)
    for rules in _in_turns(candidates, effort):
        perfect = [choice for choice in checked if min(choice.scores) == 1]
        if len(perfect) >= finalists or (perfect and len(rules) < len(perfect[0].rules)):
            break
        # Checking only ever adds doubt.
        if perfect and min(rule.doubt for rule in rules.values()) > min(each.doubt for each in perfect):
            continue
        if choice := _check(field, rules, samples, others):
            checked.append(choice)
    checked.sort(
        key=lambda choice: (-round(sum(choice.scores), 1 if min(choice.scores) < 1 else 3), choice.doubt)
    )
    return _with_fallback(checked, samples) if checked else None


def _candidates(field: str, samples: Sequence[Sample], effort: int) -> list[dict[int, Rule]]:
    voters = [(index, sample) for index, sample in enumerate(samples) if sample.values]
    most = _MOST_VOTERS if effort > 40 else 3
    voters = (
        [voters[rank * (len(voters) - 1) // (most - 1)] for rank in range(most)]
        if len(voters) > most
        else voters
    )
    found = {index: list(_targets(field, sample)) for index, sample in voters}
    votes = Counter(source for rules in found.values() for source in {rule.source for rule in rules})
    candidates: dict[str, dict[int, Rule]] = {}
    for index, sample in voters:
        stretch = sample.stretch
        outermost = stretch.first if stretch.is_one_element else stretch.first.parent or stretch.first
        best = sorted(found[index], key=lambda rule: (-votes[rule.source], rule.burden + rule.anchor / 4))
        names = Counter(node.name for node in outermost.descendants()) if outermost.parent else None
        for target in best[: effort // 4]:
            # In a record, the only tag of its name needs nothing more to tell it.
            if (
                names is not None
                and target.is_enclosed
                and names[target.node.name] <= 1
                and stretch.is_one_element
            ):
                target = replace(target, anchor=min(target.anchor, 1.4))
            for rule in [target] if target.node.name == "script" else in_context(target, field, outermost):
                if rule.pieces[0].place[0] >= stretch.first.start and rule.pieces[-1].place[0] <= stretch.end:
                    known = candidates.setdefault(rule.source, {})
                    if index not in known or rule.doubt < known[index].doubt:
                        known[index] = rule
    return sorted(
        candidates.values(), key=lambda rules: (-len(rules), min(rule.doubt for rule in rules.values()))
    )


def _targets(field: str, sample: Sample) -> Iterable[Rule]:
    if sample.known_rules:
        yield from sample.known_rules
    elif isinstance(sample.value, list):
        found = [(spots, value) for spots, value in zip(sample.spots, sample.values, strict=True) if spots]
        yield from (
            list_targets([each[0] for each in found], field, [each[1] for each in found]) if found else ()
        )
    else:
        for spot in sample.spots[0][:_MOST_SPOTS]:
            yield from targets(spot, field, sample.value)


def _in_turns(candidates: list[dict[int, Rule]], effort: int) -> list[dict[int, Rule]]:
    """Those with most votes, and then some with fewer, for examples that differ."""
    by_voters: dict[tuple[int, ...], list[dict[int, Rule]]] = {}
    for rules in candidates:
        by_voters.setdefault(tuple(rules), []).append(rules)
    groups = list(by_voters.values())[:7]
    # Positions are the last resort, so they come late; they must still get their turn.
    late = [
        rules
        for group in groups[:1]
        for rules in group[effort:]
        if any(each.counts for each in rules.values())
    ]
    return [
        *(groups[0][:effort] if groups else ()),
        *late[: effort // 2],
        *(each for group in groups[1:] for each in group[: effort // 5]),
    ]


def _check(
    field: str, rules: dict[int, Rule], samples: Sequence[Sample], others: Sequence[Stretch]
) -> Choice | None:
    rule = min(rules.values(), key=lambda each: each.doubt)
    if (template := compiled(f"<anywhere>{rule.source}</anywhere>")) is None:
        return None

    def value_in(stretch: Stretch) -> object:
        return next((record[field] for record in stretch.records(template)), None)

    first = next(iter(rules))
    given = {first: value_in(samples[first].stretch)}
    if not agreement(given[first], samples[first].value) and not _holds_most_of(
        given[first], samples[first].value
    ):
        return None
    values = [
        given[first] if index == first else value_in(each.stretch) for index, each in enumerate(samples)
    ]
    scores = [agreement(value, sample.value) for value, sample in zip(values, samples, strict=True)]
    if not any(score and sample.values for score, sample in zip(scores, samples, strict=True)):
        return None
    doubt = rule.doubt + 0.002 * len(rule.source) + 0.3 * (not rule.is_peculiar)
    if min(scores) == 1 or mean(scores) > 0.6:
        doubt += 1.5 * mean(
            is_ambiguous(field, rules.get(index, rule), each) for index, each in enumerate(samples[:3])
        )
        doubt += oddness([value_in(other) for other in others], samples) if others else 0
    if len(rules) == 1:
        doubt += doubt_of_words(rule, samples[first], samples)
    return Choice(rules, scores, [not members(value) for value in values], doubt)


def _holds_most_of(given: object, wanted: object) -> bool:
    """A long text with a little more in it, which may be all that another example wants."""
    ours, theirs = bare(given), bare(wanted)
    return len(theirs) > 40 and theirs[:20] in ours and len(ours) < 3 * len(theirs)


def _with_fallback(checked: list[Choice], samples: Sequence[Sample]) -> Choice:
    """Two or three rules, where each finds nothing on the pages of the next and together they give more."""
    best = checked[0]
    for _ in range(2):
        if min(best.scores) == 1:
            break
        pairs = [
            _chained(first, second) for first in [best, *checked[:40]] for second in [best, *checked[:80]]
        ]
        top = min(pairs, key=lambda choice: (-round(sum(choice.scores), 2), choice.doubt))
        if sum(top.scores) < sum(best.scores) + 0.5 or top.doubt > 9:
            break
        best = top
    return best


def _chained(first: Choice, second: Choice) -> Choice:
    scores = [
        b if silent else a for a, b, silent in zip(first.scores, second.scores, first.silent, strict=True)
    ]
    silent = [a and b for a, b in zip(first.silent, second.silent, strict=True)]
    fallback = _chained(first.fallback, second) if first.fallback else second
    return Choice(first.rules, scores, silent, first.doubt + second.doubt, fallback)
