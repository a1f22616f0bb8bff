"""Reads JavaScript's literals, and JSON that is as loosely written.

chompjs turns quotes, bare keys and trailing commas into JSON, but it guesses at everything else: it makes
strings of ``undefined``, ``!0`` and ``a+b``, cuts large hexadecimal numbers, and ignores what follows the
first value. So each literal is checked here first, and chompjs gets only the forms that it reads rightly.
"""

import json
import re
from typing import Any

from .javascript import COMMENT, REGULAR_EXPRESSION, SLOPPY_STRING, STRING, Brackets, string_value
from .values import TOO_DEEP, Number, read_json

MAX_DEPTH = 200
# Stands for a part that is JSON proper. A page's own NaN is written as null, so the two never meet.
_DECODED_ALREADY = "NaN"
_GAP = re.compile(rf"\s*(?:(?:{COMMENT})\s*)*", re.DOTALL)
# What stands around the JSON in a script: comments, and the marks that hid it from old parsers.
WRAPPING = re.compile(rf"(?:[\s\ufeff;]|{COMMENT}|<!\[CDATA\[|\]\]>|<!--|-->)*", re.DOTALL)
_WORD = r"void 0|[-+!]?[\w$.]+(?:(?<=[0-9.][eE])[-+][0-9]+)?"
_ATOM_IN_CODE = re.compile(rf"{STRING}|{_WORD}", re.DOTALL)
_ATOM_IN_JSON = re.compile(rf"{SLOPPY_STRING}|{_WORD}", re.DOTALL)
_IN_EXPRESSION = re.compile(rf"{STRING}|{COMMENT}|{REGULAR_EXPRESSION}|[{{\[(,;)\]}}]", re.DOTALL)
_SAFE_STRING = re.compile(r""""[^"\\\0\ud800-\udfff]*"|'[^'\\\0\ud800-\udfff]*'""")
_SAFE_KEY = re.compile(r"(?!true|false|null|NaN)[A-Za-z_]\w*", re.ASCII)
_DECIMAL = re.compile(r"(0|[1-9][0-9]*)?(?:\.([0-9]*))?([eE][-+]?[0-9]+)?")
_OTHER_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|0|[1-9][0-9]*)n?")
_CONSTANTS = {"true": "true", "!0": "true", "false": "false", "!1": "false"} | dict.fromkeys(
    ["null", "undefined", "void 0", "NaN", "Infinity", "-Infinity"], "null"
)


class NotALiteral(ValueError):
    """The text is code, or broken data."""


def read_lenient(text: str) -> Any:
    """The one value in a text, which may have comments, single quotes, bare keys and trailing commas.

    Raises ValueError if there is no value, more than one, or an expression.
    """
    try:
        return read_json(text)
    except ValueError:
        value, end = LiteralReader(text).read(after(WRAPPING, text, 0))
    if after(WRAPPING, text, end) < len(text):
        raise NotALiteral(f"{_shown(text, end)} follows the value")
    return value


def after(pattern: re.Pattern[str], text: str, place: int) -> int:
    """The place after what a pattern matches there, if it matches."""
    found = pattern.match(text, place)
    return found.end() if found else place


