"""The log: what a match in progress has passed and taken, in template order.

Going back to an earlier choice cuts the log short. Its entries are plain tuples, because matching makes very
many and throws most away unread. They never leave this engine: ``taken_in`` gives them their public form.
"""

from typing import Any

from ....markup import collapse, decode_attribute, text_of
from ...matches import Event, Hole, Part, Reached, Reading, Round, Taken
from ...sources import source_of
from .pattern import TextPattern

# (TEXT, pattern, start, end, holes): page text that the pattern fits.
TEXT = 0
# (VALUE, pattern, start, end, word): an attribute's value that the pattern fits. If it fits one word
# of a class, that is ``word``; otherwise ``word`` is None.
VALUE = 1
# (ROUND_BEGAN, offset of the repeat) and (ROUND_ENDED,): around one round.
ROUND_BEGAN = 2
ROUND_ENDED = 3
# (LANDED, place): the match took a tag that could have started a record.
LANDED = 4
# (GROUP_BEGAN,) and (GROUP_ENDED,): they show whether a group matched, even if it took nothing.
GROUP_BEGAN = 5
GROUP_ENDED = 6
# (REPORTED, point, start, end): a ``Report`` step was passed.
REPORTED = 7
# (ANYWHERE_BEGAN, point, start, end, alternative) and (ANYWHERE_ENDED,): around what an ``Anywhere``
# with a point took.
ANYWHERE_BEGAN = 8
ANYWHERE_ENDED = 9
# (TAKEN, taken): what a capture took from the heading of a column.
TAKEN = 10
# The entries that do not show that anything has matched.
REPORTS = (REPORTED, ANYWHERE_BEGAN, ANYWHERE_ENDED)

Entry = tuple[Any, ...]
Log = list[Entry]

# Faster than calling the class, which matters once for every value of every record.
_new_tuple = tuple.__new__


def taken_in(log: Log, markup: str) -> list[Event]:
    """Return what each capture took in a finished match. ``markup`` is the page's text."""
    taken: list[Event] = []
    outer_levels = []
    for entry in log:
        kind = entry[0]
        if kind == TEXT:
            _, pattern, start, end, holes = entry
            if not pattern.has_captures:
                continue
            touching = holes.touching(start, end) if holes else ()
            if pattern.lone:
                taken.append(
                    _new_tuple(Taken, (pattern.lone.number, pattern.reading, start, end, touching, None))
                )
            else:
                taken += _parts(markup, pattern, pattern.reading, start, end, touching)
        elif kind == VALUE:
            _, pattern, start, end, word = entry
            if pattern.lone:
                taken.append(_new_tuple(Taken, (pattern.lone.number, "attribute", start, end, (), None)))
            elif pattern.has_captures:
                taken += _parts(markup, pattern, "attribute", start, end, (), word)
        elif kind == ROUND_BEGAN:
            _, repeat = entry
            in_round: list[Event] = []
            taken.append(_new_tuple(Round, (repeat, in_round)))
            outer_levels.append(taken)
            taken = in_round
        elif kind in (ROUND_ENDED, ANYWHERE_ENDED):
            taken = outer_levels.pop()
        elif kind == TAKEN:
            taken.append(entry[1])
        elif kind == REPORTED:
            _, point, start, end = entry
            taken.append(Reached(point, start, end, None, []))
        elif kind == ANYWHERE_BEGAN:
            _, point, start, end, alternative = entry
            reached = Reached(point, start, end, alternative, [])
            taken.append(reached)
            outer_levels.append(taken)
            taken = reached.taken
    return taken


def plain_record(log: Log, markup: str, fields: tuple[str, ...]) -> dict[str, str | None] | None:
    """Return the record of a template with no filter or repeat, if no value is only part of a text."""
    record: dict[str, str | None] = dict.fromkeys(fields)
    for entry in log:
        if entry[0] == TEXT:
            _, pattern, start, end, holes = entry
            field = pattern.plain_field
            if field and not holes:
                record[field] = record[field] or text_of(markup[start:end]) or None
            elif pattern.has_captures:
                return None
        elif entry[0] == VALUE:
            _, pattern, start, end, _ = entry
            if field := pattern.plain_field:
                record[field] = record[field] or collapse(decode_attribute(markup[start:end])) or None
            elif pattern.has_captures:
                return None
    return record


def _parts(
    markup: str,
    pattern: TextPattern,
    reading: Reading,
    start: int,
    end: int,
    holes: tuple[Hole, ...],
    word: str | None = None,
) -> list[Taken]:
    """Share out a text, or one ``word`` of it, among the captures of a pattern that it fits."""
    text = pattern.text_in(source_of(markup, reading, start, end, holes))
    shift = 0
    if word is not None:
        text = collapse(text)
        shift = f" {text} ".index(f" {word} ")
    parts = []
    for gap, (first, last) in zip(pattern.gaps, pattern.spans(word or text) or (), strict=True):
        if gap.capture:
            part = _new_tuple(Part, (text, shift + first, shift + last))
            parts.append(_new_tuple(Taken, (gap.capture.number, reading, start, end, holes, part)))
    return parts
