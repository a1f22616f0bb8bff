"""A link that a clue has found, with all that following it takes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from scrapy import Request
from scrapy.http import Response

from scrapy_templates.clues import Clue, Link
from scrapy_templates.clues.store import StoredClue
from scrapy_templates.crawling.config.themes import META_KEY, CompiledTheme, Themes
from scrapy_templates.crawling.following import follow
from scrapy_templates.crawling.meta import BY_MATCH, RUN

if TYPE_CHECKING:
    from collections.abc import Sequence

# Cookies do not outlive a crawl, and a proxy's URL may hold a password.
_STORED_META = ("playwright", "playwright_context")


class Step(NamedTuple):
    link: Link
    theme: str
    later: bool = False
    by_match: bool = False
    clue: str = ""
    times: int = 0  # In a row, this one included.

    def request(self, response: Response) -> Request:
        meta: dict[str, Any] = {META_KEY: self.theme, RUN: [self.clue, self.times]}
        return follow(response, self.link, meta | ({BY_MATCH: True} if self.by_match else {}))

    def stored(self, request: Request, source: str, merges: Sequence[Any] = ()) -> StoredClue:
        # The request has encoded the URL in its page's charset, which the store does not keep.
        link = self.link._replace(url=request.url)
        rendering = {key: request.meta[key] for key in _STORED_META if key in request.meta}
        return StoredClue(request.url, self.theme, source, link, list(merges), rendering)


class Lead:
    """One clue on one page."""

    def __init__(self, clue: Clue, theme: CompiledTheme, themes: Themes, response: Response) -> None:
        self.clue, self._theme, self._themes = clue, theme, themes
        self._name = f"{theme.name}/{theme.clues.index(clue)}"
        previous, times = response.meta.get(RUN, ("", 0))
        self._times: int = times if previous == self._name else 0

    @property
    def is_paging(self) -> bool:
        return self.clue.pages and self.clue.theme in (None, self._theme.name)

    @property
    def is_spent(self) -> bool:
        return self.clue.limit is not None and self._times >= self.clue.limit

    def step(self, link: Link) -> Step:
        by_match = self.clue.theme is None and not self.clue.pages
        matching = self._themes.matching(link.url) if by_match else None
        theme = self.clue.theme or (matching or self._theme).name
        return Step(link, theme, self.clue.later, by_match, self._name, self._times + 1)
