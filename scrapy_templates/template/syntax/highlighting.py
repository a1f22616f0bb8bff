"""Finds the captures and group tags in a source, for showing it in colour."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from .lexer import GROUP_TAGS


class Highlight(NamedTuple):
    """A stretch of a source. ``name`` is a capture's field, or a group tag's name, such as "repeat"."""

    start: int
    end: int
    kind: Literal["capture", "group"]
    name: str


_ESCAPED_DOLLAR = r"\\\$"
_COMMENT = r"<!--(?:-?>|.*?-->|.*)"
# The text of a given value may hold braces.
_GIVEN_TEXT = r'[ \t]*=[ \t]*"(?:\\.|[^"\\\n])*"'
_CAPTURE_IN_BRACES = rf"\$\{{\s*(?P<in_braces>\w[\w.-]*)(?![\w.-])(?:{_GIVEN_TEXT})?(?:\\}}|[^{{}}\n])*\}}"
# "$<b class=x>" and "$<br/>" do not fit this: they are a currency sign before a tag.
_CAPTURE_IN_ANGLES = r"\$<\s*(?P<in_angles>\w[\w.-]*)\s*(?:\*\s*)?(?:\|[^<>\n]*)?>"
_GROUP_TAG = rf"</?(?P<group>(?i:{'|'.join(GROUP_TAGS)}))(?:[\s/][^<>]*)?>"
_TEXT_WITHOUT_TAGS = r"(?P<verbatim><(?i:script|style)\b[^<>]*(?<!/)>|<!\[CDATA\[)"
_END_OF_TEXT_WITHOUT_TAGS = r"(?P<end></(?i:script|style)\b|\]\]>)"

_ANYWHERE = f"{_ESCAPED_DOLLAR}|{_CAPTURE_IN_BRACES}|{_CAPTURE_IN_ANGLES}|{_GROUP_TAG}"
_IN_MARKUP = re.compile(f"{_ANYWHERE}|{_COMMENT}|{_TEXT_WITHOUT_TAGS}", re.DOTALL)
# In a script or CDATA, "<!--" starts no comment.
_IN_VERBATIM = re.compile(f"{_ANYWHERE}|{_END_OF_TEXT_WITHOUT_TAGS}")
_CAPTURE = re.compile(f"{_ESCAPED_DOLLAR}|{_CAPTURE_IN_BRACES}|{_CAPTURE_IN_ANGLES}")


def highlights(source: str) -> Iterator[Highlight]:
    """The captures and group tags of a source, in order and never overlapping. Comments have none.

    The source is not parsed, so it may have mistakes or unknown filters, or be a frame's.
    """
    pattern, start = _IN_MARKUP, 0
    while found := pattern.search(source, start):
        start = found.end()
        if found.lastgroup == "verbatim":
            # The attributes of a script's own tag may hold captures.
            for inner in _CAPTURE.finditer(source, *found.span()):
                if inner.lastgroup:
                    yield Highlight(*inner.span(), "capture", inner[inner.lastgroup])
            pattern = _IN_VERBATIM
        elif found.lastgroup == "end":
            pattern = _IN_MARKUP
        elif found.lastgroup == "group":
            yield Highlight(*found.span(), "group", found["group"].lower())
        elif found.lastgroup:
            yield Highlight(*found.span(), "capture", found[found.lastgroup])
