"""Finds the places on a page that hold a value."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from scrapy_templates.learning.page.spellings import spellings
from scrapy_templates.learning.page.tree import Node, Tree, bare
from scrapy_templates.markup import collapse

_MOST_HITS = 400
_LONG = 60
_EDGE = 25
_LINKS = ("href", "src", "data-src", "content", "action")


@dataclass(frozen=True)
class Spot:
    """Some letters of an element's text, or some characters of one of its attributes."""

    node: Node
    first: int
    last: int
    attribute: str | None = None
    filters: str = ""

    @property
    def is_whole(self) -> bool:
        if self.attribute:
            return self.last - self.first == len(collapse(self.node.attributes[self.attribute]))
        return (self.first, self.last) == (self.node.first, self.node.last)


def find_spots(tree: Tree, value: Any, first: Node | None = None, last: Node | None = None) -> list[Spot]:
    """Where a value is in the page, or between two of its nodes. Whole texts come before parts."""
    first, last = first or tree.root, last or first or tree.root
    found: list[Spot] = []
    for spelling, filters in spellings(tree, value):
        found += _in_text(tree, bare(spelling), first.first, last.last, filters)
        found += (
            spot
            for spot in _in_attributes(tree, collapse(spelling), filters)
            if first.start <= spot.node.start < last.end
        )
    if not found and isinstance(value, str):
        found += (spot for spot in _as_link(tree, value.strip()) if first.start <= spot.node.start < last.end)
        found += _nearly(tree, bare(value), first.first, last.last)
    return sorted(found, key=lambda spot: not spot.is_whole)


def _in_text(tree: Tree, letters: str, start: int, end: int, filters: str) -> Iterator[Spot]:
    for _ in range(_MOST_HITS if letters else 0):
        if (first := tree.letters.find(letters, start, end)) < 0:
            return
        start, last = first + 1, first + len(letters)
        if _is_between_words(tree, first) and _is_between_words(tree, last):
            yield Spot(tree.around(first, last), first, last, None, filters)


def _is_between_words(tree: Tree, letter: int) -> bool:
    run = tree.run_at(letter)
    if letter in (tree.run_starts[run], len(tree.letters)):
        return True
    # Taking "249" out of "249.00" would drop the cents of every other price.
    in_number = (
        re.fullmatch(r"\d[.,]\d", around := tree.letters[letter - 1 : letter + 2])
        and around in tree.run_texts[run]
    )
    if not (in_number or _are_one_word(tree.letters[letter - 1 : letter + 1])):
        return True
    count = tree.run_starts[run]
    return any((count := count + len(word)) == letter for word in tree.run_texts[run].split())


def _are_one_word(pair: str) -> bool:
    """Scripts with no letter case have no spaces between their words."""
    return len(pair) == 2 and (pair.isdigit() or all(c.islower() or c.isupper() for c in pair))


def _in_attributes(tree: Tree, text: str, filters: str) -> Iterator[Spot]:
    for value, holders in tree.attribute_values.items() if text else ():
        first = value.find(text)
        last = first + len(text)
        if first >= 0 and not (
            _are_one_word(value[first - 1 : first + 1]) or _are_one_word(value[last - 1 : last + 1])
        ):
            yield from (
                Spot(tree.nodes[index], first, last, name, filters) for index, name in holders[:_MOST_HITS]
            )


def _as_link(tree: Tree, url: str) -> Iterator[Spot]:
    for value, holders in tree.attribute_values.items() if "//" in url else ():
        with suppress(ValueError):
            if value and value[-8:] in url and is_link_to(tree.page.absolute(value), url):
                yield from (
                    Spot(tree.nodes[i], 0, len(value), name, "|url") for i, name in holders if name in _LINKS
                )


def is_link_to(link: str, url: str) -> bool:
    """On a page whose own URL is not known, a link stays relative."""
    tail = link.lstrip("./")
    return link == url or ("://" in url and "://" not in link and len(tail) > 1 and url.endswith(f"/{tail}"))


def _nearly(tree: Tree, letters: str, start: int, end: int) -> Iterator[Spot]:
    """An element that holds a long text, and more between its words: a quotation, say."""
    if len(letters) < _LONG:
        return
    first = tree.letters.find(letters[:_EDGE], start, end)
    last = tree.letters.find(letters[-_EDGE:], first + len(letters) - _EDGE, end) if first >= 0 else -1
    if last >= 0:
        node = tree.around(first, last + _EDGE)
        yield Spot(node, node.first, node.last)
