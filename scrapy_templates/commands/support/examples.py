"""Reads the values that a user shows: ``field=value`` arguments, and the file of ``--examples``."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from scrapy_templates.errors import TemplatesError
from scrapy_templates.extractor import Record
from scrapy_templates.filters.prices import read_price
from scrapy_templates.filters.unreadable import Unreadable
from scrapy_templates.spreadsheets import Grid, parse_file, readings, without_code_fence
from scrapy_templates.template.syntax.lexer import FIELD_NAME

# The values of a page with one record, or of a list's rows.
Shown = Record | list[Record]
_TOTAL = re.compile(r"(?:grand |sub-?)?(?:totals?|totale|totaal|sum|summe|gesamt|итого|合计|合計):?", re.I)


class Example(NamedTuple):
    """The values of one page. ``page`` is ``None`` if the file names no pages."""

    page: str | None
    shown: Shown


class SplitArguments(NamedTuple):
    """A command line's ``field=value`` arguments as a record, and its other arguments."""

    others: list[str]
    values: Record


def read_example_file(name: str) -> list[Example]:
    """Return an example for each page that the file names, or a single one with no page."""
    parse = {".json": _json, ".csv": _csv, ".tsv": _csv}.get(Path(name).suffix.lower())
    if parse is None:
        raise TemplatesError(f'expected a .json, .csv or .tsv file of examples, got "{name}"')
    if not Path(name).exists():
        raise TemplatesError(f'no file is named "{name}"')
    return parse_file(name, Path(name).read_bytes(), lambda text: parse(without_code_fence(text)))


def _json(text: str) -> list[Example]:
    """Read a list of rows, a single row, or an object from each page to its values."""
    try:
        data = json.loads(
            text, parse_float=Decimal, parse_constant=_refuse_constant, object_pairs_hook=_object
        )
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{error}; JSON has double quotes, no comments, and no comma before ] or }}"
        ) from None
    if _is_rows(data):
        return _by_page(data) or [Example(None, data)]
    if not (data and isinstance(data, dict)):
        raise ValueError('expected examples, such as [{"page": "desk.html", "title": "Oak desk"}]')
    if not any(map(_is_nested, data.values())):
        return _by_page([data]) or [Example(None, data)]
    if not all(_is_nested(shown) or shown == [] for shown in data.values()):
        raise ValueError("expected an object from each page to its values, or values that are not nested")
    return [Example(page, shown) for page, shown in data.items()]


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is no value that a page can show; write null where a page has none")


def _is_nested(value: Any) -> bool:
    return isinstance(value, dict) or _is_rows(value)


def _object(pairs: list[tuple[str, Any]]) -> Record:
    """Build a JSON object, and refuse a repeated key, whose first value would be lost."""
    found: Record = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f'"{key}" is given twice in one object; put its values in one list')
        found[key] = value
    return found


def _is_rows(data: Any) -> bool:
    return bool(data) and isinstance(data, list) and all(isinstance(row, dict) for row in data)


def _csv(text: str) -> list[Example]:
    """Read a table whose header is its first row with several cells, or else its first row."""
    # The right separator splits the most rows. Of equals, a comma is the likeliest to be part of a value.
    lines = max(readings(text), key=_split_rows)
    grid = [row for row in lines if any(row)]
    header = next((index for index, row in enumerate(grid) if _filled_cells(row) > 1), 0)
    if len(grid) < header + 2:
        raise ValueError("expected a row of field names, and rows of values under it")
    _check_title(lines[lines.index(grid[0]) :], grid, header)
    fields = [re.sub(r"\s+", "_", unicodedata.normalize("NFC", heading)) for heading in grid[header]]
    _check_total(fields, grid[header + 1 :])
    rows = [_record(fields, row) for row in grid[header + 1 :]]
    return _by_page(rows) or [Example(None, rows if len(rows) > 1 else rows[0])]


