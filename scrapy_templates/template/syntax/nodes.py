"""What a parsed template is made of. ``offset`` is always a place in its source."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple

from ...filters import Chain
from .gaps import Gap as Gap
from .gaps import Parts as Parts
from .json_nodes import JsonValue, walk_values


@dataclass(frozen=True, eq=False)
class Text:
    """A pattern for the page's text between two tags."""

    offset: int
    parts: Parts
    # It is the text of a script or style, in which nothing is a tag or an entity.
    raw: bool = False
    # The name of the opening tag just before it, if that element holds only text, as a title does.
    holder: str = ""

    @property
    def only_skips(self) -> bool:
        """Whether it has no words and no captures, as ``...`` has none."""
        for part in self.parts:
            says_something = not part.isspace() if isinstance(part, str) else part.chain is not None
            if says_something:
                return False
        return True


@dataclass(frozen=True, eq=False)
class Attribute:
    """An attribute that a tag must have. With no ``parts``, any value fits."""

    offset: int
    name: str
    parts: Parts = ()

    @property
    def is_plain(self) -> bool:
        """Whether the value has no gaps, and so is a set of words and not a pattern."""
        return all(isinstance(part, str) for part in self.parts)

    @property
    def words(self) -> list[str]:
        """The words of the value's literals."""
        return [word for part in self.parts if isinstance(part, str) for word in part.split()]


@dataclass(frozen=True, eq=False)
class Element:
    """A pair, which is an opening tag with its end tag, or a landmark, which is a tag with no partner.

    A landmark's ``content`` is None. Only a landmark can be ``closing``, as a lone ``</ul>`` is.
    """

    offset: int
    name: str
    attributes: tuple[Attribute, ...] = ()
    closing: bool = False
    content: "tuple[Node, ...] | None" = None
    # It comes directly after a cell that is a label.
    follows_label: bool = False


@dataclass(frozen=True, eq=False)
class Group:
    """An ``<optional>``, ``<repeat>``, ``<anywhere>`` or ``<each>``; ``kind`` is that name.

    ``<split>`` separates its ``alternatives``. ``field`` is the name in ``<repeat as="name">``.
    """

    offset: int
    kind: str
    alternatives: "tuple[tuple[Node, ...], ...]"
    field: str | None = None


Scalar = str | int | float | bool | None


@dataclass(frozen=True, eq=False)
class Given:
    """A value that is not read from the page: ``${link=url}``, ``${rank=position}`` or ``${shop="Acme"}``.

    It takes no part in matching, and only the group that it is in matters. So the parser takes it out of
    any text or pair, and puts it at the start or the end of its alternative.
    """

    offset: int
    chain: Chain
    kind: Literal["url", "position", "constant"]
    constant: Scalar = None


@dataclass(frozen=True, eq=False)
class Data:
    """A piece of JSON, an object or an array, as an alternative of the template or of an ``<anywhere>``."""

    offset: int
    value: JsonValue


Node = Text | Element | Group | Given | Data
Nodes = tuple[Node, ...]


class PlacedChain(NamedTuple):
    """A capture's place in the source, and its field with its filters."""

    offset: int
    chain: Chain


def join_literals(parts: Iterable[str | Gap]) -> Parts:
    """The parts with neighbouring literals made one, and empty ones left out."""
    joined: list[str | Gap] = []
    for is_literal, run in groupby(parts, key=lambda part: isinstance(part, str)):
        if not is_literal:
            joined.extend(run)
        elif literal := "".join(map(str, run)):
            joined.append(literal)
    return tuple(joined)


def is_anywhere(node: Node) -> bool:
    return isinstance(node, Group) and node.kind == "anywhere"


def is_each(node: Node) -> bool:
    return isinstance(node, Group) and node.kind == "each"


def givens_of(nodes: Sequence[Node]) -> tuple[Given, ...]:
    """The given values of one alternative, but not those of the groups inside it."""
    return tuple(node for node in nodes if isinstance(node, Given))


def data_of(nodes: Sequence[Node]) -> Data | None:
    """The JSON of one alternative, if it is made of that."""
    return next((node for node in nodes if isinstance(node, Data)), None)


def without_givens(nodes: Sequence[Node]) -> Nodes:
    """The nodes of one alternative that take part in matching."""
    return tuple(node for node in nodes if not isinstance(node, Given))


def first_required(nodes: Sequence[Node]) -> Element | None:
    """The first element that is in no group, which every match of these nodes must have."""
    return next((node for node in nodes if isinstance(node, Element)), None)


def walk(nodes: Sequence[Node]) -> Iterator[Node]:
    """Every node at any depth, in template order."""
    waiting = list(reversed(nodes))
    while waiting:
        node = waiting.pop()
        yield node
        if isinstance(node, Element):
            waiting.extend(reversed(node.content or ()))
        elif isinstance(node, Group):
            for alternative in reversed(node.alternatives):
                waiting.extend(reversed(alternative))


def own_captures(node: Node) -> Iterator[PlacedChain]:
    """The captures of a text, of JSON or of a tag's attributes, but not those of the nodes inside it."""
    parts: list[str | Gap] = []
    if isinstance(node, Text):
        parts.extend(node.parts)
    elif isinstance(node, Element):
        for attribute in node.attributes:
            parts.extend(attribute.parts)
    elif isinstance(node, Data):
        parts.extend(value for value in walk_values(node.value) if isinstance(value, Gap))
    for part in parts:
        if isinstance(part, Gap) and part.chain:
            yield PlacedChain(part.offset, part.chain)


def captures_something(nodes: Sequence[Node]) -> bool:
    """Whether the nodes have a capture at any depth."""
    return any(any(own_captures(node)) for node in walk(nodes))


def has_fields(nodes: Sequence[Node]) -> bool:
    """Whether the nodes have a capture or a given value at any depth."""
    return captures_something(nodes) or any(isinstance(node, Given) for node in walk(nodes))


def is_bare_tbody(node: Node) -> bool:
    """Whether it is a ``<tbody>`` with no attributes, which a browser may have added to the page."""
    return isinstance(node, Element) and node.name == "tbody" and not node.attributes


def without_bare_tbody(nodes: Sequence[Node]) -> Nodes:
    """The nodes with each bare ``<tbody>``, at any depth, replaced by its content."""
    kept: list[Node] = []
    for node in nodes:
        if isinstance(node, Group):
            kept.append(replace(node, alternatives=tuple(map(without_bare_tbody, node.alternatives))))
        elif isinstance(node, Element) and node.content is not None:
            content = without_bare_tbody(node.content)
            kept.extend(content if is_bare_tbody(node) else [replace(node, content=content)])
        elif not is_bare_tbody(node):
            kept.append(node)
    return tuple(kept)
