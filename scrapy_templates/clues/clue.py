"""What all clues have in common."""

from typing import Any, ClassVar

from ..errors import TemplatesError
from ..markup import Page, PageLike
from .links import Found
from .selecting import Node, check_selector, select, tree_of


class Clue:
    """``within`` scopes the search, ``theme`` names the target's theme, ``later`` sends the links to the
    clue store, and ``limit`` is how many times in a row the clue is followed.
    """

    # Whether, with no theme, it leads to another page of the same list.
    pages: ClassVar[bool] = True

    def __init__(
        self,
        *,
        within: str | None = None,
        theme: str | None = None,
        later: bool = False,
        limit: int | None = None,
    ) -> None:
        self.within, self.theme, self.later, self.limit = within, theme, later, limit
        self._checked = False

    def links(self, response: PageLike) -> list[str]:
        """The absolute web URLs that the clue finds, in page order, without fragments or repeats."""
        return [link.url for link in self.find(response).links if not link.is_form]

    def find(self, response: PageLike) -> Found:
        if not self._checked:
            self.check()
        return self._find(Page(response), response)

    def check(self) -> None:
        """Raise TemplatesError for a wrong argument. A crawl calls this at start-up, to name the spider."""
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
        pass

    def _find(self, page: Page, response: PageLike) -> Found:
        raise NotImplementedError

    def _arguments(self) -> list[Any]:
        return []

    def _roots(self, page: Page, response: PageLike) -> list[Node]:
        """The parts of the page's tree that are in scope."""
        root = root_of(page, response)
        return [root] if self.within is None else select(root, self.within)

    def _in_scope(self, page: Page, response: PageLike) -> Page:
        """The markup that is in scope. Only ``within`` needs a tree."""
        if self.within is None:
            return page
        scoped = Page("".join(node.get() for node in self._roots(page, response)), page.url)
        scoped.base = page.base
        return scoped

    def __repr__(self) -> str:
        options = {name: getattr(self, name) for name in ("within", "theme", "later", "limit")}
        given = [
            f"{name}={value!r}" for name, value in options.items() if value is not None and value is not False
        ]
        return f"{type(self).__name__}({', '.join([*map(repr, self._arguments()), *given])})"


def root_of(page: Page, response: PageLike) -> Node:
    cached = getattr(response, "selector", None)
    return cached if cached is not None and cached.type != "json" else tree_of(page.text)
