"""Finds where a fence stops a match, if the fence also covers the li, tr or article around its element."""

from ....markup import Page, name_of, tags_named
from .steps import Seek

_HOLDERS = tags_named("li", "tr", "article")


class Barriers:
    """The barriers of one page. A probe's last answer is used again while it holds."""

    __slots__ = ("_known", "_page")

    def __init__(self, page: Page) -> None:
        self._page = page
        # For each probe, its last answer: the cursor, the barrier and the probe's place.
        self._known: dict[Seek, tuple[int, int, int]] = {}

    def before(self, probe: Seek, cursor: int, place: int) -> int:
        """Return where a match from ``cursor`` must stop, for a probe that has landed at ``place``."""
        since, barrier, known_place = self._known.get(probe, (0, -1, -1))
        if known_place != place or not since <= cursor <= barrier:
            barrier = _start_of_holder(self._page, cursor, place)
            self._known[probe] = (cursor, barrier, place)
        return barrier


def _start_of_holder(page: Page, start: int, place: int) -> int:
    """Return where the first li, tr or article opens that holds ``place``; or else ``place`` itself."""
    while tag := page.document.find(_HOLDERS, start, place):
        start = tag.end()
        if not tag["closing"]:
            closing = page.elements.end(name_of(tag), tag, page.document.size)
            if closing is None:
                return tag.start()
            content_end, start = closing
            if content_end > place:
                return tag.start()
    return place
