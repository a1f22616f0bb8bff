"""Reasons to doubt a rule that gives back its examples, as features of the table of weights."""

import re
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from scrapy_templates.learning.candidates.pieces import has_capture, nodes_of
from scrapy_templates.learning.candidates.rule import Rule
from scrapy_templates.learning.page.names import kind_of_class
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.learning.scoring.samples import Sample, agreement, members
from scrapy_templates.learning.scoring.trials import reads_within, value_in, value_without
from scrapy_templates.learning.scoring.wording import phrases_of
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.nodes import Element, Group, Text, walk

Features = dict[str, float]

# Error, login and block pages are made of these tags, with these classes and ids.
_EVERYDAY_TAG = re.compile(
    r"html|head|body|title|meta|link|script|main|header|footer|nav|section|div|center|form|label|input|button|"
    r"h[123]|p|a|span|b|i|strong|em|br|hr|img|ul|li"
)
_NAMING_ATTRIBUTE = re.compile(r"class|id|href|rel|property|item\w+|data-.*")
_EVERYDAY_NAME = re.compile(
    r"(?:(?:main|page|site)[_-]?)?"
    r"(?:content|container|wrap|wrapper|main|page|body|title|header|footer|section|app|root|text|box|primary)",
    re.IGNORECASE,
)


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


def fits_error_page(rule: Rule) -> bool:
    """Whether the rule asks for nothing that a site's error, login or block page would lack."""
    if "data_site_wide" in rule.features:
        return True
    if any(phrases_of(rule)) or "with_page_type" in rule.features or rule.anchor == "under_heading":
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


def fits_block_page(rule: Rule) -> bool:
    """Whether a rule that fits a site's own error pages fits those of a firewall too."""
    elements = [node for node in walk(rule.nodes) if isinstance(node, Element)]
    return bool(elements) and all(element.name != "meta" for element in elements)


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


def _is_frame(node: Node) -> bool:
    if node.name in ("html", "head", "body", "main", "title") or (
        node.name == "meta" and "itemprop" not in node.attributes
    ):
        return True
    return any(node.holds(main) for main in node.tree.mains)


def _has_own_name(element: Element) -> bool:
    for attribute in element.attributes:
        if has_capture(attribute.parts) or not _NAMING_ATTRIBUTE.fullmatch(attribute.name):
            continue
        for word in attribute.words:
            is_for_looks = attribute.name == "class" and kind_of_class(word) == "utility"
            if not (is_for_looks or _EVERYDAY_NAME.fullmatch(word)):
                return True
    return False
