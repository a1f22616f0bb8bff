"""Completes list records from their detail pages. Each comes out exactly once, whatever fails."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from typing import Any

from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from scrapy_templates.clues import Found, Link
from scrapy_templates.crawling.callbacks import bind_method
from scrapy_templates.crawling.config.themes import CompiledTheme
from scrapy_templates.crawling.following.belonging import Belongs, DetailPage, is_placeholder
from scrapy_templates.crawling.following.hops import Hop, Lead, StoreClues, is_too_deep, is_too_long
from scrapy_templates.crawling.meta import MERGE_FAILED, MERGES, STORED, THEME, Detail, Merge
from scrapy_templates.crawling.reading.items import with_empty_lists
from scrapy_templates.crawling.reading.reader import PageReader, Reading
from scrapy_templates.extractor import Hit, Record

logger = logging.getLogger(__name__)


class Merger:
    """Sends each list record through its detail pages, in the meta of their requests."""

    def __init__(self, reader: PageReader, store_clues: StoreClues) -> None:
        self._reader = reader
        self._themes = reader.themes
        self._crawler = reader.crawler
        self._store_clues = store_clues
        bind_method(self._themes.spider, MERGE_FAILED, self._failed)

    def output(self, reading: Reading, response: Response) -> Iterator[Any]:
        """Yield the items that this page completes, and the requests that the others need."""
        merges = (
            self._completed(reading, response) if reading.merges else list(self._begun(reading, response))
        )
        return self._advance(merges, response)

    def _begun(self, reading: Reading, response: Response) -> Iterator[Merge]:
        """Start a merge for each record of a list page."""
        theme = reading.theme
        hits = [hit for hit in theme.items.fill_columns(reading.hits) if theme.merges(hit)]
        hops = self._hops(theme, [hit.record for hit in hits], response)
        targets = dict.fromkeys(hop.theme for each in hops for hop in each)
        empty = dict.fromkeys(self._themes.merged_fields(theme, targets))
        for hit, ahead in zip(hits, hops, strict=True):
            shape = theme.items.shape_of(hit)
            if (values := self._values(theme, shape, hit.record, response)) is not None:
                merge = Merge(
                    theme=theme.name, shape=shape, source=response.url, values=values, ahead=[], planned=[]
                )
                merge = _with_unread(_with_values(merge, empty), theme.givens.unread(hit))
                yield _with_hops(merge, ahead)

    def _completed(self, reading: Reading, response: Response) -> list[Merge]:
        """Add a detail page's first record to each merge that waited for it."""
        hit = next((hit for hit in reading.hits if not hit.bogus), None)
        if hit is None:
            why = "it gave no record" if 200 <= response.status < 300 else f"HTTP status {response.status}"
            return self._missed(reading.merges, reading.theme.name, response.url, why)
        owners, strangers = self._sort_by_belonging(reading, response)
        if not owners:
            return strangers
        [hops] = self._hops(reading.theme, [hit.record], response)
        empty = dict.fromkeys(self._themes.merged_fields(reading.theme, [hop.theme for hop in hops]))
        for hop in self._placeholders(reading.theme, hit, hops, response):
            hops.remove(hop)
            owners = self._missed(owners, hop.theme, hop.link.url, "its link leads to the page that it is on")
        completed = []
        for merge in owners:
            values = empty | self._detail(merge, reading.theme, hit, response)
            completed.append(_with_hops(_with_detail(merge, values, reading.theme, hit), hops))
        return completed + strangers

    def _sort_by_belonging(self, reading: Reading, response: Response) -> tuple[list[Merge], list[Merge]]:
        """Return the waiting records that the page is about, and the others, which go without it."""
        stated = [reading.theme.givens.stated(hit) for hit in reading.hits if not hit.bogus]
        detail = DetailPage(response, stated)
        owners: list[Merge] = []
        strangers: list[Merge] = []
        for merge in reading.merges:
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
        return owners, self._missed(strangers, reading.theme.name, detail.asked_url, why)

    def _placeholders(self, theme: CompiledTheme, hit: Hit, hops: list[Hop], response: Response) -> list[Hop]:
        """Return the hops from a detail page that come from links such as ``href="#"``."""
        written = [hit.record.get(clue.field) for clue in theme.merge_clues]
        placeholders = []
        for hop in hops:
            if hop.theme == theme.name:  # A hop to the same page and theme is a circle, which ends by itself.
                continue
            if all(is_placeholder(hop.link.url, value, response) for value in written):
                placeholders.append(hop)
        return placeholders

    def _detail(self, merge: Merge, theme: CompiledTheme, hit: Hit, response: Response) -> Record:
        """Return the values that a detail page adds. A detail theme with no loader uses the list's."""
        owner = self._themes.by_name.get(merge["theme"])
        if theme.items.has_loader or owner is None:
            values = self._values(theme, theme.items.shape_of(hit), hit.record, response)
        else:
            values = self._values(owner, merge["shape"], hit.record, response)
        if values is None:
            return {}
        self._reader.stats.count(merge["theme"], "merged")
        # A field that a loader adds to every record, such as the page's URL, keeps the list's value.
        listed = merge["values"]
        return {
            name: value for name, value in values.items() if name in hit.record or listed.get(name) is None
        }

    def _values(
        self, theme: CompiledTheme, shape: int | None, record: Record, response: Response
    ) -> Record | None:
        """Return a record's values after its loader, or report the error and return ``None``."""
        try:
            return self._reader.media.tidied(theme.items.builder(shape).values(record, response), response)
        except Exception as error:
            self._reader.report(
                theme.name, f"Cannot make an item of {record!r} from {response.url}", error, response
            )
            return None

    def _hops(self, theme: CompiledTheme, records: list[Record], response: Response) -> list[list[Hop]]:
        """Return the hops to the detail pages of each record."""
        hops: list[list[Hop]] = [[] for _ in records]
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
            for ahead, found in zip(hops, each, strict=True):
                ahead.extend(map(lead.hop, found.links))
        return hops

    def _advance(self, merges: list[Merge], response: Response) -> Iterator[Any]:
        """Yield each finished merge's item, and a request for each detail page that others go to next."""
        while merges:
            groups: dict[Hop, list[Merge]] = {}
            for merge in merges:
                if merge["ahead"]:
                    hop, rest = _next_hop(merge)
                    groups.setdefault(hop, []).append(rest)
                else:
                    yield from self._finish(merge, response)
            merges = []
            yield from self._send(groups, response, merges)

    def _send(self, groups: dict[Hop, list[Merge]], response: Response, missed: list[Merge]) -> Iterator[Any]:
        """Request or store each hop. Merges that must go without theirs are added to ``missed``."""
        later = []
        for hop, merges in groups.items():
            try:
                request = self._request(hop, merges, response)
            except ValueError as error:
                missed += self._missed(merges, hop.theme, hop.link.url, str(error))
                continue
            if hop.later:
                later.append(hop.stored(request, response.url, merges))
            else:
                yield request
        if later and (problem := self._store_clues(later)):
            for clue in later:
                missed += self._missed(list(clue.merges), clue.theme, clue.url, f"cannot store it: {problem}")

    def _request(self, hop: Hop, merges: list[Merge], response: Response) -> Request:
        """Return the hop's request, or raise ``ValueError`` if Scrapy would drop it unannounced."""
        request = hop.request(response)
        if is_too_long(request, self._crawler):
            raise ValueError("its URL is longer than URLLENGTH_LIMIT")
        if not hop.later and is_too_deep(response, self._crawler):
            raise ValueError("it is deeper than DEPTH_LIMIT")
        request.meta[MERGES] = merges
        request.errback = getattr(self._themes.spider, MERGE_FAILED)
        if STORED in response.meta:
            request.meta[STORED] = response.meta[STORED]
        return request

    def _failed(self, failure: Any) -> list[Any]:
        """The errback of a detail page: its records go on without it."""
        request, error = failure.request, failure.value
        if isinstance(error, HttpError):
            response, why = error.response, f"HTTP status {error.response.status}"
        else:
            # This output bypasses the spider middlewares, so further details take the failed one's place.
            response, why = Response(request.url, request=request), f"{type(error).__name__}: {error}"
        merges = self._missed(request.meta.pop(MERGES, []), request.meta[THEME], request.url, why)
        request.meta["depth"] = max(request.meta.get("depth", 0) - 1, 0)
        output = list(self._advance(merges, response))
        for each in output:
            if isinstance(each, Request):
                each.meta["depth"] = request.meta["depth"] + 1
        return output

    def _missed(self, merges: list[Merge], theme: str, url: str, why: str) -> list[Merge]:
        """Warn that records go without a detail page, and return them with that page's fields empty."""
        for merge in merges:
            self._reader.stats.count(merge["theme"], "unmerged")
            message = 'A record from %s goes without its detail page %.500s (theme "%s"): %s'
            logger.warning(message, merge["source"], url, theme, why, extra={"spider": self._themes.spider})
        # The spider may have lacked this theme when the record was stored.
        target = self._themes.by_name.get(theme)
        empty = dict.fromkeys([*target.fields, *self._themes.merged_fields(target)] if target else ())
        return [_with_values(merge, empty) for merge in merges]

    def _list_fields(self, merge: Merge) -> set[str]:
        """The fields that the record's detail pages would fill with lists."""
        theme = self._themes.by_name.get(merge["theme"])
        if theme is None:
            return set()
        details = self._themes.merged_themes(theme, [name for name, _ in merge["planned"]])
        return {field for detail in details for field in detail.items.list_fields}

    def _finish(self, merge: Merge, response: Response) -> Iterator[Any]:
        """Yield the item of a record that has no detail page left."""
        theme, values = self._themes.by_name.get(merge["theme"]), merge["values"]
        values = self._reader.media.tidied(with_empty_lists(values, self._list_fields(merge)), response)
        try:
            item = dict(values) if theme is None else theme.items.builder(merge["shape"]).make(values)
        except Exception as error:
            what = f"Cannot make an item of {values!r} from {merge['source']}"
            self._reader.report(merge["theme"], what, error, response)
        else:
            yield item


