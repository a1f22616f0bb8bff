"""Finds the objects in a page's data that are the rows of a list, from records that a user shows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from scrapy_templates.learning.data.places import PageData, Place
from scrapy_templates.learning.data.readings import Finding, findings
from scrapy_templates.learning.data.vocabulary import is_steady_key

_MOST_HOLDERS = 1_000


class ShownRow(NamedTuple):
    """A record as a user shows it. A field that is in ``found`` is only sought at those places."""

    data: PageData
    values: Mapping[str, Any]
    found: Mapping[str, Sequence[Finding]] = {}


@dataclass
class Row:
    """A shown record, with the object that is taken for it."""

    shown: ShownRow
    place: Place
    found: Mapping[str, Sequence[Finding]]


# The keys on the way to an object. None stands for an index, or for a key that is an id.
Shape = tuple[str | None, ...]


def shape_of(place: Place) -> Shape:
    return tuple(str(each.key) if is_steady_key(each.key) else None for each in place.outwards())[::-1]


def is_row(data: PageData, place: Place) -> bool:
    """Whether an object is one of a collection: in an array, under an id, or one of many like sources."""
    if not isinstance(place.value, dict):
        return False
    return (
        not is_steady_key(place.key) if place.parent else data.whole_rows.get(place.source.span[0]) is place
    )


def likely_lists(shown: Sequence[ShownRow]) -> Iterator[list[Row]]:
    """For each shape of object that has the records: one such object for each. The likeliest come first."""
    lists: dict[Shape, list[Row]] = {}
    scores: dict[Shape, int] = {}
    for row in shown:
        found = {
            field: row.found.get(field) or findings(row.data, value) for field, value in row.values.items()
        }
        held = _fields_held(row.data, found)
        taken: set[Shape] = set()
        for place in sorted(held, key=lambda each: -len(held[each]))[:_MOST_HOLDERS]:
            shape = shape_of(place)
            if shape not in taken and all(other.place is not place for other in lists.get(shape, ())):
                taken.add(shape)
                lists.setdefault(shape, []).append(Row(row, place, found))
                scores[shape] = scores.get(shape, 0) + len(held[place])

    def rank(shape: Shape) -> tuple[bool, int, int]:
        rows = lists[shape]
        return len(rows_like(rows[0])) < 2, -scores[shape], -len(shape)

    complete = [shape for shape, rows in lists.items() if len(rows) == len(shown)]
    for shape in sorted(complete, key=rank):
        yield lists[shape]


def _fields_held(data: PageData, found: Mapping[str, Sequence[Finding]]) -> dict[Place, set[str]]:
    """The objects in collections that hold some of a record's values, each with those fields."""
    held: dict[Place, set[str]] = {}
    for field, all_found in found.items():
        seen: set[Place] = set()
        for finding in all_found:
            for outer in finding.place.outwards():
                if outer in seen:
                    break
                seen.add(outer)
                for way in data.ways_to(outer):
                    if is_row(data, way):
                        held.setdefault(way, set()).add(field)
    return held


def rows_like(row: Row) -> list[Place]:
    """The page's objects that lie on the same keys as a row."""
    shape, data = shape_of(row.place), row.shown.data
    places = [root for root in data.roots if root.source.kind == row.place.source.kind]
    for key in shape[1:]:
        inner = [child for place in places for child in data.children(place)]
        places = [each for each in inner if (each.key == key if key else not is_steady_key(each.key))]
        places = list({id(place.value): place for place in places}.values())
    return [place for place in places if isinstance(place.value, dict)]
