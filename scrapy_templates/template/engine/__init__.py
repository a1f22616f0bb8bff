"""The seam between a compiled template and whatever runs it. docs/engine.md describes it."""

import os
from typing import Any, Literal

from ...errors import TemplatesError
from ...markup import Page
from ...markup.headings import Header
from ...markup.skimmer import Skimmer
from ..matches import Search
from ..program import Program, TextSpec
from .python.pattern import TextPattern
from .python.search import ProgramSearch
from .python.tables import fitting_columns

__all__ = ["choose", "columns_under", "description", "plain_records", "search", "skimmer_of"]

EngineName = Literal["python", "rust"]

_VARIABLE = "SCRAPY_TEMPLATES_ENGINE"
_HOW_TO_BUILD = "to build it, install Rust and then reinstall scrapy-templates"

try:
    from .rust.search import index_of
    from .rust.search import search as rust_search

    has_rust = True
except ImportError:
    has_rust = False


def choose(wanted: str) -> EngineName:
    """Return the engine for a value of SCRAPY_TEMPLATES_ENGINE. With none, it is the fastest one there is."""
    name = wanted.strip().lower()
    if name not in ("", "python", "rust"):
        raise TemplatesError(f'{_VARIABLE} is "{wanted}", but it must be "python" or "rust"')
    if name == "rust" and not has_rust:
        raise TemplatesError(f'{_VARIABLE} is "{wanted}", but that engine is not installed; {_HOW_TO_BUILD}')
    return "rust" if has_rust and name != "python" else "python"


# The engine that ``search`` runs.
current = choose(os.environ.get(_VARIABLE, ""))


def description() -> str:
    """Say which engine runs, and how to get the faster one if that is missing."""
    return current if has_rust else f"{current} (the rust engine is faster; {_HOW_TO_BUILD})"


def search(
    program: Program,
    page: Page,
    start: int,
    end: int | None,
    *,
    shortcuts: bool = True,
    records_only: bool = False,
) -> Search:
    """Begin a search of the page's text between two places. With no ``end``, it goes to the page's end.

    ``shortcuts=False`` says that the program will hardly be run again, so that it does not pay to prepare
    anything for it. With ``records_only``, a match may hold its finished ``record`` in place of ``taken``,
    and a ``Cut`` in place of a ``Taken``. Neither argument changes a record.
    """
    if current == "rust" and not _costs_more_in_rust(program, page):
        return rust_search(program, page, start, end, records_only)
    end = len(page.text) if end is None else end
    return ProgramSearch(program, page, start, end, shortcuts, records_only)


def _costs_more_in_rust(program: Program, page: Page) -> bool:
    """Whether the page would have to be encoded for a program with no tags, such as a JSON template's."""
    if program.as_written.opening_tags or page.utf8 is not None or page.index is not None:
        return False
    return not page.text.isascii()


def plain_records(program: Program, page: Page) -> list[dict[str, Any]] | None:
    """Return all of a page's records at once, if the program has only plain fields and the engine can."""
    if current == "rust" and program.plain_fields:
        return rust_search(program, page, 0, None, True).plain_records()
    return None


def skimmer_of(page: Page) -> Skimmer | None:
    """Return what takes quick looks through a page, if the engine has such a thing."""
    return index_of(page).skimmer() if current == "rust" else None


def columns_under(heading: TextSpec, header: Header) -> list[int]:
    """Return the columns that a ``Column`` step's heading fits. Only explanations need this."""
    return [fit.column for fit in fitting_columns(TextPattern(heading), header)]
