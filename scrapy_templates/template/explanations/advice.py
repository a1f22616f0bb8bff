"""Words the changes with which a template would give more."""

import json
from collections.abc import Iterator
from textwrap import dedent

from ...errors import counted, inert
from ...extractor import Record
from .changes import Change, Changed, Kind
from .loosening import Loosener, Plan
from .places import place, shown

CELL_RULE = (
    "The cell rule: a bare cell stands for the very next cell of its row. "
    'Keep an empty one for each column that you left out, or put "..." in their place.'
)
_LONGEST_PRINTED = 4000
_MOST_LISTED = 12
_LONGEST_VALUE = 40


def for_more_records(source: str, loosener: Loosener, records: int) -> Iterator[str]:
    told: Plan = []
    for plan in loosener.plans():
        outcome = loosener.trials.on_page(plan)
        if len(outcome.records) <= records:
            continue
        # A plan that builds on the first is told by what it adds.
        builds_on = bool(told) and set(told) < set(plan)
        changes = [change for change in plan if not (builds_on and change in told)]
        if any(change.kind is Kind.CELL for change in changes):
            yield CELL_RULE
        gives = f"the template would give {counted(len(outcome.records), 'record')}"
        gives += "" if builds_on else f" instead of {records}"
        yield from _listed(source, changes, gives, builds_on)
        known = loosener.trials.on_sample(told if builds_on else [])
        yield _example(loosener.trials.on_sample(plan).beyond(known) or outcome.records)
        if len(changes) > 1:
            yield from _printed(Changed(source, plan).source)
        told = told or plan


def for_empty_fields(source: str, loosener: Loosener) -> Iterator[str]:
    changes = list(loosener.cells_that_fill_fields())
    if changes:
        yield CELL_RULE
    for change in reversed(changes):
        before, after = loosener.trials.on_sample([]), loosener.trials.on_sample([change])
        fields = sorted(after.filled_fields - before.filled_fields)
        yield from _listed(source, [change], f"the template would fill {', '.join(fields)}", False)
        yield _example([{name: record[name] for name in fields} for record in after.records])


def _printed(source: str) -> Iterator[str]:
    if len(source) <= _LONGEST_PRINTED:
        yield "The changed template is:"
        for line in dedent(source).strip().splitlines():
            yield f"    {inert(line.expandtabs(2))}"


def _listed(source: str, changes: Plan, result: str, builds_on: bool) -> Iterator[str]:
    phrases = [_phrase(source, change) for change in sorted(changes, key=lambda change: change.offset)]
    if len(phrases) == 1:
        phrase = f"also {phrases[0]}" if builds_on else phrases[0]
        yield f"{phrase[0].upper()}{phrase[1:]}, {result}."
        return
    yield f"With these {len(phrases)} {'further ' * builds_on}changes, {result}:"
    yield from (f"  - {phrase}" for phrase in phrases[:_MOST_LISTED])
    if len(phrases) > _MOST_LISTED:
        yield f"  - and {len(phrases) - _MOST_LISTED} more"


def _phrase(source: str, change: Change) -> str:
    with_column = False
    if change.kind in (Kind.CELL, Kind.OPTIONAL, Kind.SPARE):  # One line may hold several tags of the name.
        line = source[source.rfind("\n", 0, change.offset) + 1 :].partition("\n")[0]
        with_column = line.count(source[change.offset : change.offset + 3]) > 1
    return f"{inert(change.phrase)} on template {place(source, change.offset, with_column)}"


def _example(records: list[Record]) -> str:
    """Shows what would be gained, since more records may also be things of another kind."""
    record = next((each for each in records if any(each.values())), records[0])
    short = {}
    for name, value in record.items():
        is_long = isinstance(value, str) and len(value) > _LONGEST_VALUE
        short[name] = f"{value[:_LONGEST_VALUE]}…" if is_long else value
    return shown(f"such as {json.dumps(short, ensure_ascii=False, default=str)}")
