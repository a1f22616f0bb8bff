"""Finds the elements in which an ``<each>`` looks for records."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....markup import Page, Span
from ...program import TagSpec
from .tagtest import TagTest


class Holder(NamedTuple):
    """One of the pairs around an ``<each>``."""

    tag: TagSpec
    test: TagTest


def contents(holders: Sequence[Holder], page: Page, start: int, end: int) -> list[Span]:
    """Return the content of each innermost holder; with no holders, the range itself."""
    spans = [(start, end)]
    for holder in holders:
        inner: list[Span] = []
        for outer_start, outer_end in spans:
            inner += _outermost(holder, page, outer_start, outer_end)
        if inner or not holder.tag.is_bare_tbody:
            spans = inner
    return spans


def _outermost(holder: Holder, page: Page, start: int, end: int) -> Iterator[Span]:
    while found := holder.test.find(page.document, start, end):
        tag, _ = found
        # A list that a truncated page leaves open still holds its records.
        content_end, start = page.elements.end(holder.tag.name, tag, end) or (end, end)
        yield tag.end(), content_end
