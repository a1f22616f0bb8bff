"""The elements in which an ``<each>`` looks for records."""

from collections.abc import Iterator, Sequence

from ..markup import Page, Span
from .syntax.nodes import Element, is_bare_tbody
from .tagtest import TagTest


def contents(holders: Sequence[tuple[Element, TagTest]], page: Page, start: int, end: int) -> list[Span]:
    spans = [(start, end)]
    for pair, test in holders:
        inner = [span for outer in spans for span in _outermost(pair, test, page, *outer)]
        spans = spans if not inner and is_bare_tbody(pair) else inner
    return spans


def _outermost(pair: Element, test: TagTest, page: Page, start: int, end: int) -> Iterator[Span]:
    while found := test.find(page.document, start, end):
        # A list that a truncated page leaves open still holds its records.
        close, start = page.elements.end(pair.name, found[0], end) or (end, end)
        yield found[0].end(), close