def _check_title(lines: Grid, grid: Grid, header: int) -> None:
    """Raise if the first row could be either a title or the heading of a one-column file.

    ``lines`` are all rows from the first one with text, ``grid`` is the same without empty rows, and
    ``header`` is the header's index in ``grid``.
    """
    first, second = ("".join(row) for row in grid[:2])
    if header and len(grid[0]) == 1 and all(map(any, lines[: header + 1])) and FIELD_NAME.fullmatch(first):
        raise ValueError(
            f'"{first}" may be a title or the only heading; put an empty row under a title, '
            "or quotes around values that hold a separator"
        )
    if len(grid) < 3 or _filled_cells(grid[header]) > 1:
        return
    # Some programs write an empty row after every row, which sets nothing apart.
    is_set_apart = not any(lines[1]) and any(lines[lines.index(grid[1], 1) + 1])
    if is_set_apart or (" " in first and FIELD_NAME.fullmatch(second)):
        raise ValueError(
            f'"{first}" may be a title or the only heading; start the file with the field\'s name, '
            "as one word, and put its values right under it"
        )


def _check_total(fields: list[str], rows: Grid) -> None:
    """Raise if the last row is a spreadsheet's total: so labelled, and with a sum or in place of a page."""
    *others, last = rows
    column, label = next((column, cell) for column, cell in enumerate(last) if cell)
    if not (others and _TOTAL.fullmatch(label)):
        return
    is_page = column < len(fields) and fields[column].lower() == "page"
    if is_page or any(_is_sum(cell, others, index) for index, cell in enumerate(last)):
        raise ValueError(f'the last row, "{label}", is a total and not an example; delete it')


def _is_sum(cell: str, rows: Grid, column: int) -> bool:
    try:
        return read_price(cell) == sum(
            read_price(row[column]) for row in rows if any(row[column : column + 1])
        )
    except Unreadable:
        return False


def _filled_cells(row: list[str]) -> int:
    return sum(map(bool, row))


def _split_rows(grid: Grid) -> int:
    """Count the rows that have several cells."""
    return sum(len(row) > 1 for row in grid)


def _record(fields: list[str], row: list[str]) -> Record:
    cells = list(zip_longest(fields, row, fillvalue=""))
    if stray := next((value for field, value in cells if value and not field), None):
        raise ValueError(f'"{stray}" is under no heading; put quotes around a value that holds the separator')
    return record_of((field, value) for field, value in cells if field)


def _by_page(rows: list[Record]) -> list[Example]:
    """Group rows by their "page" column, which is removed. Return nothing if there is none."""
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
    return [Example(page, shown if is_list else shown[0]) for page, shown in pages.items()]


def spelled_as_on(page_text: str, shown: Any) -> Any:
    """Join letters and accents that were saved apart, as macOS may, unless the page has them apart too."""
    if isinstance(shown, dict):
        return {field: spelled_as_on(page_text, value) for field, value in shown.items()}
    if isinstance(shown, list):
        return [spelled_as_on(page_text, each) for each in shown]
    if not isinstance(shown, str):
        return shown
    words = re.split(r"(\s+)", shown)
    return "".join(word if word in page_text else unicodedata.normalize("NFC", word) for word in words)


def split_values(arguments: Iterable[str]) -> SplitArguments:
    """Pick out the ``field=value`` arguments. The name of an existing file is never one."""
    others, pairs = [], []
    for argument in arguments:
        field, equals, value = argument.partition("=")
        if equals and FIELD_NAME.fullmatch(field) and not os.path.exists(argument):
            pairs.append((field, value))
        else:
            others.append(argument)
    return SplitArguments(others, record_of(pairs))


def record_of(pairs: Iterable[tuple[str, str]]) -> Record:
    """Build a record from fields and values. A repeated field is a list, and an empty value is ``None``."""
    grouped: dict[str, list[str]] = {}
    for field, value in pairs:
        grouped.setdefault(field, []).append(value.strip())
    record: Record = {}
    for field, values in grouped.items():
        if len(values) > 1:
            record[field] = [value for value in values if value]
        else:
            record[field] = values[0] or None
    return record
