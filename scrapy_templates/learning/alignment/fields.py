"""A field that has been found, before it has a name."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from scrapy_templates.learning.alignment.anchors import Anchor
from scrapy_templates.learning.page.tree import Node, bare
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Element, Gap, Group, Nodes, Parts, Text

# Rules are built and checked with this stand-in for the field's name.
UNNAMED = "_"
VALUE = build.capture(UNNAMED)


class Place(NamedTuple):
    """Some letters of an element's text, or one of its attributes."""

    node: Node
    first: int
    last: int
    attribute: str = ""

    @classmethod
    def of(cls, node: Node, attribute: str = "") -> "Place":
        return cls(node, node.first, node.last, attribute)

    @property
    def value(self) -> str:
        """What stands there, without white space."""
        if self.attribute:
            return bare(self.node.attributes.get(self.attribute))
        return self.node.tree.letters[self.first : self.last]

    @property
    def identity(self) -> object:
        """Equal for two places that are the same text, though one names an element around the other's."""
        return (self.node, self.attribute) if self.attribute else (self.node.tree, self.first, self.last)


@dataclass
class Field:
    """The places of a value, by the number of each region that has it, and rules that may read it."""

    places: dict[int, list[Place]]
    # The best first. Once they are settled, only the one or two alternatives that are written are left.
    rules: list[Nodes]
    doubt: float = 0.0
    # The words that the page puts before it or above it.
    label: str = ""
    is_list: bool = False
    is_settled: bool = False
    # It is what its page or row is about.
    is_headline: bool = False
    # For a list of records, the element of each member and the anchor that fits them.
    anchor: Anchor | None = None
    members: list[Node] = field(default_factory=list)

    @property
    def place(self) -> Place:
        return next(iter(self.places.values()))[0]

    @cached_property
    def values(self) -> dict[int, tuple[str, ...]]:
        return {number: tuple(place.value for place in places) for number, places in self.places.items()}

    @property
    def varies(self) -> bool:
        return len(set(self.values.values())) > 1


def named(nodes: Sequence[object], name: str) -> Nodes:
    """A rule with a field's name in place of ``UNNAMED``."""
    renamed: list[build.Piece] = []
    for node in nodes:
        if isinstance(node, Text):
            renamed.append(replace(node, parts=_named_parts(node.parts, name)))
        elif isinstance(node, Element):
            attributes = tuple(
                replace(each, parts=_named_parts(each.parts, name)) for each in node.attributes
            )
            content = node.content and named(node.content, name)
            renamed.append(replace(node, attributes=attributes, content=content))
        elif isinstance(node, Group):
            alternatives = tuple(named(each, name) for each in node.alternatives)
            own_field = name if node.field == UNNAMED else node.field
            renamed.append(replace(node, alternatives=alternatives, field=own_field))
    return build.sequence(*renamed)


def with_link_text(rule: Nodes, name: str) -> Nodes:
    """The rule for a link's address, which then captures the link's text too."""
    *before, last = rule
    assert isinstance(last, Element)
    content = with_link_text(last.content, name) if last.content else build.sequence(build.capture(name))
    return (*before, replace(last, content=content))


def _named_parts(parts: Parts, name: str) -> Parts:
    renamed: list[str | Gap] = [build.capture(name) if part is VALUE else part for part in parts]
    return tuple(renamed)
