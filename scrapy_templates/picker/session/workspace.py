"""The themes and pages of a session, which of them is shown, and the steps that can be undone."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from scrapy_templates.crawling.config.themes import DEFAULT
from scrapy_templates.errors import TemplatesError
from scrapy_templates.filters import UserFilters
from scrapy_templates.picker.session.pages import OpenPage
from scrapy_templates.picker.session.themes import OpenTheme, ThemeState
from scrapy_templates.saving import FetchedPage

MOST_PAGES = 100


class _Step(NamedTuple):
    """The themes on one side of a change, and the page on which the change was made."""

    states: dict[OpenTheme, ThemeState]
    page: OpenPage | None


class Workspace:
    """The first theme is the one that the spider starts with. Undo leaves the pages as they are."""

    def __init__(self, filters: UserFilters | None) -> None:
        self.filters = filters
        self.themes = [OpenTheme(DEFAULT, filters)]
        self.theme = self.themes[0]
        self.pages: list[OpenPage] = []
        # The themes that the spider's files have. A new theme cannot take one of these names.
        self.saved_names: set[str] = set()
        self._last_shown: dict[OpenTheme, OpenPage] = {}
        self._past: list[_Step] = []
        self._undone: list[_Step] = []
        # The theme whose template was typed in by the last step. More typing belongs to that step.
        self._typed_in: OpenTheme | None = None

    @property
    def start(self) -> OpenTheme:
        return self.themes[0]

    @property
    def shown_page(self) -> OpenPage | None:
        return self._last_shown.get(self.theme) or next(iter(self.theme.pages), None)

    @property
    def page(self) -> OpenPage:
        """The page that is shown. Raise if there is none."""
        if self.shown_page is None:
            raise TemplatesError("there is no page yet; add a URL")
        return self.shown_page

    def named(self, name: str) -> OpenTheme:
        for theme in self.themes:
            if theme.name == name:
                return theme
        raise TemplatesError(f'there is no theme "{name}"')

    def parent_of(self, theme: OpenTheme) -> OpenTheme | None:
        """The theme whose records this one completes."""
        for other in self.themes:
            if other is not theme and any(detail.theme == theme.name for detail in other.links.details):
                return other
        return None

    def page_with(self, page_id: int) -> OpenPage:
        if not 0 <= page_id < len(self.pages):
            raise TemplatesError(f"there is no page {page_id}")
        return self.pages[page_id]

    def add_page(self, theme: OpenTheme, fetched: FetchedPage) -> OpenPage:
        """Return the new page, or the theme's own if it has this one already."""
        for page in theme.pages:
            known = page.fetched.response
            if known.url == fetched.response.url and known.body == fetched.response.body:
                return page
        if len(self.pages) >= MOST_PAGES:
            raise TemplatesError(f"the picker holds at most {MOST_PAGES} pages")
        self.pages.append(theme.add_page(fetched, len(self.pages)))
        return self.pages[-1]

    def show(self, page: OpenPage) -> None:
        for theme in self.themes:
            if page in theme.pages:
                self.theme, self._last_shown[theme] = theme, page
                return
        raise TemplatesError("that page belongs to a theme that was removed")

    def unlink(self, theme: OpenTheme, field: str) -> None:
        """Stop following a field's links. Their theme goes too, unless other links lead to it."""
        gone = {detail.theme for detail in theme.links.details if detail.field == field}
        kept = tuple(detail for detail in theme.links.details if detail.field != field)
        theme.links = replace(theme.links, details=kept)
        for other in self.themes[1:]:
            if other.name in gone and other in self.themes and not self.parent_of(other):
                self.themes.remove(other)
                for detail in other.links.details:
                    self.unlink(other, detail.field)
        if self.theme not in self.themes:
            self.theme = theme if theme in self.themes else self.start

    @contextmanager
    def step(self, is_typing: bool = False) -> Iterator[None]:
        """What is changed inside is one step to undo. If it raises, nothing has changed."""
        before, theme, names = self._now(self.shown_page), self.theme, self.theme.field_names
        try:
            yield
        except Exception:
            self._go_to(before)
            raise
        theme.follow_rename(names)
        if self._now(None).states != before.states:
            if not (is_typing and self._typed_in is theme):
                self._past.append(before)
            self._undone.clear()
            self._typed_in = theme if is_typing else None

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> None:
        self._travel(self._past, self._undone)

    def redo(self) -> None:
        self._travel(self._undone, self._past)

    def _travel(self, source: list[_Step], way_back: list[_Step]) -> None:
        if source:
            step = source.pop()
            way_back.append(self._now(step.page))
            self._go_to(step)
            self._typed_in = None

    def _now(self, page: OpenPage | None) -> _Step:
        return _Step({theme: theme.state for theme in self.themes}, page)

    def _go_to(self, step: _Step) -> None:
        self.themes = list(step.states)
        for theme, state in step.states.items():
            if theme.state != state:
                theme.state = state
        if step.page and any(step.page in theme.pages for theme in self.themes):
            self.show(step.page)
        elif self.theme not in self.themes:
            self.theme = self.start
