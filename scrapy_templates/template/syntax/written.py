"""Finds captures, words and numbers in a template's source, for code that edits the source in place."""

import re

from ...markup import Span

_CAPTURE = re.compile(r"\$\{(?:\\}|[^{}\n])*\}|\$<[^<>\n]*>")
# In a text: what is syntax, or else a word.
_WORD = re.compile(rf"{_CAPTURE.pattern}|<!.*?>|\.\.\.\*?|(?P<word>(?:(?!\$[{{<]|<!|\.\.\.)\S)+)", re.DOTALL)
# In a value or a text: what is syntax, or else a number.
_NUMBER = re.compile(rf"{_CAPTURE.pattern}|&#?\w+;|\.\.\.|(?P<number>\.?\d+(?:[.,:/-]\d+)*)")


def captures_in(source: str, span: Span) -> list[Span]:
    """Return where the captures are in a stretch of the source."""
    return [found.span() for found in _CAPTURE.finditer(source, *span)]


def words_in(source: str, span: Span) -> list[Span]:
    """Return where the literal words are in a text."""
    return [found.span() for found in _WORD.finditer(source, *span) if found["word"]]


def numbers_in(source: str, span: Span) -> list[Span]:
    """Return where the literal numbers are in a text or an attribute.

    A number takes a dot before it along, which would otherwise run into a "..." that replaces it.
    """
    return [found.span() for found in _NUMBER.finditer(source, *span) if found["number"]]


def is_fixed_wording(written: str) -> bool:
    """Whether a text has no capture, ellipsis, entity or number."""
    return not _NUMBER.search(written)


def filters_of_capture(source: str, offset: int) -> Span | None:
    """Return where the filters of the capture at ``offset`` are, from their first bar on, if it has any."""
    capture = _CAPTURE.match(source, offset)
    if capture is None or "|" not in capture[0]:
        return None
    return offset + capture[0].index("|"), capture.end() - 1


def is_beside_capture(source: str, word: Span, text: Span) -> bool:
    """Whether only white space parts a word of a text from a capture."""
    before, after = source[text[0] : word[0]], source[word[1] : text[1]]
    return before.rstrip().endswith(("}", ">")) or after.lstrip().startswith(("${", "$<"))
