"""Surroundings that tell a target from its look-alikes: a label, an ancestor, or at worst a position."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from scrapy_templates.learning.candidates.labels import could_label, elements_before, icon_tags, label_doubt
from scrapy_templates.learning.candidates.rules import Rule, element, opening, text_at
from scrapy_templates.learning.page.selectors import BARE, Selector, literal, selectors
from scrapy_templates.learning.page.tree import Node, common_ancestor
from scrapy_templates.markup import text_of
from scrapy_templates.markup.names import CELLS

_MOST_ANCESTORS = 7
_MOST_COUNTED = 12


def in_context(rule: Rule, field: str, outermost: Node) -> Iterator[Rule]:
    """The rule alone and in each context that lies inside ``outermost``."""
    wrapped = [rule, *_in_bare_parents(rule, outermost)]
    yield from wrapped
    for each in wrapped:
        for labelled in _labelled(each, field, outermost, min(2.0, (each.node.size - rule.node.size) / 30)):
            yield labelled
            yield from _in_ancestors(labelled, field, outermost, 2)
        for counted in _counted(each, outermost):
            yield counted
            yield from _in_ancestors(counted, field, outermost, 3)
    for inner in _in_ancestors(rule, field, outermost, _MOST_ANCESTORS):
        yield inner
        if inner.node.depth >= rule.node.depth - 2 and inner.pieces[0].attributes:
            yield from _in_ancestors(inner, field, outermost, 3, 1)
    for each in wrapped[1:]:
        yield from _in_ancestors(each, field, outermost, 3)


def _around(rule: Rule, outermost: Node) -> list[Node]:
    nodes = islice(chain([] if rule.is_enclosed else [rule.node], rule.node.ancestors()), _MOST_ANCESTORS + 2)
    return [node for node in nodes if node.name and node.has_end and node.depth >= outermost.depth]


def _in_bare_parents(rule: Rule, outermost: Node) -> Iterator[Rule]:
    for parent in _around(rule, outermost)[:3]:
        if parent.name != "div" or parent.size == rule.node.size:
            yield rule.inside(parent, Selector((), selectors(parent)[-1].doubt), 0.25)


def _in_ancestors(rule: Rule, field: str, outermost: Node, most: int, ways: int = 2) -> Iterator[Rule]:
    for distance, ancestor in enumerate(_around(rule, outermost)[:most]):
        for selector in selectors(ancestor, field, ways):
            if selector.doubt < BARE or not (distance or ancestor.name == "div"):
                # Far from its ancestor, a tag with no name of its own is little better than a position.
                loose = min(1.5, (ancestor.size - rule.node.size) / 400) if rule.anchor >= 2 else 0
                yield rule.inside(ancestor, selector, 0.2 + 0.08 * distance + loose)


def _labelled(rule: Rule, field: str, outermost: Node, slack: float) -> Iterator[Rule]:
    """``slack`` tells how much else is in the element that the label would stand for."""
    node = rule.node
    if not rule.is_enclosed or node.parent is None:
        return
    for label, distance in elements_before(node):
        doubt, parent = label_doubt(label, field), common_ancestor(label, node)
        if doubt is not None and outermost.holds(parent):
            is_next = label.parent is node.parent and label.index + 1 == node.index
            # Only a bare cell after a cell is sure never to be taken from another row.
            is_pinned = (
                is_next and label.name in CELLS and node.name in CELLS and not rule.pieces[0].attributes
            )
            burden = 0.0 if is_pinned else slack + (0.3 if is_next else 0.9 + 0.7 * distance)
            burden += 1.5 * (not is_next and not rule.node.size)
            labelled = replace(
                rule.after(element(label, (), literal(label.text)), parent, doubt, burden), is_peculiar=True
            )
            if (
                not is_pinned
                and parent.has_end
                and parent.name
                and parent.size <= label.size + node.size + 20
            ):
                # Their parent keeps the label from the next value. A bare div would fit any outer one.
                named = [
                    each for each in selectors(parent, most=1) if each.attributes or parent.name != "div"
                ]
                yield from (labelled.inside(parent, each, -0.2) for each in named[:1])
            yield labelled
    yield from _after_loose_words(rule, node.parent, outermost)
    if node.index and node.parent.size == node.size and node.parent.has_end and outermost.holds(node.parent):
        for icon, doubt in icon_tags(node.before[-1], field):
            yield rule.after(icon, node.parent, doubt, 0.4).inside(node.parent, Selector((), BARE), 0.0)


def _after_loose_words(rule: Rule, parent: Node, outermost: Node) -> Iterator[Rule]:
    """A label that has no element of its own, as in ``Weight: <b>9</b>``."""
    previous = rule.node.before[-1:]
    start = previous[0].end if previous else parent.inside
    words = text_of(parent.tree.page.text[start : rule.node.start])
    if could_label(words) and parent.name and outermost.holds(parent):
        lead = element(previous[0]) if previous else (opening(parent),)
        doubt = 0.3 if words.endswith(":") else 1.4
        labelled = rule.after((*lead, text_at(start, literal(words))), parent, doubt, 0.3)
        yield replace(labelled, is_enclosed=not previous, is_peculiar=True)


def _counted(rule: Rule, outermost: Node) -> Iterator[Rule]:
    """After the siblings that look the same."""
    node, attributes = rule.node, tuple(each for each in rule.pieces[0].attributes if "${" not in each[1])
    if rule.is_enclosed and node.parent and outermost.holds(node.parent) and node.index < 200:
        twins = [each for each in node.before if each.name == node.name and _has(each, attributes)]
        if 0 < len(twins) <= _MOST_COUNTED:
            pieces = [piece for twin in twins for piece in element(twin, attributes)]
            yield replace(rule.after(pieces, node.parent, BARE, 1.6 + 0.1 * len(twins)), counts=True)


def _has(node: Node, attributes: tuple[tuple[str, str], ...]) -> bool:
    return all(set(value.split()) <= set(node.attributes.get(name, "").split()) for name, value in attributes)
