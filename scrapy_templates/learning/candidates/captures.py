"""The smallest rules that capture a value at one of its places."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from scrapy_templates.learning.candidates.cuts import Cut, cuts
from scrapy_templates.learning.candidates.leads import Lead, as_icon, as_label, as_sibling, by_position
from scrapy_templates.learning.candidates.pieces import (
    Piece,
    capture,
    closing,
    element,
    nodes_at,
    nodes_of,
    opening,
    text_at,
)
from scrapy_templates.learning.candidates.rule import Rule, surest
from scrapy_templates.learning.candidates.tags import Traits, bare_tag, tags_of
from scrapy_templates.learning.page.names import classes
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node, bare
from scrapy_templates.markup import Span, collapse, text_of
from scrapy_templates.template.syntax import build

_LONGEST_REST = 3000
_LONGEST_NUMBER = 16
_MOST_COUNTED = 8
_VALUE_ATTRIBUTES = ("href", "src", "content", "datetime", "value", "data-src")
_MARGINS = ("nav", "aside", "footer")


def rules_at(spot: Spot, field: str, value: object) -> Iterator[Rule]:
    node = spot.node
    place: Traits = (
        ("in_page_title", node.name == "title"),
        ("in_page_margin", any(each.name in _MARGINS for each in node.ancestors())),
    )
    rules = _in_attribute(spot, spot.attribute, field) if spot.attribute else _in_text(spot, field, value)
    for rule in rules:
        yield replace(rule, traits=rule.traits + place, value_span=rule.value_span or _span_of(node))


def whole_text_rules(node: Node, field: str, filters: str, traits: Traits = ()) -> Iterator[Rule]:
    """An element whose whole text is captured, in each way that its tag can be written."""
    for tag in tags_of(node, field):
        pieces = element(node, tag.attributes, capture(field, filters))
        yield Rule(pieces, node, tag.anchor, (*tag.own_traits, *traits), value_span=_span_of(node))


def _span_of(node: Node) -> Span:
    """The element with the wrappers that hold nothing else."""
    while (
        node.parent and node.parent.name and len(node.parent.children) == 1 and node.parent.size == node.size
    ):
        if node.name in ("td", "dd") or node.parent.name in ("td", "dd"):
            break
        node = node.parent
    return node.start, node.end


def _in_text(spot: Spot, field: str, value: object) -> Iterator[Rule]:
    node = spot.node
    if not spot.is_whole:
        yield from _in_part_of_text(spot, field)
    elif node.has_end and node.name:
        if isinstance(value, str):
            yield from _without_parts(node, field, bare(value))
        for icon in as_icon(node.children[0], field) if node.children else ():
            text = text_at(node.children[0].end, capture(field, spot.filters))
            yield Rule((opening(node), *icon.pieces, text, closing(node)), node, icon.anchor, icon.traits)
    # The price filter finds its number among other words.
    if spot.is_whole or (spot.filters.startswith("|price") and node.size < spot.last - spot.first + 6):
        # Beside a number, a wider element may come to hold another, such as an old price.
        is_number = node.size < _LONGEST_NUMBER and any(map(str.isdigit, node.text))
        wider = "wider_than_number" if is_number else "wider_element"
        for each in [node, *node.ancestors()][:4]:
            if each.size == node.size and each.name and each.has_end:
                yield from whole_text_rules(each, field, spot.filters, ((wider, each is not node),))


def _in_attribute(spot: Spot, name: str, field: str) -> Iterator[Rule]:
    node, text = spot.node, collapse(spot.node.attributes[name])
    place: Traits = (
        ("in_value_attribute" if name in _VALUE_ATTRIBUTES else "in_other_attribute", 1),
        ("part_of_attribute", not spot.is_whole),
        ("short_value_in_attribute", spot.last - spot.first < 4),
        ("in_shown_image", node.name in ("img", "source")),
        ("in_form_control", node.name in ("input", "option", "button")),
        ("in_hidden_metadata", node.name == "meta" and "itemprop" in node.attributes),
        # What a page says about itself for search engines is often decorated.
        (
            "in_text_for_search_engines",
            node.name == "meta" and "//" not in text and "itemprop" not in node.attributes,
        ),
    )
    has_words = node.has_end and 2 < node.size < 30 and not any(map(str.isdigit, node.text))
    for cut, tag in product(cuts(text, spot.first, spot.last, field, spot.filters), tags_of(node, field)):
        if name in dict(tag.attributes):
            continue
        attributes = (*tag.attributes, (name, cut.parts))
        yield Rule((opening(node, attributes),), node, tag.anchor, (*tag.own_traits, *place, *cut.traits))
        if has_words and not tag.attributes:
            yield Rule(element(node, attributes, node.text), node, "with_link_words", (*place, *cut.traits))


def _without_parts(node: Node, field: str, letters: str) -> Iterator[Rule]:
    """For a text that lacks some of the element's own, the element without those parts."""
    left_out: list[Node] = []
    for part in node.descendants() if node.size > len(letters) else ():
        is_extra = (
            3 < part.size <= node.size - len(letters)
            and node.tree.letters[part.first : part.last] not in letters
        )
        if is_extra and not (left_out and left_out[-1].holds(part)):
            left_out.append(part)
    selectors = sorted(set(map(_css_selector, left_out)))
    if 0 < len(selectors) < 4 and re.fullmatch(r"[\w., -]+", listed := ", ".join(selectors)):
        yield from whole_text_rules(node, field, f"|without:{listed}", (("leaves_out_parts", 1),))