def _with_hops(merge: Merge, hops: list[Hop]) -> Merge:
    """Return the merge with more detail pages ahead. A detail page's own come before the list's."""
    planned, details = list(merge["planned"]), []
    for hop in hops:
        visit = [hop.theme, hop.link.url]
        if visit not in planned:
            planned.append(visit)
            details.append(
                Detail(
                    url=hop.link.url,
                    theme=hop.theme,
                    later=hop.later,
                    by_match=hop.by_match,
                    clue=hop.clue,
                    times=hop.times,
                )
            )
    return {**merge, "ahead": details + merge["ahead"], "planned": planned}


def _next_hop(merge: Merge) -> tuple[Hop, Merge]:
    """Return the next detail page, and the merge without it."""
    first, *rest = merge["ahead"]
    hop = Hop(
        Link(first["url"]), first["theme"], first["later"], first["by_match"], first["clue"], first["times"]
    )
    return hop, {**merge, "ahead": rest}


def _with_detail(merge: Merge, values: Record, theme: CompiledTheme, hit: Hit) -> Merge:
    """Return the merge with the values of a detail page's hit. A default replaces no value of the list's."""
    known = merge["values"]
    kept = {name for name in hit.defaulted if known.get(name) not in (None, [])}
    values = {name: value for name, value in values.items() if name not in kept}
    filled = {name for name, value in values.items() if value not in (None, [])}
    unread = (set(merge.get("unread", ())) - filled) | (theme.givens.unread(hit) & filled)
    return _with_unread(_with_values(merge, values), unread)


def _with_unread(merge: Merge, fields: set[str]) -> Merge:
    """Return the merge with the names of the fields that must not be taken for the record's name."""
    return {**merge, "unread": sorted(fields)} if fields or "unread" in merge else merge


def _with_values(merge: Merge, values: Record) -> Merge:
    """Return the merge with more values. The new ones win, unless they are ``None`` or ``[]``."""
    merged = dict(merge["values"])
    for name, value in values.items():
        if value not in (None, []) or merged.get(name) is None:
            merged[name] = value
    return {**merge, "values": merged}
