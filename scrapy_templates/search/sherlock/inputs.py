"""The fields that a plugin sends for one page of a search."""

import re
from urllib.parse import parse_qsl, urlsplit

from scrapy_templates.errors import TemplatesError
from scrapy_templates.search.front_end import Fields

from .plugin import Plugin

# Stands for the user input's name, which is not known until the plugin has been read.
USER_INPUT = "<input user>"


def page_fields(plugin: Plugin, asked: Fields, pages_read: int) -> Fields:
    """Return the plugin's inputs, changed by the fields that were ``asked`` and set to the next page."""
    inputs = [(name, value or "") for name, value in plugin.inputs]
    fields = _changed(inputs, _with_user_input_named(plugin, asked))
    paging = plugin.next
    if paging is None:
        return fields
    # The action's URL, an input or the user may already say where to start.
    sent = dict([*parse_qsl(urlsplit(plugin.action).query), *fields])
    given = sent.get(paging.name, "")
    if pages_read == 0 and (given or not paging.first):
        return fields
    first = int(given) if re.fullmatch(r"[0-9]{1,18}", given.strip()) else paging.first
    return _changed(fields, [(paging.name, str(first + pages_read * paging.factor))])


def _with_user_input_named(plugin: Plugin, asked: Fields) -> Fields:
    """Put the names of the plugin's user inputs in place of ``USER_INPUT``."""
    words = [value for name, value in asked if name == USER_INPUT]
    others = [(name, value) for name, value in asked if name != USER_INPUT]
    user_inputs = []
    if words:
        user_inputs = [(name, " ".join(words)) for name, value in plugin.inputs if value is None]
        if not user_inputs:
            raise TemplatesError('the plugin has no input for "query"; mark one, as in <input name="q" user>')
    return _changed(others, user_inputs)


def _changed(fields: Fields, changes: Fields) -> Fields:
    """Replace or add fields. They keep their order, since some engines mind it."""
    values: dict[str, list[str]] = {}
    for name, value in fields:
        values.setdefault(name, []).append(value)
    for name, _ in changes:
        values[name] = []
    for name, value in changes:
        values[name].append(value)

    merged = []
    for name, own_values in values.items():
        merged += [(name, value) for value in own_values]
    return merged
