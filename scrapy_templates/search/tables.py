"""Reads a lookup table's file into keys and values."""

from __future__ import annotations

import json
import os
import re
from typing import Any, NoReturn

from ..errors import TemplatesError
from ..spreadsheets import Grid, parse_file, readings
from .front_end import ReadFile

Rows = list[tuple[str, Any]]
_NOTES_HEADING = re.compile(r"(note|remark|comment|description)s?", re.IGNORECASE)


class _Object(dict[str, Any]):
    def __init__(self, rows: Rows) -> None:
        super().__init__(rows)
        self.rows = rows


def read_table(name: str, read: ReadFile) -> Rows:
    parse = {".json": _json, ".csv": _csv, ".tsv": _csv}.get(os.path.splitext(name)[1].lower())
    if parse is None:
        raise TemplatesError(f'expected a .json or .csv file as the lookup table, got "{name}"')
    return parse_file(name, read(name), parse)


def _json(text: str) -> Rows:
    # The code 1.10 is not 1.1, and a repeated key keeps all its values.
    table = json.loads(text, parse_float=str, parse_constant=_refuse, object_pairs_hook=_Object)
    if not isinstance(table, _Object):
        raise ValueError('expected an object, such as {"San Jose": "408", "Oakland": ["510", "925"]}')
    return table.rows


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is no value to send; fill it in, or remove its key")


def _csv(text: str) -> Rows:
    """A header is one more row, which nobody looks up. Titles and notes have no values, and are left out."""
    # The right separator splits the most rows. Of equals, a comma is the likeliest to be part of a key.
    rows = max(map(_rows, readings(text)), key=len)
    if not rows:
        raise ValueError("expected rows with a key and then its values, such as: San Jose,408")
    for key, values in rows[1:]:
        if not key:
            raise ValueError(f'the value "{values[0]}" has no key; repeat the key in each of its rows')
    _check_values(rows)
    return rows


def _check_values(rows: Rows) -> None:
    """A header cannot be told from a row, so a column of notes is refused rather than left out."""
    header: list[str] = next((values for _, values in rows if len(values) > 1), [])
    for key, values in rows:
        notes = list(filter(_NOTES_HEADING.fullmatch, values)) if values is header else []
        if any(map(str.isdigit, values)):
            notes += [each for each in values if " " in each or not any(map(str.isdigit, each))]
        if notes:
            raise ValueError(
                f'"{notes[0]}" in the row of "{key}" looks like a note, but would be sent as a value; '
                "remove its column, or give the value a row of its own"
            )
        if values is not rows[0][1] and any("\n" in each for each in values):
            raise ValueError(f'a value of "{key}" runs over several lines; is a closing quote missing?')


def _rows(rows: Grid) -> Rows:
    filled = ([place for place, cell in enumerate(row) if cell] for row in rows)
    first = min((places[0] for places in filled if len(places) > 1), default=0)
    return [(row[first], values) for row in rows if (values := list(filter(None, row[first + 1 :])))]
