"""How like the shown values' places another place is, in a row whose values nobody has shown.

A place is described by its traits: its tag, the classes around it, the label before it, the look of its text.
The traits that the shown places share are expected in the other rows, and each that is missing adds doubt.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scrapy_templates.learning.lists.kinship import class_words
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.tree import Node, bare, common_ancestor
from scrapy_templates.learning.scoring.weights import WEIGHTS

# A label or an icon is not one record's own if two other rows have it, or this share of them.
_COMMON_SHARE = 0.25
_LONGEST_LABEL = 40
_LONGEST_PHRASE = 150
_WORD = re.compile(r"[^\W\d]+")
_NAMING_ATTRIBUTES = re.compile(r"itemprop|property|rel|data-(?:test|qa|cy|label|field)[\w-]*")
_LETTERS, _DIGITS = re.compile(r"[^\W\d]+(?:\s+[^\W\d]+)*"), re.compile(r"\d+(?:[.,]\d+)*")
_LINK_START = re.compile(r"(?:https?:)?(?://[^/]+)?[./]*[^\W\d]*[/?#.]?|#")


class Place(NamedTuple):
    """Where a value is in a row: the innermost element that holds it, or the tag and attribute."""

    row: Row
    node: Node
    is_attribute: bool
    text: str


class Trait(NamedTuple):
    # The name of the feature that counts it when it is missing.
    kind: str
    value: object


def traits_of(place: Place) -> set[Trait]:
    node, row = place.node, place.row
    route = row.route_to(node)
    traits = {Trait("place_other_route", tuple(each.name for each in route))}
    traits.add(Trait("place_other_turn", tuple(_turn(each) for each in route[1:][-3:])))
    if not any(map(_has_twin, route[1:][-2:])):
        traits.add(Trait("place_one_of_several", None))
    for each in route if row.is_run else route[1:] or route:
        if _is_own(each, place):
            traits.add(Trait("place_other_tag", each.name))
        for word in class_words(each):
            traits.add(Trait("class", word))
        for name, value in each.attributes.items():
            if _NAMING_ATTRIBUTES.fullmatch(name):
                traits.add(Trait("place_other_name", (name, value)))
    return traits | _label_traits(place) | _text_traits(place)


def _is_own(node: Node, place: Place) -> bool:
    """Whether an element is the place's own, or a wrapper that holds nothing else."""
    return node is place.node or (node.size == place.node.size and not place.is_attribute)


def _has_twin(node: Node) -> bool:
    near = node.parent.children[max(0, node.index - 3) : node.index + 4] if node.parent else []
    return any(
        each is not node and each.size and each.name == node.name and class_words(each) == class_words(node)
        for each in near
    )


def _turn(node: Node) -> int:
    return sum(each.name == node.name for each in node.before[-20:])


def _label_traits(place: Place) -> set[Trait]:
    """The words, or the icon, that stand right beside the value."""
    node, tree = place.node, place.node.tree
    traits = set()
    if node.size <= len(place.text) + _LONGEST_LABEL and (
        place.is_attribute or node.size > len(bare(place.text))
    ):
        rest = node.text if place.is_attribute else node.text.replace(place.text, " ", 1)
        traits |= {Trait("label", bare(words).removesuffix("s")) for words in _LETTERS.findall(rest)}
    outer = node
    while outer.parent and outer.parent.size == node.size and place.row.has(outer.parent):
        traits |= _icon_traits(outer.before[-1:])
        outer = outer.parent
    traits |= _icon_traits(node.children[:1]) | _icon_traits(outer.before[-1:])
    for letter in (node.first - 1, node.last):
        if node.size and place.row.first.first <= letter < place.row.last_letter:
            run = tree.run_at(letter)
            text, owner = bare(tree.run_texts[run]), tree.run_owners[run]
            is_alone_with_it = common_ancestor(owner, node).size <= len(text) + node.size + 2
            is_marked = letter < node.first and (text.endswith(":") or owner.name in ("th", "dt", "label"))
            if len(text) <= _LONGEST_LABEL and _LETTERS.search(text) and (is_alone_with_it or is_marked):
                traits.add(Trait("label", text.removesuffix("s")))
    return traits


def _icon_traits(nodes: Sequence[Node]) -> set[Trait]:
    icons = [node for node in nodes if not node.size and class_words(node)]
    return {Trait("icon", word) for icon in icons for word in class_words(icon)}


def shape_of(text: str) -> str:
    """The text with "a" for each run of words and "9" for each number: "£9" for "£1,200.50"."""
    return _DIGITS.sub("9", _LETTERS.sub("a", text))


def _text_traits(place: Place) -> set[Trait]:
    text = place.text[:200]
    shape = shape_of(text)
    traits = {Trait("text_other_start", shape[:1]), Trait("text_other_shape", shape)}
    if len(text) < _LONGEST_LABEL:
        traits.add(Trait("text_other_digits", "9" in shape))
    if " " in text and len(place.text) < _LONGEST_PHRASE:
        traits |= {Trait("text_lacks_shared_word", word) for word in _WORD.findall(text)}
    if place.is_attribute and " " not in text and (start := _LINK_START.match(text)):
        traits.add(Trait("text_other_link_start", start[0]))
    return traits


