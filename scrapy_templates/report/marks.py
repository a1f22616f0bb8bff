"""What to draw on a page, worked out from an extractor's result."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..extractor import Capture, Result
from ..markup import Span, Stretches
from ..markup.syntax import TOKEN


class MarkedText(NamedTuple):
    """A stretch of the page that holds a field's value, or a part of it."""

    start: int
    end: int
    field: str


@dataclass
class Marks:
    """Every place in it is an offset in the page's text."""

    texts: set[MarkedText] = field(default_factory=set)
    # Values that a browser does not show, as in attributes and scripts: by their tag's start, and field.
    labels: dict[int, dict[str, str]] = field(default_factory=dict)
    # Where the first tag of a record, or of a near miss, starts.
    records: set[int] = field(default_factory=set)
    misses: set[int] = field(default_factory=set)

    @property
    def fields(self) -> list[str]:
        """The field of each text in page order, and then of each label."""
        names = [text.field for text in sorted(self.texts)]
        for labels in self.labels.values():
            names.extend(labels)
        return names


def marks_of(result: Result, markup: str) -> Marks:
    """Return the marks for the result of ``run(..., spans=True)`` on a page. Bogus hits have none."""
    marks = Marks(misses={miss.start for miss in result.misses})
    captures: dict[Capture, None] = {}  # Many hits may share one, such as the page's heading.
    for hit in result.hits:
        if hit.bogus:
            continue
        captures.update(dict.fromkeys(hit.captures))
        if hit.span:
            start, _ = hit.span
            if _is_opening_tag(markup, start):
                marks.records.add(start)

    for capture in captures:
        if capture.tag_start is not None:
            marks.labels.setdefault(capture.tag_start, {}).setdefault(capture.field, capture.text)
        else:
            for start, end in _parts(capture, markup):
                marks.texts.add(MarkedText(start, end, capture.field))
    return marks


def _is_opening_tag(markup: str, offset: int) -> bool:
    tag = TOKEN.match(markup, offset)
    return bool(tag and tag["name"] and not tag["closing"])


def _parts(capture: Capture, markup: str) -> Iterator[Span]:
    """Yield the parts of a capture's span that are outside its holes, without white space at their ends."""
    holes = Stretches()
    for hole in capture.holes:
        holes.add(*hole)
    for start, end in holes.gaps(*capture.span):
        while start < end and markup[start].isspace():
            start += 1
        while start < end and markup[end - 1].isspace():
            end -= 1
        if start < end:
            yield start, end
