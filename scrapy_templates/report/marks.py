"""What to draw on a page, worked out from an extractor's result."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..extractor import Capture, DataNearMiss, DataPath, Result
from ..markup import Span, Stretches
from ..markup.syntax import TOKEN


class MarkedText(NamedTuple):
    """A stretch of the page that holds a field's value, or a part of it."""

    start: int
    end: int
    field: str


@dataclass
class DataMarks:
    """What to draw on one value of a page's data. ``inside`` has its marked members, by key or index."""

    fields: list[str] = field(default_factory=list)
    is_record: bool = False
    is_miss: bool = False
    inside: dict[str | int, "DataMarks"] = field(default_factory=dict)


@dataclass
class Marks:
    """Every place in it is an offset in ``markup``, except for the spans of ``data``."""

    # The page's text, or the markup in the strings of a JSON response.
    markup: str
    # The marks of each source of data, by its span in the page's text.
    data: dict[Span, DataMarks] = field(default_factory=dict)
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

    def in_data(self, source: Span, path: DataPath) -> DataMarks:
        """The marks of the value at a path, which are made if there are none yet."""
        marks = self.data.setdefault(source, DataMarks())
        for step in path:
            marks = marks.inside.setdefault(step, DataMarks())
        return marks


def marks_of(result: Result, page_text: str) -> Marks:
    """Return the marks for the result of ``run(..., spans=True)`` on a page. Bogus hits have none."""
    markup = page_text if result.markup is None else result.markup
    marks = Marks(markup)
    for miss in result.misses:
        if isinstance(miss, DataNearMiss):
            marks.in_data(miss.span, miss.path).is_miss = True
        else:
            marks.misses.add(miss.start)
    captures: dict[Capture, None] = {}  # Many hits may share one, such as the page's heading.
    for hit in result.hits:
        if hit.bogus:
            continue
        captures.update(dict.fromkeys(hit.captures))
        if hit.span and hit.path is not None:
            marks.in_data(hit.span, hit.path).is_record = True
        elif hit.span:
            start, _ = hit.span
            if _is_opening_tag(markup, start):
                marks.records.add(start)

    for capture in captures:
        if capture.path is not None:
            marks.in_data(capture.span, capture.path).fields.append(capture.field)
        elif capture.tag_start is not None:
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
