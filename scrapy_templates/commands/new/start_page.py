"""Learns the template of a new spider's first page, and tells a list from one record."""

from __future__ import annotations

import re
import warnings
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from scrapy.http import TextResponse

from scrapy_templates.commands.support.examples import Shown
from scrapy_templates.commands.support.terminal import progress
from scrapy_templates.errors import LearnError
from scrapy_templates.extractor import Record
from scrapy_templates.learning import infer, learn
from scrapy_templates.markup import Page
from scrapy_templates.template import Template

# So many rows are looked at for labels, and so many characters before each value.
_LABELLED_ROWS, _LABEL_REACH = 3, 400


class Learned(NamedTuple):
    """A template, the values that it was learned from, and the learner's warnings.

    ``shown`` is an empty list for an inferred list.
    """

    template: Template
    shown: Shown
    warnings: list[str]

    @property
    def is_list(self) -> bool:
        return isinstance(self.shown, list)

    @property
    def rows(self) -> list[Record]:
        return self.shown if isinstance(self.shown, list) else [self.shown]

    @property
    def missing(self) -> list[str]:
        """The fields that were shown, and that the template lacks."""
        return [field for row in self.rows[:1] for field in row if field not in self.template.fields]


def learn_quietly(page: TextResponse, shown: Shown, sisters: Sequence[TextResponse] = ()) -> Learned:
    """Learn the fields that can be learned, or with no values infer the template, and keep the warnings."""
    with warnings.catch_warnings(record=True) as caught, progress("Learning"):
        warnings.simplefilter("always", UserWarning)
        if shown:
            template = learn([(page, shown)], pages=sisters, partial=True)
        else:
            template = infer([page, *sisters], records=isinstance(shown, list))
    if not template.extract(page):
        raise LearnError("no template gives a record of this page; show other values")
    return Learned(template, shown, [" ".join(str(warning.message).split()) for warning in caught])


def with_sisters(learned: Learned, page: TextResponse, sisters: Sequence[TextResponse]) -> Learned:
    """Learn again with further pages. The user did not ask for those, so they never cost a field."""
    with suppress(LearnError):
        if sisters and len((again := learn_quietly(page, learned.shown, sisters)).missing) <= len(
            learned.missing
        ):
            return again
    return learned


def template_for(page: TextResponse, values: Record, is_list: bool | None) -> Learned:
    """Learn a template from the values, or infer one for the main list if there are none.

    With ``is_list=None``, the page is a list if other rows on it have the same fields.
    """
    if not values:
        try:
            return learn_quietly(page, [])
        except LearnError as error:
            raise LearnError(f"{error}. Show the values that you want, as FIELD=VALUE") from None
    as_list = None if is_list is False else _best_list(page, values)
    if as_list and (is_list or not as_list.missing):
        return as_list
    if not as_list:
        return learn_quietly(page, [values] if is_list else values)
    with suppress(LearnError):
        if len((as_record := learn_quietly(page, values)).missing) < len(as_list.missing):
            return as_record
    return as_list


def _best_list(page: TextResponse, values: Record) -> Learned | None:
    """Return the list that has the most of the fields, if the values are rows of one."""
    lists = []
    for rows in _possible_rows(values):
        with suppress(LearnError):
            learned = learn_quietly(page, rows)
            if _finds_other_rows(learned, page):
                lists.append(learned)
                if not learned.missing:
                    break
    return min(lists, key=lambda learned: len(learned.missing), default=None)


def _possible_rows(values: Record) -> list[list[Record]]:
    """Return the ways to read the values as rows, the likeliest first.

    ``a=1 a=2 b=3 b=4`` may be two rows, or one row with two lists.
    """
    one_row = [values]
    lengths = {len(value) if isinstance(value, list) else 0 for value in values.values()}
    if len(lengths) > 1 or lengths == {0}:
        return [one_row]
    several_rows = [dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)]
    return [several_rows, one_row]


def _finds_other_rows(learned: Learned, page: TextResponse) -> bool:
    """Whether the template finds the rows that were shown, and two or more full rows."""
    records = learned.template.extract(page)
    fields = [field for field in learned.template.fields if learned.rows[0].get(field)]
    if _are_parts_of_one_record(learned.template, page):
        return False
    full = [record for record in records if all(record[field] not in (None, []) for field in fields)]
    return len(full) > 1 and all(record_like(row, records) for row in learned.rows)


def _are_parts_of_one_record(template: Template, page: TextResponse) -> bool:
    """Whether a list's rows are rather one record's tags, or the rows of its table of properties.

    They are if half of the fields stand outside the rows, or if each value follows a label of its own.
    """
    result = template.run(page, spans=True)
    places = defaultdict(set)
    for hit in result.hits:
        for capture in hit.captures:
            places[capture.field].add((capture.span, capture.path))
    in_rows = [field for field in places if len(places[field]) > 1]
    if 2 * len(in_rows) <= len(places):
        return True
    markup = result.markup or Page(page).text
    labels = []
    for hit in result.hits[:_LABELLED_ROWS]:
        for capture in hit.captures:
            if capture.field in in_rows:
                start = capture.span[0]
                labels.append(_last_label(markup[max(0, start - _LABEL_REACH) : start]))
    return all(labels) and len(set(labels)) == len(labels)


def _last_label(markup: str) -> str | None:
    """Return the last text of some markup if it is a label: a ``th``, a ``dt``, or words with a colon."""
    is_heading = False
    for piece in reversed(re.split(r"(<[^<>]*>)", markup)):
        if piece.startswith("<"):
            is_heading = is_heading or piece.lower() in ("</th>", "</dt>")
        elif text := piece.strip():
            return text if is_heading or text.endswith(":") else None
    return None


def record_like(row: Record, records: Sequence[Record]) -> Record | None:
    """Return the first record that has the row's values in all of its own fields."""
    for record in records:
        if all(_letters(row[field]) == _letters(record[field]) for field in record if row.get(field)):
            return record
    return None


def _letters(value: object) -> list[str]:
    """Return a value's members as text without spaces, since JSON's ``35.0`` may be typed as ``35``."""
    members = value if isinstance(value, list) else [value]
    texts = ["".join(str(member).casefold().split()) for member in members]
    return [text.rstrip("0").rstrip(".") if re.fullmatch(r"-?\d+\.\d+", text) else text for text in texts]
