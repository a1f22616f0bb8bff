"""Tries a piece of JSON on a page, with the matcher's own readers but without a search of all its data."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from scrapy_templates.errors import LimitError
from scrapy_templates.filters import Refusals
from scrapy_templates.learning.data.places import PageData, Place
from scrapy_templates.template import Template
from scrapy_templates.template.json.compiler import compile_reader
from scrapy_templates.template.json.run import DataRun
from scrapy_templates.template.json.values import NOTES
from scrapy_templates.template.syntax.json_nodes import JsonObject


class Fit(NamedTuple):
    """An object that a pattern fits, and the values that it gives."""

    place: Place
    values: dict[str, Any]


class _Trial(DataRun):
    """A run that uses the index's linked nodes, since finding them takes a walk through all the data."""

    def __init__(self, data: PageData) -> None:
        super().__init__(data.page, traces=False)
        self._linked = data.linked


def fits(data: PageData, pattern: JsonObject, places: Iterable[Place] | None = None) -> Iterator[Fit]:
    """The objects that a pattern fits, of ``places`` or of the page. An ``<anywhere>`` takes the first."""
    if places is None:
        required = [member.key for member in pattern.members if not member.optional]
        places = min((data.objects_by_key.get(key, []) for key in required), key=len, default=data.objects)
    reader = compile_reader(pattern, "")
    run = _Trial(data)
    for place in places:
        values: dict[str, Any] = {}
        run.source = place.source
        try:
            is_fit = reader.read(place.value, place.value, None, values, run)
        except LimitError:  # It captures data that holds itself, which nobody has shown as a value.
            return
        if is_fit:
            values.pop(NOTES, None)
            yield Fit(place, values)


def records_on(template: Template, data: PageData) -> list[dict[str, Any]]:
    """A template's records. Unlike ``extract``, it logs no value that a filter refuses."""
    return [match.record(Refusals()) for match in template.find(data.page, 0, len(data.page.text))]
