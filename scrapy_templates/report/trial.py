"""One template or frame, tried on one page."""

from ..extractor import Extractor
from ..markup import Page, PageLike
from .marks import Marks, marks_of


class Trial:
    """Runs an extractor on a page, and keeps what ``scrapy templates try`` and the report show.

    ``name`` is the page's. ``response`` is the page as it was given, which may know of a redirect.
    """

    def __init__(self, extractor: Extractor, name: str, page: Page, response: PageLike = None) -> None:
        self.extractor = extractor
        self.name = name
        self.page = page
        result = extractor.run(page)
        self.records = result.records
        self.near_misses = result.near_misses
        # The explanation; empty if there is nothing to say but how many records there are.
        self.remarks = extractor.remarks(page.text if response is None else response, page.url)

    def marks(self) -> Marks:
        """Return what to draw on the page. This runs the extractor again, with spans."""
        return marks_of(self.extractor.run(self.page, spans=True), self.page.text)
