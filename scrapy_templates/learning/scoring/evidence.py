"""Reasons to doubt a rule that gives back its examples, as features of the table of weights."""

import re
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from scrapy_templates.learning.candidates.pieces import has_capture, nodes_of
from scrapy_templates.learning.candidates.rule import Rule
from scrapy_templates.learning.page.selectors import is_common, kind_of_class, words_in
from scrapy_templates.learning.page.tree import Node, bare
from scrapy_templates.learning.scoring.samples import Sample, Stretch, agreement, members
from scrapy_templates.learning.scoring.trials import reads_within, value_in, value_without
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.nodes import Element, Group, Text, walk

Features = dict[str, float]

# Error, login and block pages are made of these tags.
_EVERYDAY_TAG = re.compile(
    r"html|head|body|title|meta|link|script|main|header|footer|nav|section|div|center|form|label|input|button|"
    r"h[123]|p|a|span|b|i|strong|em|br|hr|img|ul|li"
)
_MARKED_ANCHORS = ("after_marked_label", "after_words_with_colon")


def of_place(template: Template, rule: Rule, sample: Sample) -> Features:
    """Whether the rule is right only because its place happens to come first."""
    if rule.value_span is None:
        return {}
    # A label at least says that the value is near; without one, only its being first does.
    slip = "label_slips_if_missing" if "has_label" in rule.features else "takes_another_if_missing"
    instead = value_without(template, sample.stretch, rule.value_span)
    if not members(instead):
        return {}
    if instead != value_in(template, sample.stretch):
        return {slip: 1}
    if reads_within(template, sample.stretch, rule.value_span):
        return {"fits_a_copy_too": 1}
    return {"reads_another_place": 1, slip: 1}


def of_wording(rule: Rule, own: Sample, stretches: Sequence[Stretch]) -> Features:
    """Words and names that only one example vouches for may belong to its record, and not to the layout.

    ``stretches`` are all the other rows or pages.
    """
    literals = [bare(text) for text in _literals(rule) if re.search(r"[^\W\d]{2}", text)]
    values = [str(value) for value in [*own.beside, *own.values]]
    features: Features = {"name_from_the_record": _has_name_from(rule, own, values)}
    if not literals:
        return features
    is_marked = rule.anchor in _MARKED_ANCHORS
    texts = [stretch.letters for stretch in stretches[:20]]
    is_shared = bool(texts) and all(any(literal in text for text in texts) for literal in literals)
    if not is_shared:
        features["words_of_a_value"] = any(_is_from(text, values, is_marked) for text in _literals(rule))
        features["words_of_one_example"] = not is_marked
        features["words_that_others_lack"] = bool(texts) and not is_marked
    return features


def fits_error_page(rule: Rule) -> bool:
    """Whether the rule asks for nothing that a site's error, login or block page would lack."""
    if "data_site_wide" in rule.features:
        return True
    if any(re.search(r"[^\W\d]{3}", text) for text in _literals(rule)):
        return False
    # What stands around a whole page, or in its head, is on the site's other pages too.
    frame = {piece.node.name for piece in rule.pieces if piece.node and piece.opens and _is_frame(piece.node)}
    # A repeat may have no rounds, so what stands around it is enough for a record.
    required = nodes_of([piece for piece in rule.pieces if not piece.finished]) or rule.nodes
    for node in walk(required):
        if isinstance(node, Element):
            if node.name in frame:
                frame.remove(node.name)
            elif not _EVERYDAY_TAG.fullmatch(node.name) or _has_own_name(node):
                return False
        elif not isinstance(node, Text | Group):
            return False
    return True


def of_others(values: Sequence[Any], samples: Sequence[Sample]) -> Features:
    """How the values that a rule finds in further rows or pages compare with the examples."""
    shown = [each for sample in samples for each in sample.values]
    usual = frozenset.intersection(*map(_looks, shown))
    longest = max(len(str(each)) for each in shown)
    # One value tells little of how the others look.
    per_difference = 0.4 if len(shown) > 1 else 0.1

    def oddness(value: Any) -> float:
        is_long = len(str(value)) > 4 * longest + 10
        return min(
            1.0, per_difference * len(usual - _looks(value)) + is_long * (1 if len(shown) > 1 else 0.4)
        )

    found = [members(value) for value in values]
    is_same = all(
        any(agreement(value, sample.value) == 1 for sample in samples if sample.values) for value in values
    )
    return {
        "missing_from_others": fmean(not each for each in found),
        "missing_from_any_other": not all(found),
        "odd_in_others": fmean(oddness(each[0]) if each else 0 for each in found),
        "same_in_others": is_same,
    }


def _looks(value: object) -> frozenset[str]:
    text = str(value)
    kinds = re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", text))
    return frozenset([f"starts {kinds[:1]}", f"ends {kinds[-1:]}", f"digits {'9' in kinds}", f"is {kinds}"])


def _literals(rule: Rule) -> Iterator[str]:
    """The page's text that the rule spells out, between tags or around a value in an attribute."""
    for piece in rule.pieces:
        patterns = [piece.parts, *(parts for _, parts in piece.attributes if has_capture(parts))]
        patterns += [node.parts for node in walk(piece.finished) if isinstance(node, Text) and not node.raw]
        yield from (part for parts in patterns for part in parts if isinstance(part, str))


def _is_from(text: str, values: Sequence[str], is_marked: bool) -> bool:
    """Whether a text holds a shown value or, unless it is marked as a label, only words of a short one."""
    words = set(re.findall(r"[^\W\d]{3,}", text.casefold()))
    for value in values:
        if len(bare(value)) > 2 and bare(value) in bare(text):
            return True
        if (
            words
            and not is_marked
            and len(value) < 100
            and words <= set(re.findall(r"\w+", value.casefold()))
        ):
            return True
    return False


def _has_name_from(rule: Rule, own: Sample, values: Sequence[str]) -> bool:
    """Whether an id or class is made from a value, or from the page's heading, as ``id="leek-soup"`` is."""
    headings = [heading.text for heading in own.stretch.tree.headings]
    sources = [words_in(text) for text in [*values, *headings] if len(text) < 100]
    for piece in rule.pieces:
        for _, parts in piece.attributes:
            words = set() if has_capture(parts) else words_in(str(parts[0]))
            if words and any(
                source and (source <= words or (words <= source and len(words) > 1)) for source in sources
            ):
                return True
    return False


def _is_frame(node: Node) -> bool:
    if node.name in ("html", "head", "body", "main", "title") or (
        node.name == "meta" and "itemprop" not in node.attributes
    ):
        return True
    landmarks = node.tree.memory.get("landmarks")
    if landmarks is None:
        landmarks = node.tree.memory["landmarks"] = [each for each in node.tree.nodes if each.name == "main"]
    return any(node.holds(each) for each in landmarks)


def _has_own_name(element: Element) -> bool:
    for attribute in element.attributes:
        if has_capture(attribute.parts):
            continue
        if attribute.name == "class":
            if any(kind_of_class(word) not in ("common", "utility") for word in attribute.words):
                return True
        elif attribute.name.startswith(("item", "data-", "id", "href", "rel", "property")) and not all(
            map(is_common, attribute.words)
        ):
            return True
    return False
