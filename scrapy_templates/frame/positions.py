"""Makes ``${rank=position}`` in a frame's templates the record's place on its page.

That place is known only at the end: hits may yet be marked bogus, and a heading's values go to many hits.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..extractor import Hit
from ..filters import Refusals
from ..template import RecordMatch
from .hits import Values


class Numbered(NamedTuple):
    """A template's match whose values were stored with a provisional position."""

    match: RecordMatch
    position: int
    # What was stored in the fields that may hold the position.
    stored: Mapping[str, object]


def renumber(
    hits: Sequence[Hit], rounds: Sequence[Values], numbered: Mapping[Values, list[Numbered]]
) -> None:
    """Give each hit that is not bogus its final position. ``rounds`` are what the hits were made from."""
    records = [(hit.record, values) for hit, values in zip(hits, rounds, strict=True) if not hit.bogus]
    for position, (record, own) in enumerate(records, 1):
        nearer: set[str] = set()
        values: Values | None = own
        while values:
            for each in numbered.get(values, ()):
                # A nearer value has won, and one that a callback has replaced stays.
                names = [
                    name for name in each.stored.keys() - nearer if record.get(name) is each.stored[name]
                ]
                if names and each.position != position:
                    rebuilt = each.match.record(Refusals(), position)
                    record.update({name: rebuilt[name] for name in names})
            nearer.update(name for name, value in values.values.items() if value is not None)
            values = values.parent
