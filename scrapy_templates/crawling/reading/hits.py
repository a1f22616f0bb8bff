"""What a template or a frame finds on a page, in one form, with the ``BOGUS`` attribute applied."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from scrapy.http import Response

from scrapy_templates.extractor import Extractor
from scrapy_templates.filters import Refusals

BOGUS_KEY = "_bogus"

Record = dict[str, Any]


class Hit(NamedTuple):
    record: Record
    type: Callable[..., Any] | None
    bogus: bool


class Findings(NamedTuple):
    hits: list[Hit]
    refusals: Refusals
    total: int | None = None
    next_url: str | None = None
    near_misses: int = 0


class HitFinder:
    def __init__(self, extractor: Extractor, bogus: int) -> None:
        self._extractor = extractor
        self.bogus = bogus
        self.may_find_bogus = bool(bogus) or extractor.traits.may_mark_bogus

    def find(self, response: Response) -> Findings:
        found = self._extractor.run(response, bogus=self.bogus)
        hits = [Hit(hit.record, hit.type, hit.bogus) for hit in found.hits]
        return Findings(hits, found.refusals, found.count, found.next_url, found.near_misses)


def good_records(hits: list[Hit]) -> list[Record]:
    return [hit.record for hit in hits if not hit.bogus]
