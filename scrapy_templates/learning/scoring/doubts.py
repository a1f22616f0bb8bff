"""Reasons to doubt a rule that gives back its examples."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean as mean

from scrapy_templates.learning.candidates.rules import Rule
from scrapy_templates.learning.page.tree import bare
from scrapy_templates.learning.scoring.samples import Sample, Stretch, agreement, compiled, members
from scrapy_templates.markup import text_of


def oddness(values: Sequence[object], samples: Sequence[Sample]) -> float:
    """How unlike the examples the values are that a rule finds in other records."""
    shown = [_traits(each) for sample in samples for each in sample.values]
    usual = frozenset.intersection(*shown) if len(shown) > 1 else frozenset()
    longest = max(len(str(each)) for sample in samples for each in sample.values)
    odd = [
        1.0
        if not members(value)
        else min(
            0.8, 0.3 * len(usual - _traits(first := members(value)[0])) + (len(str(first)) > 4 * longest + 10)
        )
        for value in values
    ]
    return 6 * mean(odd) + 0.5 * any(each >= 1 for each in odd)


def _traits(value: object) -> frozenset[str]:
    text = str(value)
    kinds = re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", text))
    words = re.findall(r"[^\W\d]+", text) if len(text) < 150 and " " in text else []
    return frozenset(
        [f"starts {kinds[:1]}", f"ends {kinds[-1:]}", f"digits {'9' in kinds}", f"is {kinds}", *words[:12]]
    )


def doubt_of_words(rule: Rule, own: Sample, samples: Sequence[Sample]) -> float:
    """Words that only one example vouches for may be another value, and no label."""
    texts = [
        bare(text_of(re.sub(r"\$\{.*?\}|\.\.\.", "", piece.text)))
        for piece in rule.pieces
        if piece.node is None and "<" not in piece.text and rule.node.name != "script"
    ]
    if any(len(value) > 2 and value in text for value in map(bare, own.beside) for text in texts):
        return 5
    labels = [
        bare(text_of(each.text))
        for each in rule.pieces
        if each.node is None and not re.search(r"<|\$\{", each.text)
    ]
    if len(samples) > 1:
        return 5 * any(sum(label in each.stretch.tree.letters for each in samples) < 2 for label in labels)
    is_marked = any(piece.node and piece.node.name in ("th", "dt", "td", "label") for piece in rule.pieces)
    return 1.5 * any(not (is_marked or label.endswith(":")) for label in labels)


def is_ambiguous(field: str, rule: Rule, sample: Sample) -> bool:
    """Whether a rule is right only because its place happens to come first."""
    if _fits_again(field, rule, sample.stretch, sample):
        return True
    # An ancestor fits once, however many look-alikes it holds.
    while rule.inner and sample.stretch.has(rule.node):
        if rule.inner.is_enclosed and _fits_again(field, rule.inner, Stretch.inside(rule.node), sample):
            return True
        rule = rule.inner
    return False


def _fits_again(field: str, rule: Rule, stretch: Stretch, sample: Sample) -> bool:
    template, page = compiled(f"<anywhere>{rule.source}</anywhere>"), stretch.tree.page
    if not (template and (first := next(template.find(page, stretch.start, stretch.end), None))):
        return False
    start, end = first.span
    # A match spans only the text that it captures, so it does not tell where an attribute was.
    is_placeless = start == end and stretch.has(rule.node)
    start = page.text.find("<", (rule.pieces[-1].place[0] if is_placeless else end) + 1)
    later = replace(stretch, start=start).records(template) if 0 < start < stretch.end else []
    return any(members(record[field]) and agreement(record[field], sample.value) < 1 for record in later)
