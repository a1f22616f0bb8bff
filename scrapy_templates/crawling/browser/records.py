"""Tells the records that a click has brought from those that were there before."""

from __future__ import annotations

from collections import Counter

from scrapy_templates.crawling.config.givens import Givens
from scrapy_templates.crawling.seen import digest
from scrapy_templates.extractor import Hit


class Shown:
    """The records that a browser page has shown.

    Identical records in one view are all kept. A record already seen before a click is dropped.
    """

    def __init__(self) -> None:
        self._most: Counter[str] = Counter()

    def __len__(self) -> int:
        return self._most.total()

    def fresh(self, keys: list[str | None]) -> list[int]:
        """Return the places of the keys that have not been shown yet."""
        places, counts = [], Counter[str]()
        for place, key in enumerate(keys):
            if key is not None:
                counts[key] += 1
                if counts[key] > self._most[key]:
                    places.append(place)
        return places

    def add(self, keys: list[str | None]) -> None:
        """Note the keys of a view as shown."""
        for key, count in Counter(filter(None, keys)).items():
            self._most[key] = max(self._most[key], count)


def keys_of(hits: list[Hit], givens: Givens, url: str) -> list[str | None]:
    """Return a digest for each hit, and ``None`` for a bogus one. A click may change a URL or a position."""
    return [None if hit.bogus else digest(givens.without_places(hit.record, url)) for hit in hits]
