"""The ways to arrange a record: which field it requires, and which fields need an ``<anywhere>``."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from scrapy_templates.filters import Refusals
from scrapy_templates.learning.candidates.tags import Tag
from scrapy_templates.learning.lists.fields import FieldRule
from scrapy_templates.learning.lists.readings import template_of
from scrapy_templates.learning.lists.record import Arrangement, RecordWriter
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.spellings import is_mostly_digits
from scrapy_templates.learning.scoring.samples import agreement
from scrapy_templates.learning.scoring.weights import doubt_of
from scrapy_templates.markup.names import HEADINGS

_MOST_KEYS = 3
_MOST_NAMES_COMPARED = 8
# How surely a field is a record's name.
_NO_NAME, _LINK_TEXT, _HEADING = range(3)


class Option(NamedTuple):
    arrangement: Arrangement
    features: dict[str, float]


def arrangements_of(writer: RecordWriter, rows: Sequence[Row], tags: Sequence[Tag]) -> Iterator[Option]:
    """For each likely key, and for none, the simplest arrangements that read the rows as the rules do."""
    has_cells = any(rule.first_rule.anchor.startswith("in_column") for rule in writer.rules)
    without_key = Option(Arrangement(), {"list_key_is_cells" if has_cells else "list_has_no_key": 1})
    for arrangement, features in [*_keys(writer, rows)[:_MOST_KEYS], without_key]:
        if writer.row.is_run:
            yield from _of_run(writer.row, arrangement, features)
            continue
        untangled = _untangled(writer, arrangement, rows, tags)
        features = {**features, "list_anywhere": len(untangled.loose)}
        yield Option(untangled, features)
        if has_cells and arrangement.key:
            yield Option(replace(untangled, needs_cells=False), {**features, "list_cells_optional": 1})


def _keys(writer: RecordWriter, rows: Sequence[Row]) -> list[Option]:
    """A record may well lack its price or its rating, but hardly its name."""
    naming = {rule.name: _naming(rule, rows) for rule in writer.rules}
    options = []
    for rule in filter(writer.is_in_line, writer.rules):
        if any(sample.value is None or isinstance(sample.value, list) for sample in rule.shown.samples):
            continue
        parts = [part for piece in rule.first_rule.pieces for part in piece.parts]
        features: dict[str, float] = {
            "list_key_is_no_name": naming[rule.name] == _NO_NAME,
            "list_key_beside_a_name": naming[rule.name] < max(naming.values()),
            "list_key_is_number": _is_number(rule),
            "list_key_doubt": rule.own_doubt,
            "list_key_needs_words": any(isinstance(part, str) for part in parts),
            "list_key_is_missing": fmean(not rule.read(row).is_found for row in rows),
        }
        options.append(Option(Arrangement(rule.name), features))
    return sorted(options, key=lambda option: doubt_of(option.features))


def _naming(rule: FieldRule, rows: Sequence[Row]) -> int:
    places = [place for row in rows[:_MOST_NAMES_COMPARED] if (place := rule.read(row).place)]
    is_constant = len(places) > 1 and len({place.text for place in places}) == 1
    if not places or places[0].is_attribute or is_constant:
        return _NO_NAME
    node = places[0].node
    around = [node, *node.ancestors()]
    if any(each.name in HEADINGS and each.size < 2 * node.size for each in around):
        return _HEADING
    return _LINK_TEXT if any(each.name == "a" and each.size == node.size for each in around) else _NO_NAME


def _is_number(rule: FieldRule) -> bool:
    return is_mostly_digits(str(next(value for sample in rule.shown.samples for value in sample.values)))


def _of_run(row: Row, plain: Arrangement, features: dict[str, float]) -> Iterator[Option]:
    yield Option(plain, features)
    if any(top.name == row.first.name for top in row.tops[1:]):
        counted = replace(plain, counts_siblings=True)
        yield Option(counted, {**features, "list_counts_siblings": 1})
        yield Option(replace(counted, counts_to_the_end=True), {**features, "list_counts_siblings": 2})


def _untangled(
    writer: RecordWriter, best: Arrangement, rows: Sequence[Row], tags: Sequence[Tag]
) -> Arrangement:
    """Take fields out of line, one or else all, for as long as that makes more values come out right."""
    faults = _count_misread(writer, best, rows, tags)
    while faults:
        names = [rule.name for rule in writer.rules if rule.name != best.key and rule.name not in best.loose]
        start, faults_at_start = best, faults
        for loosened in [*([name] for name in reversed(names)), names]:
            option = replace(start, loose=start.loose.union(loosened))
            if faults and (count := _count_misread(writer, option, rows, tags)) < faults:
                best, faults = option, count
        if faults == faults_at_start:
            break
    return best


def _count_misread(
    writer: RecordWriter, arrangement: Arrangement, rows: Sequence[Row], tags: Sequence[Tag]
) -> int:
    """How many values differ from those that the rules give one by one."""
    template = template_of(*(writer.write(arrangement, tag.attributes) for tag in tags))
    if template is None:
        return len(rows) * len(writer.rules) + 1
    faults = 0
    for row in rows:
        match = next(template.find(row.tree.page, row.start, row.end, shortcuts=False), None)
        record = match.record(Refusals()) if match else {}
        wanted = {rule.name: rule.read(row).value for rule in writer.rules}
        if match or arrangement.key is None or wanted[arrangement.key] is not None:
            faults += sum(agreement(record.get(name), value) < 1 for name, value in wanted.items())
    return faults
