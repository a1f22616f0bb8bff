"""Lets a record that several searches find come out once."""

from __future__ import annotations

from collections import Counter

from scrapy.http import Response

from scrapy_templates.crawling.seen import Seen, content_digest, digest


class Repeats:
    """Equal records in one search are different ones, so each is known by its content and its turn."""

    def __init__(self, seen: Seen) -> None:
        self._seen = seen
        self._turns: Counter[tuple[str, str]] = Counter()
        self._turns_on_page: Counter[str] = Counter()

    def is_new(self, record: object, search: str, response: Response, page_content: str = "") -> bool:
        """Note a record, and return whether no other search, run or worker has given it.

        ``page_content`` is a digest of all the page's records, where they are known.
        """
        content = content_digest(record, response)
        if self._seen.is_shared and not self._claim(search, content, self._page(response, page_content)):
            return False
        return self._seen.add(digest(["search", content, self._next_turn(search, content)]))

    def _claim(self, search: str, content: str, page: str) -> bool:
        """Return whether no other run or worker has read this record on this page of the search."""
        place = digest([search, content, page])
        self._turns_on_page[place] += 1
        return self._seen.add(digest(["search place", place, self._turns_on_page[place]]))

    def _page(self, response: Response, page_content: str) -> str:
        """Return what stands for a page of a search in every run."""
        assert response.request is not None
        depth = response.meta.get("depth", 0)
        if not depth:  # Each run sends the search anew, perhaps with a new token and to new results.
            return "first"
        return f"{depth}/{page_content or self._seen.key('', response.request)}"

    def _next_turn(self, search: str, content: str) -> int:
        """Count a record of a search, after the equal ones that other runs and workers have counted."""
        while True:
            self._turns[search, content] += 1
            turn = self._turns[search, content]
            if not self._seen.is_shared or self._seen.add(digest(["search turn", search, content, turn])):
                return turn
