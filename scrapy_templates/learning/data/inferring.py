"""Proposes a template from the data of pages, with no values shown."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from scrapy_templates.data import is_json_page
from scrapy_templates.learning.data.merging import merged_pieces
from scrapy_templates.learning.data.places import PageData, Place, data_of
from scrapy_templates.learning.data.pointing import Pointed, read_places
from scrapy_templates.learning.data.records import learn_records
from scrapy_templates.learning.data.rows import Shape, ShownRow, is_row, shape_of
from scrapy_templates.learning.data.rule import DataRule
from scrapy_templates.learning.data.rules import rules_from
from scrapy_templates.learning.data.trials import fits, records_on
from scrapy_templates.learning.data.vocabulary import NAME_KEYS, TEXT_OR_OBJECT, is_steady_key, is_subject
from scrapy_templates.learning.page.tree import Tree
from scrapy_templates.template import Template
from scrapy_templates.template.syntax import Data, Nodes, build, to_source
from scrapy_templates.template.syntax.json_nodes import JsonObject

_MOST_FIELDS = 40
_MOST_KEYS_DEEP = 3
# The share of a response's values that its records hold, if it is a list.
_SHARE_OF_A_LIST = 0.5
# An object is taken for what a page is about only if it has so many values of its own.
_LEAST_VALUES = 3


@dataclass(frozen=True)
class InferredData:
    """A whole template for a list, or ``<anywhere>`` groups for pages of one record.

    ``values`` has each field's value on each page. For a list, that is its value in every record.
    """

    nodes: Nodes
    is_list: bool
    values: dict[str, list[Any]]


def infer_data(trees: Sequence[Tree], taken_names: Collection[str] = ()) -> InferredData | None:
    """The records of JSON responses, or else the values of the thing that each page's data is about."""
    pages = [data_of(tree) for tree in trees]
    if is_json_page(pages[0].page) and (rows := _rows_of_response(pages[0])):
        return _infer_list(pages, rows, taken_names)
    return _infer_record(trees, taken_names)


def _rows_of_response(data: PageData) -> list[Place]:
    """The members of the collection that is most of a response; none if it is about one named thing."""
    by_shape: dict[Shape, list[Place]] = {}
    for place in data.objects:
        if is_row(data, place):
            by_shape.setdefault(shape_of(place), []).append(place)
    lists = [rows for rows in by_shape.values() if len(rows) > 1] or list(by_shape.values())
    rows = max(lists, key=lambda rows: sum(data.sizes[row] for row in rows), default=[])
    if not rows or sum(data.sizes[row] for row in rows) < _SHARE_OF_A_LIST * len(data.scalars):
        return []
    for outer in list(rows[0].outwards())[1:]:
        is_named = isinstance(outer.value, dict) and not outer.value.keys().isdisjoint(NAME_KEYS)
        if is_named and sum(child.is_scalar for child in data.children(outer)) >= _LEAST_VALUES:
            return []
    return rows


def _infer_list(
    pages: Sequence[PageData], rows: Sequence[Place], taken_names: Collection[str]
) -> InferredData | None:
    data, names = pages[0], _Names(taken_names)
    shown: list[ShownRow] = []
    known: set[tuple[str, ...]] = set()
    for row in rows[:100]:
        # A row is shown if it has a key that no earlier row has filled.
        new = {keys: leaf for keys, leaf in _leaves(data, row) if keys not in known}
        new = dict(list(new.items())[: _MOST_FIELDS - len(known)])
        known.update(new)
        leaves = {names.take(keys): leaf for keys, leaf in new.items()}
        if leaves:
            values = {field: leaf.value for field, leaf in leaves.items()}
            shown.append(ShownRow(data, values, {field: leaf.found for field, leaf in leaves.items()}))
    learned = learn_records(shown) if shown else None
    if learned is None:
        return None
    template = Template(to_source(learned.nodes))
    records = [record for page in pages for record in records_on(template, page)]
    return InferredData(
        learned.nodes, True, {field: [each[field] for each in records] for field in learned.fields}
    )


def _infer_record(trees: Sequence[Tree], taken_names: Collection[str]) -> InferredData | None:
    pages = [data_of(tree) for tree in trees]
    data, names = pages[0], _Names(taken_names)
    rules: list[DataRule] = []
    columns: dict[str, list[Any]] = {}
    for subject in _subjects(pages):
        for keys, leaf in _leaves(data, subject):
            if len(rules) == _MOST_FIELDS:
                break
            field = names.free(keys)
            options = [
                (rule, _column(rule, pages)) for rule in rules_from(data, field, leaf.value, leaf.found)
            ]
            options.sort(key=lambda option: (-_count_filled(option[1]), option[0].place is not subject))
            if options and _is_worth_a_field(options[0][1]) and options[0][1] not in columns.values():
                rules.append(options[0][0])
                columns[names.take(keys)] = options[0][1]
    pieces = merged_pieces(rules, trees)
    return InferredData(tuple(map(build.anywhere, pieces)), False, columns) if pieces else None


