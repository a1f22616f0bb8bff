"""A page's records as the front end shows them: rows of cells, marks on the page, and problems."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from scrapy_templates.extractor import DataNearMiss
from scrapy_templates.learning.interactive import Place
from scrapy_templates.learning.interactive.confidence import Question
from scrapy_templates.learning.interactive.places import element_around, quoted
from scrapy_templates.learning.interactive.readings import Row
from scrapy_templates.picker.session.messages import Json, place_json, shortened
from scrapy_templates.picker.session.pages import OpenPage
from scrapy_templates.picker.session.themes import OpenTheme

# Nobody reads a longer list. The cells and the fields' counts have them all.
_MOST_PROBLEMS = 200


class ShownRecords:
    """What one theme reads on one page."""

    def __init__(self, theme: OpenTheme, page: OpenPage) -> None:
        self._theme, self._page = theme, page
        self._reading, self._rows = theme.reading(page), theme.rows(page)
        self._place_of = cache(self._reading.place_of)
        # An HTML template on a JSON response reads the markup in its strings, which is not shown.
        self._has_places = self._reading.result.markup is None

    def rows(self) -> list[Json]:
        names = self._theme.field_names
        return [
            {
                "place": place_json(self._reading.place_of_row(row)),
                "cells": {name: self._cell(row, name) for name in names},
            }
            for row in self._rows
        ]

    def _cell(self, row: Row, name: str) -> Json:
        value, captures = row.hit.record.get(name), row.captures(name)
        cell = {
            "text": shortened(_as_text(value)),
            "status": "empty" if is_empty(value) else "ok",
            "place": place_json(self._place_of(captures[0])) if captures else None,
        }
        for refusal in row.hit.refusals:
            if refusal.field == name:
                note = f"cannot read {quoted(str(refusal.value))}: {refusal.cause}"
                cell |= {"status": "unreadable", "note": note}
        return cell

    def marks(self) -> list[Json]:
        colours = {name: self._theme.colour_of(name) for name in self._theme.field_names}
        marks: dict[tuple[str, Place], Json] = {}
        for index, row in enumerate(self._rows):
            for capture in row.hit.captures:
                place = self._place_of(capture) if capture.text else None
                colour = colours.get(capture.field, len(colours))  # A nested record's field has none.
                if place and (capture.field, place) not in marks:
                    mark = {"field": capture.field, "color": colour, "row": index, "place": place_json(place)}
                    marks[capture.field, place] = mark
        return list(marks.values())

    def misses(self) -> list[Json | None]:
        places = []
        for miss in self._reading.result.misses:
            if isinstance(miss, DataNearMiss):
                places.append(Place(self._page.number, miss.start, path=miss.path))
            elif self._has_places:
                node = element_around(self._page.tree, miss.start, miss.start)
                places.append(Place(self._page.number, node.start))
        rejected = {statement.place for statement in self._theme.learner.evidence.about(None)}
        return [place_json(place) for place in places if place not in rejected]

    def problems(self, questions: Sequence[Question]) -> list[Json]:
        """The learner's questions about this page, each with its row."""
        row_of: dict[Place | None, int] = {}
        for index, row in enumerate(self._rows if questions else ()):
            for place in (self._reading.place_of_row(row), *map(self._place_of, row.hit.captures)):
                row_of.setdefault(place, index)
        return [
            {
                "kind": question.kind,
                "text": question.reason,
                "field": question.field,
                "row": row_of.get(question.place) if question.field else None,
                "place": place_json(question.place),
            }
            for question in questions[:_MOST_PROBLEMS]
        ]


def is_empty(value: Any) -> bool:
    return value is None or value in ("", [])


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_as_text, value))
    if isinstance(value, dict | bool):
        return json.dumps(value, default=str, ensure_ascii=False)
    return "" if value is None else str(value)
