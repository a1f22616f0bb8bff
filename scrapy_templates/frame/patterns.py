"""A frame's regular expressions, each of which has a time limit on each page."""

import re
from collections.abc import Iterator
from time import perf_counter
from typing import Any

from ..errors import LimitError
from ..filters.patterns import SECONDS_A_PAGE
from .pattern_outline import Outline, outline_of
from .region import Region
from .run import Run

# A match of the regex package, whose places count from the start of the region.
Found = Any


def flags_of(compiled: Any) -> int:
    """The flags of a pattern that ``re`` or ``regex`` has compiled, as ``regex`` numbers them."""
    import regex

    if isinstance(compiled, re.Pattern):
        names = [name for name in ("ASCII", "MULTILINE", "VERBOSE") if compiled.flags & getattr(re, name)]
        return sum(getattr(regex, name) for name in names)
    ignored = regex.REVERSE | regex.DEBUG | regex.UNICODE | regex.VERSION0
    return int(getattr(compiled, "flags", 0) & ~ignored)


class Pattern:
    """A regular expression that ignores letter case, and whose "." crosses lines.

    ``path`` is that of its opcode. A source that is no regular expression raises ``ValueError``.
    """

    def __init__(self, source: str, path: str, own_flags: int = 0) -> None:
        import regex

        self.source, self.path = source, path
        flags = own_flags | regex.IGNORECASE | regex.DOTALL
        if not flags & regex.VERSION1:
            flags |= regex.VERSION0
        # "^" means the start of what is left, as it would if consuming removed text.
        expression = source.lstrip() if flags & regex.VERBOSE else source
        self.is_anchored = expression.startswith("^") and not flags & regex.MULTILINE
        if expression.startswith("^"):
            expression = (r"\G" if self.is_anchored else r"(?:\G|^)") + expression[1:]
        try:
            self._compiled = regex.compile(expression, flags)
        except (regex.error, RecursionError, OverflowError) as error:
            raise ValueError(f'"{source}" is not a regular expression: {error}') from None
        self.groups = self._compiled.groups
        has_plain_syntax = not own_flags & ~(regex.ASCII | regex.MULTILINE | regex.IGNORECASE | regex.DOTALL)
        self._outline = outline_of(source) if has_plain_syntax else Outline()
        self._literals = [regex.compile(regex.escape(literal), flags) for literal in self._outline.literals]

    def search(self, text: str, start: int, run: Run) -> Found | None:
        """Return the first match from ``start`` on. Raise ``LimitError`` once its time is used up."""
        began = perf_counter()
        try:
            if (left := SECONDS_A_PAGE - run.seconds_spent[self]) <= 0:
                raise TimeoutError
            if not self._has_literals(text, start):
                return None
            find = self._compiled.match if self._outline.starts_with_wildcard else self._compiled.search
            return find(text, start, timeout=left)
        except (TimeoutError, MemoryError):
            limit = f"the limit of {SECONDS_A_PAGE:g} s a page"
            raise LimitError(f'{self.path}: the pattern "{self.source}" ran past {limit}') from None
        finally:
            run.seconds_spent[self] += perf_counter() - began

    def _has_literals(self, text: str, start: int) -> bool:
        """Whether the text holds, in order, the literal parts that any match needs."""
        for literal in self._literals:
            if (found := literal.search(text, start)) is None:
                return False
            start = found.end()
        return True

    def matches(self, region: Region, start: int, run: Run) -> Iterator[Found]:
        """Yield the matches from ``start`` on that begin in unconsumed markup."""
        consumed = region.sheet.consumed
        while start <= region.end:
            start, _ = consumed.next_gap(start, region.end)
            if (found := self.search(region.markup, start - region.start, run)) is None:
                return
            start = region.start + found.start()
            if start == region.end or not consumed.covers(start):
                yield found
                start += 1

    def first(self, region: Region, run: Run) -> Found | None:
        """Return the first unconsumed match that is not empty. The next call resumes there."""
        for found in self.matches(region, region.resume.get(self, region.start), run):
            if found[0] or any(found.groups()) or not self.groups:
                region.resume[self] = region.start + found.start()
                return found
        region.resume[self] = region.end + 1
        return None
