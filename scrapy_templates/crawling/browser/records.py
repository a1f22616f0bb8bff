"""Tells the records that a click has brought from those that were there before."""

from __future__ import annotations

from collections import Counter

from scrapy.http import Response

from scrapy_templates.crawling.digests import digest
from scrapy_templates.crawling.reading.hits import Findings, Hit

# The places, among a response's hits, of those that have not come out yet.
FRESH_KEY = "_template_fresh"


def only_fresh(found: Findings, response: Response) -> Findings:
    places = response.meta[FRESH_KEY]
    return found._replace(hits=[found.hits[place] for place in places if place < len(found.hits)])


class Shown:
    """Equal records that stand on the page together are several; at different times, they are one."""

    def __init__(self) -> None:
        self._most: Counter[str] = Counter()

    def __len__(self) -> int:
        return self._most.total()

    def fresh(self, keys: list[str | None]) -> list[int]:
        places, counts = [], Counter[str]()
        for place, key in enumerate(keys):
            if key is not None:
                counts[key] += 1
                if counts[key] > self._most[key]:
                    places.append(place)
        return places

    def add(self, keys: list[str | None]) -> None:
        for key, count in Counter(filter(None, keys)).items():
            self._most[key] = max(self._most[key], count)


def keys_of(hits: list[Hit]) -> list[str | None]:
    return [None if hit.bogus else digest(hit.record) for hit in hits]
