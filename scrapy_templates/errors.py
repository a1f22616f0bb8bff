"""The errors that users can catch, and the helpers that word them."""

from collections.abc import Iterable
from difflib import get_close_matches

_SHOWN_AROUND_CARET = 60


class TemplatesError(Exception):
    """The base of every error of this package."""


class LimitError(TemplatesError):
    """The input is past a documented limit."""


class FrameError(TemplatesError):
    """A mistake in a frame, or an exception in one of its callables."""


class LearnError(TemplatesError):
    """No template can be learned from what was given."""


class TemplateSyntaxError(TemplatesError):
    """A mistake at ``offset`` in a template's source."""

    def __init__(self, reason: str, source: str, offset: int, filename: str | None = None) -> None:
        super().__init__(reason, source, offset, filename)
        self.reason, self.source, self.offset, self.filename = reason, source, offset, filename
        self.line, self.column = line_and_column(source, offset)

    def in_file(self, filename: str) -> "TemplateSyntaxError":
        return TemplateSyntaxError(self.reason, self.source, self.offset, filename)

    def __str__(self) -> str:
        file = f"{self.filename}, " if self.filename else ""
        return (
            f"{file}line {self.line}, column {self.column}: {self.reason}\n{caret(self.source, self.offset)}"
        )


def line_and_column(source: str, offset: int) -> tuple[int, int]:
    return source.count("\n", 0, offset) + 1, offset - source.rfind("\n", 0, offset)


def caret(source: str, offset: int) -> str:
    """The line that holds ``offset``, with a caret under that place."""
    start = max(source.rfind("\n", 0, offset) + 1, offset - _SHOWN_AROUND_CARET)
    before = source[start:offset].lstrip().replace("\t", " ")
    after = source[offset : offset + _SHOWN_AROUND_CARET].partition("\n")[0].rstrip()
    return f"    {before}{after}\n    {' ' * len(before)}^"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """The end of a message that suggests the nearest choice, if one is near."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    near = get_close_matches(word.lower(), by_lower_case, n=1)
    return f'; did you mean "{by_lower_case[near[0]]}"?' if near else ""
