"""Says which clue to use where ``Next()`` finds nothing, but the page shows that the list goes on."""

from __future__ import annotations

import logging
from collections import Counter

from scrapy import Spider
from scrapy.http import Response

from scrapy_templates.clues.paging.suggestion import suggest_unlinked
from scrapy_templates.errors import TemplatesError

logger = logging.getLogger(__name__)

# A crawl may have thousands of lists with one page, and each look costs about as much as reading one.
_MOST_LOOKS = 20


class PagingAdvice:
    """Logs at most one line for each theme."""

    def __init__(self, spider: Spider) -> None:
        self._extra = {"spider": spider}
        self._looks: Counter[str] = Counter()

    def consider(self, theme: str, response: Response, count: int) -> None:
        """Look at a list's first page, which has ``count`` records and no next link."""
        if self._looks[theme] >= _MOST_LOOKS:
            return
        self._looks[theme] += 1
        try:
            suggestion = suggest_unlinked(response, count)
        except TemplatesError:  # The page is past a limit, which must not cost it its other links.
            return
        if suggestion is None:
            return
        self._looks[theme] = _MOST_LOOKS
        message = 'Next() finds no link on %s (theme "%s"), but the page shows "%s": use %r'
        if suggestion.is_name_guessed:
            message += ", if that is the site's name for the parameter"
        logger.warning(
            message, response.url, theme, suggestion.evidence, suggestion.clue(), extra=self._extra
        )
