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
    """A JSON object that also keeps its pairs as they were written, repeated keys included."""

    def __init__(self, rows: Rows) -> None:
        super().__init__(rows)
        self.rows = rows


def read_table(name: str, read: ReadFile) -> Rows:
    """Return the keys and values in a JSON or CSV file, or raise ``TemplatesError``."""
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
    _, first_values = rows[0]
    header: list[str] = next((values for _, values in rows if len(values) > 1), [])
    for key, values in rows:
        notes = []
        if values is header:
            notes += [each for each in values if _NOTES_HEADING.fullmatch(each)]
        if any(map(str.isdigit, values)):  # Beside a number, words are a note.
            notes += [each for each in values if " " in each or not any(map(str.isdigit, each))]
        if notes:
            raise ValueError(
                f'"{notes[0]}" in the row of "{key}" looks like a note, but would be sent as a value; '
                "remove its column, or give the value a row of its own"
            )
        if values is not first_values and any("\n" in each for each in values):
            raise ValueError(f'a value of "{key}" runs over several lines; is a closing quote missing?')


def _rows(grid: Grid) -> Rows:
    """Return the key and the values of each row that has values. Empty columns on the left are skipped."""
    first_columns = []
    for cells in grid:
        filled = [column for column, cell in enumerate(cells) if cell]
        if len(filled) > 1:
            first_columns.append(filled[0])
    key_column = min(first_columns, default=0)

    rows: Rows = []
    for cells in grid:
        if values := [cell for cell in cells[key_column + 1 :] if cell]:
            rows.append((cells[key_column], values))
    return rows
