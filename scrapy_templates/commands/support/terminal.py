"""Output that looks different on a terminal: tables of records, and progress bars."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Column, Table
from rich.text import Text

from scrapy_templates.errors import inert

Records = Sequence[Mapping[str, Any]]
_NARROWEST_COLUMN = 14
_LONGEST_CELL = 200


def print_records(records: Records, file: TextIO) -> None:
    """Print a table on a terminal, and JSON lines anywhere else."""
    if not file.isatty():
        for record in records:
            print(json.dumps(record, default=str), file=file)
    elif records:
        console = Console(file=file)
        console.print(_table(records, console.width))


def _table(records: Records, width: int) -> Table:
    """Give each field a column or, if the terminal is too narrow for that, a line."""
    fields = list(dict.fromkeys(field for record in records for field in record))
    if len(fields) * _NARROWEST_COLUMN > width:
        return _field_a_line(records)
    table = Table(*(Column(_cell(field), overflow="fold") for field in fields))
    for record in records:
        table.add_row(*(_cell(record.get(field)) for field in fields))
    return table


def _field_a_line(records: Records) -> Table:
    table = Table(Column("field", overflow="fold"), Column("value", overflow="fold"))
    for record in records:
        for field, value in record.items():
            table.add_row(_cell(field), _cell(value))
        table.add_section()
    return table


def _cell(value: Any) -> Text:
    """Shorten a value and wrap it in ``Text``, because Rich would read markup in a plain string."""
    if isinstance(value, list | dict):
        value = json.dumps(value, default=str, ensure_ascii=False)
    text = "" if value is None else str(value)
    return Text(inert(text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"))


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Show a progress bar during a block, on a terminal only. Yields ``advance(done, total)``."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    columns = TextColumn(label, markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
