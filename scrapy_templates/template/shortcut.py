"""Reads a small, tidy stretch of a page with regular expressions.

It follows only the matcher's first choice at every step, and passes over only what certainly does not fit.
At the least doubt it gives up, and the matcher decides: it can save time, but never change a result.
"""

import re
from collections.abc import Callable

from ..markup import decode_attribute, text_of
from .expression import Action, Inside, Rounds, Unsupported, Writer
from .log import BEGIN, END, LANDED, TEXT, Log
from .pattern import TextPattern
from .shapes import RepeatShape, shape_of
from .tagtest import AttributeTest

# Beyond this size, seeking beats walking over every tag.
LONGEST_CONTENT = 8192
# Compiling costs as much as many matches, and a template may be used only once.
USES_BEFORE_COMPILING = 8


class Shortcut:
    """``write`` is a method of ``Writer`` with its arguments. ``reads_all`` if the stretch's end counts."""

    __slots__ = ("expressions",)

    def __init__(
        self, write: Callable[[Writer], str], reads_all: bool = False, is_eager: bool = False
    ) -> None:
        self.expressions = [Expression(write, nests, reads_all, is_eager) for nests in (False, True)]

    def read(self, text: str, start: int, end: int, log: Log) -> int | None:
        """Add to the log and give the place reached, or with None leave the stretch to the matcher."""
        for expression in self.expressions:
            if found := expression.match(text, start, end):
                if (entries := expression.log(found)) is None:
                    break
                log += entries
                return found.end()
        return None


class Expression:
    __slots__ = ("_actions", "_is_eager", "_nests", "_pattern", "_plain", "_reads_all", "_uses", "_write")

    def __init__(self, write: Callable[[Writer], str], nests: bool, reads_all: bool, is_eager: bool) -> None:
        self._write, self._nests, self._reads_all, self._is_eager = write, nests, reads_all, is_eager
        self._uses = 0
        self._pattern: re.Pattern[str] | None = None
        self._actions: list[tuple[int, AttributeTest | TextPattern | Shortcut | _Repeat | None]] = []
        # Where every action is a capture with no pattern and no filter: its group, field and kind.
        self._plain: list[tuple[int, str, bool]] | None = None

    def match(self, text: str, start: int, end: int) -> re.Match[str] | None:
        if self._pattern is None:
            self._uses += 1
            if self._uses <= USES_BEFORE_COMPILING and not self._is_eager:
                return None
            self._compile()
            assert self._pattern
        if end - start > LONGEST_CONTENT:
            if self._reads_all:
                return None
            end = start + LONGEST_CONTENT
        return self._pattern.match(text, start, end)

    def values(self, found: re.Match[str]) -> dict[str, str | None] | None:
        """The fields, if they need no log to be built from."""
        if self._plain is None:
            return None
        values = {}
        for group, field, is_attribute in self._plain:
            value = found[group] or ""
            if "&" in value or "<" in value:
                value = decode_attribute(value) if is_attribute else text_of(value)
            values[field] = " ".join(value.split()) or None
        return values

    def log(self, found: re.Match[str]) -> Log | None:
        log: Log = []
        for group, action in self._actions:
            start, end = found.span(group)
            if start < 0:
                continue
            if type(action) is TextPattern:
                if not (action.fits_anything or action.fits_markup(found[group])):
                    return None
                log.append((TEXT, action, start, end, None))
            elif type(action) is AttributeTest:
                if not action.take(found, group, log):
                    return None
            elif action is None:
                log.append((LANDED, start))
            elif action.read(found.string, start, end, log) is None:  # type: ignore[union-attr]
                return None
        return log

    def _compile(self) -> None:
        writer = Writer(self._nests)
        try:
            source = self._write(writer)
        except Unsupported:
            source, writer.actions = "(?!)", []
        pattern = re.compile(source, re.ASCII)
        self._actions = [
            (pattern.groupindex[f"g{index}"], _runnable(each)) for index, each in enumerate(writer.actions)
        ]
        patterns = [each.takes_all if isinstance(each, AttributeTest) else each for each in writer.actions]
        fields = [each.plain_field for each in patterns if isinstance(each, TextPattern) and each.plain_field]
        if len(set(fields)) == len(patterns):
            kinds = (isinstance(each, AttributeTest) for each in writer.actions)
            self._plain = list(zip((group for group, _ in self._actions), fields, kinds, strict=True))
        self._pattern = pattern


class _Repeat:
    __slots__ = ("_begin", "_end", "_round")

    def __init__(self, rounds: Rounds) -> None:
        repeat = RepeatShape(rounds.group.offset, rounds.group.field, shape_of(rounds.group.alternatives, ""))
        self._begin, self._end = (BEGIN, repeat), (END, repeat)
        self._round = Shortcut(rounds.write, is_eager=True)

    def read(self, text: str, start: int, end: int, log: Log) -> int | None:
        while start < end:
            log.append(self._begin)
            if (reached := self._round.read(text, start, end, log)) is None:
                return None
            log.append(self._end)
            start = reached
        return end


def _runnable(action: Action) -> AttributeTest | TextPattern | Shortcut | _Repeat | None:
    if isinstance(action, Inside):
        return Shortcut(action.write, reads_all=True, is_eager=True)
    return _Repeat(action) if isinstance(action, Rounds) else action
