"""JavaScript's strings, comments and brackets. Each pattern here matches in one pass, closed or not."""

import re
from contextlib import suppress
from typing import Any

from .values import DECODER

COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"


def _quoted(quote: str, stop: str) -> str:
    plain = rf"[^{quote}\\{stop}]*"
    return rf"{quote}{plain}(?:\\(?:\r\n|.)?{plain})*{quote}?"


# A string in code ends with its line. Sloppy JSON has raw line breaks in its strings.
STRING = "|".join([_quoted('"', r"\n"), _quoted("'", r"\n"), _quoted("`", "")])
SLOPPY_STRING = "|".join(_quoted(quote, "") for quote in "\"'`")
# A slash starts a regular expression only where a value may start. Elsewhere it divides.
_BEFORE_VALUE = r"(?:(?<=[=(,:\[!&|?;{>]/)|(?<=[=(,:\[!&|?;{>]\s/)|(?<=return/)|(?<=return /))"
_REST_OF_PATTERN = r"(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)*/?"
# Wherever it stands, as in "if (a) /b/.test(c)", a short one is known by the method that follows.
_REST_BEFORE_METHOD = r"(?:[^/\\\n]|\\.){1,200}/[dgimsuvy]{0,8}(?=\.(?:test|exec)\()"
REGULAR_EXPRESSION = rf"/(?:{_BEFORE_VALUE}{_REST_OF_PATTERN}|{_REST_BEFORE_METHOD})"

_TOKEN = re.compile(rf"{STRING}|{COMMENT}|{REGULAR_EXPRESSION}|[{{\[(]|[}}\])]", re.DOTALL)
_OPENER_OF = {"}": "{", "]": "[", ")": "("}
STARTS_LIKE_JSON = re.compile(r'(?:\[\s*)?\{\s*"')
_ESCAPE = re.compile(
    r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]+)\}|([0-3]?[0-7]{1,2})|(\r\n|.))", re.DOTALL
)
_ESCAPED = dict(zip("bfnrtv", "\b\f\n\r\t\v", strict=True)) | dict.fromkeys(
    ["\n", "\r", "\r\n", "\u2028", "\u2029"], ""
)
_CLOSED = re.compile(r"(.)[^\\]*(?:\\.[^\\]*)*\1", re.DOTALL)
# How many times its own length a script may cost in failed attempts to decode JSON.
_WASTE_ALLOWED = 8


def string_value(written: str, is_code: bool = True) -> str | None:
    """The value of a quoted string; None if it is not closed, or is a template with a substitution.

    Outside code, a backslash before a digit or an unknown letter is kept, as in "C:\\Users".
    """
    if not _CLOSED.fullmatch(written) or (written[0] == "`" and "${" in written):
        return None

    def unescape(escape: re.Match[str]) -> str:
        two_digits, four_digits, braced, octal, other = escape.groups()
        if digits := two_digits or four_digits or braced:
            return chr(min(int(digits, 16), 0x10FFFF))
        if other in _ESCAPED:
            return _ESCAPED[other]
        if not is_code and escape[0][1].isalnum():
            return escape[0]
        return chr(int(octal, 8)) if octal else other

    text = _ESCAPE.sub(unescape, written[1:-1])
    # Two escapes may be the halves of one character.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


class Brackets:
    """Pairs the brackets of some code that are outside its strings and comments.

    ``starts`` lists every opening bracket, and ``ends`` gives the place after the partner of each that has
    one. A bracket that opens JSON proper is decoded into ``json`` instead, and its inside is not listed.
    """

    def __init__(self, code: str) -> None:
        self.starts: list[int] = []
        self.ends: dict[int, int] = {}
        self.json: dict[int, Any] = {}
        self._code = code
        self._waste_left = _WASTE_ALLOWED * len(code)
        still_open: list[int] = []
        place = 0
        while token := _TOKEN.search(code, place):
            start, place = token.span()
            mark = code[start]
            if mark in "{[(":
                self.starts.append(start)
                if mark != "(" and self._decode_json(start):
                    place = self.ends[start]
                else:
                    still_open.append(start)
            elif still_open and code[still_open[-1]] == _OPENER_OF.get(mark):
                self.ends[still_open.pop()] = place

    def _decode_json(self, start: int) -> bool:
        if self._waste_left > 0 and STARTS_LIKE_JSON.match(self._code, start):
            with suppress(ValueError, RecursionError):
                self.json[start], self.ends[start] = DECODER.raw_decode(self._code, start)
                return True
            # A failure can cost the whole length, since the error counts the lines before it.
            self._waste_left -= len(self._code)
        return False
