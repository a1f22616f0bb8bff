"""Learns a new spider's template, and decides whether its page is a list."""

from __future__ import annotations

import re
import warnings
from contextlib import suppress
from typing import Any

from scrapy.http import TextResponse

from scrapy_templates.commands.fixtures import Records
from scrapy_templates.errors import LearnError
from scrapy_templates.learning import infer, learn
from scrapy_templates.template import Template


def template_for(page: TextResponse, values: dict[str, Any], is_list: bool | None) -> tuple[Template, bool]:
    """The template, and whether it is for rows. With ``is_list=None`` the page decides."""
    if not values:
        return infer([page], records=True), True
    if is_list is not False:
        for rows in _readings(values):
            if template := _list_template(page, rows):
                return template, True
    return learn([(page, [values] if is_list else values)]), bool(is_list)


def _readings(values: dict[str, Any]) -> list[Records]:
    """Fields that are all repeated equally often may be several rows, or the lists of one."""
    lengths = {len(value) if isinstance(value, list) else 0 for value in values.values()}
    if len(lengths) > 1 or lengths == {0}:
        return [[values]]
    return [[dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)], [values]]


def _list_template(page: TextResponse, rows: Records) -> Template | None:
    """A list has the rows shown, and at least two rows with all their fields."""
    with suppress(LearnError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        template = learn([(page, rows)])
        records = template.extract(page)
        fields = [field for field, value in rows[0].items() if value]
        if len(fields) == 1 and re.search(r"<(th|dt)\b", str(template)):
            return None  # Each row has its own label, so the rows are one record's fields.
        full = [record for record in records if all(record[field] for field in fields)]
        if len(full) > 1 and all(any(_is_same(row, record) for record in records) for row in rows):
            return template
    return None


def _is_same(row: dict[str, Any], record: dict[str, Any]) -> bool:
    return all(str(value).split() == str(record[field]).split() for field, value in row.items() if value)
