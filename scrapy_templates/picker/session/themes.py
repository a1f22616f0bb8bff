"""One kind of page as the user works on it: its pages, its learner and its links."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from scrapy.http import TextResponse

from scrapy_templates.clues import Clue
from scrapy_templates.data import data_in, is_json_page
from scrapy_templates.errors import LearnError, TemplatesError
from scrapy_templates.exploring.paging import Paging
from scrapy_templates.extractor import Record
from scrapy_templates.filters import UserFilters
from scrapy_templates.learning.interactive import Evidence, Learner
from scrapy_templates.learning.interactive.confidence import Question
from scrapy_templates.learning.interactive.readings import Reading, Row
from scrapy_templates.markup import Page
from scrapy_templates.picker.session.pages import OpenPage
from scrapy_templates.saving import ClueCall, FetchedPage
from scrapy_templates.saving.redacting import without_secrets
from scrapy_templates.urls import has_web_scheme


class Detail(NamedTuple):
    """A field whose links lead to the pages of another theme, which complete its records."""

    field: str
    theme: str

    def clue_call(self) -> ClueCall:
        return ClueCall("Info", [self.field], {"theme": self.theme, "merge": True})


@dataclass(frozen=True)
class Links:
    """Where a theme's pages lead."""

    # auto: as the first page suggests. chosen: by ``chosen``. kept: as a reopened spider has it.
    paging: Literal["auto", "chosen", "kept", "off"] = "auto"
    chosen: ClueCall | None = None
    details: tuple[Detail, ...] = ()


class ThemeState(NamedTuple):
    """What undo brings back."""

    evidence: Evidence
    links: Links
    draft: str | None


class OpenTheme:
    """A theme in the picker. ``bogus`` is a reopened spider's count of rows that are no records."""

    def __init__(self, name: str, filters: UserFilters | None, bogus: int = 0) -> None:
        self.name, self.bogus = name, bogus
        self.learner = Learner(filters=filters)
        self.pages: list[OpenPage] = []
        self.links = Links()
        # What the user has typed, while that has a syntax error.
        self.draft: str | None = None
        # A reopened spider's own paging clue.
        self.kept_paging: Clue | None = None
        # What came of trying a guessed paging parameter on the site, by the template that it was tried with.
        self.paging_trials: dict[str, Paging] = {}
        # The detail links that have been asked for, so that a dead one does not hold up the rest.
        self.tried_urls: set[str] = set()
        self._colours: dict[str, int] = {}

    @property
    def state(self) -> ThemeState:
        return ThemeState(self.learner.evidence, self.links, self.draft)

    @state.setter
    def state(self, state: ThemeState) -> None:
        self.learner.evidence, self.links, self.draft = state

    @property
    def source(self) -> str:
        """The template, which is empty while there are no fields."""
        return self.learner.evidence.source

    @property
    def field_names(self) -> list[str]:
        return [field.name for field in self.learner.fields]

    @property
    def tried_paging(self) -> Paging | None:
        """A trial that failed counts only for its own template, which may have read too little."""
        succeeded = (paging for paging in self.paging_trials.values() if paging.sisters)
        return next(succeeded, self.paging_trials.get(self.source))

    def add_page(self, fetched: FetchedPage, page_id: int) -> OpenPage:
        response = without_secrets(fetched.response, fetched.request)
        self._check_limits(response)
        try:
            number = self.learner.add_page(response)
        except LearnError as error:
            cause = str(error).partition(";")[0]  # The rest is advice for a programmer.
            raise TemplatesError(f"there is nothing to pick in {response.url}: {cause}") from None
        self.pages.append(OpenPage(page_id, number, fetched, response, self.learner.reading(number).tree))
        return self.pages[-1]

    def _check_limits(self, response: TextResponse) -> None:
        """Raise ``LimitError`` now, since a page cannot be taken back once the learner has it."""
        page = Page(response)
        if is_json_page(page):
            list(data_in(page, 0, len(page.text)))
        if self.learner.template:
            self.learner.template.run(response)

    def page_at(self, url: str) -> OpenPage | None:
        """The open page that a plain link to this URL gives."""
        plain = (page for page in self.pages if not page.fetched.request.body)
        return next((page for page in plain if url in (page.fetched.request.url, page.url)), None)

    def reading(self, page: OpenPage) -> Reading:
        return self.learner.reading(page.number)

    def rows(self, page: OpenPage) -> list[Row]:
        rows = self.reading(page).rows
        return rows[self.bogus :] if self.bogus >= 0 else rows[: self.bogus]

    def records(self, page: OpenPage) -> list[Record]:
        return [row.hit.record for row in self.rows(page)]

    def questions(self) -> list[Question]:
        """Where an answer would teach most, the best first."""
        return self.learner.questions() if self.pages else []

    def fixture_pages(self) -> list[OpenPage]:
        """The first web page that gives records, and the others on which the user has clicked."""
        clicked = {statement.page for statement in self.learner.evidence.statements}
        usable = [page for page in self.pages if has_web_scheme(page.fetched.request.url) and self.rows(page)]
        return [page for page in usable if page is usable[0] or page.number in clicked]

    def colour_of(self, field: str) -> int:
        """A number that stays with a field, and that no other field has."""
        others = {self._colours.get(name) for name in self.field_names if name != field}
        if field not in self._colours or self._colours[field] in others:
            self._colours[field] = next(each for each in range(len(others) + 1) if each not in others)
        return self._colours[field]

    def follow_rename(self, earlier_names: list[str]) -> None:
        """If one field has just changed its name, keep its colour and its detail pages."""
        gone = [name for name in earlier_names if name not in self.field_names]
        new = [name for name in self.field_names if name not in earlier_names]
        if len(gone) == len(new) == 1:
            if gone[0] in self._colours:
                self._colours[new[0]] = self._colours[gone[0]]
            details = [
                each._replace(field=new[0]) if each.field == gone[0] else each for each in self.links.details
            ]
            self.links = replace(self.links, details=tuple(details))
