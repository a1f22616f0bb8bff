"""Reads the arguments that the front end sends, and writes places as it takes them."""

from collections.abc import Mapping
from typing import Any, TypeVar

from scrapy_templates.errors import TemplatesError
from scrapy_templates.learning.interactive import Place

Json = dict[str, Any]
T = TypeVar("T", str, int, bool)
_KINDS = {str: "text", int: "a whole number", bool: "true or false"}


class Arguments:
    """An action's arguments. One that is missing, or of the wrong kind, raises ``TemplatesError``."""

    def __init__(self, values: object) -> None:
        if not isinstance(values, Mapping):
            raise TemplatesError("expected an object of arguments")
        self._values = values

    def has(self, name: str) -> bool:
        return self._values.get(name) is not None

    def required(self, name: str, kind: type[T]) -> T:
        value = self._values.get(name)
        if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
            raise TemplatesError(f'expected {_KINDS[kind]} as "{name}"')
        return value

    def optional(self, name: str, kind: type[T]) -> T | None:
        return self.required(name, kind) if self.has(name) else None

    def index(self, name: str) -> int:
        """A number that counts from 0, which is also what a missing one is."""
        if (number := self.optional(name, int) or 0) < 0:
            raise TemplatesError(f'expected 0 or more as "{name}"')
        return number

    def path(self) -> tuple[str | int, ...] | None:
        path = self._values.get("path")
        if path is None:
            return None
        if not (isinstance(path, list) and all(type(step) in (str, int) for step in path)):
            raise TemplatesError('expected a list of keys and indexes as "path"')
        return tuple(path)

    def place(self, page: int) -> Place:
        """The argument ``place``, on the learner's page of this number."""
        if not isinstance(self._values.get("place"), Mapping):
            raise TemplatesError('expected an object as "place"')
        parts = Arguments(self._values["place"])
        start, occurrence = parts.required("start", int), parts.index("occurrence")
        attribute, text = parts.optional("attribute", str), parts.optional("text", str)
        return Place(page, start, attribute, text, occurrence, parts.path())


def place_json(place: Place | None) -> Json | None:
    """A place without its page, and without the parts that it lacks."""
    if place is None:
        return None
    written: Json = {"start": place.start}
    if place.attribute is not None:
        written["attribute"] = place.attribute
    if place.text is not None:
        written |= {"text": place.text, "occurrence": place.occurrence}
    if place.path is not None:
        written["path"] = list(place.path)
    return written


def shortened(text: str, longest: int = 300) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"
