"""The shortcut: reads a small, tidy stretch of a page with regular expressions.

It follows only the matcher's first choice at every step, and passes over only what certainly does not fit.
At the least doubt it gives up, and the matcher decides: it can save time, but never change a result.
``expression.py`` writes the expressions.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial

from ....markup import decode_attribute, text_of
from .expression import Action, Content, Rounds, Unsupported, Writer
from .log import LANDED, ROUND_BEGAN, ROUND_ENDED, TEXT, Log
from .pattern import TextPattern
from .steps import Seek
from .tagtest import AttributeTest

# Beyond this size, seeking beats walking over every tag.
LONGEST_CONTENT = 8192
# Compiling costs as much as many matches, and a template may be used only once.
USES_BEFORE_COMPILING = 8

# Writes an expression's source with the given writer.
Write = Callable[[Writer], str]


class Shortcuts:
    """All the shortcuts of one variant. ``firsts`` are the first steps of its records."""

    __slots__ = ("for_content", "for_records", "for_remainder")

    def __init__(self, firsts: Sequence[Seek]) -> None:
        # By a pair's step: reads its content.
        self.for_content = _ContentShortcuts()
        # By a record's first step: reads what comes after that element.
        self.for_remainder = {first: Shortcut(partial(Writer.remainder, first=first)) for first in firsts}
        # For a template that is one pair: reads the next record.
        self.for_records: Shortcut | None = None
        if len(firsts) == 1 and firsts[0].is_pair and firsts[0].next is None:
            self.for_records = Shortcut(partial(Writer.record, pair=firsts[0]))


class Shortcut:
    """Reads one part of a template: with a flat expression, or else with one that allows for nested tags.

    With ``reads_all`` it must reach the end of the stretch. With ``is_eager`` it is compiled on first use.
    """

    __slots__ = ("expressions",)

    def __init__(self, write: Write, reads_all: bool = False, is_eager: bool = False) -> None:
        self.expressions = [Expression(write, nests, reads_all, is_eager) for nests in (False, True)]

    def read(self, text: str, start: int, end: int, log: Log) -> int | None:
        """Add to the log and return the place reached, or return None to leave the stretch to the matcher."""
        for expression in self.expressions:
            if found := expression.match(text, start, end):
                if (entries := expression.log(found)) is None:
                    break
                log += entries
                return found.end()
        return None


class _ContentShortcuts(dict[Seek, Shortcut]):
    """Makes the shortcut of a pair when it is first looked up."""

    def __missing__(self, pair: Seek) -> Shortcut:
        self[pair] = Shortcut(partial(Writer.content, pair=pair, notes_landings=True), reads_all=True)
        return self[pair]


class _RoundsShortcut:
    """Reads a stretch that holds all the rounds of a repeat, one round at a time."""

    __slots__ = ("_began", "_round")

    def __init__(self, rounds: Rounds) -> None:
        self._began = (ROUND_BEGAN, rounds.repeat.offset)
        self._round = Shortcut(partial(Writer.one_round, rounds=rounds), is_eager=True)

    def read(self, text: str, start: int, end: int, log: Log) -> int | None:
        while start < end:
            log.append(self._began)
            if (reached := self._round.read(text, start, end, log)) is None:
                return None
            log.append((ROUND_ENDED,))
            start = reached
        return end


_GroupReader = AttributeTest | TextPattern | Shortcut | _RoundsShortcut | None


class Expression:
    """One regular expression, compiled once it has been asked for often enough."""

    __slots__ = ("_fields", "_is_eager", "_nests", "_pattern", "_readers", "_reads_all", "_uses", "_write")

    def __init__(self, write: Write, nests: bool, reads_all: bool, is_eager: bool) -> None:
        self._write, self._nests, self._reads_all, self._is_eager = write, nests, reads_all, is_eager
        self._uses = 0
        self._pattern: re.Pattern[str] | None = None
        # The number of each group, with what reads it. None notes a landing.
        self._readers: list[tuple[int, _GroupReader]] = []
        # If every group is a whole field with no filter: its number, its field, and if it is an attribute.
        self._fields: list[tuple[int, str, bool]] | None = None

    def match(self, text: str, start: int, end: int) -> re.Match[str] | None:
        if self._pattern is None:
            self._uses += 1
            if self._uses <= USES_BEFORE_COMPILING and not self._is_eager:
                return None
            self._pattern = self._compile()
        if end - start > LONGEST_CONTENT:
            if self._reads_all:
                return None
            end = start + LONGEST_CONTENT
        return self._pattern.match(text, start, end)

    def record(self, found: re.Match[str]) -> dict[str, str | None] | None:
        """Return the finished record, or None if it has to be built from a log."""
        if self._fields is None:
            return None
        record = {}
        for group, field, is_attribute in self._fields:
            value = found[group] or ""
            if "&" in value or "<" in value:
                value = decode_attribute(value) if is_attribute else text_of(value)
            record[field] = " ".join(value.split()) or None
        return record

    def log(self, found: re.Match[str]) -> Log | None:
        """Return the log that the matcher would have written, or None if a group does not fit after all."""
        log: Log = []
        for group, reader in self._readers:
            start, end = found.span(group)
            if start < 0:
                continue
            if type(reader) is TextPattern:
                if not (reader.fits_anything or reader.fits_markup(found[group])):
                    return None
                log.append((TEXT, reader, start, end, None))
            elif type(reader) is AttributeTest:
                if not reader.take(found, group, log):
                    return None
            elif reader is None:
                log.append((LANDED, start))
            elif reader.read(found.string, start, end, log) is None:  # type: ignore[union-attr]
                return None
        return log

    def _compile(self) -> re.Pattern[str]:
        writer = Writer(self._nests)
        try:
            pattern = re.compile(self._write(writer), re.ASCII)
        except Unsupported:
            return re.compile("(?!)")
        readers, fields = [], []
        for index, action in enumerate(writer.actions):
            group = pattern.groupindex[f"g{index}"]
            readers.append((group, _reader_for(action)))
            text = action.pattern if isinstance(action, AttributeTest) else action
            if isinstance(text, TextPattern) and text.plain_field:
                fields.append((group, text.plain_field, isinstance(action, AttributeTest)))
        self._readers = readers
        if len({field for _, field, _ in fields}) == len(readers):
            self._fields = fields
        return pattern


def _reader_for(action: Action) -> _GroupReader:
    if isinstance(action, Content):
        write = partial(Writer.content, pair=action.pair, notes_landings=action.notes_landings)
        return Shortcut(write, reads_all=True, is_eager=True)
    return _RoundsShortcut(action) if isinstance(action, Rounds) else action
