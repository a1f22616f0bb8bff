"""The words that a page puts before a value."""

import re
from collections.abc import Iterator
from functools import lru_cache

from scrapy_templates.learning.candidates.rules import Piece, element
from scrapy_templates.learning.page.selectors import selectors, tells_of
from scrapy_templates.learning.page.tree import Node

_LONGEST = 45
_ICONS = ("i", "span", "svg", "img")
_LABELLING = ("th", "dt", "label", "b", "strong", "h2", "h3", "h4", "h5", "h6", "legend", "caption")


@lru_cache(maxsize=4096)
def could_label(text: str) -> bool:
    return len(text) <= _LONGEST and bool(re.search(r"[^\W\d]{2}", text)) and len(re.findall(r"\d", text)) < 3


def label_doubt(node: Node, field: str) -> float | None:
    """How doubtful an element is as a label; None if it is no label."""
    if not (node.has_end and 0 < node.size <= _LONGEST and could_label(node.text)):
        return None
    marked = node.name in _LABELLING or any(child.name in _LABELLING for child in node.children)
    doubt = 0.1 if node.text.endswith(":") or node.name in ("th", "dt") else 0.8 if marked else 1.5
    if "label" in node.attributes.get("class", "").lower():
        doubt = min(doubt, 0.3)
    is_sentence = len(node.text.split()) > 3 and not node.text.endswith(":")
    has_number = doubt > 0.3 and any(map(str.isdigit, node.text))
    return doubt + is_sentence + 1.5 * has_number - 0.6 * tells_of(field, node.text)


def icon_tags(icon: Node | None, field: str) -> Iterator[tuple[tuple[Piece, ...], float]]:
    """The ways to write an icon that stands in place of a label, each with its doubt."""
    if icon and not icon.size and icon.name in _ICONS:
        for each in selectors(icon, field, 4):
            if each.doubt < 1.5:
                yield element(icon, each.attributes), each.doubt


def elements_before(node: Node, most: int = 3) -> Iterator[tuple[Node, int]]:
    """The elements whose whole text is one of the last few before a node, each with how many lie between."""
    tree = node.tree
    nearest = tree.run_at(node.first - 1) if node.first else -1
    for distance, run in enumerate(range(nearest, max(-1, nearest - most), -1)):
        owner = tree.run_owners[run]
        for each in [owner, *owner.ancestors()][:4]:
            if each.size > _LONGEST or each.end > node.start or each.last > tree.run_starts[run] + _LONGEST:
                break
            if each.name:
                yield each, distance
