"""Text, JSON and CSV files as people save them."""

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
_FENCES = ("```", "~~~")
_SEPARATOR_LINE = re.compile(r"sep=(.)\n", re.IGNORECASE)  # Excel's own way to name it.


def parse_file(name: str, data: bytes, parse: Callable[[str], T]) -> T:
    """Decode a file and parse it. A ``ValueError`` from ``parse`` becomes an error that names the file."""
    try:
        return parse(decode(name, data))
    except (ValueError, RecursionError, csv.Error) as error:
        raise TemplatesError(f"{name}: {error}") from None


def decode(name: str, data: bytes) -> str:
    """The text of any file that a user wrote, with "\\n" for each line end."""
    encoding, bom = read_bom(data)
    try:
        text = data.removeprefix(bom or b"").decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise TemplatesError(f"{name}, line {line}: not UTF-8 text; save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def without_code_fence(text: str) -> str:
    """Return what is inside the fence, if the text was copied from Markdown as one block of code."""
    first, _, rest = text.strip().partition("\n")
    inside, _, last = rest.rpartition("\n")
    is_fenced = first.startswith(_FENCES) and last.strip().startswith(_FENCES)
    return inside if is_fenced else text


def readings(text: str) -> list[Grid]:
    """Return the text's cells once for each separator that it may use. The caller picks the best."""
    if named := _SEPARATOR_LINE.match(text):
        return [_grid(text[named.end() :], named[1])]
    return [_grid(text, separator) for separator in _SEPARATORS]


def _grid(text: str, separator: str) -> Grid:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in reader]
