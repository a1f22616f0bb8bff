"""What tells a value from its look-alikes: a label, an ancestor, or at worst a position."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from scrapy_templates.learning.candidates.columns import Columns
from scrapy_templates.learning.candidates.labels import could_label
from scrapy_templates.learning.candidates.leads import Lead, as_icon, as_label, by_position, elements_before
from scrapy_templates.learning.candidates.pieces import (
    Attributes,
    closing,
    element,
    has_capture,
    merged,
    opening,
    text_at,
)
from scrapy_templates.learning.candidates.rule import Rule, surest
from scrapy_templates.learning.candidates.tags import Traits, bare_tag, tags_of
from scrapy_templates.learning.page.names import tells_of
from scrapy_templates.learning.page.tree import Node, common_ancestor
from scrapy_templates.learning.scoring.weights import REASONED
from scrapy_templates.markup import text_of
from scrapy_templates.markup.names import CELLS

_MOST_ANCESTORS = 7
_MOST_COUNTED = 12
_MOST_SIBLINGS = 200
# An anchor with this much doubt says next to nothing.
_VAGUE = 2.0
# So many letters beside a value are as bad as any more: in an ancestor, and in what a label stands for.
_LOOSEST_ANCESTOR, _LOOSEST_LABEL = 600, 60
# A row holds its label, its value, and at most so many other letters.
_ROW_SLACK = 20


def in_surroundings(rule: Rule, field: str, outermost: Node) -> Iterator[Rule]:
    """The rule alone, and with each of its surroundings that lie inside ``outermost``."""
    if rule.node.name == "meta" and outermost.parent is None:
        yield from _with_page_type(rule)
    wrapped = [rule, *_in_bare_parents(rule, outermost)]
    yield from wrapped
    for each in wrapped if outermost.parent is None else ():
        for in_column in _under_heading(each, field):
            yield in_column
            yield from _in_ancestors(in_column, field, outermost, 3)
    for each in wrapped:
        slack = min(1.0, (each.node.size - rule.node.size) / _LOOSEST_LABEL)
        for labelled in _labelled(each, field, outermost, slack):
            yield labelled
            yield from _in_ancestors(labelled, field, outermost, 2)
        for counted in _counted(each, outermost):
            yield counted
            yield from _in_ancestors(counted, field, outermost, 3)
    for inner in _in_ancestors(rule, field, outermost, _MOST_ANCESTORS):
        yield inner
        if inner.node.depth >= rule.node.depth - 2 and inner.pieces[0].attributes:
            yield from _in_ancestors(inner, field, outermost, 3, ways=1)
    for each in wrapped[1:]:
        yield from _in_ancestors(each, field, outermost, 3)


def _with_page_type(rule: Rule) -> Iterator[Rule]:
    """A site's error pages have metadata too, but do not say that they are an article or a product."""
    tree = rule.node.tree
    for index, _ in tree.attribute_values.get("og:type", [])[:1]:
        node = tree.nodes[index]
        kind = node.attributes.get("content", "").strip()
        if node is not rule.node and node.attributes.get("property") and kind not in ("", "website"):
            declaration = opening(node, (("property", ("og:type",)), ("content", (kind,))))
            pieces = tuple(merged([declaration, *rule.pieces]))
            yield replace(rule, pieces=pieces, is_enclosed=False).with_traits(("with_page_type", 1))


def _under_heading(rule: Rule, field: str) -> Iterator[Rule]:
    """A cell by its column's heading: in the table's first row, and in the row with a certain first cell."""
    cell, row = rule.node, rule.node.parent
    if not (cell.name == "td" and rule.is_enclosed and row and row.has_end and not rule.pieces[0].attributes):
        return
    # Several labels in one row stand each before its value.
    if any(each.name == "th" or each.text.endswith(":") for each in row.children[1:]):
        return
    label = as_label(row.children[0], field) if cell.index else None
    for heading in Columns([row], [field]).headings_of(cell, row):
        pieces = (opening(cell, (("under", heading),)), *rule.pieces[1:])
        anchor = surest(rule.anchor, "under_heading")
        named = Rule(pieces, cell, anchor, rule.traits, value_span=(row.start, row.end))
        yield named.inside(row, bare_tag(row))
        if label:
            yield named.after(label.pieces, row, label.anchor, label.traits).inside(row, bare_tag(row))


def _around(rule: Rule, outermost: Node) -> list[Node]:
    """The elements that could enclose a rule, from the inside out."""
    nodes = islice(chain([] if rule.is_enclosed else [rule.node], rule.node.ancestors()), _MOST_ANCESTORS + 2)
    return [node for node in nodes if node.name and node.has_end and node.depth >= outermost.depth]


def _in_bare_parents(rule: Rule, outermost: Node) -> Iterator[Rule]:
    for distance, parent in enumerate(_around(rule, outermost)[:3]):
        if parent.name != "div" or parent.size == rule.node.size:
            yield rule.inside(parent, bare_tag(parent), _distance_traits(rule, parent, distance))


def _in_ancestors(rule: Rule, field: str, outermost: Node, most: int, ways: int = 2) -> Iterator[Rule]:
    for distance, ancestor in enumerate(_around(rule, outermost)[:most]):
        for tag in tags_of(ancestor, field, ways):
            if tag.kind != "bare_tag" or not (distance or ancestor.name == "div"):
                yield rule.inside(ancestor, tag, _distance_traits(rule, ancestor, distance))


