"""Reads ``field=value`` arguments."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from scrapy_templates.template.syntax.lexer import FIELD_NAME


def split_values(arguments: Iterable[str]) -> tuple[list[str], dict[str, Any]]:
    """The other arguments, and the values. A file may have ``=`` in its name."""
    others, pairs = [], []
    for argument in arguments:
        field, equals, value = argument.partition("=")
        if equals and FIELD_NAME.fullmatch(field) and not os.path.exists(argument):
            pairs.append((field, value))
        else:
            others.append(argument)
    return others, record_of(pairs)


def record_of(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """A repeated field is a list, and an empty value is none."""
    grouped: dict[str, list[str]] = {}
    for field, value in pairs:
        grouped.setdefault(field, []).append(value.strip())
    return {
        field: list(filter(None, values)) if len(values) > 1 else values[0] or None
        for field, values in grouped.items()
    }
