"""The errors that users can catch, and the helpers that word them."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

_SHOWN_AROUND_CARET = 60
# Controls, overrides of the writing direction, and halves of characters.
_ACTIVE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_BEYOND_ASCII = re.compile(r"[^ -~]")


class TemplatesError(Exception):
    """The base of every error of this package."""


class LimitError(TemplatesError):
    """The input is past a documented limit."""


class FrameError(TemplatesError):
    """A mistake in a frame, or an exception in one of its callables."""


class LearnError(TemplatesError):
    """No template can be learned from what was given."""


class TemplateSyntaxError(TemplatesError):
    """A mistake in the source of a template or a Sherlock plugin.

    It has the ``reason``, the ``source``, the ``filename`` if that is known, and the mistake's place, both
    as an ``offset`` and as a ``line`` and ``column``. Its message shows that line with a caret.
    """

    def __init__(self, reason: str, source: str, offset: int, filename: str | None = None) -> None:
        super().__init__(reason, source, offset, filename)
        self.reason = reason
        self.source = source
        self.offset = offset
        self.filename = filename
        self.line, self.column = line_and_column(source, offset)

    def in_file(self, filename: str) -> "TemplateSyntaxError":
        """Return the same error, naming the file that the source came from."""
        return TemplateSyntaxError(self.reason, self.source, self.offset, filename)

    def __str__(self) -> str:
        file = f"{self.filename}, " if self.filename else ""
        return (
            f"{file}line {self.line}, column {self.column}: {self.reason}\n{caret(self.source, self.offset)}"
        )


def line_and_column(source: str, offset: int) -> tuple[int, int]:
    """Return the line and the column of an offset, both counted from 1."""
    return source.count("\n", 0, offset) + 1, offset - source.rfind("\n", 0, offset)


def caret(source: str, offset: int) -> str:
    """The line that holds ``offset``, with a caret under that place."""
    start = max(source.rfind("\n", 0, offset) + 1, offset - _SHOWN_AROUND_CARET)
    before = source[start:offset].lstrip().replace("\t", " ")
    after = source[offset : offset + _SHOWN_AROUND_CARET].partition("\n")[0].rstrip()
    return f"    {before}{after}\n    {' ' * len(before)}^"


def inert(text: str, invisible_too: bool = False) -> str:
    """Spells out the characters that a terminal would obey and, if asked, those that it would not show."""
    suspects = _BEYOND_ASCII if invisible_too else _ACTIVE
    return suspects.sub(lambda found: found[0] if found[0].isprintable() else ascii(found[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 record" or "2 near misses"."""
    if number == 1:
        return f"1 {noun}"
    ending = "es" if noun.endswith("s") else "s"
    return f"{number} {noun}{ending}"


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """The end of a message that suggests the nearest choice, if one is near."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    near = get_close_matches(word.lower(), by_lower_case, n=1)
    return f'; did you mean "{by_lower_case[near[0]]}"?' if near else ""