def _css_selector(node: Node) -> str:
    words = [word for word in classes(node) if re.fullmatch(r"[A-Za-z_][\w-]*", word)]
    return ".".join([node.name, *words[:1]])


def _in_part_of_text(spot: Spot, field: str) -> Iterator[Rule]:
    """Part of an element's text, between its own tags or those of its children."""
    node = spot.node
    before = [child for child in node.children if child.last <= spot.first]
    after = [child for child in node.children[len(before) :] if child.first >= spot.last]
    lefts = [None, *before[-1:], *[child for child in before[:-1] if child.size][-1:]]
    for left, right in product(lefts, [*after[:1], None]):
        start, end = left.end if left else node.inside, right.start if right else node.close
        first, last = left.last if left else node.first, right.first if right else node.last
        if last - first > spot.last - spot.first + _LONGEST_REST or not (left or node.name):
            continue
        text = text_of(node.tree.page.text[start:end])
        value_start, value_end = (
            _offset(text, spot.first - first, True),
            _offset(text, spot.last - first, False),
        )
        for cut in cuts(text, value_start, value_end, field, spot.filters):
            middle = text_at(start, *cut.parts)
            if left:
                rules = _after_child(node, left, middle, right, cut, field)
            else:
                rules = _from_start(node, middle, right, cut, field)
            for rule in rules:
                yield replace(
                    rule, traits=(*rule.traits, *cut.traits, ("part_of_text", 1)), value_span=(start, end)
                )


def _endings(node: Node, right: Node | None) -> Iterator[tuple[tuple[Piece, ...], Traits]]:
    """What can end a text: nothing, the child that follows it, or else its element's end tag."""
    yield (), (("open_ended", 1),)
    if right:
        for tag in tags_of(right, most=1):
            yield (opening(right, tag.attributes),), tag.traits
    elif node.name and node.has_end:
        yield (closing(node),), (("open_ended", 1.1 * (node.end == node.close)),)


def _from_start(node: Node, middle: Piece, right: Node | None, cut: Cut, field: str) -> Iterator[Rule]:
    for (ending, traits), tag in product(_endings(node, right), tags_of(node, field)):
        pieces = (opening(node, tag.attributes), middle, *ending)
        if right and ending and node.has_end:
            pieces += (closing(node),)
        yield Rule(pieces, node, surest(cut.anchor, tag.anchor), (*tag.own_traits, *traits))


def _after_child(
    node: Node, left: Node, middle: Piece, right: Node | None, cut: Cut, field: str
) -> Iterator[Rule]:
    for (ending, traits), lead in product(_endings(node, right), _leads(left, field)):
        anchor = surest(cut.anchor, lead.anchor)
        rule = Rule((*lead.pieces, middle, *ending), node, anchor, (*lead.traits, *traits), False)
        if not (right and ending and right.name != "br" and node.name and node.has_end):
            yield rule
            continue
        # Where the tag that ends the text is missing, the text must not run on into the next element.
        yield rule.with_traits(("ends_at_sibling", 1))
        perhaps = nodes_at(right.start, build.optional(*nodes_of(ending)))
        yield replace(rule, pieces=(*lead.pieces, middle, perhaps)).inside(node, bare_tag(node))


def _leads(left: Node, field: str) -> Iterator[Lead]:
    if label := as_label(left, field):
        yield label
    yield from as_sibling(left)
    twins = [each for each in left.before if each.name == left.name]
    if 0 < len(twins) < _MOST_COUNTED:
        yield by_position([*twins, left])


def _offset(text: str, letters: int, skip_space: bool) -> int:
    """The place in a text that has this many letters before it."""
    for word in re.finditer(r"\S+", text):
        if letters < len(word[0]) or (letters == len(word[0]) and not skip_space):
            return word.start() + letters
        letters -= len(word[0])
    return len(text)
