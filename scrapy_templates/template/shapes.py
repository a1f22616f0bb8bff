"""Which fields a record has, which of them are lists, and which have a default."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from ..errors import TemplateSyntaxError
from ..filters import Chain
from .fields import Layout, Shape
from .syntax.json_nodes import JsonArray, JsonValue, inner_values
from .syntax.nodes import Data, Element, Gap, Given, Group, Node, Nodes, own_captures, walk


class _Field(NamedTuple):
    """One use of a field's name."""

    offset: int
    name: str
    is_list: bool
    # The filters that give its value when it has none, if they have a ``default``.
    default: Chain | None = None
    # The filters that wait for the list of the plain repeat or array around it.
    list_filters: Chain | None = None


def layout_of(alternatives: Iterable[Iterable[Node]], source: str) -> Layout:
    """Return the fields of a template. A name used for both a list and a value is an error."""
    return _layout(_fields_of_alternatives(alternatives, in_list=False), source)


def layout_of_group(group: Group, source: str) -> Layout:
    """Return the fields of one round of a ``<repeat>`` or an ``<each>``."""
    in_list = group.kind == "repeat" and not group.field
    layout = _layout(_fields_of_alternatives(group.alternatives, in_list), source)
    return replace(layout, name=group.field, in_list=in_list, is_each=group.kind == "each")


def layout_of_array(array: JsonArray, source: str) -> Layout:
    """Return the fields of one member of an array."""
    in_list = array.group != "each" and not array.field
    layout = _layout(_fields_of_json(array.member, in_list), source)
    return replace(layout, name=array.field, in_list=in_list, is_each=array.group == "each")


def has_defaults(alternatives: Iterable[Nodes]) -> bool:
    """Whether any capture or given value has the filter ``default``."""
    for node in walk([node for nodes in alternatives for node in nodes]):
        chains = [node.chain] if isinstance(node, Given) else [chain for _, chain in own_captures(node)]
        if any(chain.has_default for chain in chains):
            return True
    return False


def _layout(fields: Iterable[_Field], source: str) -> Layout:
    shape: Shape = {}
    defaults: dict[str, Chain] = {}
    list_filters: dict[str, Chain] = {}
    for offset, name, is_list, default, of_list in fields:
        if shape.setdefault(name, is_list) != is_list:
            reason = f'"{name}" is used as both a list and a single value; rename one of them'
            raise TemplateSyntaxError(reason, source, offset)
        if default:
            defaults.setdefault(name, default)
        if of_list:
            list_filters.setdefault(name, of_list)
    return Layout(shape, defaults, list_filters=list_filters)


def _fields_of_alternatives(alternatives: Iterable[Iterable[Node]], in_list: bool) -> Iterator[_Field]:
    for nodes in alternatives:
        yield from sorted(_fields(nodes, in_list), key=attrgetter("offset"))


def _fields(nodes: Iterable[Node], in_list: bool) -> Iterator[_Field]:
    """Yield the fields of some nodes. ``in_list`` says that the nearest repeat around them is a plain one."""
    for node in nodes:
        if isinstance(node, Data):
            yield from _fields_of_json(node.value, in_list)
            continue
        for offset, chain in own_captures(node):
            yield _field(offset, chain, in_list)
        if isinstance(node, Element):
            yield from _fields(node.content or (), in_list)
        elif isinstance(node, Given):
            yield _field(node.offset, node.chain, in_list)
        elif isinstance(node, Group) and node.field:
            yield _Field(node.offset, node.field, is_list=True)
        elif isinstance(node, Group) and node.kind == "repeat":
            yield from map(_as_list, _fields_of_alternatives(node.alternatives, in_list=True))
        elif isinstance(node, Group):
            yield from _fields_of_alternatives(node.alternatives, in_list)


def _fields_of_json(value: JsonValue, in_list: bool) -> Iterator[_Field]:
    if isinstance(value, Gap) and value.chain:
        yield _field(value.offset, value.chain, in_list)
    elif isinstance(value, JsonArray) and value.field:
        yield _Field(value.offset, value.field, is_list=True)
    elif isinstance(value, JsonArray) and value.group != "each":
        yield from map(_as_list, _fields_of_json(value.member, in_list=True))
    else:
        for inner in inner_values(value):
            yield from _fields_of_json(inner, in_list)


def _field(offset: int, chain: Chain, in_list: bool) -> _Field:
    own = chain.of_member if in_list else chain
    default = own if own.has_default else None
    return _Field(offset, chain.field, own.gives_list, default, chain.of_list if in_list else None)


def _as_list(member: _Field) -> _Field:
    """Return a round's field as it is outside its plain repeat: a list, unless filters make it one value."""
    if member.list_filters:
        return _field(member.offset, member.list_filters, in_list=False)
    return _Field(member.offset, member.name, is_list=True)
