"""Hands programs and pages to the compiled engine, each only once."""

import weakref
from typing import TYPE_CHECKING

from ....markup import Page
from ...program import Program
from ._native import Index, LinkedProgram, is_utf8

if TYPE_CHECKING:
    from ._native import NativeSearch

# By the ``id`` of the program. Hashing a whole program for every page would cost more than most searches.
_linked: dict[int, LinkedProgram] = {}


def search(program: Program, page: Page, start: int, end: int | None, records_only: bool) -> "NativeSearch":
    """Begin a search. The arguments are those of ``engine.search``."""
    linked = _linked.get(id(program))
    if linked is None:
        linked = _linked[id(program)] = LinkedProgram(program)
        weakref.finalize(program, _linked.pop, id(program), None)
    return linked.search(index_of(page), start, end, records_only)


def index_of(page: Page) -> Index:
    """Return the page as the engine knows it."""
    index: Index | None = page.index
    if index is None:
        index = page.index = Index(_content_of(page), page.served_as)
    return index


def _content_of(page: Page) -> bytes | str:
    """Return a response's body if that can be read as it is, or else the page's text."""
    if page.utf8 is not None and is_utf8(page.utf8):
        return page.utf8
    return page.text
