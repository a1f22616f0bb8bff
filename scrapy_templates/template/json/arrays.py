"""Fits an array's pattern to each of its members, and says which of them are near misses."""

from typing import Any

from ..fields import Layout, is_empty
from ..syntax.json_nodes import JsonArray, has_captures
from ..syntax.nodes import Gap
from .places import DataMiss
from .readers import (
    CaptureReader,
    ChoiceReader,
    Key,
    ObjectReader,
    Reader,
    TextReader,
    members_at_any_depth,
    note_refusals,
)
from .run import CHARACTERS_IN_A_STEP, DataRun
from .values import NOTES, RecordPlace, Rounds, Values, add_notes


class ArrayReader(Reader):
    """``[…]``: each member that fits. A lone value is a list of one, and ``null`` an empty list."""

    def __init__(self, node: JsonArray, member: Reader, layout: Layout) -> None:
        super().__init__(node)
        self.member, self._layout, self._gives_records = member, layout, node.group == "each"
        # With no capture, as in ["Product"], a pattern can only be meant as a test.
        self._is_test = not has_captures(node) and not isinstance(node.member, Gap)
        is_bare = isinstance(member, CaptureReader) and not member.chain.calls
        is_plain = is_bare and not (node.field or self._gives_records or layout.list_filters)
        # The field of an array such as [${tags}], which takes a shorter way.
        self._plain_field = next(iter(layout.shape)) if is_plain else None

    def read(self, value: Any, holder: Any, key: Key, values: Values, run: DataRun) -> bool:
        field = self._plain_field
        if field and type(value) is list and not run.traces:
            if field in values and not is_empty(values[field]):
                return True
            run.spend(len(value))
            for member in value:
                if not (type(member) is str and 0 < len(member) < CHARACTERS_IN_A_STEP and member.isascii()):
                    values[field] = _exported_members(value, field, run)
                    return True
            values[field] = value.copy()
            return True
        rounds, unfit = self.rounds(value, holder, key, run)
        if self._is_test:
            return bool(rounds)
        if rounds and type(value) is list and list in map(type, value):
            add_notes(values, _passed_over(value, self.member, run))
        if self._gives_records:
            add_notes(values, [Rounds(rounds)])
            if rounds and type(value) is list:
                run.arrays_of_records.add(id(value))
                add_notes(values, near_misses(value, unfit, self.member, run))
            return True
        for each in rounds:
            if NOTES in each:
                add_notes(values, each.pop(NOTES))
        records = [self._layout.completed(each, run.page, run.refusals) for each in rounds]
        self._layout.add_rounds(values, records, run.page, run.refusals)
        note_refusals(values, run)
        return True

    def rounds(self, value: Any, holder: Any, key: Key, run: DataRun) -> tuple[list[Values], list[int]]:
        """Return the values of each member that fits, and the indexes of the others."""
        rounds: list[Values] = []
        unfit: list[int] = []
        if value is None:
            return rounds, unfit
        is_array = type(value) is list
        members = enumerate(value) if is_array else [(key, value)]
        holder = value if is_array else holder
        run.spend(len(value) if is_array else 1)
        read, notes_places = self.member.read, run.traces and self._gives_records
        for index, member in members:
            values: Values = {}
            if notes_places:
                add_notes(values, [RecordPlace(run.place(holder, index))])
            if read(member, holder, index, values, run):
                rounds.append(values)
            elif isinstance(index, int):
                unfit.append(index)
        return rounds, unfit


def _exported_members(array: list[Any], field: str, run: DataRun) -> list[Any]:
    """Return copies of the members that are not empty."""
    members = (run.exported(run.resolve(each), field) for each in array)
    return [each for each in members if each or each not in (None, "", [])]


def near_misses(array: list[Any], unfit: list[int], reader: Reader, run: DataRun) -> list[DataMiss]:
    """Return the near misses among the members of an array that did not fit.

    A node that says it is of another ``@type`` is none, since JSON-LD keeps all of a page's nodes in one
    array. Nor is any part of a React element, which is an array such as ``["$", "div", null, {…}]``.
    """
    if not unfit or array[0] == "$":
        return []
    misses = []
    for index in unfit:
        if not is_of_another_type(run.resolve(array[index]), reader, run):
            misses.append(DataMiss(run.place(array, index), reader.node.offset))
    return misses


def _passed_over(array: list[Any], reader: Reader, run: DataRun) -> list[DataMiss]:
    """Return a near miss for each value that fits but is lost, since an inner array gives only its first."""
    misses = []
    for inner in array:
        if type(inner) is not list or not _takes_first_member(reader, inner, run):
            continue
        members = members_at_any_depth(inner, run)
        fitting = [(holder, at) for holder, at in members if reader.read(holder[at], holder, at, {}, run)]
        misses += [
            DataMiss(run.place(*each), reader.node.offset, is_passed_over=True) for each in fitting[1:]
        ]
    return misses


def _takes_first_member(reader: Reader, array: list[Any], run: DataRun) -> bool:
    """Whether a pattern would capture from one member of this array, and not from the whole."""
    if isinstance(reader, ChoiceReader):
        chosen = next((each for each in reader.alternatives if each.read(array, array, None, {}, run)), None)
        return chosen is not None and _takes_first_member(chosen, array, run)
    return isinstance(reader, ObjectReader | TextReader)


def is_of_another_type(value: Any, reader: Reader, run: DataRun) -> bool:
    """Whether a value has an ``@type`` that the pattern rules out."""
    if isinstance(reader, ChoiceReader):
        return all(is_of_another_type(value, each, run) for each in reader.alternatives)
    if isinstance(reader, ObjectReader) and type(value) is dict and "@type" in value:
        for member, inner in reader.members:
            if member.key == "@type" and not inner.read(value["@type"], value, "@type", {}, run):
                return True
    return False
