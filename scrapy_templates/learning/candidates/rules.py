"""A rule is a choice of one page's tags and texts, so rules from one page can be merged by their places."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from scrapy_templates.learning.page.selectors import BARE, Attributes, Selector, literal
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.template.syntax.lexer import GROUPS

_CLOSE, _TEXT, _OPEN = range(3)


class Capture(NamedTuple):
    """Where a field is in a text, and the pattern around it."""

    text: str
    start: int
    end: int
    before: str
    field: str
    after: str


class Piece(NamedTuple):
    # Sorts pieces into page order.
    place: tuple[int, int, int]
    node: Node | None = None
    attributes: Attributes = ()
    text: str = ""
    capture: Capture | None = None

    @property
    def opens(self) -> bool:
        return self.node is not None and self.place[1] == _OPEN

    def __str__(self) -> str:
        return self.text


@lru_cache(maxsize=4096)
def _tag(name: str, attributes: Attributes = (), slash: str = "") -> str:
    escape = "\\" if name in (*GROUPS, "split") else ""
    return f"<{escape}{slash}{name}" + "".join(f' {key}="{value}"' for key, value in attributes) + ">"


def opening(node: Node, attributes: Attributes = ()) -> Piece:
    return Piece((node.start, _OPEN, 0), node, attributes, _tag(node.name, attributes))


def closing(node: Node) -> Piece:
    # An element that is empty, or has no end tag, closes at the place where another tag opens.
    place = (node.close, _CLOSE, -node.depth) if node.size else (node.close, _TEXT, 9999 - node.depth)
    return Piece(place, node, (), _tag(node.name, (), "/"))


def text_at(place: int, text: str, capture: Capture | None = None) -> Piece:
    return Piece((place, _TEXT, 0), None, (), text, capture)


def element(node: Node, attributes: Attributes = (), text: str = "") -> tuple[Piece, ...]:
    if not node.has_end:
        return (opening(node, attributes),)
    return (opening(node, attributes), *([text_at(node.inside, text)] if text else []), closing(node))


@dataclass(slots=True)
class Rule:
    pieces: tuple[Piece, ...]
    # The outermost element that the rule has to do with, and whether the rule itself names it.
    node: Node
    is_enclosed: bool = True
    # The doubt of its best anchor, and what its other parts add.
    anchor: float = BARE
    burden: float = 0.0
    is_peculiar: bool = False
    # Whether it goes by position.
    counts: bool = False
    # The rule that it wraps in an ancestor, if it does.
    inner: "Rule | None" = None

    @property
    def source(self) -> str:
        return "".join([piece.text for piece in self.pieces])

    @property
    def doubt(self) -> float:
        return self.anchor + self.burden

    def inside(self, ancestor: Node, selector: Selector, burden: float) -> "Rule":
        pieces = (opening(ancestor, selector.attributes), *self.pieces)
        # The end tag may be there already, as a landmark.
        pieces += () if self.pieces[-1].node is ancestor else (closing(ancestor),)
        anchor = min(self.anchor, selector.doubt + 0.7)
        return Rule(
            pieces,
            ancestor,
            True,
            anchor,
            self.burden + burden,
            self.is_peculiar or selector.is_peculiar,
            self.counts,
            self,
        )

    def after(self, pieces: Iterable[Piece], parent: Node, anchor: float, burden: float) -> "Rule":
        anchor, burden = min(anchor, self.anchor), self.burden + burden
        return Rule((*pieces, *self.pieces), parent, False, anchor, burden, self.is_peculiar, self.counts)


def merged(pieces: Iterable[Piece]) -> list[Piece]:
    pieces = list(pieces)
    by_place: dict[tuple[int, int, int], Piece] = {}
    # A text that is all of an element is moved into another rule's element that holds it as well.
    for inner in sorted(
        (piece.node for piece in pieces if piece.node and piece.opens), key=lambda node: node.depth
    ):
        for outer in (each for each in inner.ancestors() if each.size == inner.size and inner.has_end):
            for index, piece in enumerate(pieces):
                if piece.place == (outer.inside, _TEXT, 0) and not piece.capture:
                    pieces[index : index + 1] = [text_at(inner.inside, piece.text), closing(inner)]
    for piece in sorted(pieces, key=lambda each: (each.place, each.capture.start if each.capture else 0)):
        by_place[piece.place] = _joined(by_place[piece.place], piece) if piece.place in by_place else piece
    return list(by_place.values())


def _joined(left: Piece, right: Piece) -> Piece:
    if left.node:
        return (
            opening(left.node, tuple(dict.fromkeys(left.attributes + right.attributes)))
            if left.opens
            else left
        )
    first, second = left.capture, right.capture
    if not (first and second) or first.end > second.start:
        return right if second and not first else left
    between = first.text[first.end : second.start]
    if not 0 < len(between) <= 15 or any(map(str.isdigit, between)):
        separator = first.after + second.before.removeprefix("...").removeprefix("*")
    else:
        separator = literal(between)
    both = second._replace(before=first.before + first.field + separator)
    return left._replace(text=both.before + both.field + both.after, capture=both)
