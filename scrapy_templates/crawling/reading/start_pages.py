"""Lets a start page's records come out once, though each worker and each resumed run fetches it again."""

from __future__ import annotations

from collections import Counter, defaultdict

from scrapy import Request
from scrapy.http import Response

from scrapy_templates.clues import Info
from scrapy_templates.crawling.config.themes import CompiledTheme
from scrapy_templates.crawling.following.identity import identity_of
from scrapy_templates.crawling.meta import START
from scrapy_templates.crawling.seen import Digests, Seen, content_digest, digest
from scrapy_templates.extractor import Hit


class StartPages:
    """Remembers the records of start pages by their names and links, so a new price is no new record."""

    def __init__(self, seen: Seen) -> None:
        self._seen = seen
        self._marked = Digests()

    def mark(self, request: Request, key: str) -> None:
        """Label a start request so that another run gives the same request the same label."""
        if START in request.meta or not self._seen.is_shared:
            return
        # With another cookie or header, the same URL may list the same products at other prices.
        callback = getattr(request.callback, "__name__", None)
        label = digest([key, callback, request.cb_kwargs, request.cookies, request.headers, request.meta])
        # A spider that sends the same request twice in one run wants both answers.
        request.meta[START] = label if self._marked.add(label) else None

    def claim(self, label: str, content: str) -> bool:
        """Return whether no other run or worker has had this content from this start request.

        Ask this before ``unread``, and leave a page that is refused alone. Two workers that read one page
        at once would share out its records, and the second to finish would drop its share as a repeat.
        """
        return self._seen.add(digest([label, content]))

    def unread(self, label: str, theme: CompiledTheme, hits: list[Hit], response: Response) -> list[Hit]:
        """Note a page's hits, and return those that no other run or worker has read there."""
        link_fields = [clue.field for clue in theme.clues if isinstance(clue, Info)]
        namesakes: defaultdict[str, dict[int, str]] = defaultdict(dict)
        for place, hit in enumerate(hits):
            if not hit.bogus:
                content = theme.givens.without_places(hit.record, response.url)
                unread = theme.givens.unread(hit)
                identity = content_digest(identity_of(content, link_fields, unread), response)
                namesakes[identity][place] = content_digest(content, response)
        new_places: set[int] = set()
        for identity, contents in namesakes.items():
            new_places.update(self._new_places(f"{label}/{identity}", contents))
        return [hit for place, hit in enumerate(hits) if hit.bogus or place in new_places]

    def _new_places(self, identity: str, contents: dict[int, str]) -> list[int]:
        """Return the places of the new records among those that share an identity.

        Some are new only if there are more of them than before.
        """
        added = sum(self._seen.add(digest([identity, turn])) for turn in range(len(contents)))
        turns: Counter[str] = Counter()
        changed = []
        for place, content in contents.items():
            turns[content] += 1
            if self._seen.add(digest([identity, content, turns[content]])):
                changed.append(place)
        if not added:
            return []
        # Fewer have changed than were added only if another worker is reading the page, changed, right now.
        return changed if len(changed) >= added else list(contents)
