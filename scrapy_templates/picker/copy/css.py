"""Rewrites the addresses in a style sheet or a ``style`` attribute, and leaves the rest as it is."""

import re
import sys

from ...markup.halves import whole_characters
from .resources import Resources, ResourceUrl

_ESCAPE = re.compile(r"\\(?:([0-9a-fA-F]{1,6})(?:\r\n|[ \t\r\n\f])?|(.))", re.DOTALL)
# As in a browser, a string or comment that is never closed still ends. So no part is read twice.
_STRING = r""""(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?"""
_COMMENT = r"/\*.*?(?:\*/|\Z)"
_TOKEN = re.compile(
    rf"""(?=[/\\@"'ui();{{}}])(?:
      (?P<comment>{_COMMENT})
    | \\.
    | @namespace[^;{{}}]*
    | url\(\s*(?:(?P<quoted>{_STRING})\s*|(?P<bare>(?:[^)\\]|\\.)*))\)?
    | (?P<string>{_STRING})
    | (?P<import>@import)
    | (?P<image_set>image-set\()
    | (?P<punctuation>[();{{}}])
    )""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_NEEDS_ESCAPE = re.compile(r'["\\\n\r\f]')
# What stands for an address that must not be loaded.
_NOTHING = "data:,"


def rewrite_css(css: str, base: str, resource_url: ResourceUrl) -> str:
    """Return a style sheet that loads its imports, fonts and images from the picker."""
    rewriter = _Rewriter(Resources(base, resource_url))
    plain = _ESCAPE.sub(_plain_letter, css.removeprefix("\ufeff"))
    return whole_characters(_TOKEN.sub(rewriter.rewrite, plain))


class _Rewriter:
    """Takes the tokens in order, since a string is an address only in ``@import`` and ``image-set()``."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._follows_import = False
        # How many brackets are open, from that of an image-set() on.
        self._image_set_depth = 0

    def rewrite(self, token: re.Match[str]) -> str:
        kind = token.lastgroup
        if kind == "comment":
            return "/**/"  # It may name a source map, which the browser's tools would fetch.
        string_is_address = self._follows_import or self._image_set_depth == 1
        self._follows_import = kind == "import"
        if kind == "bare":
            return f"url({self._string(token[kind])})"
        if kind == "quoted":
            return f"url({self._string(_unquoted(token[kind]))})"
        if kind == "string" and string_is_address:
            return self._string(_unquoted(token[kind]))
        if kind == "image_set":
            self._image_set_depth = 1
        elif kind == "punctuation" and self._image_set_depth:
            depth = self._image_set_depth
            self._image_set_depth = {"(": depth + 1, ")": depth - 1}.get(token[0], 0)
        return token[0]

    def _string(self, written: str) -> str:
        """The picker's address for one that the page wrote, as a CSS string."""
        address = self._resources.served(_ESCAPE.sub(_character, written)) or _NOTHING
        escaped = _NEEDS_ESCAPE.sub(lambda found: f"\\{ord(found[0]):x} ", address)
        return f'"{escaped}"'


def _unquoted(string: str) -> str:
    return string[1:].removesuffix(string[0])


def _character(escape: re.Match[str]) -> str:
    if escape[1] is None:
        return "" if escape[2] == "\n" else escape[2]
    code = int(escape[1], 16)
    return chr(code) if 0 < code <= sys.maxunicode else "\ufffd"


def _plain_letter(escape: re.Match[str]) -> str:
    r"""Write an escaped letter plainly, so that ``u\72l(`` is seen to be ``url(``."""
    character = _character(escape)
    if character.isascii() and character.isalpha():
        return character
    # The space keeps a letter that follows from becoming one more digit.
    return f"\\{escape[1]} " if escape[1] else escape[0]
