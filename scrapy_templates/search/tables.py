"""Reads a lookup table's file into keys and values."""

from __future__ import annotations

import json
import os
from typing import Any

from ..errors import TemplatesError
from ..spreadsheets import Grid, parse_file, readings
from .front_end import ReadFile

Rows = list[tuple[str, Any]]


def read_table(name: str, read: ReadFile) -> Rows:
    parse = {".json": _json, ".csv": _csv, ".tsv": _csv}.get(os.path.splitext(name)[1].lower())
    if parse is None:
        raise TemplatesError(f'expected a .json or .csv file as the lookup table, got "{name}"')
    return parse_file(name, read(name), parse)


def _json(text: str) -> Rows:
    table = json.loads(text, parse_float=str)  # The code 1.10 is not 1.1.
    if not isinstance(table, dict):
        raise ValueError('expected an object, such as {"San Jose": "408", "Oakland": ["510", "925"]}')
    return list(table.items())


def _csv(text: str) -> Rows:
    """A header is one more row, which nobody looks up. Titles and notes have no values, and are left out."""
    # The right separator splits the most rows. Of equals, a comma is the likeliest to be part of a key.
    rows = max(map(_rows, readings(text)), key=len)
    if not rows:
        raise ValueError("expected rows with a key and then its values, such as: San Jose,408")
    for key, values in rows[1:]:
        if not key:
            raise ValueError(f'the value "{values[0]}" has no key; repeat the key in each of its rows')
        if values[0].isdigit() and (notes := [each for each in values if not any(map(str.isdigit, each))]):
            raise ValueError(
                f'"{notes[0]}" in the row of "{key}" looks like a note, but would be sent as a value; '
                "remove its column, or give the value a row of its own"
            )
    return rows


def _rows(rows: Grid) -> Rows:
    filled = ([place for place, cell in enumerate(row) if cell] for row in rows)
    first = min((places[0] for places in filled if len(places) > 1), default=0)
    return [(row[first], values) for row in rows if (values := list(filter(None, row[first + 1 :])))]
