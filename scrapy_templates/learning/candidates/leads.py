"""What a page puts before a value to say what it is: a label or an icon."""

from collections.abc import Iterator
from typing import NamedTuple

from scrapy_templates.learning.candidates.labels import LONGEST_LABEL, could_be_label
from scrapy_templates.learning.candidates.pieces import Attributes, Piece, element
from scrapy_templates.learning.candidates.tags import Traits, tags_of
from scrapy_templates.learning.page.names import tells_of
from scrapy_templates.learning.page.tree import Node

_ICONS = ("i", "span", "svg", "img")
_BOLD = ("th", "dt", "label", "b", "strong", "h2", "h3", "h4", "h5", "h6", "legend", "caption")
_NAMED_KINDS = ("itemprop", "id", "naming_attribute", "class", "common_name", "stem")


class Lead(NamedTuple):
    """Pieces that go before a value, with the features that they bring to a rule."""

    pieces: tuple[Piece, ...]
    anchor: str
    traits: Traits = ()


def as_label(node: Node, field: str) -> Lead | None:
    if not could_be_label(node):
        return None
    has_colon = node.text.endswith((":", "："))
    is_marked = has_colon or node.name in ("th", "dt") or "label" in node.attributes.get("class", "").lower()
    is_bold = any(each.name in _BOLD for each in [node, *node.children])
    anchor = "after_marked_label" if is_marked else "after_bold_label" if is_bold else "after_plain_label"
    traits = (
        ("has_label", 1),
        ("label_is_sentence", len(node.text.split()) > (4 if has_colon else 3)),
        ("label_has_number", any(map(str.isdigit, node.text)) * (0.5 if is_marked else 1)),
        ("label_tells_of_field", tells_of(field, node.text)),
    )
    return Lead(element(node, (), node.text), anchor, traits)


def as_icon(node: Node, field: str) -> Iterator[Lead]:
    if not node.size and node.name in _ICONS:
        for tag in tags_of(node, field, 4):
            if tag.kind in _NAMED_KINDS:
                traits = (
                    *tag.traits,
                    ("has_label", 1),
                    ("label_tells_of_field", tag.tells_of_field),
                    ("label_is_not_cell", 1),
                )
                yield Lead(element(node, tag.attributes), "after_icon", traits)


def as_sibling(node: Node) -> Iterator[Lead]:
    """An element that is told by its tag, whatever its text."""
    for tag in tags_of(node, most=2):
        anchor = "after_named_sibling" if tag.kind in _NAMED_KINDS else "by_bare_tag"
        yield Lead(element(node, tag.attributes), anchor, (*tag.traits, ("needs_tag", 2)))


def by_position(siblings: list[Node], attributes: Attributes = ()) -> Lead:
    """Siblings to count off."""
    pieces = tuple(piece for each in siblings for piece in element(each, attributes))
    return Lead(pieces, "by_bare_tag", (("by_position", 1), ("siblings_counted", len(siblings))))


def elements_before(node: Node, most: int = 3) -> Iterator[tuple[Node, int]]:
    """The elements whose whole text is one of the last few before a node, each with how many lie between."""
    tree = node.tree
    nearest = tree.run_at(node.first - 1) if node.first else -1
    for distance, run in enumerate(range(nearest, max(-1, nearest - most), -1)):
        owner = tree.run_owners[run]
        for each in [owner, *owner.ancestors()][:4]:
            if (
                each.size > LONGEST_LABEL
                or each.end > node.start
                or each.last > tree.run_starts[run] + LONGEST_LABEL
            ):
                break
            if each.name:
                yield each, distance
