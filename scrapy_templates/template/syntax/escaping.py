"""Writes a text or an attribute's value so that the lexer reads back the same literals and gaps."""

import re
from collections.abc import Callable

from ...markup import decode_attribute, decode_entities
from .lexer import FIELD_NAME, RAW_TEXT_BOUNDARY
from .nodes import Gap, Parts, join_literals

# Three dots, and a dollar sign that would start a capture or be taken together with a backslash.
_NEEDS_BACKSLASH = re.compile(r"\.\.\.|\$(?=[{<])|(?<=\\)\$")

# Turns a literal into one in which nothing is a tag or an entity. None where entities are not decoded.
_Encoder = Callable[[str], str] | None


def write_text(parts: Parts) -> str:
    """A text between tags."""
    return _write(parts, _encode_text)


def write_value(parts: Parts) -> str:
    """An attribute's value, with its quotes."""
    return f'"{_write(parts, _encode_value)}"'


def write_raw_text(parts: Parts, element: str) -> str:
    """The text of a script or style. It has no entities, so a few texts cannot be written."""
    written = _write(parts, None)
    if found := RAW_TEXT_BOUNDARY.search(written) or re.search(rf"(?i)</{element}\b", written):
        raise ValueError(f'the text of a <{element}> cannot hold "{found[0]}"')
    return written


def _encode_text(literal: str) -> str:
    return _encode(literal, decode_entities)


def _encode_value(literal: str) -> str:
    return _encode(literal, decode_attribute).replace('"', "&quot;")


def _encode(literal: str, decode: Callable[[str], str]) -> str:
    # An ampersand that starts no entity, as in "Q & A" or "?a=1&b=2", is easier to read as it is.
    if decode(literal) != literal:
        literal = literal.replace("&", "&amp;")
    return literal.replace("<", "&lt;").replace("\xa0", "&nbsp;")


def _write(parts: Parts, encode: _Encoder) -> str:
    parts = join_literals(parts)
    written = []
    for index, part in enumerate(parts):
        if isinstance(part, Gap):
            written.append(write_gap(part))
            continue
        before = parts[index - 1] if index else None
        after = parts[index + 1] if index + 1 < len(parts) else None
        assert not isinstance(before, str)
        assert not isinstance(after, str)
        written.append(_write_literal(part, before, after, encode))
    return "".join(written)


def _write_literal(literal: str, before: Gap | None, after: Gap | None, encode: _Encoder) -> str:
    """A literal, with those characters at its edges escaped that would run into their neighbours."""

    def entity(character: str) -> str:
        if encode is None:
            raise ValueError(f'in a script or style, this "{character}" cannot be written beside a gap')
        return f"&#{ord(character)};"

    written = _NEEDS_BACKSLASH.sub(r"\\\g<0>", encode(literal) if encode else literal)
    if before and not before.chain and not before.greedy and written.startswith("*"):
        written = entity("*") + written[1:]
    if after is None:
        # A tag may follow, and "$<b>" is a capture.
        if written.endswith("$") and not written.endswith("\\$"):
            written = written[:-1] + "\\$"
    elif written.endswith("\\"):
        written = written[:-1] + entity("\\")
    elif not after.chain and written.endswith(".") and not written.endswith("\\..."):
        written = written[:-1] + entity(".")
    return written


def write_gap(gap: Gap) -> str:
    """A capture or a skip."""
    star = "*" if gap.greedy else ""
    if gap.chain is None:
        return f"...{star}"
    if not FIELD_NAME.fullmatch(gap.chain.field):
        raise ValueError(f'"{gap.chain.field}" cannot name a field')
    body = f"{gap.chain.field}{star}{gap.chain.source}"
    if not re.search(r"[{\n]", body):
        return f"${{{body}}}"
    if not re.search(r"[<>\n]", body):
        return f"$<{body}>"
    raise ValueError(f'the filters of "{gap.chain.field}" have an argument that no capture can hold')
