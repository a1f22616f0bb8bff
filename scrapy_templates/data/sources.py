"""What is found in a page: sources of data, broken ones, and the places that hold either."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

from ..markup import Span
from .keys import Keys

Kind = Literal["body", "line", "script", "literal", "JSON.parse", "attribute", "flight", "nuxt"]


class Source(NamedTuple):
    """One decoded piece of data. ``tag_start`` is the "<" of the tag that holds it; 0 in a JSON response."""

    kind: Kind
    span: Span
    tag_start: int
    value: Any


class Broken(NamedTuple):
    """Data that could not be decoded. ``cause`` is a phrase such as "it is cut short"."""

    kind: Kind
    span: Span
    tag_start: int
    cause: str


class Holder:
    """A place that may hold data, such as a script or an attribute. It is decoded at most once."""

    __slots__ = ("_decode", "_decoded", "can_hold", "span")

    def __init__(
        self, span: Span, can_hold: Callable[[Keys], bool], decode: Callable[[], Iterable[Source | Broken]]
    ) -> None:
        self.span = span
        self.can_hold = can_hold
        self._decode = decode
        self._decoded: list[Source | Broken] | None = None

    def decoded(self) -> list[Source | Broken]:
        """What it holds, in page order."""
        if self._decoded is None:
            self._decoded = list(self._decode())
        return self._decoded


def attempt(kind: Kind, span: Span, tag_start: int, read: Callable[[str], Any], text: str) -> Source | Broken:
    """The source that ``read`` makes of a text, or a broken one if it raises ValueError."""
    try:
        return Source(kind, span, tag_start, read(text))
    except ValueError as error:
        return Broken(kind, span, tag_start, str(error))
