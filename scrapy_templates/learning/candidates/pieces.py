"""Tags and texts of a template that know their place on a page, so that rules from one page can be merged."""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from scrapy_templates.learning.page.tree import Node
from scrapy_templates.template.syntax import build, nodes
from scrapy_templates.template.syntax.nodes import Gap, Nodes, Parts, join_literals
from scrapy_templates.template.syntax.printer import to_source

Attributes = tuple[tuple[str, Parts], ...]

# Gaps are compared by identity, so each kind is made once. Rules from different pages can then be equal.
SKIP = build.skip()
GREEDY_SKIP = build.skip(greedy=True)
_CLOSE, _TEXT, _OPEN = range(3)


class Place(NamedTuple):
    """Sorts pieces into page order."""

    offset: int
    kind: int
    rank: int = 0


class Piece(NamedTuple):
    """An element's opening or end tag, a text, or some finished nodes."""

    place: Place
    # What it says, wherever it stands.
    key: Hashable
    node: Node | None = None
    attributes: Attributes = ()
    parts: Parts = ()
    finished: Nodes = ()

    @property
    def opens(self) -> bool:
        return self.place.kind == _OPEN

    @property
    def captures(self) -> bool:
        in_attributes = any(has_capture(parts) for _, parts in self.attributes)
        return in_attributes or has_capture(self.parts) or nodes.captures_something(self.finished)


def has_capture(parts: Parts) -> bool:
    return any(isinstance(part, Gap) and part.chain for part in parts)


def capture(field: str, filters: str = "", greedy: bool = False) -> Gap:
    return _capture(field, filters, greedy)


@lru_cache(maxsize=4096)
def _capture(field: str, filters: str, greedy: bool) -> Gap:
    return build.capture(field, filters, greedy=greedy)


def opening(node: Node, attributes: Attributes = ()) -> Piece:
    return Piece(Place(node.start, _OPEN), (_OPEN, node.name, attributes), node, attributes)


def closing(node: Node) -> Piece:
    # An element with no text closes at a place where a text or another tag may start.
    place = (
        Place(node.close, _CLOSE, -node.depth) if node.size else Place(node.close, _TEXT, 9999 - node.depth)
    )
    return Piece(place, (_CLOSE, node.name), node)


def text_at(place: int, *parts: str | Gap) -> Piece:
    joined = join_literals(parts)
    return Piece(Place(place, _TEXT), (_TEXT, joined), parts=joined)


def nodes_at(place: int, *finished: nodes.Node) -> Piece:
    """Raises ValueError if no source can say them."""
    return Piece(Place(place, _TEXT), to_source(finished), finished=finished)


def element(node: Node, attributes: Attributes = (), *parts: str | Gap) -> tuple[Piece, ...]:
    """An element as a pair around a text, or as a landmark if it has no end."""
    if not node.has_end:
        return (opening(node, attributes),)
    text = [text_at(node.inside, *parts)] if parts else []
    return (opening(node, attributes), *text, closing(node))


def nodes_of(pieces: Sequence[Piece]) -> Nodes:
    """The pieces as a template's nodes. An element that is both opened and closed becomes a pair."""
    opened = {piece.node for piece in pieces if piece.opens}
    paired = {piece.node for piece in pieces if piece.node in opened and not piece.opens}
    open_tags: list[Piece] = []
    contents: list[list[build.Piece]] = [[]]
    for piece in pieces:
        if piece.node is None:
            contents[-1] += [*piece.parts, *piece.finished]
        elif piece.node not in paired:
            name = piece.node.name
            tag = (
                build.landmark(name, attributes=dict(piece.attributes))
                if piece.opens
                else build.end_tag(name)
            )
            contents[-1].append(tag)
        elif piece.opens:
            open_tags.append(piece)
            contents.append([])
        else:
            content, attributes = contents.pop(), dict(open_tags.pop().attributes)
            contents[-1].append(build.pair(piece.node.name, *content, attributes=attributes))
    return build.sequence(*contents[0])


def merged(pieces: Iterable[Piece]) -> list[Piece]:
    """The pieces of several rules from one page, in page order, with each tag once.

    Of two texts at one place, only the first is kept.
    """
    by_place: dict[Place, Piece] = {}
    for piece in _with_texts_moved_inward(list(pieces)):
        known = by_place.setdefault(piece.place, piece)
        if piece.opens and piece.node:
            by_place[piece.place] = opening(
                piece.node, tuple(dict(known.attributes + piece.attributes).items())
            )
    return [by_place[place] for place in sorted(by_place)]


def _with_texts_moved_inward(pieces: list[Piece]) -> list[Piece]:
    """A text that is all of an element goes into any named element inside it that holds all of it too."""
    named = [piece.node for piece in pieces if piece.node and piece.opens and piece.node.has_end]
    for inner in sorted(named, key=lambda node: node.depth):
        starts = {Place(outer.inside, _TEXT) for outer in inner.ancestors() if outer.size == inner.size}
        for index, piece in enumerate(pieces):
            if piece.parts and piece.place in starts:
                pieces[index : index + 1] = [text_at(inner.inside, *piece.parts), closing(inner)]
    return pieces
