"""Finds the old records on the new pages, each with those of its values that are still there."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from statistics import median_low
from typing import Any, NamedTuple

from scrapy_templates.extractor import Record
from scrapy_templates.learning.data import data_of
from scrapy_templates.learning.page.spots import find_spots
from scrapy_templates.learning.page.tree import Tree, bare
from scrapy_templates.learning.scoring.samples import members
from scrapy_templates.markup import PageLike

# So many of a list's records are sought.
_MOST_ROWS = 60
# So many places of one record's key are compared.
_MOST_PLACES = 20
# A longer value is no better at telling records apart.
_TELLING_LENGTH = 30
_NUMBER = re.compile(r"-?\d{1,30}(\.\d{1,30})?")
# Gives the places of a value.
Finder = Callable[[Any], list[int]]


class Survivor(NamedTuple):
    """An old record on the new page of that index. ``values`` lacks the fields whose values are gone."""

    page: int
    old: Record
    values: Record
    # The field that tells it from a list's other records.
    key: str | None = None
    # Its key is on the page more often than most, as a featured product's is, so its place is a guess.
    is_unsure: bool = False


class NewPage:
    """Says where values are on a page, as numbers that keep their order: in its markup, or in its data."""

    def __init__(self, index: int, content: PageLike, tree: Tree) -> None:
        self.index, self.content, self.tree = index, content, tree
        self._in_markup: dict[tuple[type, Any], list[int]] = {}
        self._in_data: dict[str, list[int]] = defaultdict(list)
        for place, scalar in enumerate(data_of(tree).scalars):
            self._in_data[comparable(scalar.value)].append(place)

    def in_markup(self, value: Any) -> list[int]:
        if (known := (type(value), value)) not in self._in_markup:
            spots = find_spots(self.tree, value) if self.tree.nodes else []
            self._in_markup[known] = [spot.node.start for spot in spots]
        return self._in_markup[known]

    def in_data(self, value: Any) -> list[int]:
        text = comparable(value)
        if text in self._in_data or not isinstance(value, str) or _NUMBER.fullmatch(text):
            return self._in_data.get(text, [])
        return [place for whole, places in self._in_data.items() if text in whole for place in places]

    def has(self, value: Any) -> bool:
        """Whether a value, or each member of a list, is on the page. An empty value always is."""
        return all(self.in_markup(member) or self.in_data(member) for member in members(value))


def comparable(value: Any) -> str:
    """Return a value as text without white space, and a number in one spelling."""
    if isinstance(value, list):
        return "\n".join(map(comparable, members(value)))
    text = bare(value)
    return f"{Decimal(text).normalize():f}" if _NUMBER.fullmatch(text) else text


def surviving_record(page: NewPage, record: Record) -> list[Survivor]:
    """Return the one record of a page, unless all its values are gone."""
    values = {field: value for field, value in record.items() if page.has(value)}
    return [Survivor(page.index, record, values)] if any(map(members, values.values())) else []


def surviving_rows(page: NewPage, records: Sequence[Record]) -> list[Survivor]:
    """Return the records of a list that are still on the page, in their new order."""
    records = records[:_MOST_ROWS]

    def telling_power(field: str, find: Finder) -> int:
        values = {comparable(record[field]): members(record[field]) for record in records}
        return sum(min(_TELLING_LENGTH, len(text)) for text, each in values.items() if each and find(each[0]))

    # Of the markup and the data, the one where the most values are left is the list.
    medium = max(
        (page.in_markup, page.in_data), key=lambda find: sum(telling_power(f, find) for f in records[0])
    )
    key = max(records[0], key=lambda field: telling_power(field, medium))
    rows = _rows_by_place(records, key, medium)
    # A value that several records share may stand outside them, as a heading does.
    counts = Counter((field, comparable(value)) for record in records for field, value in record.items())
    edges = [-1, *rows, len(page.tree.page.text)]
    survivors = []
    for number, (record, is_unsure) in enumerate(rows.values()):
        before, after = edges[number], edges[number + 2]
        values = {}
        for field, value in record.items():
            start = -1 if counts[field, comparable(value)] > 1 else before
            if all(any(start < place < after for place in medium(member)) for member in members(value)):
                values[field] = value
        survivors.append(Survivor(page.index, record, values, key, is_unsure))
    return survivors


def _rows_by_place(records: Sequence[Record], key: str, find: Finder) -> dict[int, tuple[Record, bool]]:
    """Return the records by where their keys are, in that order, each with whether that place is unsure."""
    places = [find(each[0]) if (each := members(record[key])) else [] for record in records]
    counts = [len(each) for each in places if each]
    usual = median_low(counts) if counts else 0
    rows: dict[int, tuple[Record, bool]] = {}
    for record, own in zip(records, places, strict=True):
        if len(own) > usual:
            rows.setdefault(_nearest_to_values(own, record, find), (record, True))
        elif own:
            rows.setdefault(own[0], (record, False))
    return dict(sorted(rows.items()))


def _nearest_to_values(places: list[int], record: Record, find: Finder) -> int:
    """Return the place that is nearest to all of a record's values."""
    found = [find(each[0]) for value in record.values() if (each := members(value))]

    def distance(place: int) -> int:
        return sum(min(abs(other - place) for other in others) for others in found if others)

    return min(places[:_MOST_PLACES], key=distance)
