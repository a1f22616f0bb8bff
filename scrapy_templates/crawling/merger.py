"""Completes list records from their detail pages. Each comes out exactly once, whatever fails."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from scrapy_templates.clues import Found
from scrapy_templates.crawling.belonging import Belongs, DetailPage, is_placeholder
from scrapy_templates.crawling.config.themes import META_KEY, CompiledTheme
from scrapy_templates.crawling.errbacks import MERGE_FAILED, bind_errback
from scrapy_templates.crawling.following import is_too_deep, is_too_long
from scrapy_templates.crawling.hit_items import with_empty_lists
from scrapy_templates.crawling.merges import Merge, next_step, with_steps, with_values
from scrapy_templates.crawling.meta import MERGES, STORED
from scrapy_templates.crawling.reading.hits import Hit, Record
from scrapy_templates.crawling.steps import Lead, Step
from scrapy_templates.crawling.storing import store_clues

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

    from scrapy_templates.crawling.reader import Page, PageReader

logger = logging.getLogger(__name__)


class Merger:
    def __init__(self, reader: PageReader, crawler: Crawler) -> None:
        self._reader = reader
        self._themes = reader.themes
        self._crawler = crawler
        bind_errback(self._themes.spider, MERGE_FAILED, self._failed)

    def output(self, page: Page, response: Response) -> Iterator[Any]:
        """Yield the items that this page completes, and the requests that the others need."""
        merges = self._completed(page, response) if page.merges else list(self._begun(page, response))
        return self._advance(merges, response)

    def _begun(self, page: Page, response: Response) -> Iterator[Merge]:
        theme = page.theme
        if not theme.merge_clues:
            return
        hits = [hit for hit in theme.items.fill_columns(page.hits) if theme.merges(hit)]
        steps = self._steps(theme, [hit.record for hit in hits], response)
        targets = dict.fromkeys(step.theme for each in steps for step in each)
        empty = dict.fromkeys(self._themes.merged_fields(theme, targets))
        for hit, ahead in zip(hits, steps, strict=True):
            shape = theme.items.shape_of(hit)
            if (values := self._values(theme, shape, hit.record, response)) is not None:
                merge = Merge(
                    theme=theme.name, shape=shape, source=response.url, values=values, ahead=[], planned=[]
                )
                yield with_steps(with_values(merge, empty), ahead)

    def _completed(self, page: Page, response: Response) -> list[Merge]:
        hit = next((hit for hit in page.hits if not hit.bogus), None)
        if hit is None:
            why = "it gave no record" if 200 <= response.status < 300 else f"HTTP status {response.status}"
            return self._missed(page.merges, page.theme.name, response.url, why)
        owners, strangers = self._sort_by_belonging(page, response)
        if not owners:
            return strangers
        [steps] = self._steps(page.theme, [hit.record], response)
        empty = dict.fromkeys(self._themes.merged_fields(page.theme, [step.theme for step in steps]))
        for step in self._placeholders(page.theme, hit, steps, response):
            steps.remove(step)
            owners = self._missed(
                owners, step.theme, step.link.url, "its link leads to the page that it is on"
            )
        completed = [
            with_steps(with_values(merge, empty | self._detail(merge, page.theme, hit, response)), steps)
            for merge in owners
        ]
        return completed + strangers

    def _sort_by_belonging(self, page: Page, response: Response) -> tuple[list[Merge], list[Merge]]:
        """Return the waiting records that the page is about, and the others, which go without it."""
        detail = DetailPage(response, page.records)
        owners: list[Merge] = []
        strangers: list[Merge] = []
        for merge in page.merges:
            belongs = detail.belongs_to(merge)
            (strangers if belongs is Belongs.NO else owners).append(merge)
            if belongs is Belongs.PROBABLY:
                self._reader.stats.count(merge["theme"], "doubtful_merges")
                message = "%s redirects to %s, whose first record is merged but may be another one"
                logger.warning(message, detail.asked_url, response.url, extra={"spider": self._themes.spider})
        if detail.is_redirected:
            why = f"it redirects to {response.url}, which does not seem to be this record's page"
        else:
            why = "its link leads back to the list or to the home page"
        return owners, self._missed(strangers, page.theme.name, detail.asked_url, why)

    def _placeholders(
        self, theme: CompiledTheme, hit: Hit, steps: list[Step], response: Response
    ) -> list[Step]:
        """Return the steps from a detail page that come from links such as ``href="#"``."""
        written = [hit.record.get(clue.field) for clue in theme.merge_clues]
        return [
            step
            for step in steps
            # A step to the same page and theme is a circle, which ends by itself.
            if step.theme != theme.name
            and all(is_placeholder(step.link.url, value, response) for value in written)
        ]

    def _detail(self, merge: Merge, theme: CompiledTheme, hit: Hit, response: Response) -> Record:
        """A detail theme with no loader of its own uses the list's."""
        owner = self._themes.by_name.get(merge["theme"])
        if theme.items.has_loader or owner is None:
            values = self._values(theme, theme.items.shape_of(hit), hit.record, response)
        else:
            values = self._values(owner, merge["shape"], hit.record, response)
        if values is None:
            return {}
        self._reader.stats.count(merge["theme"], "merged")
        # A field that a loader adds to every record, such as the page's URL, keeps the list's value.
        return {k: v for k, v in values.items() if k in hit.record or merge["values"].get(k) is None}

    def _values(
        self, theme: CompiledTheme, shape: int | None, record: Record, response: Response
    ) -> Record | None:
        try:
            return self._reader.media.tidied(theme.items.builder(shape).values(record, response), response)
        except Exception as error:
            self._reader.report(
                theme.name, f"Cannot make an item of {record!r} from {response.url}", error, response
            )
            return None

    def _steps(self, theme: CompiledTheme, records: list[Record], response: Response) -> list[list[Step]]:
        steps: list[list[Step]] = [[] for _ in records]
        for clue in theme.merge_clues:
            lead = Lead(clue, theme, self._themes, response)
            try:
                each = [Found()] * len(records) if lead.is_spent else clue.find_in(records, response)
            except Exception as error:
                self._reader.report(
                    theme.name, f"Cannot look for {clue!r} in {response.url}", error, response
                )
                continue
            self._reader.stats.count_links(theme.name, each)
            for ahead, found in zip(steps, each, strict=True):
                ahead.extend(map(lead.step, found.links))
        return steps

    def _advance(self, merges: list[Merge], response: Response) -> Iterator[Any]:
        """Records that go to the same page next share its request."""
        while merges:
            groups: dict[Step, list[Merge]] = {}
            for merge in merges:
                if merge["ahead"]:
                    step, rest = next_step(merge)
                    groups.setdefault(step, []).append(rest)
                else:
                    yield from self._finish(merge, response)
            merges = []
            yield from self._send(groups, response, merges)

    def _send(
        self, groups: dict[Step, list[Merge]], response: Response, missed: list[Merge]
    ) -> Iterator[Any]:
        later = []
        for step, merges in groups.items():
            try:
                request = self._request(step, merges, response)
            except ValueError as error:
                missed += self._missed(merges, step.theme, step.link.url, str(error))
                continue
            if step.later:
                later.append(step.stored(request, response.url, merges))
            else:
                yield request
        if problem := store_clues(later, self._crawler):
            for clue in later:
                missed += self._missed(list(clue.merges), clue.theme, clue.url, f"cannot store it: {problem}")

    def _request(self, step: Step, merges: list[Merge], response: Response) -> Request:
        request = step.request(response)
        if is_too_long(request, self._crawler):
            raise ValueError("its URL is longer than URLLENGTH_LIMIT")
        if not step.later and is_too_deep(response, self._crawler):
            raise ValueError("it is deeper than DEPTH_LIMIT")
        request.meta[MERGES] = merges
        request.errback = getattr(self._themes.spider, MERGE_FAILED)
        if STORED in response.meta:
            request.meta[STORED] = response.meta[STORED]
        return request

    def _failed(self, failure: Any) -> list[Any]:
        request, error = failure.request, failure.value
        if isinstance(error, HttpError):
            response, why = error.response, f"HTTP status {error.response.status}"
        else:
            # This output bypasses the spider middlewares, so further details take the failed one's place.
            response, why = Response(request.url, request=request), f"{type(error).__name__}: {error}"
        merges = self._missed(request.meta.pop(MERGES, []), request.meta[META_KEY], request.url, why)
        request.meta["depth"] = max(request.meta.get("depth", 0) - 1, 0)
        output = list(self._advance(merges, response))
        for each in output:
            if isinstance(each, Request):
                each.meta["depth"] = request.meta["depth"] + 1
        return output

    def _missed(self, merges: list[Merge], theme: str, url: str, why: str) -> list[Merge]:
        for merge in merges:
            self._reader.stats.count(merge["theme"], "unmerged")
            message = 'A record from %s goes without its detail page %.500s (theme "%s"): %s'
            logger.warning(message, merge["source"], url, theme, why, extra={"spider": self._themes.spider})
        # The spider may have lacked this theme when the record was stored.
        target = self._themes.by_name.get(theme)
        empty = dict.fromkeys([*target.fields, *self._themes.merged_fields(target)] if target else ())
        return [with_values(merge, empty) for merge in merges]

    def _list_fields(self, merge: Merge) -> set[str]:
        """The fields that the record's detail pages would fill with lists."""
        theme = self._themes.by_name.get(merge["theme"])
        if theme is None:
            return set()
        details = self._themes.merged_themes(theme, [name for name, _ in merge["planned"]])
        return {field for detail in details for field in detail.items.list_fields}

    def _finish(self, merge: Merge, response: Response) -> Iterator[Any]:
        theme, values = self._themes.by_name.get(merge["theme"]), merge["values"]
        values = self._reader.media.tidied(with_empty_lists(values, self._list_fields(merge)), response)
        try:
            item = dict(values) if theme is None else theme.items.builder(merge["shape"]).make(values)
        except Exception as error:
            what = f"Cannot make an item of {values!r} from {merge['source']}"
            self._reader.report(merge["theme"], what, error, response)
        else:
            yield item
