"""Reads a small, tidy stretch of a page with one regular expression.

It follows only the matcher's first choice at every step, and passes over only what certainly does not fit.
At the least doubt it gives up, and the matcher decides: it can save time, but never change a result.
"""

import re
from collections.abc import Callable

from ..markup import decode_attribute, text_of
from .expression import Rounds, Unsupported, Writer
from .log import BEGIN, END, LANDED, TEXT, VALUE, Log
from .pattern import TextPattern
from .shapes import Repeat, shape_of
from .tagtest import AttributeTest

# Beyond this size, seeking beats walking over every tag.
LONGEST_CONTENT = 8192
# Compiling costs as much as many matches, and a template may be used only once.
USES_BEFORE_COMPILING = 8


class Shortcut:
    """``write`` is a method of ``Writer`` with its arguments. ``reads_all`` if the stretch's end counts."""

    __slots__ = ("_actions", "_pattern", "_plain", "_reads_all", "_uses", "_write")

    def __init__(self, write: Callable[[Writer], str], reads_all: bool = False) -> None:
        self._write, self._reads_all = write, reads_all
        self._uses = 0
        self._pattern: re.Pattern[str] | None = None
        self._actions: list[tuple[int, AttributeTest | TextPattern | _Repeat | None]] = []
        # Where every action is a capture with no pattern and no filter: its group, field and kind.
        self._plain: list[tuple[int, str, bool]] | None = None

    def match(self, text: str, start: int, end: int) -> re.Match[str] | None:
        """None leaves the markup between two places to the matcher, and so does a None from ``log``."""
        if self._pattern is None:
            self._uses += 1
            if self._uses <= USES_BEFORE_COMPILING:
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
            if (value := found[group]) is None:
                continue
            if type(action) is AttributeTest:
                if action.takes_all and "&" not in value:
                    log.append((VALUE, action.takes_all, value))
                elif not action.take(value, log):
                    return None
            elif type(action) is _Repeat:
                if not action.read(found.string, *found.span(group), log):
                    return None
            elif not isinstance(action, TextPattern):
                log.append((LANDED, found.start(group)))
            elif action.fits_anything or action.fits_markup(value):
                log.append((TEXT, action, *found.span(group), None))
            else:
                return None
        return log

    def _compile(self) -> None:
        writer = Writer()
        try:
            source = self._write(writer)
        except Unsupported:
            source, writer.actions = "(?!)", []
        pattern = re.compile(source, re.ASCII)
        self._actions = [
            (pattern.groupindex[f"g{index}"], _Repeat(each) if isinstance(each, Rounds) else each)
            for index, each in enumerate(writer.actions)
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
        repeat = Repeat(rounds.group.offset, rounds.group.field, shape_of(rounds.group.alternatives, ""))
        self._begin, self._end = (BEGIN, repeat), (END, repeat)
        self._round = Shortcut(rounds.write)
        self._round._compile()

    def read(self, text: str, start: int, end: int, log: Log) -> bool:
        while start < end:
            found = self._round.match(text, start, end)
            if found is None or (entries := self._round.log(found)) is None:
                return False
            log += [self._begin, *entries, self._end]
            start = found.end()
        return True
