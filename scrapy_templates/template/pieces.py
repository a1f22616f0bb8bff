"""Takes the pieces of JSON out of a template, so that an engine is left with markup alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from .fields import Layout
from .json.layout import check_eaches, with_records_marked
from .json.search import Finder
from .points import Point
from .program import Program
from .syntax.json_nodes import first_each
from .syntax.nodes import (
    Data,
    Element,
    Group,
    Node,
    Nodes,
    data_of,
    first_required,
    givens_of,
    is_anywhere,
    walk,
)


class Piece(NamedTuple):
    """An alternative of an ``<anywhere>`` that is JSON."""

    # Its number among the alternatives that are written.
    number: int
    finder: Finder
    # The point that sets the given values beside it.
    point: int | None
    # If it has an <each>: the key of that repeat for the record builder.
    each: int | None


class AnywherePieces(NamedTuple):
    """The JSON of one ``<anywhere>``."""

    pieces: list[Piece]
    # For each alternative that the engine has, its number among those that are written.
    numbers_of_markup: list[int]


class Pieces:
    """The compiled JSON of a template. It adds to the record builder's ``repeats`` and ``points``."""

    def __init__(
        self, alternatives: Sequence[Nodes], source: str, repeats: dict[int, Layout], points: list[Point]
    ) -> None:
        self._source, self._repeats, self._points = source, repeats, points
        # As they are written, but with an <each> in every array that is only the way to the records.
        self.alternatives = tuple(tuple(map(_with_records_marked, nodes)) for nodes in alternatives)
        nodes = list(walk([node for nodes in self.alternatives for node in nodes]))
        pieces = [node for node in nodes if isinstance(node, Data)]
        for data in pieces:
            check_eaches(data.value, source)
        self.has_json = bool(pieces)
        self.has_tags = any(isinstance(node, Element) for node in nodes)
        self._offsets_in_lists = set(_offsets_in_lists(self.alternatives)) if pieces else set()

        # The alternatives of the template itself that are JSON, and the point that sets each one's givens.
        self._own = [nodes for nodes in self.alternatives if data_of(nodes)]
        values = [data.value for data in map(data_of, self._own) if data]
        self.finder = Finder(values, source) if values else None
        self.points_of_givens = [self._point_of_givens(nodes) for nodes in self._own]
        self.has_markup_records = len(self._own) < len(self.alternatives)
        # Finds the ``shared_groups``. The compiler sets it.
        self.shared_program: Program | None = None
        # By the point that the engine reports for it.
        self.anywheres: dict[int, AnywherePieces] = {}

    def markup_alternatives(self) -> tuple[Nodes, ...]:
        """Return the alternatives for the engine. Its records also get the ``<anywhere>`` beside JSON."""
        markup = [nodes for nodes in self.alternatives if not data_of(nodes)]
        beside_json = tuple(node for nodes in self._own for node in nodes if is_anywhere(node))
        for index, nodes in enumerate(markup):
            if beside_json and first_required(nodes):
                markup[index] = nodes + beside_json
                break
        return tuple(markup)

    def shared_groups(self) -> Nodes:
        """Return the top-level ``<anywhere>`` groups, whose values go into every record of JSON."""
        if not self._own:
            return ()
        of_records = [nodes for nodes in self.alternatives if data_of(nodes) or first_required(nodes)]
        return tuple(node for nodes in of_records for node in nodes if is_anywhere(node))

    def point_of_anywhere(self, group: Group, numbers_of_markup: list[int]) -> int | None:
        """Compile the JSON of an ``<anywhere>``, and return the point for an engine to report; or None."""
        pieces = []
        for number, nodes in enumerate(group.alternatives):
            if not (data := data_of(nodes)):
                continue
            finder = Finder([data.value], self._source, in_list=data.offset in self._offsets_in_lists)
            each = data.offset if first_each(data.value) else None
            if each is not None:
                self._repeats[each] = Layout({}, is_each=True)
            pieces.append(Piece(number, finder, self._point_of_givens(nodes), each))
        if not pieces:
            return None
        point = self._add_point(Point((), needs_a_round=False))
        self.anywheres[point] = AnywherePieces(pieces, numbers_of_markup)
        return point

    def _point_of_givens(self, nodes: Nodes) -> int | None:
        givens = givens_of(nodes)
        return self._add_point(Point(givens, needs_a_round=False)) if givens else None

    def _add_point(self, point: Point) -> int:
        self._points.append(point)
        return len(self._points) - 1


def _with_records_marked(node: Node) -> Node:
    return replace(node, value=with_records_marked(node.value)) if isinstance(node, Data) else node


def _offsets_in_lists(alternatives: Sequence[Nodes], in_list: bool = False) -> Iterator[int]:
    """Yield the offset of each piece of JSON whose nearest ``<repeat>`` is a plain one."""
    for nodes in alternatives:
        for node in nodes:
            if isinstance(node, Data) and in_list:
                yield node.offset
            elif isinstance(node, Element):
                yield from _offsets_in_lists([node.content or ()], in_list)
            elif isinstance(node, Group):
                inner = not node.field if node.kind == "repeat" else in_list
                yield from _offsets_in_lists(node.alternatives, inner)
