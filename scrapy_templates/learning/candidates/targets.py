"""The smallest rules that capture a spot."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from scrapy_templates.learning.candidates.labels import icon_tags, label_doubt
from scrapy_templates.learning.candidates.patterns import patterns
from scrapy_templates.learning.candidates.rules import Piece, Rule, closing, element, opening, text_at
from scrapy_templates.learning.page.selectors import BARE, Selector, classes, literal, selectors
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node, bare
from scrapy_templates.markup import collapse, text_of

_LONGEST_TEXT = 3000
_MOST_COUNTED = 8
_VALUE_ATTRIBUTES = ("href", "src", "content", "datetime", "value", "data-src")


def targets(spot: Spot, field: str, value: object) -> Iterator[Rule]:
    if spot.attribute:
        yield from _attribute(spot, spot.attribute, field)
        return
    node = spot.node
    yield from _without_parts(node, field, bare(value)) if spot.is_whole and isinstance(value, str) else ()
    if not spot.is_whole:
        yield from _part(spot, field)
    elif node.children and node.has_end and node.name:
        for icon, doubt in icon_tags(node.children[0], field):
            capture = text_at(node.children[0].end, f"${{{field}{spot.filters}}}")
            yield Rule((opening(node), *icon, capture, closing(node)), node, True, doubt, 0.4)
    # The price filter finds its number among other words.
    whole = spot.is_whole or (spot.filters.startswith("|price") and node.size < spot.last - spot.first + 6)
    for each in [node, *node.ancestors()][:4] if whole else ():
        if each.size == node.size and each.name and each.has_end:
            for selector in selectors(each, field):
                pieces = element(each, selector.attributes, f"${{{field}{spot.filters}}}")
                yield Rule(pieces, each, True, selector.doubt, 0.05 * (each is node), selector.is_peculiar)


def _attribute(spot: Spot, name: str, field: str) -> Iterator[Rule]:
    node, text = spot.node, collapse(spot.node.attributes[name])
    burden = 0.1 if name in _VALUE_ATTRIBUTES else 0.8
    # What a page says about itself for search engines is often decorated.
    burden += 0.5 * (node.name == "meta" and "//" not in text and "itemprop" not in node.attributes)
    for (capture, doubt, _), selector in product(
        patterns(text, spot.first, spot.last, field, spot.filters), selectors(node, field)
    ):
        attributes = (*selector.attributes, (name, capture.before + capture.field + capture.after))
        pieces: tuple[Piece, ...] = (opening(node, attributes),)
        is_repeated = any(key == name for key, _ in selector.attributes)
        yield Rule(
            pieces, node, True, selector.doubt, burden + 1.5 * doubt + 0.4 * is_repeated, selector.is_peculiar
        )
        if (
            not selector.attributes
            and node.has_end
            and 2 < node.size < 30
            and not re.search(r"\d", node.text)
        ):
            yield Rule(element(node, attributes, literal(node.text)), node, True, 1.5, burden + 1.5 * doubt)


def _without_parts(node: Node, field: str, letters: str) -> Iterator[Rule]:
    """For a text that lacks some of the element's own, the element without those parts."""
    parts = [each for each in node.descendants() if each.size > 3] if node.size > len(letters) else []
    left_out: list[Node] = []
    for part in parts:
        if node.tree.letters[part.first : part.last] not in letters and not (
            left_out and left_out[-1].holds(part)
        ):
            left_out += [part] if part.size <= node.size - len(letters) else []
    names = sorted(
        {".".join([each.name, *[word for word in classes(each) if "." not in word][:1]]) for each in left_out}
    )
    if 0 < len(names) < 4 and re.fullmatch(r"[\w., -]+", listed := ", ".join(names)):
        for selector in selectors(node, field):
            pieces = element(node, selector.attributes, f"${{{field}|without:{listed}}}")
            yield Rule(pieces, node, True, selector.doubt, 0.3, selector.is_peculiar)


def _part(spot: Spot, field: str) -> Iterator[Rule]:
    """Part of an element's text, between its own tags or those of its children."""
    node = spot.node
    before = [
        child
        for child in node.children
        if child.last <= spot.first and (child.size or child.first <= spot.first)
    ]
    after = [child for child in node.children[len(before) :] if child.first >= spot.last]
    lefts = [None, *before[-1:], *[child for child in before[:-1] if child.size][-1:]]
    for left, right in product(lefts, [*after[:1], None]):
        start, end = left.end if left else node.inside, right.start if right else node.close
        first, last = left.last if left else node.first, right.first if right else node.last
        if last - first > spot.last - spot.first + _LONGEST_TEXT or not (left or node.name):
            continue
        text = text_of(node.tree.page.text[start:end])
        span = _offset(text, spot.first - first, True), _offset(text, spot.last - first, False)
        for capture, burden, anchor in patterns(text, *span, field, spot.filters):
            middle = text_at(start, capture.before + capture.field + capture.after, capture)
            yield from _between(node, left, middle, right, field, min(anchor, BARE), burden + 0.2)


def _between(
    node: Node, left: Node | None, middle: Piece, right: Node | None, field: str, anchor: float, burden: float
) -> Iterator[Rule]:
    endings: list[tuple[tuple[Piece, ...], float]] = [((), 0.9)]
    if right:
        endings += [
            ((opening(right, each.attributes),), 0.1 * bool(each.attributes))
            for each in selectors(right, most=1)
        ]
    elif node.name and node.has_end:
        endings.append(((closing(node),), 0.0 if node.end > node.close else 1.0))
    for ending, extra in endings:
        if left is None:
            for each in selectors(node, field):
                pieces = (opening(node, each.attributes), middle, *ending)
                pieces += (closing(node),) if right and ending and node.has_end else ()
                yield Rule(
                    pieces,
                    node,
                    True,
                    min(anchor, each.doubt),
                    burden + extra,
                    each.is_peculiar or anchor < 2,
                )
            continue
        for pieces, doubt, weight in _lead_ins(left, field):
            doubt, weight = min(anchor, doubt), burden + extra + weight
            rule = Rule((*pieces, middle, *ending), node, False, doubt, weight, doubt < 1)
            if not (right and ending and right.name != "br" and node.name and node.has_end):
                yield rule
                continue
            # Where the tag that ends the text is missing, the text must not run on into the next element.
            yield replace(rule, burden=weight + 0.5)
            perhaps = text_at(right.start, f"<optional>{ending[0]}</optional>")
            yield replace(rule, pieces=(*pieces, middle, perhaps)).inside(node, Selector((), BARE), 0.0)


def _lead_ins(left: Node, field: str) -> Iterator[tuple[tuple[Piece, ...], float, float]]:
    if (doubt := label_doubt(left, field)) is not None:
        yield element(left, (), literal(left.text)), doubt, 0.0
    for each in selectors(left, most=2):
        yield element(left, each.attributes), min(BARE, each.doubt + 1), 0.3
    if 0 < len(twins := [each for each in left.before if each.name == left.name]) < _MOST_COUNTED:
        yield tuple(piece for each in [*twins, left] for piece in element(each)), BARE, 1.5 + 0.1 * len(twins)


def _offset(text: str, letters: int, skip_space: bool) -> int:
    """The place in a text that has this many letters before it."""
    for word in re.finditer(r"\S+", text):
        if letters < len(word[0]) or (letters == len(word[0]) and not skip_space):
            return word.start() + letters
        letters -= len(word[0])
    return len(text)
