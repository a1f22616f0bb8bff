"""Learns from places in the data that a user points at."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from scrapy_templates.errors import LearnError
from scrapy_templates.extractor import DataPath
from scrapy_templates.learning.data.places import PageData, Place, data_of
from scrapy_templates.learning.data.readings import Finding, filtered, plain_reading
from scrapy_templates.learning.data.records import DataRecords, learn_records
from scrapy_templates.learning.data.rows import ShownRow
from scrapy_templates.learning.data.rule import DataRule
from scrapy_templates.learning.data.rules import rules_from
from scrapy_templates.learning.page.tree import Tree


class DataPointer(NamedTuple):
    """A place in a page's data: where its source starts in the page, and the keys and indexes from there.

    ``filters`` are written as in a template, such as ``"|price"``. With ``is_member``, the value is one
    member of a list field, which has the same key of all the members of the nearest array.
    """

    source_start: int
    path: DataPath
    filters: str = ""
    is_member: bool = False


class Pointed(NamedTuple):
    """The value that a field is to have, and where it is."""

    value: Any
    found: list[Finding]


def value_at(tree: Tree, source_start: int, path: DataPath) -> Any:
    """The value that a field gets from a place, as in ``DataPointer``. An array gives a list."""
    return _pointed(data_of(tree), DataPointer(source_start, path)).value


def rules_at(
    tree: Tree, field: str, source_start: int, path: DataPath, *, filters: str = "", is_member: bool = False
) -> list[DataRule]:
    """The rules that read a page's one value from a place, as in ``DataPointer``. The best come first."""
    data = data_of(tree)
    value, found = _pointed(data, DataPointer(source_start, path, filters, is_member))
    return rules_from(data, field, value, found)


def records_at(*records: tuple[Tree, Mapping[str, DataPointer]]) -> DataRecords | None:
    """The template for a list, from one or more of its records: each a page, and its fields' places there."""
    shown = []
    for tree, pointers in records:
        data = data_of(tree)
        pointed = {field: _pointed(data, pointer) for field, pointer in pointers.items()}
        values = {field: each.value for field, each in pointed.items()}
        shown.append(ShownRow(data, values, {field: each.found for field, each in pointed.items()}))
    return learn_records(shown)


def _pointed(data: PageData, pointer: DataPointer) -> Pointed:
    place = data.place_at(pointer.source_start, pointer.path)
    if place is None:
        raise LearnError(f"the page's data has nothing at {list(pointer.path)}")
    if isinstance(place.value, list):
        places = data.children(place)
    else:
        places = _in_all_members(data, pointer) if pointer.is_member else [place]
    if not all(each.is_scalar for each in places):
        raise LearnError(f"{list(pointer.path)} holds whole objects; choose one of their values")
    return read_places(data, places, pointer.is_member or not place.is_scalar, pointer.filters)


def _in_all_members(data: PageData, pointer: DataPointer) -> list[Place]:
    indexes = [index for index, key in enumerate(pointer.path) if isinstance(key, int)]
    end = indexes[-1] if indexes else len(pointer.path)
    outer = data.place_at(pointer.source_start, pointer.path[:end])
    assert outer
    return data.below(data.children(outer), pointer.path[end + 1 :]) if indexes else [outer]


def read_places(data: PageData, places: Sequence[Place], is_list: bool, filters: str = "") -> Pointed:
    """The value of a scalar, or the list of several. With no filters, only their markup is taken off."""
    filled = [place for place in places if place.value not in (None, "")]
    readings = [plain_reading(place) for place in filled]
    if not readings:
        return Pointed([] if is_list else None, [])
    reading = max(readings, key=lambda each: len(each.filters))
    if filters:
        reading = replace(reading, filters="|" + filters.removeprefix("|"), wants_text=False)
    values = [filtered(data, place.value, reading.filters) for place in filled]
    if not is_list and isinstance(values[0], list):
        reading = replace(reading, splits=True)
    return Pointed(values if is_list else values[0], [Finding(filled[0], reading)])
