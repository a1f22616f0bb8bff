"""Reads one piece of JSON in a template's source.

Since people paste from scripts too, keys may be bare, strings may have single quotes, and a comma may
follow the last member.
"""

import json
import math
import re
from collections.abc import Callable
from typing import Literal, NoReturn, Protocol

from .json_nodes import (
    JsonArray,
    JsonChoice,
    JsonLiteral,
    JsonMember,
    JsonObject,
    JsonText,
    JsonValue,
    has_captures,
)
from .nodes import Gap, Parts

MAX_JSON_DEPTH = 50

_SPACE = re.compile(r"(?:\s+|<!--.*?-->)*", re.DOTALL)
_BARE_KEY = re.compile(r"(?:\w|\$(?![{<]))+")
_SCALAR = re.compile(r"(?:true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)(?![\w.])")
_MOST_DIGITS = 400
_SPLIT = re.compile(r"<split\s*/?>", re.IGNORECASE)
_GROUP_START = re.compile(
    r"""<(?:(?P<each>each)|repeat(?:\s+as\s*=\s*(?P<quote>["']?)(?P<field>\w[\w.-]*)(?P=quote))?)\s*>""",
    re.IGNORECASE,
)
_GROUP_END = {name: re.compile(rf"</{name}\s*>", re.IGNORECASE) for name in ("each", "repeat")}
# The next thing in a string that is not an ordinary character.
_IN_STRING = re.compile(
    r"""(?P<unicode>(?:\\u[0-9a-fA-F]{4})+)|\\(?P<escape>\.\.\.|.)|(?P<skip>\.\.\.\*?)"""
    r"""|(?P<capture>\$\{|\$<(?![/!]|[\w:-]+(?:\s+\w|\s*/>)))|(?P<quote>["'])|\n|\Z"""
)
_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_ESCAPES |= {same: same for same in ('"', "'", "\\", "/", "$", "...")}
_HINTS_FOR_TAGS = {
    "<optional": 'in JSON, a "?" after a key makes it optional, as in "gtin"?: ${gtin}',
    "<repeat": 'in JSON, <repeat> stands directly inside an array, as in [<repeat as="sizes">{…}</repeat>]',
    "<each": "in JSON, <each> stands directly inside an array, as in [<each>{…}</each>]",
}


class Cursor(Protocol):
    """What this reader needs of the lexer: the source, how far it has been read, and its captures."""

    source: str
    at: int

    def fail(self, reason: str, offset: int) -> NoReturn:
        """Raise the syntax error."""

    def json_capture(self, start: int) -> Gap:
        """Read the rest of the capture whose "$" is at ``start``."""

    def checked(self, parts: list[str | Gap]) -> Parts:
        """Join the literals, and refuse two captures that touch."""


def read_json(cursor: Cursor) -> JsonValue:
    """Read the object or array that starts at the cursor, and leave the cursor just after it."""
    return _JsonParser(cursor).value(depth=0)


