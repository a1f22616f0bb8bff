"""Says where a value is in a page's data. Readers keep no paths: one is worked out when it is asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...data import Source, data_in
from ...extractor import DataPath
from ...markup import Page, Span


class Place(NamedTuple):
    """A value as it was reached from ``source``: ``holder[key]``, or with no key ``holder`` itself."""

    places: "Places"
    source: Source
    holder: Any
    key: str | int | None = None

    def address(self) -> "Address":
        return self.places.address(self)

    @property
    def value(self) -> Any:
        return self.holder if self.key is None else self.holder[self.key]


class Address(NamedTuple):
    """The source in which a value is written, and the way to it there."""

    source: Source
    path: DataPath


class Places:
    """Knows what holds each array and object of the sources that it has been asked about."""

    def __init__(self, page: Page, spend: Callable[[int], None]) -> None:
        self._page, self._spend = page, spend
        # By the id of an array or object. A shared one is at its first place in its source.
        self._holders: dict[int, Place] = {}
        self._has_linked_nodes = False

    def address(self, place: Place) -> Address:
        """Return where a value is written. An ``@id`` may have led there from another source."""
        if id(place.holder) not in self._holders:
            self._add(place.source)
        if id(place.holder) not in self._holders and not self._has_linked_nodes:
            self._has_linked_nodes = True
            for source in data_in(self._page, 0, len(self._page.text), [{"@id"}]):
                self._add(source)

        backwards = [] if place.key is None else [place.key]
        outer = self._holders.get(id(place.holder))
        while outer and outer.key is not None:
            backwards.append(outer.key)
            outer = self._holders[id(outer.holder)]
        self._spend(len(backwards) // 8)
        return Address((outer or place).source, tuple(reversed(backwards)))

    def _add(self, source: Source) -> None:
        waiting = [Place(self, source, source.value)]
        while waiting:
            place = waiting.pop()
            value = place.value
            if not isinstance(value, dict | list) or id(value) in self._holders:
                continue
            self._holders[id(value)] = place
            keys = value if isinstance(value, dict) else range(len(value))
            for key in reversed(keys):
                if isinstance(value[key], dict | list):
                    waiting.append(Place(self, source, value, key))


@dataclass(frozen=True, slots=True)
class DataMiss:
    """A near miss: a member that gave nothing, in an array where others gave records.

    Data that is broken and may have held a record is one too, if other data gave records.
    """

    place: Place
    # The offset in the template of the pattern that it was tried with.
    template_offset: int
    is_broken: bool = False
    # It does fit, but an earlier member of its array was taken, where the template lacks a pair of brackets.
    is_passed_over: bool = False

    @property
    def start(self) -> int:
        return self.place.source.span[0]

    @property
    def span(self) -> Span:
        return self.place.address().source.span

    @property
    def path(self) -> DataPath:
        return self.place.address().path
