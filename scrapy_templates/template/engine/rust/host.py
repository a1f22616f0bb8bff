"""Answers the Rust engine's questions about text, so that it keeps the rules of the running Python.

rust/src/bindings/host.rs calls these functions. Text crosses as UTF-8, which may hold lone surrogates.
"""

import html
import json
import re
from html.entities import html5
from typing import NamedTuple

from ....data.literals import LiteralReader

_JSON = json.JSONDecoder(strict=False)
# Small letters that share a capital of several characters: two pairs of Greek vowels, and the "st" ligatures.
_TWINS = {"\u1fd3": "\u0390", "\u1fe3": "\u03b0", "\ufb05": "\ufb06"}


class Character(NamedTuple):
    """What the engine needs to know about one character."""

    # The same for all the characters that re.IGNORECASE takes for equal.
    caseless: int
    is_digit: bool
    casefolded: bytes


def named_entities() -> list[tuple[bytes, bytes]]:
    """Each entity as it is written after its "&", with its text."""
    return [(name.encode(), text.encode()) for name, text in html5.items()]


def numbered_entities(start: int, end: int) -> list[bytes]:
    """The text of the entity with each number in a range."""
    return [html.unescape(f"&#{number};").encode() for number in range(start, end)]


def characters(start: int, end: int) -> list[Character]:
    """Describe each code point in a range."""
    return [
        Character(ord(_caseless(character)), character.isdigit(), _encode(character.casefold()))
        for character in map(chr, range(start, end))
    ]


def length_of_value(encoded: bytes, is_strict: bool) -> int | None:
    """The length in bytes of the JSON value, or else the JavaScript literal, that a text starts with."""
    text = encoded.decode("utf-8", "surrogatepass")
    try:
        _, end = _JSON.raw_decode(text) if is_strict else LiteralReader(text).read(0)
    except (ValueError, RecursionError):
        return None
    return len(_encode(text[:end]))


def _caseless(character: str) -> str:
    """The usual small form of a letter. Several small letters may share a capital, as both sigmas do."""
    small = character.lower()[0]
    capital = small.upper()
    usual = capital.lower() if len(capital) == 1 else _TWINS.get(small, small)
    # Which of them count as equal differs between versions of Python.
    return usual if usual != small and re.fullmatch(usual, small, re.IGNORECASE) else small


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
