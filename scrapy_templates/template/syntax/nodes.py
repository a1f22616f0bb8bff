"""What a parsed template is made of. ``offset`` is always a place in its source."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...filters import Chain


@dataclass(frozen=True, eq=False)
class Gap:
    """A capture, or with no chain an ellipsis."""

    offset: int
    chain: Chain | None = None
    greedy: bool = False


Parts = tuple[str | Gap, ...]


@dataclass(frozen=True, eq=False)
class Text:
    offset: int
    parts: Parts
    raw: bool = False
    # The name of the element that it starts, if HTML lets that element hold only text.
    holder: str = ""

    @property
    def only_skips(self) -> bool:
        return all(part.isspace() if isinstance(part, str) else not part.chain for part in self.parts)


@dataclass(frozen=True, eq=False)
class Attribute:
    offset: int
    name: str
    parts: Parts = ()

    @property
    def is_plain(self) -> bool:
        return all(isinstance(part, str) for part in self.parts)

    @property
    def words(self) -> list[str]:
        return [word for part in self.parts if isinstance(part, str) for word in part.split()]


@dataclass(frozen=True, eq=False)
class Element:
    """A pair, or with no ``content`` a landmark."""

    offset: int
    name: str
    attributes: tuple[Attribute, ...] = ()
    closing: bool = False
    content: "tuple[Node, ...] | None" = None
    # It comes directly after a cell that is a label.
    follows_label: bool = False


@dataclass(frozen=True, eq=False)
class Group:
    offset: int
    kind: str
    alternatives: "tuple[tuple[Node, ...], ...]"
    field: str | None = None


Node = Text | Element | Group
Nodes = tuple[Node, ...]


def is_anywhere(node: Node) -> bool:
    return isinstance(node, Group) and node.kind == "anywhere"


def first_required(nodes: Sequence[Node]) -> Element | None:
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
            waiting.extend(inner for each in reversed(node.alternatives) for inner in reversed(each))


def own_captures(node: Node) -> Iterator[tuple[int, Chain]]:
    """The captures of a text or of a tag's attributes, with their offsets."""
    holders = node.attributes if isinstance(node, Element) else [node] if isinstance(node, Text) else []
    for holder in holders:
        yield from (
            (part.offset, part.chain) for part in holder.parts if isinstance(part, Gap) and part.chain
        )


def captures_something(nodes: Sequence[Node]) -> bool:
    return any(any(own_captures(node)) for node in walk(nodes))


def is_bare_tbody(node: Node) -> bool:
    return isinstance(node, Element) and node.name == "tbody" and not node.attributes


def without_bare_tbody(nodes: Sequence[Node]) -> Nodes:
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
