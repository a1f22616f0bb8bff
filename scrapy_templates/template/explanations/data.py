"""Says why a template's JSON does not fit a page's data."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...data import Broken, data_in
from ...errors import LimitError, counted, did_you_mean, inert
from ...extractor import DataPath
from ...markup import Page
from ..json.arrays import ArrayReader
from ..json.compiler import compile_reader
from ..json.places import DataMiss, Place
from ..json.readers import ChoiceReader, ObjectReader, Reader
from ..json.run import DataRun
from ..json.search import Finder
from ..json.values import as_text
from ..json.walk import containers_in
from ..matches import Stall
from ..records import RecordMatch
from ..syntax.json_nodes import JsonMember, has_captures, walk_values
from ..syntax.json_printer import write_json
from ..syntax.nodes import Data, Group, Nodes, data_of, own_captures, walk
from .places import place, shown

_MOST_PIECES = 5
_MOST_BROKEN = 3
_MOST_KEYS = 12
_MOST_STEPS = 12
_LONGEST_VALUE = 60
_PASSED_OVER = (
    "fits, but an array inside an array gives only its first member; put one more [ ] around the pattern"
)


class _Fault(NamedTuple):
    """The first thing that keeps a value from fitting."""

    # From that value to the one at fault.
    path: DataPath
    # The rest of a sentence about it, such as 'lacks the key "price"'.
    phrase: str
    template_offset: int
    # The keys that it has, if it lacks one.
    keys: Sequence[str] = ()


class DataExplainer:
    """Explains the JSON among a template's ``alternatives``."""

    def __init__(self, source: str, alternatives: Sequence[Nodes], page: Page) -> None:
        self._source, self._page = source, page
        self._own = [data for data in map(data_of, alternatives) if data]
        nodes = walk([node for nodes in alternatives for node in nodes])
        self._groups = [node for node in nodes if isinstance(node, Group) and _pieces_of(node)]
        self._run = DataRun(page, traces=False)

    def stands_in_for(self, stall: Stall) -> bool:
        """Whether markup stalled in an ``<anywhere>`` whose JSON fits, so that nothing is amiss."""
        for group in self._groups:
            offsets = {node.offset for node in walk([group])}
            if stall.template_offset in offsets and any(map(self._fits_somewhere, _pieces_of(group))):
                return True
        return False

    def lines(self, matches: Sequence[RecordMatch], misses: Sequence[DataMiss]) -> Iterator[str]:
        """Explain the near misses, and each piece that gave nothing although its fields are wanted."""
        if unfit := [miss for miss in misses if not miss.is_broken]:  # Broken data is named at the end.
            yield from self._near_misses(unfit)
        failed = [] if matches else list(self._own)
        filled = {name for match in matches for name in match.captured_fields}
        for group in self._groups:
            fields = {chain.field for node in walk([group]) for _, chain in own_captures(node)}
            if not fields & filled:
                failed += _pieces_of(group)
        try:
            for data in failed[:_MOST_PIECES]:
                yield from self._why_not(data)
            yield from self._broken_sources(failed or self._own, lists_all=bool(failed))
        except LimitError as error:
            yield f"No more can be said: {error}."

    def _fits_somewhere(self, data: Data) -> bool:
        return bool(Finder([data.value], self._source).first(self._run, 0, len(self._page.text)))

    def _near_misses(self, misses: Sequence[DataMiss]) -> Iterator[str]:
        miss = misses[0]
        patterns = (value for data in self._own for value in walk_values(data.value))
        pattern = next(value for value in patterns if value.offset == miss.template_offset)
        self._run.source = miss.place.source
        if miss.is_passed_over:
            fault: _Fault | None = _Fault((), _PASSED_OVER, pattern.offset)
        else:
            fault = self._fault(compile_reader(pattern, self._source), miss.place.value)
        if fault:
            yield from self._told(f"The first near miss is {self._where(miss.place)}.", fault)

    def _why_not(self, data: Data) -> Iterator[str]:
        subject = f"The JSON at template {place(self._source, data.offset)}"
        reader = compile_reader(data.value, self._source)
        closest = self._closest(list(_outermost_objects(reader)))
        if closest is None:
            if next(data_in(self._page, 0, len(self._page.text)), None):
                yield f"{subject} fits nothing. No object in the page's data has any of its keys."
            else:
                yield f"{subject} fits nothing. No data was found in the page."
            return
        target, found = closest
        self._run.source = found.source
        if fault := self._fault(target, found.value):
            yield from self._told(
                f"{subject} gives nothing. The closest object is {self._where(found)}.", fault
            )
        else:
            yield f"{subject} fits the object {self._where(found)}, which is not where the template has it."

    def _closest(self, readers: list[ObjectReader]) -> tuple[ObjectReader, Place] | None:
        """Return the first object in which the most members fit, or failing that are at least present."""
        closest, best_score = None, 0
        for source in data_in(self._page, 0, len(self._page.text)):
            self._run.source = source
            for value, _ in containers_in(source, None):
                for reader in readers:
                    score = sum(self._score(member, inner, value) for member, inner in reader.members)
                    if score > best_score:
                        closest, best_score = (reader, self._run.place(value)), score
        return closest

    def _score(self, member: JsonMember, reader: Reader, value: dict[str, Any]) -> int:
        """A literal that fits, such as an ``@type``, says more about an object than a key does."""
        if member.key not in value:
            return 0
        if has_captures(member.value) or type(reader) is Reader:
            return 2
        return 4 if self._fits(reader, value[member.key]) else 1

    def _fits(self, reader: Reader, value: Any) -> bool:
        return reader.read(value, value, None, {}, self._run)

    def _fault(self, reader: Reader, value: Any) -> _Fault | None:
        """Return why a value does not fit, or why one of its arrays gives nothing."""
        value = self._run.resolve(value)
        if isinstance(reader, ArrayReader):
            if self._fits(reader, value) and not has_captures(reader.node):
                return None
            if value is None or value == []:
                return _Fault((), "has no members", reader.node.offset)
            faults = self._fault_of_first(reader.member, value)
            return faults if faults and not reader.rounds(value, value, None, self._run)[0] else None
        if isinstance(reader, ObjectReader) and isinstance(value, dict):
            return self._fault_of_object(reader, value)
        if self._fits(reader, value):
            return None
        if isinstance(value, list) and value and not isinstance(value[0], list):
            return self._fault_of_first(reader, value)
        wanted = "an object" if isinstance(reader, ObjectReader) else _short(write_json(reader.node))
        return _Fault((), f"is {_described(value)}, which does not fit {wanted}", reader.node.offset)

    def _fault_of_first(self, reader: Reader, value: Any) -> _Fault | None:
        if not isinstance(value, list):
            return self._fault(reader, value)
        fault = self._fault(reader, value[0])
        return fault._replace(path=(0, *fault.path)) if fault else None

    def _fault_of_object(self, reader: ObjectReader, value: dict[str, Any]) -> _Fault | None:
        # An array with no members still fits, so it is blamed only if nothing else is at fault.
        lesser_fault = None
        for member, inner in reader.members:
            if member.optional:
                continue
            if member.key not in value:
                hint = did_you_mean(member.key, list(value)[:1000])
                phrase = f'lacks the key "{member.key}"{hint}'
                return _Fault((), phrase, member.offset, list(value))
            if fault := self._fault(inner, value[member.key]):
                fault = fault._replace(path=(member.key, *fault.path))
                if not self._fits(inner, value[member.key]):
                    return fault
                lesser_fault = lesser_fault or fault
        return lesser_fault

    def _told(self, opening: str, fault: _Fault) -> Iterator[str]:
        yield inert(opening)
        subject = f"Its {written_path(fault.path)}" if fault.path else "It"
        where = place(self._source, fault.template_offset, with_column=True)
        sentence = f"{subject} {fault.phrase}"
        yield inert(f"{sentence}{'' if sentence.endswith('?') else '.'} See template {where}.")
        if fault.keys:
            more = ", …" if len(fault.keys) > _MOST_KEYS else ""
            yield shown(f"Its keys: {', '.join(fault.keys[:_MOST_KEYS])}{more}")

    def _where(self, found: Place) -> str:
        source, path = found.address()
        at = f"at {written_path(path)}" if path else "at the top"
        if source.kind == "body":
            return f"{at} of the response" if not path else at
        return f"{at} {'in' if path else 'of'} the data at page {place(self._page.text, source.span[0])}"

    def _broken_sources(self, pieces: Sequence[Data], lists_all: bool) -> Iterator[str]:
        """Name the data that could not be decoded. If all went well, only what might have held a record."""
        if not pieces:
            return
        keys = () if lists_all else Finder([data.value for data in pieces], self._source).keys
        broken: list[Broken] = []
        for _ in data_in(self._page, 0, len(self._page.text), keys, broken):
            pass
        for each in broken[:_MOST_BROKEN]:
            where = place(self._page.text, each.span[0])
            yield inert(f"The data at page {where} is broken, and was passed over: {each.cause.rstrip('.')}.")
        if len(broken) > _MOST_BROKEN:
            yield f"There is more broken data, in {counted(len(broken) - _MOST_BROKEN, 'place')}."


def written_path(path: DataPath) -> str:
    """Return a path as JavaScript would have it, such as ``results[2].source``; of a long one, its end."""
    written = ""
    for step in path[-_MOST_STEPS:]:
        is_name = isinstance(step, str) and step.lstrip("@").isidentifier()
        written += f".{step}" if is_name else f"[{_short(json.dumps(step, ensure_ascii=False))}]"
    return f"…{written}" if len(path) > _MOST_STEPS else written.removeprefix(".")


def _pieces_of(group: Group) -> list[Data]:
    return [data for data in map(data_of, group.alternatives) if data]


def _outermost_objects(reader: Reader) -> Iterator[ObjectReader]:
    if isinstance(reader, ObjectReader):
        yield reader
    elif isinstance(reader, ArrayReader):
        yield from _outermost_objects(reader.member)
    elif isinstance(reader, ChoiceReader):
        for alternative in reader.alternatives:
            yield from _outermost_objects(alternative)


def _described(value: Any) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "an array"
    if isinstance(value, str):
        return json.dumps(_short(value), ensure_ascii=False)
    return _short(as_text(value)) or "null"


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
