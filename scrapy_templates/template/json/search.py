"""Finds the values in a page's data that a piece of JSON fits."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...data import Broken, Source, data_in, spells_keys
from ..syntax.json_nodes import JsonArray, JsonChoice, JsonObject, JsonValue, has_captures
from .arrays import ArrayReader, near_misses
from .compiler import compile_reader
from .places import DataMiss, Place
from .readers import ChoiceReader, ObjectReader, Reader
from .run import DataRun
from .values import NOTES, RecordPlace, Values, one_per_record
from .walk import containers_in, most_objects_with


class Target(NamedTuple):
    """A pattern that is sought at any depth."""

    reader: ObjectReader | ArrayReader
    # The number of the piece that it comes from.
    piece: int
    # It was written inside an array, as in [{"id": ${id}}], so an object that is a key's value is not meant.
    only_in_arrays: bool
    # It has no required key, and would fit almost any value.
    fits_too_easily: bool


# The number of a piece, the source that it fits, and the values of one record.
# There is one for every record, and a plain tuple is quickest to make.
Found = tuple[int, Source, Values]


class Finder:
    """Seeks some pieces of JSON together. Where several fit one value, the first takes it."""

    def __init__(self, pieces: Sequence[JsonValue], source: str, in_list: bool = False) -> None:
        self.targets: list[Target] = []
        for number, piece in enumerate(pieces):
            self.targets += _targets(compile_reader(piece, source, in_list), number)
        self.keys = [_required_keys(target.reader) for target in self.targets]
        self._seeks_arrays = any(isinstance(target.reader, ArrayReader) for target in self.targets)
        # An object that lacks this key needs no closer look. A long key is likely to be a rare one.
        shared_keys = () if self._seeks_arrays else sorted(frozenset.intersection(*self.keys))
        self._telltale = max(shared_keys, key=len, default=None)

    def records(
        self, run: DataRun, start: int, end: int, misses: list[DataMiss] | None = None
    ) -> Iterator[Found]:
        """Yield every record between two places, in page order. Near misses are added to ``misses``."""
        unfit_lines: list[Source] = []
        broken: list[Broken] = []
        has_fit = has_fit_line = False
        for source in data_in(run.page, start, end, self.keys, broken):
            fitted: set[int] = set()
            yield from self._records_in(source, run, fitted, misses)
            has_fit = has_fit or bool(fitted)
            if source.kind == "line" and misses is not None:
                has_fit_line = has_fit_line or id(source.value) in fitted
                if not fitted:
                    unfit_lines.append(source)
        if not has_fit or misses is None:
            return
        offset = self.targets[0].reader.node.offset
        # The lines of JSON Lines are the members of one array.
        if has_fit_line:
            misses += [DataMiss(Place(run.places, line, line.value), offset) for line in unfit_lines]
        for lost in broken:
            if self._may_have_held_a_record(lost, run):
                unread = Source(lost.kind, lost.span, lost.tag_start, None)
                misses.append(DataMiss(Place(run.places, unread, None), offset, is_broken=True))

    def _may_have_held_a_record(self, lost: Broken, run: DataRun) -> bool:
        # Code and flight data are so long and mixed that they spell most keys.
        if lost.kind in ("literal", "flight"):
            return False
        return lost.kind == "line" or spells_keys(run.page.text, lost.span, self.keys)

    def first(self, run: DataRun, start: int, end: int) -> list[Found]:
        """Return the records of the first value that gives any: one, unless the piece has an ``<each>``."""
        for source in data_in(run.page, start, end, self.keys):
            if records := list(self._records_in(source, run, set(), None, only_first=True)):
                return records
        return []

    def _records_in(
        self,
        source: Source,
        run: DataRun,
        fitted: set[int],
        misses: list[DataMiss] | None,
        only_first: bool = False,
    ) -> Iterator[Found]:
        """Yield the records of each value that fits, or of the first that gives any.

        The ids of those values are added to ``fitted``.
        """
        arrays_with_records: dict[int, list[Any]] = {}
        run.source = source
        most = most_objects_with(self._telltale, source, run.page.text)
        arrays_taken = fitted if self._seeks_arrays else None
        for value, holder in containers_in(source, self._telltale, arrays_taken, most):
            identity = id(value)
            if identity in fitted:
                continue
            for reader, piece, only_in_arrays, fits_too_easily in self.targets:
                if only_in_arrays and type(holder) is dict:
                    continue
                needs_a_look = fits_too_easily or type(value) is not dict or "@id" in value
                if needs_a_look and not _is_meant(reader, value, holder, run):
                    continue
                values: Values = {NOTES: [RecordPlace(run.place(value))]} if run.traces else {}
                if not reader.read(value, value, None, values, run):
                    continue
                fitted.add(identity)
                if misses is not None and type(holder) is list and type(value) is dict:
                    arrays_with_records[id(holder)] = holder
                has_record = NOTES not in values
                if has_record:
                    yield piece, source, values
                else:
                    for record in one_per_record(values, run, misses):
                        has_record = True
                        yield piece, source, record
                if only_first and has_record:
                    return
                # The caller may have used the run for another search.
                run.source = source
                break

        if misses is not None:
            for array in arrays_with_records.values():
                misses += self._near_misses_in(array, fitted, run)

    def _near_misses_in(self, array: list[Any], fitted: set[int], run: DataRun) -> list[DataMiss]:
        # In a tree, an array's members may be the records of its parent, which has judged them already.
        if id(array) in run.arrays_of_records or fitted.issuperset(map(id, array)):
            return []
        readers: list[Reader] = [target.reader for target in self.targets]
        any_target = ChoiceReader(JsonChoice(readers[0].node.offset, ()), readers)
        unfit = [index for index, member in enumerate(array) if _is_unfit(member, fitted, run)]
        return near_misses(array, unfit, any_target, run)


def _is_unfit(member: Any, fitted: set[int], run: DataRun) -> bool:
    """Whether a member gave nothing. An array was searched in its turn, as was a reference's node."""
    return id(member) not in fitted and type(member) is not list and run.resolve(member) is member


