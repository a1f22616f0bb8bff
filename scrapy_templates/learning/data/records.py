"""Learns a list of records from an array in a JSON response, or in a page's data."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from operator import itemgetter
from typing import Any

from scrapy_templates.errors import LimitError, TemplateSyntaxError
from scrapy_templates.learning.data.features import Evidence, features_of
from scrapy_templates.learning.data.merging import joined, loosened
from scrapy_templates.learning.data.places import PageData, Place, data_of
from scrapy_templates.learning.data.readings import plain_reading, share_given_back
from scrapy_templates.learning.data.routes import patterns_of, routes_to, step_to
from scrapy_templates.learning.data.rows import Row, ShownRow, likely_lists, rows_like
from scrapy_templates.learning.data.rules import rules_from, telling_keys
from scrapy_templates.learning.data.trials import fits, records_on
from scrapy_templates.learning.data.vocabulary import NAME_KEYS, is_steady_key, types_of
from scrapy_templates.learning.page.tree import Tree, bare
from scrapy_templates.learning.scoring.weights import doubt_of
from scrapy_templates.template import Template
from scrapy_templates.template.syntax import Data, Node, Nodes, build, build_json, to_source
from scrapy_templates.template.syntax.json_nodes import JsonMember, JsonObject, JsonValue, has_captures

_MOST_FINDINGS = 20
_MOST_LISTS = 4
# Patterns are drawn from so many records, and judged on so many rows.
_MOST_TEACHERS = 3
_MOST_ROWS = 100


@dataclass(frozen=True)
class DataRecords:
    """A template for a list, the fields that it has, and how many records it gives on the first page."""

    nodes: Nodes
    fields: tuple[str, ...]
    count: int


def records_template(examples: Sequence[tuple[Tree, Sequence[Mapping[str, Any]]]]) -> DataRecords | None:
    """The template for a list in pages' data, from some of its records; None if the data has no such list."""
    return learn_records(
        [ShownRow(data_of(tree), record) for tree, records in examples for record in records]
    )


def learn_records(shown: Sequence[ShownRow]) -> DataRecords | None:
    """The same, from records whose places may be known."""
    fields = list(dict.fromkeys(field for row in shown for field in row.values))
    best: DataRecords | None = None
    for rows in islice(likely_lists(shown), _MOST_LISTS):
        learned = _learn_from(rows, fields)
        if learned and (best is None or len(learned.fields) > len(best.fields)):
            best = learned
        if best and len(best.fields) == len(fields):
            break
    return best


def _learn_from(rows: Sequence[Row], fields: Sequence[str]) -> DataRecords | None:
    alike = rows_like(rows[0])
    holders = [row.place for row in rows]
    own, learned = _object_for(fields, rows, holders, alike[:_MOST_ROWS])
    if own is None:
        return None
    pattern = _with_required_key(own, rows, alike)
    own_fields = tuple(learned)
    wanted = _counted((fit.values for fit in fits(rows[0].shown.data, pattern, alike)), own_fields)

    # A field that the rows lack may be in an object around them, or elsewhere on the page.
    ways = list(_ways_to_rows(pattern, rows))
    outer, outer_fields = _with_outer_fields(pattern, rows, [each for each in fields if each not in learned])
    if outer:
        ways, learned = [outer], learned + outer_fields
    shared: list[Node] = []
    for field in fields:
        if field not in learned and (piece := _of_whole_page(field, rows)):
            shared.append(piece)
            learned.append(field)

    # Each template with its rank: its lost rows and stray records together, and then its lost rows.
    options: list[tuple[tuple[int, int], DataRecords]] = []
    for way in ways:
        nodes: Nodes = (*map(build.anywhere, shared), build_json.piece(way))
        if records := _records_if_right(nodes, rows, learned):
            given = _counted(records, own_fields)
            lost, stray = (wanted - given).total(), (given - wanted).total()
            option = DataRecords(nodes, tuple(each for each in fields if each in learned), len(records))
            options.append(((lost + stray, lost), option))
            if given == wanted:
                break
    return min(options, key=itemgetter(0))[1] if options else None


