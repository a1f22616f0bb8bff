"""A page that is open in the picker, and what to tell the user before they pick from it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from scrapy.http import TextResponse

from scrapy_templates.clues.paging.suggestion import Suggestion, suggest_paging
from scrapy_templates.data import Source, data_in, is_json_page
from scrapy_templates.learning.page.tree import Tree
from scrapy_templates.markup import text_of
from scrapy_templates.saving import FetchedPage

# A page with scripts and fewer letters than this is taken for a shell that the scripts fill.
_FEW_LETTERS = 200
# A header and a footer have up to so many. Such a page is a shell if it has much data, or an empty app.
_FRAME_LETTERS = 1500
_MUCH_DATA = 2000
_APP_IDS = ("app", "root", "__next", "__nuxt")
_NOT_SHOWN = ("title", "noscript")


class Hint(NamedTuple):
    kind: Literal["scripts", "data", "nothing"]
    text: str


@dataclass(eq=False)
class OpenPage:
    """``id`` counts all of a session's pages, and ``number`` those of one theme's learner."""

    id: int
    number: int
    fetched: FetchedPage
    # The response without the secrets of a login. This is what is shown, and learned from.
    response: TextResponse
    tree: Tree
    # Whether the user named it, as against following a link to it.
    is_given: bool = False
    _suggestions: dict[int, Suggestion | None] = field(default_factory=dict)

    @property
    def url(self) -> str:
        return self.response.url

    @cached_property
    def title(self) -> str:
        return next((text_of(node.markup) for node in self.tree.nodes if node.name == "title"), "")

    @cached_property
    def is_json(self) -> bool:
        return is_json_page(self.tree.page)

    @cached_property
    def sources(self) -> list[Source]:
        """The JSON in the page."""
        return [each for each in data_in(self.tree.page, 0, len(self.tree.page.text)) if each.value]

    def paging_suggestion(self, count: int) -> Suggestion | None:
        """The paging clue that suits it, if it has so many records."""
        if count not in self._suggestions:
            self._suggestions[count] = suggest_paging(self.fetched.response, count)
        return self._suggestions[count]

    def hint(self, is_rendered: bool) -> Hint | None:
        """Why the page may show less than the user expects, and what to do then."""
        if self.is_json:
            return None if self.sources else Hint("nothing", "This JSON is empty. Add another URL.")
        letters, names = self._shown_letters, self._tag_names
        data_size = sum(source.span[1] - source.span[0] for source in self.sources)
        is_bare = letters < _FEW_LETTERS or (letters < _FRAME_LETTERS and self._has_empty_app)
        is_shell = is_bare and "script" in names and not is_rendered
        if self.sources and (is_shell or (letters < _FRAME_LETTERS and data_size > _MUCH_DATA)):
            advice = "" if is_rendered else " If it is not there, start the picker again with --render."
            return Hint("data", f"Most of this page is JSON for its scripts. Look in the Data tab.{advice}")
        if is_shell:
            advice = "Start the picker again with --render, or add the URL of the JSON that it loads."
            return Hint("scripts", f"This page looks empty without its scripts. {advice}")
        if not (letters or self.sources or names & {"img", "a"}):
            return Hint("nothing", "This page has no text, link, image or data to pick. Add another URL.")
        return None

    @cached_property
    def _shown_letters(self) -> int:
        return len(self.tree.letters) - sum(node.size for node in self.tree.nodes if node.name in _NOT_SHOWN)

    @cached_property
    def _has_empty_app(self) -> bool:
        empty = (node for node in self.tree.nodes if not node.size)
        return any(
            node.name in ("main", "app-root") or node.attributes.get("id") in _APP_IDS for node in empty
        )

    @cached_property
    def _tag_names(self) -> set[str]:
        return {node.name for node in self.tree.nodes}