def _is_meant(reader: ObjectReader | ArrayReader, value: Any, holder: Any, run: DataRun) -> bool:
    """Whether to try a value. An array, or an object with no required key, would otherwise fit them all."""
    if isinstance(reader, ArrayReader):
        is_lone_object = holder is None and isinstance(reader.member, ObjectReader)
        return (type(value) is list or is_lone_object) and bool(reader.rounds(value, value, None, run)[0])
    if type(value) is not dict:
        return False
    # A reference is passed over, since its node is found where it is written.
    if "@id" in value and run.resolve(value) is not value:
        return False
    if reader.required_keys:
        return True
    for member, inner in reader.members:
        if member.key in value and inner.read(value[member.key], value, member.key, {}, run):
            return True
    return False


def _targets(reader: Reader, piece: int, only_in_arrays: bool = False) -> list[Target]:
    """Return what to seek for a piece. Arrays that are only the way to objects need not be read as arrays."""
    if isinstance(reader, ChoiceReader):
        capturing = [each for each in reader.alternatives if has_captures(each.node)]
        return [target for each in capturing for target in _targets(each, piece, only_in_arrays)]
    if isinstance(reader, ArrayReader) and _leads_to_objects(reader.node):
        return _targets(reader.member, piece, only_in_arrays=True)
    assert isinstance(reader, ObjectReader | ArrayReader)
    return [Target(reader, piece, only_in_arrays, fits_too_easily=not _required_keys(reader))]


def _leads_to_objects(node: JsonValue) -> bool:
    if isinstance(node, JsonArray):
        return node.group == "each" and _leads_to_objects(node.member)
    if isinstance(node, JsonChoice):
        return has_captures(node) and all(map(_leads_to_objects, filter(has_captures, node.alternatives)))
    return isinstance(node, JsonObject)


def _required_keys(reader: Reader) -> frozenset[str]:
    """Return keys that a source must have. Those of inner objects may be in another source, by ``@id``."""
    return reader.required_keys if isinstance(reader, ObjectReader) else frozenset()
