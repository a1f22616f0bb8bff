"""Writes a page's data as a tree, with its marks. All of the data is escaped, so it stays text.

Data may be huge, shared or cyclic. The ways to the marks are written first and open, and the rest only as
far as a budget allows. Each row has its key or index in ``data-key``, so a script can work out its path.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from typing import Any

from ..data import Number, Source
from ..errors import counted
from .marks import DataMarks

SOURCE_NAMES = {
    "body": "The response",
    "line": "A line",
    "script": "A JSON script",
    "literal": "A literal in a script",
    "JSON.parse": "JSON.parse in a script",
    "attribute": "An attribute",
    "flight": "Next.js flight data",
    "nuxt": "Nuxt data",
}
_MOST_MARKED_ROWS = 5000
_MOST_PLAIN_ROWS = 5000
_MOST_PLAIN_MEMBERS = 50
_DEEPEST = 100
_LONGEST_TEXT = 300
_UNMARKED = DataMarks()


class DataTree:
    """Writes the sources of one page. ``colours`` gives each field the number of its colour."""

    def __init__(self, colours: Mapping[str, int]) -> None:
        self._colours = colours
        self._marked_rows_left = _MOST_MARKED_ROWS
        self._plain_rows_left = 0
        self._written: set[int] = set()
        self._has_first_mark = False

    def markup(self, sources: Sequence[tuple[Source, DataMarks | None]]) -> str:
        """The tree of each source, with its marks if it has any."""
        parts: list[str] = []
        shown = sources[: _MOST_PLAIN_ROWS // _MOST_PLAIN_MEMBERS]
        for source, marks in shown:
            self._plain_rows_left = _MOST_PLAIN_ROWS // len(shown)
            label = f"<b>{SOURCE_NAMES[source.kind]}</b>"
            where = f'data-source="{source.span[0]}"'
            parts += self._row(label, where, source.value, marks or _UNMARKED, 0)
        parts += _left_out(len(sources) - len(shown), "more source")
        return "".join(parts)

    def _row(self, label: str, attributes: str, value: Any, marks: DataMarks, depth: int) -> Iterator[str]:
        if marks.is_record:
            attributes += " data-record"
        elif marks.is_miss:
            attributes += " data-miss"
            label += " <em>near miss</em>"
        if not self._has_first_mark and (marks.is_record or marks.is_miss or marks.fields):
            self._has_first_mark = True
            attributes += " data-first"
        head = f"{label} {self._marked(_summary(value), marks.fields)}"
        if not isinstance(value, dict | list) or not value or depth >= _DEEPEST:
            yield f"<div {attributes}>{head}</div>"
        elif id(value) in self._written and marks is _UNMARKED:
            yield f"<div {attributes}>{head} <i>shown above</i></div>"
        else:
            self._written.add(id(value))
            is_open = marks is not _UNMARKED or depth == 0
            yield f"<details {attributes}{' open' if is_open else ''}><summary>{head}</summary>"
            yield from self._members(value, marks, depth + 1)
            yield "</details>"

    def _members(self, holder: dict[str, Any] | list[Any], marks: DataMarks, depth: int) -> Iterator[str]:
        """The rows of the marked members and of the first plain ones, with a count of the rest."""
        members: Iterable[tuple[str | int, Any]]
        members = holder.items() if isinstance(holder, dict) else enumerate(holder)
        # These rows are reserved now, so that one large member cannot use up the rows of those after it.
        plain_left = min(_MOST_PLAIN_MEMBERS, len(holder), self._plain_rows_left)
        self._plain_rows_left -= plain_left
        if marks is not _UNMARKED:
            plain_left = max(plain_left, min(_MOST_PLAIN_MEMBERS, self._marked_rows_left))
        shown = 0
        marked_left = len(marks.inside)
        for key, member in members:
            if not plain_left and not (marked_left and self._marked_rows_left > 0):
                break
            if key in marks.inside and self._marked_rows_left > 0:
                marked_left -= 1
            elif plain_left:
                plain_left -= 1
            else:
                continue
            if marks is not _UNMARKED:
                self._marked_rows_left = max(0, self._marked_rows_left - 1)
            shown += 1
            name = _short(str(key))
            where = f'data-key="{escape(json.dumps(key if isinstance(key, int) else name))}"'
            inner_marks = marks.inside.get(key, _UNMARKED)
            yield from self._row(f"<span>{escape(name)}:</span>", where, member, inner_marks, depth)
        yield from _left_out(len(holder) - shown, "other member")

    def _marked(self, text: str, fields: Sequence[str]) -> str:
        if not fields:
            return escape(text)
        colour, names = self._colours.get(fields[0], 0), escape(", ".join(fields))
        return f'<mark data-colour="{colour}" title="{names}">{escape(text)}</mark> <i>{names}</i>'


def _summary(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{counted(len(value), 'key')}}}"
    if isinstance(value, list):
        return f"[{counted(len(value), 'member')}]"
    if isinstance(value, Number):
        return _short(value.written)
    return json.dumps(_short(value) if isinstance(value, str) else value, ensure_ascii=False)


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"


def _left_out(count: int, noun: str) -> Iterator[str]:
    if count:
        yield f"<div><i>and {counted(count, noun)}</i></div>"
