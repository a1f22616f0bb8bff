"""Which fields a record has, and which of them are lists."""

from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

from ..errors import TemplateSyntaxError
from .syntax.nodes import Element, Given, Group, Node, own_captures

# Field names in template order, each with whether it holds a list.
Shape = dict[str, bool]


class RepeatShape(NamedTuple):
    """How the rounds of one repeat become fields."""

    # The repeat's own name, if its rounds become one list of records.
    field: str | None
    # The fields of one round.
    shape: Shape
    # It is an <each>: a round is no member of a list, but joins the fields around it in a record of its own.
    is_each: bool = False


def shape_of(alternatives: Iterable[Iterable[Node]], source: str) -> Shape:
    """Return the fields of some alternatives. A name used for both a list and a value is an error."""
    shape: Shape = {}
    for nodes in alternatives:
        for offset, name, is_list in sorted(_fields(nodes), key=itemgetter(0)):
            if shape.setdefault(name, is_list) != is_list:
                reason = f'"{name}" is used as both a list and a single value; rename one of them'
                raise TemplateSyntaxError(reason, source, offset)
    return shape


def _fields(nodes: Iterable[Node]) -> Iterator[tuple[int, str, bool]]:
    """Yield the offset and name of each field, and whether it holds a list."""
    for node in nodes:
        yield from ((offset, chain.field, chain.gives_list) for offset, chain in own_captures(node))
        if isinstance(node, Element):
            yield from _fields(node.content or ())
        elif isinstance(node, Given):
            yield node.offset, node.chain.field, node.chain.gives_list
        elif isinstance(node, Group) and node.field:
            yield node.offset, node.field, True
        elif isinstance(node, Group):
            for alternative in node.alternatives:
                for offset, name, is_list in _fields(alternative):
                    yield offset, name, is_list or node.kind == "repeat"
