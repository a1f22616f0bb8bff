"""Reads the file of ``learn --examples``."""

from __future__ import annotations

import json
import re
import unicodedata
from decimal import Decimal
from itertools import zip_longest
from pathlib import Path
from typing import Any

from scrapy_templates.commands.values import record_of
from scrapy_templates.errors import TemplatesError
from scrapy_templates.spreadsheets import Grid, parse_file, readings
from scrapy_templates.template.syntax.lexer import FIELD_NAME

Record = dict[str, Any]
Shown = Record | list[Record]


def read_example_file(name: str) -> list[tuple[str | None, Shown]]:
    """Each page that the file names, with its values; or ``None`` with all the values."""
    parse = {".json": _json, ".csv": _csv, ".tsv": _csv}.get(Path(name).suffix.lower())
    if parse is None:
        raise TemplatesError(f'expected a .json, .csv or .tsv file of examples, got "{name}"')
    if not Path(name).exists():
        raise TemplatesError(f'no file is named "{name}"')
    return parse_file(name, Path(name).read_bytes(), parse)


def _json(text: str) -> list[tuple[str | None, Shown]]:
    data = json.loads(text, parse_float=Decimal, object_pairs_hook=_object)
    if _is_rows(data):
        return _by_page(data) or [(None, data)]
    if not (data and isinstance(data, dict)):
        raise ValueError('expected examples, such as [{"page": "desk.html", "title": "Oak desk"}]')
    if any(isinstance(shown, dict) or _is_rows(shown) for shown in data.values()):
        if not all(isinstance(shown, dict) or _is_rows(shown) or shown == [] for shown in data.values()):
            raise ValueError("expected an object from each page to its values, or values that are not nested")
        return list(data.items())
    return _by_page([data]) or [(None, data)]


def _object(pairs: list[tuple[str, Any]]) -> Record:
    found: Record = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f'"{key}" is given twice in one object; put its values in one list')
        found[key] = value
    return found


def _is_rows(data: Any) -> bool:
    return bool(data) and isinstance(data, list) and all(isinstance(row, dict) for row in data)


def _csv(text: str) -> list[tuple[str | None, Shown]]:
    # The right separator splits the most rows. Of equals, a comma is the likeliest to be part of a value.
    lines = max(readings(text), key=_split_rows)
    grid = [row for row in lines if any(row)]
    header = next((index for index, row in enumerate(grid) if sum(map(bool, row)) > 1), 0)
    if len(grid) < header + 2:
        raise ValueError("expected a row of field names, and rows of values under it")
    _check_title(lines[lines.index(grid[0]) :], grid, header)
    fields = [re.sub(r"\s+", "_", unicodedata.normalize("NFC", heading)) for heading in grid[header]]
    rows = [_record(fields, row) for row in grid[header + 1 :]]
    return _by_page(rows) or [(None, rows if len(rows) > 1 else rows[0])]


def _check_title(lines: Grid, grid: Grid, header: int) -> None:
    """Only its width tells a header from a title, and a file of one column has none to go by."""
    first, second = ("".join(row) for row in grid[:2])
    if header and len(grid[0]) == 1 and all(map(any, lines[: header + 1])) and FIELD_NAME.fullmatch(first):
        raise ValueError(
            f'"{first}" may be a title or the only heading; put an empty row under a title, '
            "or quotes around values that hold a separator"
        )
    if len(grid) < 3 or sum(map(bool, grid[header])) > 1:
        return
    # Some programs write an empty row after every row, which sets nothing apart.
    is_set_apart = not any(lines[1]) and any(lines[lines.index(grid[1], 1) + 1])
    if is_set_apart or (" " in first and FIELD_NAME.fullmatch(second)):
        raise ValueError(
            f'"{first}" may be a title or the only heading; start the file with the field\'s name, '
            "as one word, and put its values right under it"
        )


def _split_rows(grid: Grid) -> int:
    return sum(len(row) > 1 for row in grid)


def _record(fields: list[str], row: list[str]) -> Record:
    cells = list(zip_longest(fields, row, fillvalue=""))
    if stray := next((value for field, value in cells if value and not field), None):
        raise ValueError(f'"{stray}" is under no heading; put quotes around a value that holds the separator')
    return record_of((field, value) for field, value in cells if field)


def _by_page(rows: list[Record]) -> list[tuple[str | None, Shown]]:
    column = next((field for row in rows for field in row if field.lower() == "page"), None)
    if column is None:
        return []
    pages: dict[str, list[Record]] = {}
    for number, row in enumerate(rows, 1):
        page = row.pop(column, None)
        if not (page and isinstance(page, str)):
            raise ValueError(f'example {number} names no page; give "{column}" a file or URL in every row')
        pages.setdefault(page, []).append(row)
    is_list = len(pages) < len(rows)
    return [(page, shown if is_list else shown[0]) for page, shown in pages.items()]
