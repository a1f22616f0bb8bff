"""Works out what a record is in a piece of JSON, and refuses an ``<each>`` that could give none."""

from dataclasses import replace

from ...errors import TemplateSyntaxError
from ..syntax.json_nodes import (
    JsonArray,
    JsonChoice,
    JsonObject,
    JsonValue,
    first_each,
    has_captures,
    inner_values,
    walk_values,
)


def with_records_marked(value: JsonValue) -> JsonValue:
    """Return a whole template's JSON with an ``<each>`` in every array that is only the way to the records.

    A record is the innermost object that holds all the captures. With no such object, as in ``[${name}]``,
    it is a member of the outermost array.
    """
    if isinstance(value, JsonArray) and not value.group and not _holds_a_record(value):
        return replace(value, group="each")
    return _mark(value)


def _mark(value: JsonValue) -> JsonValue:
    if not _holds_a_record(value):
        return value
    if isinstance(value, JsonArray):
        return replace(value, member=_mark(value.member), group="each")
    if isinstance(value, JsonChoice):
        return replace(value, alternatives=tuple(map(_mark, value.alternatives)))
    assert isinstance(value, JsonObject)
    if sum(has_captures(member.value) for member in value.members) > 1:
        return value
    members = [replace(member, value=_mark(member.value)) for member in value.members]
    return replace(value, members=tuple(members))


def _holds_a_record(value: JsonValue) -> bool:
    """Whether the value has captures, and is an object or leads to one that has them all."""
    if isinstance(value, JsonArray):
        return not value.group and _holds_a_record(value.member)
    if isinstance(value, JsonChoice):
        capturing = list(filter(has_captures, value.alternatives))
        return bool(capturing) and all(map(_holds_a_record, capturing))
    return isinstance(value, JsonObject) and has_captures(value)


def check_eaches(value: JsonValue, source: str) -> None:
    """Refuse two ``<each>`` side by side, and one inside an array that gives a list."""
    for outer in walk_values(value):
        eaches = list(filter(None, map(first_each, inner_values(outer))))
        if isinstance(outer, JsonObject) and len(eaches) > 1:
            reason = 'two <each> cannot stand side by side; nest them, or make one a <repeat as="name">'
            raise TemplateSyntaxError(reason, source, eaches[1].offset)
        if isinstance(outer, JsonArray) and outer.group != "each" and eaches:
            reason = "this array gives a list, so it cannot hold an <each>; give it an <each> too"
            raise TemplateSyntaxError(reason, source, outer.offset)


def needs_a_round(value: JsonValue) -> bool:
    """Whether the value can be read only through an ``<each>``, and so gives nothing if that has no round."""
    if isinstance(value, JsonArray):
        return value.group == "each"
    if isinstance(value, JsonChoice):
        return all(map(needs_a_round, filter(has_captures, value.alternatives))) and has_captures(value)
    return isinstance(value, JsonObject) and any(map(needs_a_round, inner_values(value)))
