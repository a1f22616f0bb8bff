"""What a template or a frame finds on a page, in one form, with the ``BOGUS`` attribute applied."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from scrapy.http import Response

from scrapy_templates.filters import Refusals
from scrapy_templates.frame import Frame
from scrapy_templates.markup import Page
from scrapy_templates.template import Extraction, Template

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
    def __init__(self, extractor: Template | Frame, bogus: int) -> None:
        self._extractor = extractor
        self._bogus = bogus
        self._warned: set[str] = set()
        self.may_find_bogus = bool(bogus) or isinstance(extractor, Frame)

    def find(self, response: Response) -> Findings:
        if isinstance(self._extractor, Frame):
            return self._by_frame(self._extractor, response)
        return self._by_template(self._extractor, response)

    def _by_frame(self, frame: Frame, response: Response) -> Findings:
        found = frame.run(response)
        hits = [Hit(hit.record, hit.type, hit.bogus) for hit in found.hits]
        good = [index for index, hit in enumerate(hits) if not hit.bogus]
        excused: set[int] = set()
        for place in self._bogus_places(len(good)):
            hits[good[place]] = hits[good[place]]._replace(bogus=True)
            excused.update(map(id, found.hits[good[place]].refusals))
        refusals = Refusals(refusal for refusal in found.refusals if id(refusal) not in excused)
        return Findings(hits, refusals, found.count, found.next_url)

    def _by_template(self, template: Template, response: Response) -> Findings:
        page, refusals = Page(response), Refusals()
        found = Extraction([], refusals, [])
        matches = list(template.matches(page, 0, len(page.text), found.misses, keeps_logs=False))
        bogus = self._bogus_places(len(matches))
        hits = []
        for place, match in enumerate(matches):
            # That a filter cannot read a header row is no news.
            news = Refusals() if place in bogus else refusals
            hits.append(Hit(match.values or template.record(match, page, news), None, place in bogus))
        refusals.warn(page.url, self._warned)
        return Findings(hits, refusals, near_misses=found.near_misses)

    def _bogus_places(self, count: int) -> range:
        return range(count)[: self._bogus] if self._bogus >= 0 else range(count)[self._bogus :]


def good_records(hits: list[Hit]) -> list[Record]:
    return [hit.record for hit in hits if not hit.bogus]
