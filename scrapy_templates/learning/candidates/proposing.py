"""Gathers the rules that the examples of a field suggest."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from scrapy_templates.learning.candidates.captures import rules_at
from scrapy_templates.learning.candidates.list_values import list_rules
from scrapy_templates.learning.candidates.paths import by_path
from scrapy_templates.learning.candidates.pieces import nodes_at
from scrapy_templates.learning.candidates.rule import Rule, surest
from scrapy_templates.learning.candidates.surroundings import in_surroundings
from scrapy_templates.learning.data import data_rules
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import bare
from scrapy_templates.learning.scoring.samples import Sample
from scrapy_templates.learning.scoring.weights import WEIGHTS

# One rule as each example that suggests it has it, by the example's index.
Proposal = dict[int, Rule]

_MOST_SPOTS = 14
_MOST_NEIGHBOURS = 10


def propose(field: str, samples: Sequence[Sample], effort: int) -> list[Proposal]:
    """Those that most examples suggest come first, and among them the least doubtful."""
    voters = _voters(samples, 5 if effort > 40 else 3)
    smallest = {index: _smallest_rules(field, samples[index]) for index in voters}
    votes = Counter(key for rules in smallest.values() for key in {rule.key for rule in rules})
    proposals: dict[Hashable, Proposal] = {}
    for index in voters:
        best = sorted(smallest[index], key=lambda rule: (-votes[rule.key], _promise(rule)))[: effort // 4]
        for rule in [*_surrounded(best, field, samples[index]), *_in_data(field, samples[index])]:
            proposal = proposals.setdefault(rule.key, {})
            if index not in proposal or rule.doubt < proposal[index].doubt:
                proposal[index] = rule
    return sorted(proposals.values(), key=lambda proposal: (-len(proposal), best_rule(proposal).doubt))


def propose_paths(field: str, samples: Sequence[Sample]) -> list[Proposal]:
    """Rules that go by position alone, from the first example that has a value; the shortest first."""
    proposals = []
    for index in _voters(samples, 3)[:1]:
        sample = samples[index]
        for smallest in sorted(_smallest_rules(field, sample), key=_promise)[:3]:
            proposals += [{index: rule} for rule in by_path(smallest, sample.stretch.first)]
    return sorted(proposals, key=lambda proposal: best_rule(proposal).doubt)


def best_rule(proposal: Proposal) -> Rule:
    return min(proposal.values(), key=lambda rule: rule.doubt)


def _voters(samples: Sequence[Sample], most: int) -> list[int]:
    """The indexes of some examples that have a value, evenly spread."""
    indexes = [index for index, sample in enumerate(samples) if sample.values]
    if len(indexes) <= most:
        return indexes
    return [indexes[rank * (len(indexes) - 1) // (most - 1)] for rank in range(most)]


def _promise(rule: Rule) -> float:
    """A smallest rule's doubt, in which its anchor counts for little: its surroundings may bring a better."""
    return rule.doubt - 0.75 * WEIGHTS[rule.anchor]


def _smallest_rules(field: str, sample: Sample) -> list[Rule]:
    if sample.known_rules:
        return list(sample.known_rules)
    rules: list[Rule] = []
    # No template can name some tags, such as one with a "$" in its name.
    with suppress(ValueError):
        if not isinstance(sample.value, list):
            other_places = _places_of_other_values(sample)
            for spot in sample.spots[0][:_MOST_SPOTS]:
                apart = ("apart_from_other_values", _distance_from(other_places, spot))
                rules += [rule.with_traits(apart) for rule in rules_at(spot, field, sample.value)]
        elif placed := [index for index, spots in enumerate(sample.spots) if spots]:
            values = sample.values
            rules += list_rules(
                [sample.spots[index] for index in placed], field, [values[index] for index in placed]
            )
    return rules


def _places_of_other_values(sample: Sample) -> list[list[int]]:
    """For a few of the record's other values, where each starts in the page's letters."""
    if not sample.stretch.is_page:
        return []
    stride = 1 + len(sample.beside) // _MOST_NEIGHBOURS
    texts = [text for text in map(bare, sample.beside[::stride]) if len(text) > 3]
    letters = sample.stretch.tree.letters
    places = [[found.start() for found in re.finditer(re.escape(text[:40]), letters)][:20] for text in texts]
    return [each for each in places if each]


def _distance_from(other_places: list[list[int]], spot: Spot) -> float:
    """The share of the page in the smallest element that holds the spot and half of the other values."""
    for node in spot.node.ancestors() if other_places else ():
        held = sum(any(node.first <= place < node.last for place in places) for places in other_places)
        if 2 * held >= len(other_places):
            return node.size / len(node.tree.letters)
    return 0.0


def _surrounded(rules: list[Rule], field: str, sample: Sample) -> Iterator[Rule]:
    stretch = sample.stretch
    outermost = stretch.first if stretch.is_one_element else stretch.first.parent or stretch.first
    is_row = stretch.is_one_element and not stretch.is_page
    names = Counter(node.name for node in outermost.descendants()) if is_row else Counter()
    for smallest in rules:
        if is_row and smallest.is_enclosed and names[smallest.node.name] <= 1:
            smallest = replace(smallest, anchor=surest(smallest.anchor, "by_only_such_tag"))
        for rule in in_surroundings(smallest, field, outermost):
            if (
                stretch.first.start <= rule.pieces[0].place.offset
                and rule.pieces[-1].place.offset <= stretch.end
            ):
                is_loose_repeat = stretch.is_page and len(rule.pieces) == 1 and rule.pieces[0].finished
                yield rule.with_traits(("repeat_over_whole_page", 1)) if is_loose_repeat else rule


def _in_data(field: str, sample: Sample) -> Iterator[Rule]:
    if sample.known_spots is None and sample.stretch.is_page:
        tree = sample.stretch.tree
        for found in data_rules(tree, field, sample.value, sample.beside):
            traits = tuple(each for each in found.features.items() if each[0] != found.anchor)
            yield Rule((nodes_at(found.start, found.node),), tree.root, found.anchor, traits)