def _counted(records: Iterable[Mapping[str, Any]], fields: Sequence[str]) -> Counter[str]:
    """How often each set of values occurs. A field that is absent counts as one that is empty."""
    return Counter(repr([record.get(field) or None for field in fields]) for record in records)


def _object_for(
    fields: Sequence[str], rows: Sequence[Row], holders: Sequence[Place], alike: Sequence[Place]
) -> tuple[JsonObject | None, list[str]]:
    """One pattern that reads as many fields as it can from each row's holder, and those fields."""
    whole: JsonObject | None = None
    learned = []
    for field in fields:
        for pattern in _patterns_for(field, rows, holders, alike):
            both = joined(whole, pattern) if whole else pattern
            if isinstance(both, JsonObject):
                whole = both
                learned.append(field)
                break
    return whole, learned


def _patterns_for(
    field: str, rows: Sequence[Row], holders: Sequence[Place], alike: Sequence[Place]
) -> list[JsonObject]:
    """The patterns that give back a field from every row's holder, the best first."""
    known = [(row, holder) for row, holder in zip(rows, holders, strict=True) if field in row.shown.values]
    teachers = [(row, holder) for row, holder in known if row.found[field]][:_MOST_TEACHERS]
    ranked: dict[str, tuple[float, JsonObject]] = {}
    tried: set[str] = set()
    for row, holder in teachers:
        for pattern, doubt in _proposals(field, row, holder, alike):
            source = to_source([Data(0, pattern)])
            if source not in tried and all(_gives_back(pattern, field, *each) for each in known):
                given = [fit.values.get(field) for fit in fits(rows[0].shown.data, pattern, alike)]
                filled = sum(value not in (None, []) for value in given) / max(1, len(alike))
                ranked[source] = (doubt - filled, pattern)
            tried.add(source)
    return [pattern for _, pattern in sorted(ranked.values(), key=lambda each: each[0])]


def _proposals(
    field: str, row: Row, holder: Place, alike: Sequence[Place]
) -> Iterator[tuple[JsonObject, float]]:
    data, value = row.shown.data, row.shown.values[field]
    shown = {bare(each) for each in row.shown.values.values()}
    evidence = Evidence(data, field, value, ())
    inside = data.containers_in(holder)
    near = [each for each in row.found[field] if each.place.parent and id(each.place.parent.value) in inside]
    for place, reading in near[:_MOST_FINDINGS]:
        for route in routes_to(data, place, shown):
            if route[0].holder.value is not holder.value:
                continue
            if reading.wants_text and not reading.filters and _others_have_markup(data, place, holder, alike):
                reading = replace(reading, filters="|text")
            for pattern in patterns_of(route, field, reading, isinstance(value, list), shown):
                node = build_json.value(pattern.members)
                assert isinstance(node, JsonObject)
                yield node, doubt_of(features_of(evidence, route, reading, pattern))


def _others_have_markup(data: PageData, place: Place, holder: Place, alike: Sequence[Place]) -> bool:
    """Whether a row's key, whose text is plain, has tags or entities in other rows."""
    if not place.parent or place.parent.value is not holder.value or plain_reading(place).filters:
        return False
    cells = [child for row in alike for child in data.children(row) if child.key == place.key]
    return any(plain_reading(cell).filters for cell in cells)


def _gives_back(pattern: JsonObject, field: str, row: Row, holder: Place) -> bool:
    fit = next(fits(row.shown.data, pattern, [holder]), None)
    return share_given_back(fit.values.get(field) if fit else None, row.shown.values[field]) == 1


def _with_required_key(pattern: JsonObject, rows: Sequence[Row], alike: Sequence[Place]) -> JsonObject:
    """The pattern with one key required, the one that most rows have, and the rows' type if it tells."""
    data = rows[0].shown.data
    types = [types_of(row.place.value)[:1] for row in rows]
    if types[0] and all(each == types[0] for each in types):
        key, name = types[0][0]
        # A "type" may be a mere property, as a book's "paperback" is. The other keys name the object's class.
        if key.startswith(("@", "_")) and all(member.key != key for member in pattern.members):
            typed = JsonObject(0, (JsonMember(0, key, build_json.value(name)), *pattern.members))
            is_graph = rows[0].place.parent and rows[0].place.parent.key == "@graph"
            pattern = typed if is_graph or not _is_in_keyed_array(rows[0].place) else pattern

    def rank(member: JsonMember) -> tuple[bool, int, bool]:
        alone = JsonObject(0, (member,))
        in_all_shown = all(any(fits(row.shown.data, alone, [row.place])) for row in rows)
        return in_all_shown, sum(1 for _ in fits(data, alone, alike)), member.key in NAME_KEYS

    best = max((member for member in pattern.members if has_captures(member.value)), key=rank)
    return loosened(pattern, {best.key} if rank(best)[0] else set())


