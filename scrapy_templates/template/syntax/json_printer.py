"""JSON nodes to source: the opposite of ``json_parser``."""

import json
import re

from ...markup.halves import HALF_OF_A_CHARACTER
from .escaping import write_gap
from .json_nodes import JsonArray, JsonChoice, JsonLiteral, JsonMember, JsonObject, JsonText, JsonValue
from .nodes import Gap, Parts, join_literals

_INDENT = "  "
# In the readable layout, an object stays on one line if it fits in so many characters.
_LINE_LENGTH = 80
# Three dots, and a dollar sign that would start a capture.
_NEEDS_BACKSLASH = re.compile(r"\.\.\.|\$(?=[{<])")


def write_json(value: JsonValue, depth: int | None = None) -> str:
    """The source of a value: on one line, or with a ``depth`` of indentation in the readable layout."""
    if isinstance(value, JsonObject):
        return _object(value, depth)
    if isinstance(value, JsonArray):
        return _array(value, depth)
    if isinstance(value, JsonChoice):
        return "<split>".join(write_json(alternative, depth) for alternative in value.alternatives)
    if isinstance(value, JsonText):
        return _string(value.parts)
    if isinstance(value, JsonLiteral):
        if isinstance(value.value, str):
            return _string((value.value,))
        return json.dumps(value.value, allow_nan=False)
    return write_gap(value) if value.chain else "..."


def _object(value: JsonObject, depth: int | None) -> str:
    line = "{" + ", ".join(_member(member, None) for member in value.members) + "}"
    if depth is None or len(_INDENT * depth + line) <= _LINE_LENGTH:
        return line
    lines = [_INDENT * (depth + 1) + _member(member, depth + 1) for member in value.members]
    return "{\n" + ",\n".join(lines) + "\n" + _INDENT * depth + "}"


def _member(member: JsonMember, depth: int | None) -> str:
    mark = "?" if member.optional else ""
    return f"{_string((member.key,))}{mark}: {write_json(member.value, depth)}"


def _array(array: JsonArray, depth: int | None) -> str:
    member = write_json(array.member, depth)
    if not array.group:
        return f"[{member}]"
    name = f' as="{array.field}"' if array.field else ""
    return f"[<{array.group}{name}>{member}</{array.group}>]"


def _string(parts: Parts) -> str:
    parts = join_literals(parts)
    written = []
    for index, part in enumerate(parts):
        if isinstance(part, Gap):
            written.append(write_gap(part))
            continue
        literal = _NEEDS_BACKSLASH.sub(r"\\\g<0>", json.dumps(part, ensure_ascii=False)[1:-1])
        literal = HALF_OF_A_CHARACTER.sub(lambda half: _by_number(half[0]), literal)
        # A star after a skip, or a dot before one, would be read as a part of it.
        if index and _is_skip(parts[index - 1]) and literal.startswith("*"):
            literal = _by_number("*") + literal[1:]
        is_before_skip = index + 1 < len(parts) and _is_skip(parts[index + 1])
        dots_at_end = len(part) - len(part.rstrip("."))
        if is_before_skip and dots_at_end % len("..."):
            literal = literal[:-1] + _by_number(".")
        written.append(literal)
    return '"' + "".join(written) + '"'


def _is_skip(part: str | Gap) -> bool:
    return isinstance(part, Gap) and part.chain is None


def _by_number(character: str) -> str:
    return f"\\u{ord(character):04x}"
