"""What all clues have in common."""

from typing import Any, ClassVar

from ..data import is_json_page, markup_in_json
from ..errors import TemplatesError
from ..markup import Page, PageLike
from ..markup.tree import tree_of
from .links import Found
from .selecting import Node, check_selector, select


class Clue:
    """The base of all clues. A clue finds, on a page, the links to go on with.

    A subclass implements ``_find``. If it has arguments of its own, it also implements ``_check`` and
    ``_arguments``.

    Args:
        within: A selector for the part of the page to search. A selector is XPath if it starts
            with ``/``, ``./`` or ``(``, and CSS otherwise.
        theme: The theme of the pages that the links lead to. Without it, ``Pattern`` and ``Info``
            go by each theme's ``match``, and the other clues keep the current theme.
        later: Write the links to the clue store instead of following them.
        limit: How many times in a row to follow the clue. ``Next(limit=2)`` gives three pages.
    """

    # True for a paging clue: without ``theme=``, it leads to another page of the same list.
    pages: ClassVar[bool] = True

    def __init__(
        self,
        *,
        within: str | None = None,
        theme: str | None = None,
        later: bool = False,
        limit: int | None = None,
    ) -> None:
        self.within = within
        self.theme = theme
        self.later = later
        self.limit = limit
        self._checked = False

    def links(self, response: PageLike) -> list[str]:
        """Return the absolute web URLs that the clue finds on a response.

        They are in page order, without fragments, repeats, disabled links or forms to submit.
        """
        return [link.url for link in self.find(response).links if not link.is_form]

    def find(self, response: PageLike) -> Found:
        """Return the links of a response, forms included, and why any others were left out."""
        if not self._checked:
            self.check()
        page = Page(response)
        return self._find_in_json(page, response) if is_json_page(page) else self._find(page, response)

    def check(self) -> None:
        """Raise ``TemplatesError`` if an argument is wrong.

        A crawl calls this at start-up, where the message can name the spider.
        """
        if self.within is not None:
            check_selector(self.within)
        if self.theme is not None and not (isinstance(self.theme, str) and self.theme):
            raise TemplatesError(f"expected a theme's name as theme=, got {self.theme!r}")
        if self.limit is not None and (type(self.limit) is not int or self.limit < 0):
            raise TemplatesError(f"expected a whole number, 0 or more, as limit=, got {self.limit!r}")
        if not isinstance(self.later, bool):
            raise TemplatesError(f"expected True or False as later=, got {self.later!r}")
        self._check()
        self._checked = True

    def _check(self) -> None:
        """Raise ``TemplatesError`` if one of the subclass's own arguments is wrong."""

    def _find(self, page: Page, response: PageLike) -> Found:
        """Search one page. ``response`` is the same page as it was given, and may have a parsed tree."""
        raise NotImplementedError

    def _find_in_json(self, page: Page, response: PageLike) -> Found:
        """Search a JSON response. Its links are those in the strings that hold markup."""
        markup = markup_in_json(page)
        return self._find(Page(markup, page.url), markup)

    def _arguments(self) -> list[Any]:
        """Return the positional arguments, for ``repr``."""
        return []

    def _keywords(self) -> dict[str, Any]:
        """Return the subclass's own keyword arguments, for ``repr``. ``None`` stands for a default."""
        return {}

    def _roots(self, page: Page, response: PageLike) -> list[Node]:
        """Return the nodes that ``within`` selects, or the root of the page's tree."""
        root = root_of(page, response)
        return [root] if self.within is None else select(root, self.within)

    def _in_scope(self, page: Page, response: PageLike) -> Page:
        """Return the markup that ``within`` selects. Without ``within``, no tree is built."""
        if self.within is None:
            return page
        scoped = Page("".join(node.get() for node in self._roots(page, response)), page.url)
        scoped.base = page.base
        return scoped

    def __repr__(self) -> str:
        shown = [repr(argument) for argument in self._arguments()]
        options = {name: getattr(self, name) for name in ("within", "theme", "later", "limit")}
        for name, value in (self._keywords() | options).items():
            if value is not None and value is not False:
                shown.append(f"{name}={value!r}")
        return f"{type(self).__name__}({', '.join(shown)})"


def root_of(page: Page, response: PageLike) -> Node:
    """Return the page's tree, using the one that Scrapy keeps on the response if it can."""
    cached = getattr(response, "selector", None)
    return cached if cached is not None and cached.type != "json" else tree_of(page.text)
