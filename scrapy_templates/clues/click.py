"""The clue for buttons that only work in a browser."""

from importlib.util import find_spec

from ..errors import TemplatesError
from ..markup import Page, PageLike
from .links import Found
from .selecting import check_selector
from .simple import Selecting


class Click(Selecting):
    """The pages behind a next or "load more" button that only works with JavaScript.

    A crawl presses the button in a browser, which needs the ``playwright`` extra. ``links`` returns
    nothing, because a click has no URL.

    Args:
        selector: A CSS selector or an XPath for the button. It must select an element, not text.
        **options: ``within``, ``theme`` and ``limit``, as for ``Clue``. ``later`` is refused.
    """

    def _check(self) -> None:
        for selector in [self.selector] if self.within is None else [self.selector, self.within]:
            check_selector(selector)
            if "::text" in selector or "::attr(" in selector:
                raise TemplatesError(f'"{selector}" selects text, and Click needs an element')
        if self.later:
            raise TemplatesError(
                "a click has no URL to store; put later=True on the clue that leads to this page"
            )
        if find_spec("scrapy_playwright") is None:
            raise TemplatesError(
                'Click needs a browser: run pip install "scrapy-templates[playwright]", then install '
                'Chromium with your package manager or with "playwright install chromium"'
            )

    def _find(self, page: Page, response: PageLike) -> Found:
        return Found()