class LiteralReader:
    """Reads the literals of one text.

    With the text's ``brackets`` it is read as code, in which a value that is an expression gives None.
    Without them, an expression is an error.
    """

    def __init__(self, text: str, brackets: Brackets | None = None) -> None:
        self._text = text
        self._brackets = brackets
        self._atom = _ATOM_IN_CODE if brackets else _ATOM_IN_JSON
        self._pieces: list[str] = []
        self._opened: list[int] = []
        # The opening brackets that are part of a literal that was read, or are known to open none.
        self.done: set[int] = set()
        # Whether the literal that was read last has an expression for a value.
        self.met_expression = False

    def read(self, start: int) -> tuple[Any, int]:
        """The value that starts here, and the place after it. Raises ValueError."""
        import chompjs

        self._pieces, self._opened, self.met_expression = [], [], False
        try:
            end = self._literal(start, 0)
        except RecursionError:
            raise ValueError(TOO_DEEP) from None
        self.done.update(self._opened)
        decoded = self._brackets.json if self._brackets else {}
        parts = (decoded[bracket] for bracket in self._opened if bracket in decoded)
        decoder = json.JSONDecoder(parse_float=Number, parse_constant=lambda _: next(parts), strict=False)
        (value,) = chompjs.parse_js_object(f"[{''.join(self._pieces)}, ]", loader=decoder.decode)
        return value, end

    def _literal(self, start: int, depth: int) -> int:
        """Add a literal to the pieces, and return the place after it. The methods below do likewise."""
        if self._text.startswith(("{", "["), start):
            return self._container(start, depth + 1)
        atom = self._atom.match(self._text, start)
        piece = atom and (self._string(atom[0]) or _CONSTANTS.get(atom[0]) or _number(atom[0]))
        if not atom or not piece:
            raise self._unexpected(start)
        self._pieces.append(piece)
        return atom.end()

    def _container(self, start: int, depth: int) -> int:
        if depth > MAX_DEPTH:
            raise ValueError(TOO_DEEP)
        text = self._text
        closer = "}" if text[start] == "{" else "]"
        self._opened.append(start)
        if self._brackets and start in self._brackets.json:
            self._pieces.append(_DECODED_ALREADY)
            return self._brackets.ends[start]
        self._pieces.append(text[start])
        place = after(_GAP, text, start + 1)
        while not text.startswith(closer, place):
            place = self._member(place, depth) if closer == "}" else self._value(place, depth)
            if text.startswith(",", place):
                place = after(_GAP, text, place + 1)
            elif not text.startswith(closer, place):
                raise self._unexpected(place)
        self._pieces.append(closer)
        return place + 1

    def _member(self, start: int, depth: int) -> int:
        """A key and its value. In code, a method, a spread or a computed key is left out."""
        name = self._atom.match(self._text, start)
        colon = after(_GAP, self._text, name.end()) if name else start
        key = self._key(name[0]) if name and self._text.startswith(":", colon) else None
        if key is None:
            if self._brackets is None:
                raise self._unexpected(colon)
            return self._end_of_expression(start, self._brackets)
        self._pieces.append(f"{key}:")
        return self._value(after(_GAP, self._text, colon + 1), depth)

    def _value(self, start: int, depth: int) -> int:
        """A value inside a container, with a comma after it."""
        if self._brackets is None:
            end = after(_GAP, self._text, self._literal(start, depth))
        else:
            end = self._literal_or_null(start, depth, self._brackets)
        # Without the space, chompjs makes a string of the "true" in "[true,false]".
        self._pieces.append(", ")
        return end

    def _literal_or_null(self, start: int, depth: int, brackets: Brackets) -> int:
        piece_count, opened_count = len(self._pieces), len(self._opened)
        end = self._end_of_expression(start, brackets)
        # A container that more code follows, as in "[1, 2].length", is not the value.
        if start not in brackets.ends or after(_GAP, self._text, brackets.ends[start]) == end:
            try:
                if after(_GAP, self._text, self._literal(start, depth)) == end:
                    return end
            except NotALiteral:
                if start in brackets.ends and self._text[start] != "(":
                    self.done.add(start)
        del self._pieces[piece_count:], self._opened[opened_count:]
        self._pieces.append("null")
        self.met_expression = True
        return end

    def _end_of_expression(self, start: int, brackets: Brackets) -> int:
        """The comma or closing bracket that ends an expression."""
        place = start
        while token := _IN_EXPRESSION.search(self._text, place):
            mark = self._text[token.start()]
            if mark in ",]}":
                return token.start()
            if mark in "{[(" and token.start() in brackets.ends:
                place = brackets.ends[token.start()]
            elif mark in "{[(;)":
                break
            else:
                place = token.end()
        raise self._unexpected(start)

    def _key(self, written: str) -> str | None:
        if _SAFE_KEY.fullmatch(written):
            return written
        if written.replace("$", "_").isidentifier():
            return json.dumps(written)
        if number := _number(written):
            return json.dumps(repr(json.loads(number)).removesuffix(".0"))
        return self._string(written)

    def _string(self, written: str) -> str | None:
        if written[0] not in "\"'`":
            return None
        if _SAFE_STRING.fullmatch(written):
            return written
        value = string_value(written, is_code=self._brackets is not None)
        return None if value is None else json.dumps(value)

    def _unexpected(self, place: int) -> NotALiteral:
        if place >= len(self._text):
            return NotALiteral("it is cut short")
        return NotALiteral(f"{_shown(self._text, place)} is not JSON")


def _number(written: str) -> str | None:
    """A number as JSON spells it. "010" is none, since it may mean 8 or 10."""
    sign = "-" if written[0] == "-" else ""
    digits = written.lstrip("+-")
    if digits.startswith("_"):
        return None
    digits = digits.replace("_", "")
    if integer := _OTHER_INTEGER.fullmatch(digits):
        return f"{sign}{int(integer[1], 0)}"
    decimal = _DECIMAL.fullmatch(digits)
    if decimal is None or not (decimal[1] or decimal[2]):
        return None
    whole, fraction, exponent = decimal.groups()
    return (
        f"{sign}{whole or 0}.{fraction or 0}{exponent or ''}"
        if "." in digits or whole == "0"
        else sign + digits
    )


def _shown(text: str, place: int) -> str:
    return repr(text[place : place + 30].strip())
