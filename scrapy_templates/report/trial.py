"""One template or frame, tried on one page."""

from ..frame import Frame
from ..markup import Page, PageLike
from ..template import Template
from ..template.explanations.circumstances import redirect
from .frame_marks import frame_marks
from .marks import Marks
from .template_marks import template_marks


class Trial:
    def __init__(self, extractor: Template | Frame, name: str, page: Page, response: PageLike = None) -> None:
        self.extractor, self.name, self.page = extractor, name, page
        result = extractor.run(page)
        self.records = result.records
        self.near_misses: int = getattr(result, "near_misses", 0)
        self.explanation = extractor.explain(page.text, page.url)
        self._redirect = list(redirect(response, page))

    @property
    def remarks(self) -> str:
        """The explanation, and the redirect by which the page came."""
        return "\n".join(filter(None, [self._of_interest(), *self._redirect]))

    def _of_interest(self) -> str:
        """The explanation, less what is of no interest once there are records."""
        if not self.records or self.near_misses:
            return self.explanation
        text = self.explanation.partition("\nTimes that each opcode")[0]
        return text if "\n" in text else ""

    def marks(self) -> Marks:
        if isinstance(self.extractor, Frame):
            return frame_marks(self.extractor, self.page)
        return template_marks(self.extractor, self.page)