def _is_in_keyed_array(place: Place) -> bool:
    step = step_to(place)
    return bool(step and step.members and is_steady_key(step.key) and step.key != "@graph")


def _ways_to_rows(pattern: JsonObject, rows: Sequence[Row]) -> Iterator[Any]:
    """Whole patterns for the list: by the keys that lead to it, and else by what its rows have."""
    place = rows[0].place
    if _is_in_keyed_array(place):
        for uses_each in (False, True):
            yield from _by_outer_keys(pattern, place, uses_each)
    elif place.parent and isinstance(place.parent.value, list):
        yield [pattern]
        yield build_json.each(pattern)
    keys = {member.key for member in pattern.members}
    telling = telling_keys(rows[0].shown.data, place, keys)
    for count in range(len(telling) + 1):
        tests = tuple(JsonMember(0, key, build.skip()) for key in telling[:count])
        yield JsonObject(0, pattern.members + tests)
    yield JsonObject(0, tuple(replace(member, optional=False) for member in pattern.members))


def _by_outer_keys(inner: Any, place: Place, uses_each: bool) -> Iterator[Any]:
    """A row's pattern under the key that holds it, then under two keys, and so on.

    Every array on the way is written out, since of one that is left out only the first member would be read.
    With ``uses_each``, those under the first key get an ``<each>``.
    """
    step = step_to(place)
    while step and is_steady_key(step.key) and step.key != "@graph":
        for _ in step.members:
            inner = build_json.each(inner) if uses_each else [inner]
        inner = {step.key: inner}
        yield inner
        step, uses_each = step_to(step.holder), False


def _with_outer_fields(
    pattern: JsonObject, rows: Sequence[Row], fields: Sequence[str]
) -> tuple[JsonValue | None, list[str]]:
    """The list inside the objects around it, as far out as they have fields; and those fields."""
    whole, inner = None, pattern
    learned: list[str] = []
    places = [row.place for row in rows]
    while len(learned) < len(fields):
        steps = [step for place in places if (step := step_to(place))]
        if len(steps) < len(rows) or not is_steady_key(steps[0].key) or len(steps[0].members) > 1:
            break
        places = [step.holder for step in steps]
        way = JsonMember(0, steps[0].key, build_json.each(inner) if steps[0].members else inner)
        own, found = _object_for([each for each in fields if each not in learned], rows, places, ())
        if own and all(member.key != way.key for member in own.members):
            whole = inner = JsonObject(0, (*loosened(own, set()).members, way))
            learned += found
        else:
            inner = JsonObject(0, (way,))
    return whole, learned


def _of_whole_page(field: str, rows: Sequence[Row]) -> Node | None:
    """The piece for a field that has one value in several records of a page."""
    values = [row.shown.values.get(field) for row in rows if row.shown.data is rows[0].shown.data]
    if len(values) < 2 or any(value != values[0] for value in values):
        return None
    rules = rules_from(rows[0].shown.data, field, values[0], rows[0].found.get(field, ()))
    return rules[0].node if rules else None


def _records_if_right(nodes: Nodes, rows: Sequence[Row], fields: Sequence[str]) -> list[dict[str, Any]]:
    """A template's records on the first page; none unless every shown record is among its own."""
    try:
        template = Template(to_source(nodes))
        records = {data: records_on(template, data) for data in dict.fromkeys(row.shown.data for row in rows)}
    except (TemplateSyntaxError, LimitError):
        return []
    for row in rows:
        known = [(field, value) for field, value in row.shown.values.items() if field in fields]
        if not any(
            all(share_given_back(record[field], value) == 1 for field, value in known)
            for record in records[row.shown.data]
        ):
            return []
    return records[rows[0].shown.data]
