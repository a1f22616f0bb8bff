"""Finds what a place stands for on its page, and the place of a captured value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from scrapy_templates.data import Number, data_in
from scrapy_templates.errors import LearnError, counted, did_you_mean
from scrapy_templates.extractor import Capture
from scrapy_templates.learning.interactive.evidence import Place
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node, Tree, bare
from scrapy_templates.markup import collapse, text_of

_QUOTED = 40


@dataclass(frozen=True)
class Target:
    """A place with what is there. One in the markup has a ``spot``, and one in the data has ``data``."""

    place: Place
    text: str
    spot: Spot | None = None
    data: Any = None
    # Whether it is in a line of JSON Lines.
    is_in_line: bool = False

    def __str__(self) -> str:
        """Names it in a message."""
        if self.text:
            return quoted(self.text)
        return f"this <{self.spot.node.name}>" if self.spot else f"the data at {list(self.place.path or ())}"

    def check_has_value(self) -> None:
        """Raise LearnError if there is nothing here to learn a field from."""
        if self.spot is None:
            members = self.data if isinstance(self.data, list) else [self.data]
            if any(isinstance(member, dict | list) for member in members):
                raise LearnError(f"{self} holds objects; pick one of their values")
            if not any(map(_text_of_data, members)):
                raise LearnError(f"{self} is empty; pick it in a record that has a value")
        elif self.place.attribute and not self.text:
            raise LearnError(f'the "{self.place.attribute}" of {self} is empty')
        elif not self.text:
            attributes = ", ".join(self.spot.node.attributes)
            hint = f"; its attributes are {attributes}" if attributes else ""
            raise LearnError(f"{self} has no text{hint}")

    def holds(self, capture: Capture) -> bool:
        """Whether a value was read from this place, from inside it, or from a text or an array around it."""
        place = self.place
        if place.path is not None or capture.path is not None:
            overlaps = is_within(capture.path, place.path) or is_within(place.path, capture.path)
            return overlaps and capture.span[0] == place.start
        assert self.spot
        if place.attribute:
            return capture.tag_start == place.start and self._shares_text(capture)
        start, end = capture.span
        overlaps = start < self.spot.node.end and self.spot.node.start < end
        if capture.tag_start is not None and self.text:
            return False
        return overlaps and (self.spot.is_whole or self._shares_text(capture))

    def encloses(self, other: "Target") -> bool:
        if self.spot and other.spot:
            return self.spot.node.holds(other.spot.node)
        return self.place.start == other.place.start and is_within(other.place.path, self.place.path)

    def is_apart_from(self, other: "Target") -> bool:
        return not (self.encloses(other) or other.encloses(self))

    def is_same(self, other: "Target") -> bool:
        """Whether both are one value, if perhaps one names an element around the other's."""
        are_alike = self.place.attribute == other.place.attribute and bare(self.text) == bare(other.text)
        return are_alike and not self.is_apart_from(other)

    def _shares_text(self, capture: Capture) -> bool:
        own, captured = bare(self.text), bare(capture.text)
        return own in captured or captured in own


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= _QUOTED else f'"{text[:_QUOTED]}…"'


def is_within(path: Sequence[str | int] | None, outer: Sequence[str | int] | None) -> bool:
    """Whether a path in the data is the outer one, or leads on from it."""
    return path is not None and outer is not None and path[: len(outer)] == outer


def tree_of(trees: Sequence[Tree], page: int) -> Tree:
    if not (isinstance(page, int) and 0 <= page < len(trees)):
        raise LearnError(f"there is no page {page}; the learner has {counted(len(trees), 'page')}, from 0 on")
    return trees[page]


