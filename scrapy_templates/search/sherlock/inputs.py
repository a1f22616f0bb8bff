"""The fields that a plugin sends for one page of a search."""

import re
from urllib.parse import parse_qsl, urlsplit

from scrapy_templates.errors import TemplatesError
from scrapy_templates.search.front_end import Fields

from .plugin import InputNext, Plugin

# Stands for the user input's name, which is not known until the plugin has been read.
USER_INPUT = "<input user>"


def page_fields(plugin: Plugin, asked: Fields, pages_read: int) -> Fields:
    fields = _over(tuple((name, value or "") for name, value in plugin.inputs), _named(plugin, asked))
    if (step := plugin.next) is None:
        return fields
    given = dict([*parse_qsl(urlsplit(plugin.action).query), *fields]).get(step.name, "")
    if not pages_read and (given or not step.first):
        return fields
    return _over(fields, [(step.name, str(_first(step, given) + pages_read * step.factor))])


def _named(plugin: Plugin, asked: Fields) -> Fields:
    names = [name for name, value in plugin.inputs if value is None]
    words = [value for name, value in asked if name == USER_INPUT]
    if words and not names:
        raise TemplatesError('the plugin has no input for "query"; mark one, as in <input name="q" user>')
    others = [pair for pair in asked if pair[0] != USER_INPUT]
    return _over(others, [(name, " ".join(words)) for name in names if words])


def _over(fields: Fields, changes: Fields) -> Fields:
    """The fields in their own order, since some engines mind it."""
    changed = {name for name, _ in changes}
    merged = [*(pair for pair in fields if pair[0] not in changed), *changes]
    places = {name: place for place, name in enumerate(dict([*fields, *changes]))}
    return sorted(merged, key=lambda pair: places[pair[0]])


def _first(step: InputNext, given: str) -> int:
    return int(given) if re.fullmatch(r"[0-9]{1,18}", given.strip()) else step.first
