"""The seam between a compiled template and whatever runs it. docs/engine.md describes it."""

from ...markup import Page
from ...markup.headings import Header
from ..matches import Search
from ..program import Program, TextSpec
from .python.pattern import TextPattern
from .python.search import ProgramSearch
from .python.tables import fitting_columns

__all__ = ["columns_under", "search"]


def search(
    program: Program, page: Page, start: int, end: int, *, shortcuts: bool = True, records_only: bool = False
) -> Search:
    """Begin a search of the page's text between two places.

    ``shortcuts=False`` says that the program will hardly be run again, so that it does not pay to prepare
    anything for it. With ``records_only``, a match whose fields have no filters may hold its finished
    ``record`` in place of ``taken``. Neither argument changes a record.
    """
    return ProgramSearch(program, page, start, end, shortcuts, records_only)


def columns_under(heading: TextSpec, header: Header) -> list[int]:
    """Return the columns that a ``Column`` step's heading fits. Only explanations need this."""
    return [fit.column for fit in fitting_columns(TextPattern(heading), header)]