def target_of(trees: Sequence[Tree], place: Place) -> Target:
    """Raises LearnError if the page has no such place."""
    if not isinstance(place, Place):
        raise LearnError(f"expected a Place, not {type(place).__name__}")
    tree = tree_of(trees, place.page)
    if place.path is not None:
        return _in_data(tree, place)
    node = tree.node_at(place.start)
    if node.start != place.start or not node.name:
        raise LearnError(f"no tag starts at offset {place.start} of page {place.page}")
    if place.attribute is None:
        text = node.text
        if place.text is None:
            return Target(place, text, Spot(node, node.first, node.last))
        first, last = _find_part(text, place)
        letter = node.first + len(bare(text[:first]))
        end = letter + len(bare(place.text))
        return Target(place, text[first:last], Spot(tree.around(letter, end), letter, end))
    if place.attribute not in node.attributes:
        hint = did_you_mean(place.attribute, node.attributes)
        raise LearnError(f'this <{node.name}> has no attribute "{place.attribute}"{hint}')
    text = collapse(node.attributes[place.attribute])
    first, last = (0, len(text)) if place.text is None else _find_part(text, place)
    return Target(place, text[first:last], Spot(node, first, last, place.attribute))


def _find_part(text: str, place: Place) -> tuple[int, int]:
    """Where the place's part is in a text, whatever white space either has."""
    letters, part, first = bare(text), bare(place.text), -1
    for _ in range(place.occurrence + 1):
        if (first := letters.find(part, first + 1)) < 0:
            break
    if first < 0 or not part:
        raise LearnError(f"{quoted(place.text or '')} is not in {quoted(text)}")
    return _span_of_letters(text, first, first + len(part))


def _span_of_letters(text: str, first: int, last: int) -> tuple[int, int]:
    """Where some characters are in a text, given their places among those that are not white space."""
    offsets = [offset for offset, character in enumerate(text) if not character.isspace()][first:last]
    return (offsets[0], offsets[-1] + 1) if offsets else (0, 0)


def _in_data(tree: Tree, place: Place) -> Target:
    if place.text is not None:
        raise LearnError('a value in the data is picked whole; cut it with a filter such as "re"')
    for source in data_in(tree.page, 0, len(tree.page.text)):
        if source.span[0] == place.start:
            try:
                value = source.value
                for step in place.path or ():
                    if isinstance(value, str):
                        raise KeyError(step)
                    value = value[step]
            except (LookupError, TypeError):
                continue
            return Target(place, _text_of_data(value), data=value, is_in_line=source.kind == "line")
    raise LearnError(f"page {place.page} has no data at offset {place.start} with {list(place.path or ())}")


def _text_of_data(value: Any) -> str:
    if isinstance(value, Number):
        return value.written
    return "" if value is None or isinstance(value, dict | list) else str(value)


def text_at(spot: Spot) -> str:
    node = spot.node
    if spot.attribute:
        return collapse(node.attributes[spot.attribute])[spot.first : spot.last]
    start, end = _span_of_letters(node.text, spot.first - node.first, spot.last - node.first)
    return node.text[start:end]


def element_around(tree: Tree, start: int, end: int) -> Node:
    """The innermost element that holds a stretch of the page's text."""
    node = tree.node_at(start)
    while node.parent and not (start < node.end and end <= node.end):
        node = node.parent
    return node


def place_of(tree: Tree, page: int, capture: Capture) -> Place | None:
    """Where a value was read. None for text that is in no element."""
    if capture.path is not None:
        return Place(page, capture.span[0], path=capture.path)
    node = element_around(tree, *capture.span)
    if not node.name:
        return None
    letters = bare(capture.text)
    if capture.span[0] < node.inside:
        holders = [name for name, value in node.attributes.items() if letters in bare(value)]
        name = min(holders, key=lambda each: len(node.attributes[each]), default=None)
        is_part = name is not None and bare(node.attributes[name]) != letters
        return Place(page, node.start, name, capture.text if is_part else None)
    if len(letters) == node.size or letters not in tree.letters[node.first : node.last]:
        return Place(page, node.start)
    before = bare(text_of(tree.page.text[node.inside : capture.span[0]])) + letters[:-1]
    occurrence = sum(before.startswith(letters, offset) for offset in range(len(before)))
    return Place(page, node.start, text=capture.text, occurrence=occurrence)
