"""Lookup tables, which turn a requested value into the site's own codes for it."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from ..errors import TemplatesError
from .front_end import ReadFile
from .tables import read_table

_MOST_LISTED = 10


@dataclass(frozen=True)
class Lookup:
    """A translation that fills the site's field ``native`` from a table.

    ``table`` is a mapping, or the name of a JSON or CSV file in the spider's package. It gives a value or
    a list of values for each key, as in ``Lookup("area", {"Oakland": ["510", "925"]})``. Each value takes
    a search of its own. Keys ignore letter case and outer spaces.
    """

    native: str
    table: Mapping[Any, Any] | str | os.PathLike[str]

    def load(self, read: ReadFile) -> Table:
        """Check the arguments and read the table. A crawl does this as it starts."""
        if not isinstance(self.native, str) or not self.native:
            raise TemplatesError(f"expected the name of the site's field first, got {self.native!r}")
        if isinstance(self.table, Mapping):
            return Table(self.native, self.table.items())
        if not isinstance(self.table, str | os.PathLike):
            raise TemplatesError(f"expected a mapping, or a .json or .csv file's name, got {self.table!r}")
        return Table(self.native, read_table(os.fspath(self.table), read))


class Table:
    """The table of a ``Lookup``, once it is read. A key that is listed more than once has all its values."""

    def __init__(self, native: str, rows: Iterable[tuple[Any, Any]]) -> None:
        self.native = native
        # Both are indexed by the folded key.
        self._spellings: dict[str, str] = {}
        self._values: dict[str, list[Any]] = {}
        for key, value in rows:
            values = list(value) if isinstance(value, list | tuple) else [value]
            if not values or any(isinstance(each, Mapping | list) for each in values):
                raise TemplatesError(f'expected a value or a list of values for "{key}", got {value!r}')
            self._spellings.setdefault(folded(key), str(key).strip())
            self._values.setdefault(folded(key), []).extend(values)
        if not self._values:
            raise TemplatesError("the lookup table is empty")

    def values(self, key: object) -> list[Any]:
        """Return a key's values, or raise ``TemplatesError`` with the keys that are near it."""
        if folded(key) in self._values:
            return self._values[folded(key)]
        if near := get_close_matches(folded(key), self._spellings):
            hint = "did you mean " + " or ".join(f'"{self._spellings[each]}"' for each in near) + "?"
        else:
            known = list(self._spellings.values())
            hint = "it has: " + ", ".join(known[:_MOST_LISTED])
            if len(known) > _MOST_LISTED:
                hint += ", ..."
        raise TemplatesError(f'the lookup table has no key "{key}"; {hint}')


def folded(key: object) -> str:
    """Return a key as it is compared: letter case, spacing and the form of accents do not count."""
    return " ".join(unicodedata.normalize("NFC", str(key)).casefold().split())
