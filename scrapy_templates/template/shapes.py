"""Which fields a record has, and which of them are lists."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..errors import TemplateSyntaxError
from .syntax.nodes import Element, Group, Node, own_captures

# Field names in template order, each with whether it holds a list.
Shape = dict[str, bool]


class RepeatShape(NamedTuple):
    """How the rounds of one repeat become fields."""

    # The repeat's own name, if its rounds become one list of records.
    field: str | None
    # The fields of one round.
    shape: Shape


def shape_of(alternatives: Iterable[Iterable[Node]], source: str) -> Shape:
    """Return the fields of some alternatives. A name used for both a list and a value is an error."""
    shape: Shape = {}
    for nodes in alternatives:
        for offset, name, is_list in _fields(nodes):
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
        elif isinstance(node, Group) and node.field:
            yield node.offset, node.field, True
        elif isinstance(node, Group):
            for alternative in node.alternatives:
                for offset, name, is_list in _fields(alternative):
                    yield offset, name, is_list or node.kind == "repeat"
