"""What readers fill in: the values of fields, with notes on how they were read."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...extractor import Capture
from ...filters import Refusal
from ..fields import is_empty
from .places import DataMiss, Place
from .run import DataRun

# Fields by name. The notes are in the same dict, under a name that no field can have. A reader that fails
# thus leaves nothing to undo but that dict, and most records cost no other object.
Values = dict[str, Any]
NOTES = ""


class Traced(NamedTuple):
    """A note on where a field's value came from. ``text`` is set if it is only a part of that value."""

    field: str
    place: Place
    text: str | None = None

    def capture(self) -> Capture:
        """Return it as a capture, whose span is that of its whole source."""
        source, path = self.place.address()
        text = as_text(self.place.value) if self.text is None else self.text
        return Capture(self.field, text, source.span, (), source.tag_start, path)


class Rounds(NamedTuple):
    """A note with the values of each member of an ``<each>``."""

    members: list[Values]


class RecordPlace(NamedTuple):
    """A note on where the record's own object is. Of several, the last is the innermost."""

    place: Place


Note = Refusal | Traced | Rounds | RecordPlace | DataMiss


def as_text(value: Any) -> str:
    """Return a value as it is written. An object or an array is only hinted at, since it may be vast."""
    if isinstance(value, dict | list):
        return "{…}" if isinstance(value, dict) else "[…]"
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(getattr(value, "written", value))


def add_notes(values: Values, notes: Sequence[Note]) -> None:
    if notes:
        values.setdefault(NOTES, []).extend(notes)


def merge(values: Values, more: Values) -> None:
    """Add more values. A field keeps its first value that is not empty."""
    for name, value in more.items():
        if name == NOTES:
            add_notes(values, value)
        elif is_empty(values.get(name)):
            values[name] = value


def one_per_record(values: Values, run: DataRun, misses: list[DataMiss] | None) -> Iterator[Values]:
    """Yield the values of each member of the ``<each>``, with those outside it; with none, the same values.

    The near misses among the notes are moved to ``misses``.
    """
    rounds: Rounds | None = None
    notes: list[Note] = []
    for note in values.pop(NOTES, ()):
        if isinstance(note, Rounds):
            rounds = note
        elif not isinstance(note, DataMiss):
            notes.append(note)
        elif misses is not None:
            misses.append(note)
    if rounds is None:
        add_notes(values, notes)
        yield values
        return

    outer = {name: value for name, value in values.items() if value is not None}
    for member in rounds.members:
        for inner in one_per_record(member, run, misses) if NOTES in member else (member,):
            if outer or notes:
                run.spend(len(notes))
                yield _joined(outer, notes, inner, run)
            else:
                yield inner


def _joined(outer: Values, notes: list[Note], inner: Values, run: DataRun) -> Values:
    """Return one record's values. It gets its own copy of each outer list, since users may change one."""
    joined = {name: run.copy_of(value, name) for name, value in outer.items()}
    add_notes(joined, notes)
    merge(joined, inner)
    return joined