class _JsonParser:
    """Each method reads one thing from the cursor on. ``depth`` counts the brackets that are open."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor, self._source = cursor, cursor.source
        self._fail: Callable[[str, int], NoReturn] = cursor.fail

    def value(self, depth: int) -> JsonValue:
        start = self._skip_space()
        if depth > MAX_JSON_DEPTH:
            self._fail(f"JSON is nested more than {MAX_JSON_DEPTH} deep", start)
        if self._take("{"):
            return self._object(start, depth + 1)
        if self._take("["):
            return self._array(start, depth + 1)
        if self._take("..."):
            return Gap(start)
        if self._take("${") or self._take("$<"):
            return self._cursor.json_capture(start)
        if self._source.startswith(('"', "'"), start):
            parts = self._string(has_skips=True)
            if any(isinstance(part, Gap) for part in parts):
                return JsonText(start, parts)
            return JsonLiteral(start, "".join(map(str, parts)))
        return self._scalar(start)

    def _scalar(self, start: int) -> JsonLiteral:
        found = self._match(_SCALAR)
        if not found:
            self._unexpected('a value, a capture or "..."')
        if len(found[0]) > _MOST_DIGITS or (value := json.loads(found[0])) in (math.inf, -math.inf):
            self._fail("this number is too large", start)
        return JsonLiteral(start, value)

    def _choice(self, depth: int) -> JsonValue:
        """Read a value, or several with ``<split>`` between them."""
        alternatives = [self.value(depth)]
        while self._match(_SPLIT):
            alternatives.append(self.value(depth))
        if len(alternatives) == 1:
            return alternatives[0]
        return JsonChoice(alternatives[0].offset, tuple(alternatives))

    def _object(self, start: int, depth: int) -> JsonObject:
        members = []
        while not self._take("}"):
            self._refuse_end("}", start)
            # A "..." among the members says what is true anyway: the object may have more.
            if not self._take("..."):
                members.append(self._member(depth))
            self._refuse_end("}", start)
            if not self._take(",") and not self._source.startswith(("}", "..."), self._cursor.at):
                self._unexpected('"," or "}"')
        return JsonObject(start, tuple(members))

    def _member(self, depth: int) -> JsonMember:
        start = self._skip_space()
        key = self._key(start)
        optional = self._take("?")
        if not self._take(":"):
            self._unexpected('":" after the key')
        return JsonMember(start, key, self._choice(depth), optional)

    def _key(self, start: int) -> str:
        if bare := self._match(_BARE_KEY):
            return bare[0]
        if self._source.startswith("$", start):
            self._fail("a key cannot be captured; only a value can", start)
        if not self._source.startswith(('"', "'"), start):
            self._unexpected("a key in quotes")
        parts = self._string(has_skips=False)
        for part in parts:
            if isinstance(part, Gap):
                self._fail("a key cannot be captured; only a value can", part.offset)
        return "".join(map(str, parts))

    def _array(self, start: int, depth: int) -> JsonArray:
        if self._take("]"):
            return JsonArray(start, Gap(start))
        self._refuse_end("]", start)
        tag = self._match(_GROUP_START)
        member = self._choice(depth)
        array = self._group(start, tag, member) if tag else JsonArray(start, member)

        has_comma = self._take(",")
        if self._take("..."):
            self._take(",")
        self._refuse_end("]", start)
        if self._take("]"):
            return array
        if has_comma:
            reason = "an array holds one pattern, which stands for all its members; keep one member"
            self._fail(f"{reason}, or put <split> between different kinds", self._cursor.at)
        self._unexpected('"]"')

    def _group(self, start: int, tag: re.Match[str], member: JsonValue) -> JsonArray:
        """Read the end tag of the group that is around an array's member."""
        name: Literal["each", "repeat"] = "each" if tag["each"] else "repeat"
        self._take(",")
        if not self._match(_GROUP_END[name]):
            self._fail(f"unclosed <{name}>; keep one member inside it, and then write </{name}>", tag.start())
        if tag["field"] and not has_captures(member):
            self._fail(f"{tag[0]} captures nothing; mark a field inside it", tag.start())
        return JsonArray(start, member, name, tag["field"])

    def _string(self, has_skips: bool) -> Parts:
        """Read a string with its quotes. Without ``has_skips``, three dots are ordinary characters."""
        cursor, start = self._cursor, self._cursor.at
        cursor.at += 1
        parts: list[str | Gap] = []
        while True:
            found = _IN_STRING.search(self._source, cursor.at)
            assert found
            parts.append(self._source[cursor.at : found.start()])
            cursor.at = found.end()
            if not found.lastgroup:
                self._fail(f"unclosed string; expected {self._source[start]}", start)
            if found["quote"] == self._source[start]:
                return cursor.checked(parts)
            if found["unicode"]:
                parts.append(json.loads(f'"{found[0]}"'))
            elif found["escape"]:
                if found["escape"] not in _ESCAPES:
                    self._fail('unknown escape; for a backslash, write "\\\\"', found.start())
                parts.append(_ESCAPES[found["escape"]])
            elif found["capture"]:
                parts.append(cursor.json_capture(found.start()))
            elif found["skip"] and has_skips:
                parts.append(Gap(found.start(), greedy=found[0].endswith("*")))
            else:
                parts.append(found[0])

    def _skip_space(self) -> int:
        """Step over white space and comments, and return the place after them."""
        space = _SPACE.match(self._source, self._cursor.at)
        assert space
        self._cursor.at = space.end()
        return space.end()

    def _take(self, text: str) -> bool:
        """Step over this text if it comes next."""
        is_next = self._source.startswith(text, self._skip_space())
        if is_next:
            self._cursor.at += len(text)
        return is_next

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Step over a match of this pattern if one comes next."""
        found = pattern.match(self._source, self._skip_space())
        if found:
            self._cursor.at = found.end()
        return found

    def _refuse_end(self, closer: str, start: int) -> None:
        """Fail if the JSON ends here, while the bracket at ``start`` is open."""
        at = self._skip_space()
        if at == len(self._source) or self._source.startswith("</anywhere", at):
            self._fail(f'unclosed "{self._source[start]}"; expected "{closer}"', start)

    def _unexpected(self, expected: str) -> NoReturn:
        at = self._skip_space()
        for tag, hint in _HINTS_FOR_TAGS.items():
            if self._source[at : at + len(tag)].lower() == tag:
                self._fail(hint, at)
        self._fail(f"expected {expected}", at)