def _distance_traits(rule: Rule, ancestor: Node, distance: int) -> Traits:
    """Far from its ancestor, a tag with no name of its own is little better than a position."""
    is_vague = REASONED[rule.anchor] >= _VAGUE
    looseness = min(1.0, (ancestor.size - rule.node.size) / _LOOSEST_ANCESTOR)
    is_repeat = bool(rule.pieces[0].finished)
    return (
        ("levels_to_ancestor", distance),
        ("loose_in_ancestor", is_vague * looseness),
        ("repeat_in_one_list", is_repeat and ancestor.name in ("ul", "ol")),
        ("repeat_in_near_ancestor", is_repeat and distance < 2),
    )


def _labelled(rule: Rule, field: str, outermost: Node, slack: float) -> Iterator[Rule]:
    """``slack`` tells how much else is in the element that the label would stand for."""
    node, parent = rule.node, rule.node.parent
    if not rule.is_enclosed or parent is None:
        return
    for label, distance in elements_before(node):
        if (lead := as_label(label, field)) and outermost.holds(common_ancestor(label, node)):
            yield from _after_label(rule, label, lead, distance, slack)
    if outermost.holds(parent) and parent.name:
        yield from _after_loose_words(rule, parent, field)
        if node.index and parent.size == node.size and parent.has_end:
            for icon in as_icon(parent.children[node.index - 1], field):
                yield rule.after(icon.pieces, parent, icon.anchor, icon.traits).inside(
                    parent, bare_tag(parent)
                )


def _after_label(rule: Rule, label: Node, lead: Lead, distance: int, slack: float) -> Iterator[Rule]:
    node, row = rule.node, common_ancestor(label, rule.node)
    is_next = label.parent is node.parent and label.index + 1 == node.index
    # Only a bare cell after a cell is sure never to be taken from another row.
    if is_next and label.name in CELLS and node.name in CELLS and not rule.pieces[0].attributes:
        yield rule.after(lead.pieces, row, lead.anchor, lead.traits)
        return
    traits = (
        *lead.traits,
        ("label_is_not_cell", 1),
        ("label_is_for_more", slack),
        ("label_before_named_tag", REASONED[rule.anchor] <= REASONED["by_class"]),
        ("label_is_apart", not is_next),
        ("texts_after_label", 0 if is_next else distance),
        ("label_is_apart_from_empty_tag", not is_next and not node.size),
    )
    labelled = rule.after(lead.pieces, row, lead.anchor, traits)
    if row.has_end and row.name and row.size <= label.size + node.size + _ROW_SLACK:
        # The row keeps the label from the next row's value. A bare div would fit any outer one.
        tag = tags_of(row, most=1)[0]
        if tag.attributes or row.name != "div":
            yield labelled.inside(row, tag, (("label_in_own_row", 1),))
        if is_next and row.last == node.last and len(rule.pieces) == 3 and rule.pieces[1].parts:
            # Nor does a text that is ended by the row's end tag ever leave the row.
            rest = (text_at(label.end, *rule.pieces[1].parts), closing(row))
            yield replace(labelled, pieces=(*lead.pieces, *rest)).with_traits(("part_of_text", 1))
    yield labelled


def _after_loose_words(rule: Rule, parent: Node, field: str) -> Iterator[Rule]:
    """A label that has no element of its own, as in ``Weight: <b>9</b>``."""
    previous = parent.children[rule.node.index - 1] if rule.node.index else None
    start = previous.end if previous else parent.inside
    words = text_of(parent.tree.page.text[start : rule.node.start])
    if could_label(words):
        pieces = (*(element(previous) if previous else [opening(parent)]), text_at(start, words))
        anchor = "after_words_with_colon" if words.endswith(":") else "after_words"
        traits = (
            ("has_label", 1),
            ("label_is_not_cell", 1),
            ("label_tells_of_field", tells_of(field, words)),
        )
        labelled = rule.after(pieces, parent, anchor, traits)
        if previous:
            yield labelled
        else:
            ending = [closing(parent)] if parent.has_end else []
            yield replace(labelled, pieces=(*labelled.pieces, *ending), is_enclosed=True)


def _counted(rule: Rule, outermost: Node) -> Iterator[Rule]:
    """After the siblings that look the same."""
    node, parent = rule.node, rule.node.parent
    if rule.is_enclosed and parent and outermost.holds(parent) and node.index < _MOST_SIBLINGS:
        attributes = tuple(
            (name, parts) for name, parts in rule.pieces[0].attributes if not has_capture(parts)
        )
        twins = [each for each in node.before if each.name == node.name and _has(each, attributes)]
        if 0 < len(twins) <= _MOST_COUNTED:
            lead = by_position(twins, attributes)
            yield rule.after(lead.pieces, parent, lead.anchor, lead.traits)


def _has(node: Node, attributes: Attributes) -> bool:
    for name, parts in attributes:
        words, wanted = node.attributes.get(name, "").split(), str(parts[0])
        is_stem = len(parts) > 1
        if not (
            any(word.startswith(wanted) for word in words) if is_stem else set(wanted.split()) <= set(words)
        ):
            return False
    return True
