"""Next.js flight data: rows of JSON that refer to each other, sent in pieces by many scripts."""

import re
from base64 import b64decode
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ..markup import Span
from .keys import Keys, KeyTest
from .sources import Broken, Source
from .values import DECODER, TOO_DEEP, read_json, values_in

PUSH = re.compile(r"\s*\(?self\.__next_f\b")
# A piece of kind 1 is text, and one of kind 3 is bytes in Base64.
_PIECE = re.compile(r'\.push\(\s*\[\s*([13])\s*,\s*(?=")')
# A row of text (T) or of binary data gives its length. Any other row ends with its line.
_ROW = re.compile(rb"([0-9a-f]*):(?:([TAOoUSsLlGgMmVb])([0-9a-f]{1,12}),|([^\n]*)\n?)")
_REFERENCE = re.compile(r"\$[L@QW]?([0-9a-f]+)((?::.*)?)", re.DOTALL)
_BIG_INTEGER = re.compile(r"\$n(-?[0-9]{1,4000})")
# A React element is sent as ["$", type, key, props], and a path names those places.
_PLACES_IN_ELEMENT = {"type": "1", "key": "2", "props": "3"}


class Flight:
    """All the flight data of a page. It is one source, whose value is the list of its rows."""

    def __init__(self, text: str, scripts: list[Span], tag_start: int) -> None:
        self.span = (scripts[0][0], scripts[-1][1])
        self._text, self._scripts, self._tag_start = text, scripts, tag_start
        self._faults: list[str] = []

    def can_hold(self, keys: Keys) -> bool:
        """Like ``KeyTest.can_hold``. A key may be split between two scripts, so they are joined first."""
        return self._key_test.can_hold(keys) or bool(self._faults)

    @cached_property
    def _key_test(self) -> KeyTest:
        joined = self._joined.decode("latin-1")
        return KeyTest(joined, 0, len(joined))

    @cached_property
    def _joined(self) -> bytes:
        pieces = []
        for start, end in self._scripts:
            script, place = self._text[start:end], 0
            while piece := _PIECE.search(script, place):
                try:
                    string, place = DECODER.raw_decode(script, piece.end())
                    pieces.append(b64decode(string) if piece[1] == "3" else string.encode(errors="replace"))
                except ValueError:
                    # The pieces on either side of a lost one must not be joined.
                    self._faults.append("one of its scripts is cut short")
                    return b"".join(pieces)
        return b"".join(pieces)

    def decode(self) -> Iterator[Source | Broken]:
        """The rows as one source, and a broken one if any row could not be read."""
        rows = self._rows()
        try:
            yield Source("flight", self.span, self._tag_start, rows.resolved())
        except RecursionError:
            self._faults.append(TOO_DEEP)
        if self._faults:
            yield Broken("flight", self.span, self._tag_start, self._faults[0])

    def _rows(self) -> "_Rows":
        data, place, rows = self._joined, 0, _Rows()
        while place < len(data):
            row = _ROW.match(data, place)
            if row is None:
                self._faults.append("a row has no number")
                place = data.find(b"\n", place) + 1 or len(data)
                continue
            number, place = row[1].decode(), row.end()
            if row[2]:
                place += int(row[3], 16)
                if place > len(data):
                    self._faults.append(f"row {number} is cut short")
                elif row[2] == b"T":
                    rows.texts[number] = data[row.end() : place].decode(errors="replace")
            elif (row[4] and not row[4][:1].isalpha()) or row[4] in (b"true", b"false"):
                # A letter starts a row that is not data, such as a module to import.
                try:
                    rows.models[number] = read_json(row[4].decode(errors="replace"))
                except ValueError as error:
                    self._faults.append(f"row {number}: {error}")
        return rows


class _Rows:
    """Decoded rows by their number. In ``models``, a string that starts with "$" has a special meaning."""

    def __init__(self) -> None:
        self.models: dict[str, Any] = {}
        self.texts: dict[str, str] = {}
        self._meanings: dict[str, Any] = {}

    def resolved(self) -> list[Any]:
        """The rows that are objects or arrays, with each special string replaced by what it means."""
        rows = [row for row in self.models.values() if isinstance(row, dict | list)]
        # Nothing is replaced until all is looked up, or the text "$7" could be taken for a reference.
        changes: list[tuple[Any, Any, Any]] = []
        for holder in values_in(rows):
            if isinstance(holder, dict | list):
                for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
                    if isinstance(value, str) and value.startswith("$"):
                        changes.append((holder, key, self._meaning(value)))
        for holder, key, meaning in changes:
            holder[key] = meaning
        return rows

    def _meaning(self, value: Any) -> Any:
        if not isinstance(value, str) or not value.startswith("$") or value == "$":
            return value
        if value not in self._meanings:
            self._meanings[value] = None  # What a reference means if it leads back to itself.
            self._meanings[value] = self._look_up(value)
        return self._meanings[value]

    def _look_up(self, special: str) -> Any:
        if special.startswith("$$"):
            return special[1:]
        if special.startswith("$D"):  # A date.
            return special[2:]
        if special == "$-0":
            return 0
        if integer := _BIG_INTEGER.fullmatch(special):
            return int(integer[1])
        reference = _REFERENCE.fullmatch(special)
        if reference is None:  # Such as "$undefined", a symbol or a function.
            return None
        number, path = reference.groups()
        value = self.texts[number] if number in self.texts else self._meaning(self.models.get(number))
        for step in path.split(":")[1:]:
            value = self._meaning(_member(value, step))
        return value


def _member(value: Any, step: str) -> Any:
    if isinstance(value, dict):
        return value.get(step)
    index = _PLACES_IN_ELEMENT.get(step, step)
    if isinstance(value, list) and index.isdecimal() and len(index) < 10 and int(index) < len(value):
        return value[int(index)]
    return None
