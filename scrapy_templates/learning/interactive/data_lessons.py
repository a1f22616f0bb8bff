"""Learns from examples in a page's JSON data."""

from collections.abc import Sequence
from dataclasses import replace

from scrapy_templates.extractor import DataPath
from scrapy_templates.learning.data import DataPointer, DataRule, data_of, records_at, rules_at
from scrapy_templates.learning.data.vocabulary import is_steady_key
from scrapy_templates.learning.interactive.evidence import Evidence, Field, Place
from scrapy_templates.learning.interactive.trial import Trial
from scrapy_templates.learning.page.tree import Tree
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Nodes
from scrapy_templates.template.syntax.printer import to_source


def rules_in_data(field: Field, evidence: Evidence, trees: Sequence[Tree]) -> list[DataRule]:
    """For a field of the whole page: the fewest rules that give its examples, and nothing that was denied."""
    statements = evidence.about(field.name)
    denials = [each for each in statements if each.kind != "example"]
    waiting = [
        each for each in statements if each not in denials and each.place and each.place.path is not None
    ]
    chosen = []
    while waiting and (place := waiting[0].place):
        options = []
        for rule in rules_at(
            trees[place.page], field.name, place.start, place.path or (), is_member=field.many
        ):
            trial = Trial(to_source([build.anywhere(rule.node)]), trees, None)
            if trial.follows(waiting[0]) and all(map(trial.follows, denials)):
                options.append((rule, [each for each in waiting if not trial.follows(each)]))
        if not options:
            break
        # The rules come best first, and of equals ``min`` takes the first.
        rule, waiting = min(options, key=lambda option: len(option[1]))
        chosen.append(rule)
    return chosen


def rows_in_data(evidence: Evidence, trees: Sequence[Tree]) -> Nodes | None:
    """The template for a list whose rows are objects. Examples in the same object are one record."""
    examples = [
        (field, place, _ways_to_rows(place))
        for field in evidence.fields
        for place in evidence.examples(field.name)
        if place.path is not None
    ]
    # A source may be a row itself, as a line of JSON Lines is. Rows inside it come first.
    in_rows = all(place.start in data_of(trees[place.page]).whole_rows for _, place, _ in examples)
    if in_rows and not all(ways for _, _, ways in examples):
        examples = [(field, place, [()]) for field, place, _ in examples]
    examples = [(field, place, ways) for field, place, ways in examples if ways]
    depth = min((len(ways) for _, _, ways in examples), default=0)
    records: dict[Place, dict[str, DataPointer]] = {}
    for field, place, ways in examples:
        record = records.setdefault(replace(place, path=ways[depth - 1]), {})
        record[field.name] = DataPointer(place.start, place.path or (), is_member=field.many)
    learned = records and records_at(*((trees[row.page], record) for row, record in records.items()))
    return learned.nodes if learned else None


def _ways_to_rows(place: Place) -> list[DataPath]:
    """The paths of the objects around a value that are members of a collection, the outermost first."""
    path = place.path or ()
    return [path[: index + 1] for index, key in enumerate(path[:-1]) if not is_steady_key(key)]
