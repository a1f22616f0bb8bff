"""JSON and CSV files as people save them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable
from typing import TypeVar

from w3lib.encoding import read_bom

from .errors import TemplatesError

Grid = list[list[str]]
T = TypeVar("T")

_SEPARATORS = "\t;,|"
_SEPARATOR_LINE = re.compile(r"sep=(.)\r?\n", re.IGNORECASE)  # Excel's own way to name it.


def parse_file(name: str, data: bytes, parse: Callable[[str], T]) -> T:
    """``parse`` raises ValueError for a mistake in the text."""
    encoding, bom = read_bom(data)
    try:
        return parse(data.removeprefix(bom or b"").decode(encoding or "utf-8"))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise TemplatesError(f"{name}, line {line}: not UTF-8 text; save the file as UTF-8") from None
    except (ValueError, RecursionError, csv.Error) as error:
        raise TemplatesError(f"{name}: {error}") from None


def readings(text: str) -> list[Grid]:
    """The cells, by each separator that the text may use."""
    named = _SEPARATOR_LINE.match(text)
    return [_grid(text, separator) for separator in (named[1] if named else _SEPARATORS)]


def _grid(text: str, separator: str) -> Grid:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in reader]