def _column(rule: DataRule, pages: Sequence[PageData]) -> list[Any]:
    assert isinstance(rule.node, Data) and isinstance(rule.node.value, JsonObject)
    first_fits = [next(fits(data, rule.node.value), None) for data in pages]
    return [fit.values.get(rule.field) if fit else None for fit in first_fits]


def _count_filled(column: list[Any]) -> int:
    return sum(value not in (None, []) for value in column)


def _is_worth_a_field(column: list[Any]) -> bool:
    """Whether most pages have a value, and not all the same one."""
    if len(column) == 1:
        return True
    return 2 * _count_filled(column) >= len(column) and any(value != column[0] for value in column)


def _subjects(pages: Sequence[PageData]) -> list[Place]:
    """The objects that the first page is about, the largest first."""
    data = pages[0]
    if is_json_page(data.page):
        return [root for root in data.roots[:1] if isinstance(root.value, dict)]
    typed = data.objects_by_key.get("@type", ())
    linked = [place for place in typed if is_subject(place) and not place.value.keys().isdisjoint(NAME_KEYS)]
    if linked:
        return sorted(linked, key=lambda place: -data.sizes[place])[:2]
    return _named_object_that_varies(pages)


def _named_object_that_varies(pages: Sequence[PageData]) -> list[Place]:
    """Of the objects with a name that each page has once, that whose values differ most between two pages."""
    if len(pages) < 2:
        return []
    ours, theirs = _lone_named_objects(pages[0]), _lone_named_objects(pages[1])
    varying = {}
    for shape, place in ours.items():
        other = theirs[shape].value if shape in theirs else place.value
        children = [child for child in pages[0].children(place) if child.is_scalar]
        keys = [child.key for child in children if child.value != other.get(child.key, child.value)]
        if len(keys) >= _LEAST_VALUES and any(key in NAME_KEYS for key in keys):
            varying[place] = len(keys)
    return sorted(varying, key=lambda place: -varying[place])[:1]


def _lone_named_objects(data: PageData) -> dict[Shape, Place]:
    by_shape: dict[Shape, list[Place]] = {}
    for place in dict.fromkeys(place for key in NAME_KEYS for place in data.objects_by_key.get(key, ())):
        by_shape.setdefault(shape_of(place), []).append(place)
    return {shape: places[0] for shape, places in by_shape.items() if len(places) == 1}


def _leaves(data: PageData, subject: Place) -> Iterator[tuple[tuple[str, ...], Pointed]]:
    """An object's values, each with the keys on the way to it, the nearest first. An array gives a list."""
    level: list[tuple[tuple[str, ...], list[Place], bool]] = [((), [subject], False)]
    for _ in range(_MOST_KEYS_DEEP):
        deeper = []
        for keys, objects, in_list in level:
            by_key: dict[str, list[Place]] = {}
            for child in (child for place in objects for child in data.children(place)):
                if is_steady_key(child.key) and not str(child.key).startswith(("@", "__", "$")):
                    by_key.setdefault(str(child.key), []).append(child)
            for key, places in by_key.items():
                members = [each for place in places for each in _members(data, place)]
                is_list = in_list or any(isinstance(place.value, list) for place in places)
                leaf = read_places(data, [each for each in members if each.is_scalar], is_list)
                if leaf.found:
                    yield (*keys, key), leaf
                elif not in_list:
                    inner = [each for each in members if isinstance(each.value, dict)]
                    deeper.append(((*keys, key), inner, len(inner) > 1 or (is_list and key.endswith("s"))))
        level = deeper


def _members(data: PageData, place: Place) -> list[Place]:
    return data.children(place) if isinstance(place.value, list) else [place]


class _Names:
    """Names fields after their keys, each differently."""

    def __init__(self, taken: Collection[str]) -> None:
        self._taken = set(taken)

    def free(self, keys: tuple[str, ...]) -> str:
        """The name that ``take`` would give."""
        if len(keys) > 1 and TEXT_OR_OBJECT.get(keys[-2]) == keys[-1]:
            keys = keys[:-1]
        is_vague = len(keys) > 1 and keys[-1] in (*NAME_KEYS, "id", "url", "text", "value", "description")
        for count in range(2 if is_vague else 1, len(keys) + 1):
            if (name := _snake_case(keys[-count:])) not in self._taken:
                return name
        number = 2
        while f"{_snake_case(keys)}_{number}" in self._taken:
            number += 1
        return f"{_snake_case(keys)}_{number}"

    def take(self, keys: tuple[str, ...]) -> str:
        name = self.free(keys)
        self._taken.add(name)
        return name


def _snake_case(keys: tuple[str, ...]) -> str:
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])", " ", " ".join(keys))
    name = "_".join(re.findall(r"[A-Za-z\d]+", spaced)).lower()
    return name if name[:1].isalpha() else f"field_{name}".rstrip("_")
