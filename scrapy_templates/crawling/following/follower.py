"""Looks for each of a theme's clues in a page, and sends or stores the requests that they lead to.

The next page is left to ``paging.py``, and the clues that merge to ``merger.py``.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from scrapy import Request
from scrapy.http import Response

from scrapy_templates.clues import Clue, Found, Info, Unlinked
from scrapy_templates.crawling.config.themes import CompiledTheme
from scrapy_templates.crawling.following.hops import Hop, Lead, Ready, StoreClues
from scrapy_templates.crawling.following.paging import Find, PageTurner
from scrapy_templates.crawling.reading.reader import PageReader, Reading
from scrapy_templates.errors import TemplatesError


class Follower:
    """Hands a page's merges to ``merge``, then follows its next link, and then its other links."""

    def __init__(
        self, reader: PageReader, store_clues: StoreClues, merge: Callable[[Reading, Response], Iterator[Any]]
    ) -> None:
        self._reader = reader
        self._merge = merge
        self._store_clues = store_clues
        self._turner = PageTurner(reader.paging, reader.themes, reader.crawler)

    def output(self, reading: Reading, response: Response) -> Iterator[Any]:
        """Yield all that the page's clues lead to: requests, and the items that merges complete."""
        if reading.merges or reading.theme.merge_clues:
            yield from self._merge(reading, response)
        if reading.is_followed and (reading.theme.clues or reading.theme.has_next or reading.total):
            yield from self._requests(reading, response)

    def _requests(self, reading: Reading, response: Response) -> Iterator[Request]:
        """Yield the requests to send now. Clues with ``later=True`` go to the store."""
        theme = reading.theme
        paging: list[Find] = []
        onward: list[Hop] = []
        for find in self._find(reading, response):
            if find.lead.is_paging:
                paging.append(find)
            elif not find.lead.is_spent:
                onward.extend(map(find.lead.hop, find.found.links))
        if paging or theme.has_next or reading.total:
            yield from self._send(theme, self._turner.turn(reading, response, paging, onward), response)
        if onward:
            yield from self._send(theme, self._onward(theme, onward, response), response)

    def _find(self, reading: Reading, response: Response) -> Iterator[Find]:
        """Yield what each clue finds."""
        theme = reading.theme
        onward_links = 0
        for clue in theme.followed_clues:
            try:
                finds = _look_for(clue, reading, response, onward_links)
            except Exception as error:
                self._reader.report(
                    theme.name, f"Cannot look for {clue!r} in {response.url}", error, response
                )
                continue
            self._reader.stats.count_links(theme.name, finds)
            lead = Lead(clue, theme, self._reader.themes, response)
            for found in finds:
                if not lead.is_paging:
                    onward_links += len(found.links)
                yield Find(lead, found)

    def _onward(self, theme: CompiledTheme, hops: list[Hop], response: Response) -> list[Ready]:
        ready = []
        for hop in dict.fromkeys(hops):
            try:
                ready.append(Ready(hop, hop.request(response)))
            except ValueError:
                self._reader.stats.count(theme.name, "malformed_links")
        return ready

    def _send(self, theme: CompiledTheme, ready: list[Ready], response: Response) -> list[Request]:
        """Store the hops that are for later, and return the requests of the others."""
        later = [hop.stored(request, response.url) for hop, request in ready if hop.later]
        if later and (problem := self._store_clues(later)):
            what = f"Cannot store the clues of {response.url}"
            self._reader.report(theme.name, what, TemplatesError(problem), response)
        return [request for hop, request in ready if not hop.later]


def _look_for(clue: Clue, reading: Reading, response: Response, onward_links: int) -> list[Found]:
    """Run one clue. On a page that is read only for its links, those stand in for its records."""
    if isinstance(clue, Info):
        return clue.find_in(reading.records, response)
    if not isinstance(clue, Unlinked):
        return [clue.find(response)]
    if reading.theme.extractor is not None:
        return [clue.find_after(response, len(reading.records))]
    return [clue.find_after(response, onward_links if reading.theme.leads_onward else None)]
