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

    def is_new(self, record: object, search: str, response: Response) -> bool:
        """Note a record, and return whether no other search has given it."""
        content = content_digest(record, response)
        self._turns[search, content] += 1
        return self._seen.add(digest(["search", content, self._turns[search, content]]))