@dataclass
class Expectation:
    """The traits that a field's place is expected to have, each with the doubt that its absence adds."""

    doubts: dict[Trait, float]
    # The classes that only other elements of the shown rows have.
    foreign_classes: frozenset[str]
    longest: int
    # Whether the shown rows have other elements just like the value's.
    has_look_alikes: bool
    is_struck_out: bool
    _known: dict[Place, float] = field(default_factory=dict)

    def doubt_of(self, place: Place | None) -> float:
        """The doubt of finding the field at a place, or with None of not finding it."""
        if place is None:
            return WEIGHTS["place_missing"]
        if place not in self._known:
            self._known[place] = min(self._oddness(place), WEIGHTS["place_worst"])
        return self._known[place]

    def _oddness(self, place: Place) -> float:
        traits = traits_of(place)
        doubt = sum(doubt for trait, doubt in self.doubts.items() if trait not in traits)
        if class_words(place.node) & self.foreign_classes:
            doubt += WEIGHTS["place_foreign_class"]
        if len(place.text) > 6 * self.longest + 20 and self.longest < _LONGEST_LABEL:
            doubt += WEIGHTS["text_much_longer"]
        if _is_struck_out(place.node) and not self.is_struck_out:
            doubt += WEIGHTS["place_struck_out"]
        return doubt


def _is_struck_out(node: Node) -> bool:
    """Whether it is an old price or the like, or is short and starts or ends with one."""
    parts = [node, *node.children[:1], *node.children[-1:]] if node.size < _LONGEST_LABEL else []
    for part in parts:
        looks = f"{part.attributes.get('class')} {part.attributes.get('style')}"
        if part.name in ("s", "del", "strike") or "line-through" in looks:
            return True
    return False


def expectation_of(shown: Sequence[Place], rows: Sequence[Row]) -> Expectation:
    """What the shown places have in common, less what is their own and no other row's."""
    shared = set.intersection(*map(traits_of, shown))
    others = [row for row in rows if all(row != place.row for place in shown)]
    by_kind: dict[str, list[Trait]] = {}
    own_classes = class_words(shown[0].node) or _classes_of_wrapper(shown[0])
    for trait in sorted(shared, key=repr):
        kind = trait.kind
        if kind == "class":
            kind = "place_other_class" if trait.value in own_classes else "place_other_outer_class"
        if kind == "text_lacks_shared_word" and len({place.text for place in shown}) < 2:
            continue
        if _is_common(trait, others):
            by_kind.setdefault(kind, []).append(trait)
    has_look_alikes = any(map(_has_look_alike, shown))
    # The more values there are that look alike, the more their look can be trusted.
    variety = min(len({place.text for place in shown}), 3)
    doubts = {}
    for kind, traits in by_kind.items():
        if kind in ("label", "icon"):
            # A label matters where nothing else tells the value from its neighbours.
            kind = "place_other_label" if has_look_alikes else "place_other_words_nearby"
        for trait in traits:
            # An icon's classes are mostly those of all icons, so each counts in full.
            doubts[trait] = WEIGHTS[kind] / (1 if trait.kind == "icon" else len(traits))
            if kind.startswith("text_"):
                doubts[trait] *= (1 + variety) / 2
    own = {word for place in shown for node in place.row.route_to(place.node) for word in class_words(node)}
    inside = {word for place in shown for node in place.node.descendants() for word in class_words(node)}
    everything = {word for place in shown for node in place.row.nodes() for word in class_words(node)}
    return Expectation(
        doubts,
        foreign_classes=frozenset(everything - own - inside),
        longest=max(len(place.text) for place in shown),
        has_look_alikes=has_look_alikes,
        is_struck_out=any(_is_struck_out(place.node) for place in shown),
    )


def _classes_of_wrapper(place: Place) -> frozenset[str]:
    """Those of the nearest element that holds the value and nothing else, and has any."""
    wrappers = [node for node in reversed(place.row.route_to(place.node)[1:]) if _is_own(node, place)]
    return next(filter(None, map(class_words, wrappers)), frozenset())


def _is_common(trait: Trait, others: Sequence[Row]) -> bool:
    if trait.kind == "label":
        count = sum(str(trait.value) in row.letters for row in others)
    elif trait.kind == "icon":
        count = sum(trait.value in row.classes for row in others)
    else:
        return True
    return count >= min(2, _COMMON_SHARE * len(others))


def _has_look_alike(place: Place) -> bool:
    """Whether another element of the row has the same tag and classes, in a parent that has too."""

    def look(node: Node) -> tuple[object, ...]:
        parent = node.parent or node
        return node.name, class_words(node), parent.name, class_words(parent)

    own = look(place.node)
    return any(
        node is not place.node and node.name == own[0] and look(node) == own for node in place.row.nodes()
    )
