"""A frame's own regular expressions, which run against the clock."""

from collections.abc import Iterator
from time import perf_counter
from typing import Any

from ..errors import LimitError
from .region import Region
from .run import Run

SECONDS_A_PAGE = 5.0

# A match of the regex package, whose places count from the start of the region.
Found = Any


class Pattern:
    def __init__(self, source: str, path: str) -> None:
        import regex

        self.source, self.path = source, path
        # "^" means the start of what is left, as it would if consuming removed text.
        anchored = rf"\G{source[1:]}" if source.startswith("^") else source
        try:
            self._compiled = regex.compile(anchored, regex.IGNORECASE | regex.DOTALL | regex.VERSION0)
        except (regex.error, RecursionError, OverflowError) as error:
            raise ValueError(f'"{source}" is not a regular expression: {error}') from None
        self.groups = self._compiled.groups

    def search(self, text: str, start: int, run: Run) -> Found | None:
        began = perf_counter()
        try:
            if (left := SECONDS_A_PAGE - run.seconds_spent[self]) <= 0:
                raise TimeoutError
            return self._compiled.search(text, start, timeout=left)
        except (TimeoutError, MemoryError):
            limit = f"the limit of {SECONDS_A_PAGE:g} s a page"
            raise LimitError(f'{self.path}: the pattern "{self.source}" ran past {limit}') from None
        finally:
            run.seconds_spent[self] += perf_counter() - began

    def matches(self, region: Region, start: int, run: Run) -> Iterator[Found]:
        """The matches from a place on that begin in unconsumed markup."""
        consumed = region.sheet.consumed
        while start <= region.end:
            start = consumed.next_gap(start, region.end)[0]
            if (found := self.search(region.markup, start - region.start, run)) is None:
                return
            start = region.start + found.start()
            if start == region.end or not consumed.covers(start):
                yield found
                start += 1

    def first(self, region: Region, run: Run) -> Found | None:
        """The first such match that holds anything. Asking again reads nothing twice."""
        for found in self.matches(region, region.resume.get(self, region.start), run):
            if found[0] or any(found.groups()) or not self.groups:
                region.resume[self] = region.start + found.start()
                return found
        region.resume[self] = region.end + 1
        return None
