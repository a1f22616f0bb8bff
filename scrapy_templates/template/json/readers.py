"""Fits each kind of pattern but an array to one value of the data, and stores what it captures."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

from ...data import Number
from ...filters import Chain, Defaulted
from ...markup import Verbatim
from ..engine.python.pattern import TextPattern
from ..fields import is_empty
from ..program import TextSpec
from ..specs import Specs
from ..syntax.json_nodes import (
    JsonChoice,
    JsonLiteral,
    JsonObject,
    JsonText,
    JsonValue,
    has_captures,
)
from ..syntax.nodes import Gap
from .layout import needs_a_round
from .run import CHARACTERS_IN_A_STEP, DataRun
from .values import Rounds, Traced, Values, add_notes, merge

Key = str | int | None


class Reader:
    """A compiled pattern for one value. This base class is ``...``, which fits any."""

    # It stores nothing unless it fits, so that a caller need not give it a dict to throw away.
    is_tidy = True

    def __init__(self, node: JsonValue) -> None:
        self.node = node

    def read(self, value: Any, holder: Any, key: Key, values: Values, run: DataRun) -> bool:
        """Say whether a value fits, and add its captures to ``values``. The value is ``holder[key]``."""
        return True

    def try_to_read(self, value: Any, holder: Any, key: Key, values: Values, run: DataRun) -> bool:
        """The same, but ``values`` stay as they were if it does not fit."""
        if self.is_tidy:
            return self.read(value, holder, key, values, run)
        attempt: Values = {}
        fits = self.read(value, holder, key, attempt, run)
        if fits:
            merge(values, attempt)
        return fits

    def _read_first_member(self, array: list[Any], values: Values, run: DataRun) -> bool:
        """Read the first member that fits, where the data has an array and the template has none."""
        for holder, index in members_at_any_depth(array, run):
            if self.try_to_read(holder[index], holder, index, values, run):
                return True
        return False


class CaptureReader(Reader):
    """``${field}``: takes any value."""

    def __init__(self, node: Gap, chain: Chain) -> None:
        super().__init__(node)
        self.chain = chain

    def read(self, value: Any, holder: Any, key: Key, values: Values, run: DataRun) -> bool:
        field = self.chain.field
        if run.traces:
            add_notes(values, [Traced(field, run.place(holder, key))])
        known = values.get(field)
        if known is not None and not is_empty(known):
            return True
        if type(value) is dict:
            value = run.resolve(value)
        if not self.chain.calls:
            values[field] = None if value == "" else run.exported(value, field)
            return True
        given = run.exported(value, field, keeps_digits=True)
        value = self.chain.apply_value(given, run.page, run.refusals, mark_default=True)
        values[field] = run.exported(value, field) if isinstance(value, _MAY_HOLD_NUMBERS) else value
        if run.refusals:
            note_refusals(values, run)
        return True


_MAY_HOLD_NUMBERS = (list, dict, float, Defaulted)


class LiteralReader(Reader):
    """A string, number, ``true``, ``false`` or ``null``."""

    def __init__(self, node: JsonLiteral) -> None:
        super().__init__(node)
        self._wanted = node.value

    def read(self, value: Any, holder: Any, key: Key, values: Values, run: DataRun) -> bool:
        if type(value) is list:
            return self._read_first_member(value, values, run)
        # In Python, True equals 1.
        return bool(value == self._wanted) and (type(value) is bool) == (type(self._wanted) is bool)


class TextReader(Reader):
    """``"words ${field}"``: a text pattern, on a string or on a number as it is written."""

    def __init__(self, node: JsonText, in_list: bool) -> None:
        super().__init__(node)
        self._pattern = TextPattern(TextSpec(node.offset, Specs().parts(node.parts)))
        self._chains = [chain_of(gap, in_list) for gap in node.parts if isinstance(gap, Gap)]

    def read(self, value: Any, holder: Any, key: Key, values: Values, run: DataRun) -> bool:
        if type(value) is list:
            return self._read_first_member(value, values, run)
        if value is None or isinstance(value, bool | dict):
            return False
        written = str(getattr(value, "written", value))
        text = self._pattern.text_in(Verbatim(run.exported(written, "")))
        spans = self._pattern.spans(text)
        if spans is None:
            return False
        for chain, (start, end) in zip(self._chains, spans, strict=True):
            if chain is None:
                continue
            part = text[start:end]
            if run.traces:
                add_notes(values, [Traced(chain.field, run.place(holder, key), part.strip())])
            if not is_empty(values.get(chain.field)):
                continue
            if part == written and chain.calls:
                # As for a bare capture: a number's point is decimal, and that of "19.990" may be.
                result = chain.apply_value(value, run.page, run.refusals, mark_default=True)
            elif chain.reads == "markup":
                result = chain.apply_value(part, run.page, run.refusals, mark_default=True)
            else:
                result = chain.apply(Verbatim(part), run.page, run.refusals, mark_default=True)
            values[chain.field] = result
        note_refusals(values, run)
        return True


class ChoiceReader(Reader):
    """``A<split>B``: the first that fits."""

    def __init__(self, node: JsonChoice, alternatives: list[Reader]) -> None:
        super().__init__(node)
        self.alternatives = alternatives

    def read(self, value: Any, holder: Any, key: Key, values: Values, run: DataRun) -> bool:
        return any(each.try_to_read(value, holder, key, values, run) for each in self.alternatives)


class ObjectReader(Reader):
    """``{"key": …}``: an object with those keys."""

    is_tidy = False

    def __init__(self, node: JsonObject, readers: list[Reader], repeated_fields: set[str]) -> None:
        """``repeated_fields`` are those that several captures may fill."""
        super().__init__(node)
        self.members = list(zip(node.members, readers, strict=True))
        self.required_keys = frozenset(member.key for member in node.members if not member.optional)
        # These are tried before the rest, so that no filter runs on an object of the wrong kind.
        self._tests: list[tuple[str, Reader]] = []
        # Most members are a key with a bare capture. They are stored without a call to their reader.
        self._plain: list[tuple[str, str]] = []
        # Each key, whether it is optional, and its reader.
        self._capturing: list[tuple[str, bool, Reader]] = []
        self._not_plain: list[tuple[str, bool, Reader]] = []
        for member, reader in self.members:
            if not has_captures(member.value):
                if not member.optional and not isinstance(member.value, Gap):
                    self._tests.append((member.key, reader))
                continue
            self._capturing.append((member.key, member.optional, reader))
            is_bare = isinstance(reader, CaptureReader) and not reader.chain.calls
            if is_bare and isinstance(reader, CaptureReader) and reader.chain.field not in repeated_fields:
                self._plain.append((member.key, reader.chain.field))
            else:
                self._not_plain.append((member.key, member.optional, reader))
        self._keys_of_rounds = {member.key for member in node.members if needs_a_round(member.value)}

    def read(self, value: Any, holder: Any, key: Key, values: Values, run: DataRun) -> bool:
        if type(value) is not dict:
            return type(value) is list and self._read_first_member(value, values, run)
        if "@id" in value:
            value = run.resolve(value)
        for name in self.required_keys:
            if name not in value:
                return False
        if self._tests and not self._passes_tests(value, values, run):
            return False

        if run.traces:
            remaining = self._capturing
        else:
            remaining = self._not_plain
            for name, field in self._plain:
                found = value.get(name)
                kind = type(found)
                if kind is str and len(found) < CHARACTERS_IN_A_STEP and found.isascii():
                    values[field] = found or None
                elif kind is int or kind is bool or found is None:
                    values[field] = found
                elif kind is Number and isfinite(found):
                    values[field] = float(found)
                else:
                    values[field] = run.exported(run.resolve(found) if kind is dict else found, field)

        for name, is_optional, reader in remaining:
            if not is_optional:
                if not reader.read(value[name], value, name, values, run):
                    return False
                continue
            fits = name in value and reader.try_to_read(value[name], value, name, values, run)
            if not fits and name in self._keys_of_rounds:
                add_notes(values, [Rounds([])])
        return True

    def _passes_tests(self, value: dict[str, Any], values: Values, run: DataRun) -> bool:
        return all(reader.read(value[name], value, name, values, run) for name, reader in self._tests)


def members_at_any_depth(array: list[Any], run: DataRun) -> Iterator[tuple[list[Any], int]]:
    """Yield the holder and index of each member that is no array, looking into those that are."""
    seen = {id(array)}
    open_arrays = [(array, iter(range(len(array))))]
    while open_arrays:
        holder, indexes = open_arrays[-1]
        for index in indexes:
            run.spend(1)
            member = holder[index]
            if type(member) is not list:
                yield holder, index
            elif id(member) not in seen:
                seen.add(id(member))
                open_arrays.append((member, iter(range(len(member)))))
                break
        else:
            open_arrays.pop()


def chain_of(gap: Gap, in_list: bool) -> Chain | None:
    """Return a capture's filters, without those that are applied to its whole list."""
    return gap.chain.of_member if gap.chain and in_list else gap.chain


def note_refusals(values: Values, run: DataRun) -> None:
    add_notes(values, run.refusals)
    run.refusals.clear()
