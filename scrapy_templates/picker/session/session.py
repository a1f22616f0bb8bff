"""Session: takes the front end's actions by name, and answers with the new state or a plain message."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from scrapy.http import TextResponse

from scrapy_templates.crawling.config.themes import Themes
from scrapy_templates.errors import TemplatesError
from scrapy_templates.picker.session import picking
from scrapy_templates.picker.session.browsing import Browsing, remove_detail
from scrapy_templates.picker.session.data_tree import data
from scrapy_templates.picker.session.downloads import Download, download_of
from scrapy_templates.picker.session.messages import Arguments, Json
from scrapy_templates.picker.session.paging import set_next
from scrapy_templates.picker.session.reopening import reopen
from scrapy_templates.picker.session.saver import Saver
from scrapy_templates.picker.session.state import state_of
from scrapy_templates.picker.session.surroundings import Fetcher, Project
from scrapy_templates.picker.session.workspace import Workspace
from scrapy_templates.saving import FetchedPage

_MOVED_ON = "another tab has moved on to this page; nothing was changed"


class _Action(NamedTuple):
    """``run`` may return more for the answer, such as a ``result`` or a ``notice``."""

    run: Callable[[Workspace, Arguments], Json | None]
    # question: changes nothing.            move: changes what is shown, and is no step to undo.
    # step: can be undone.                  typing: a run of these is one step.
    # click: a step that rewrites the template, and so would discard a draft.
    kind: Literal["question", "move", "step", "typing", "click"]


class Session:
    """One user's work in the picker. Only ``page`` may be called while another method runs.

    ``name`` is the name to propose for the spider.
    """

    def __init__(self, fetcher: Fetcher, project: Project, name: str = "") -> None:
        self._fetcher, self._project = fetcher, project
        self._work = Workspace(project.filters)
        self._saver = Saver(fetcher, project, name)
        browsing = Browsing(fetcher)
        self._revision = 0
        self._actions = {
            "offers": _Action(picking.offers, "question"),
            "data": _Action(data, "question"),
            "pick": _Action(picking.pick, "click"),
            "reject": _Action(picking.reject, "click"),
            "has_none": _Action(picking.has_none, "click"),
            "rename": _Action(picking.rename, "click"),
            "retype": _Action(picking.retype, "click"),
            "set_many": _Action(picking.set_many, "click"),
            "delete": _Action(picking.delete, "click"),
            "set_list": _Action(picking.set_list, "click"),
            "edit": _Action(picking.edit, "typing"),
            "discard_draft": _Action(picking.discard_draft, "step"),
            "discard_edit": _Action(picking.discard_edit, "step"),
            "set_next": _Action(set_next, "step"),
            "open_detail": _Action(browsing.open_detail, "step"),
            "remove_detail": _Action(remove_detail, "step"),
            "undo": _Action(lambda work, _: work.undo(), "move"),
            "redo": _Action(lambda work, _: work.redo(), "move"),
            "show_page": _Action(browsing.show_page, "move"),
            "show_theme": _Action(browsing.show_theme, "move"),
            "add_url": _Action(browsing.add_url, "move"),
            "fetch_next": _Action(browsing.fetch_next, "move"),
            "fetch_more": _Action(browsing.fetch_more, "move"),
            "preview_save": _Action(self._saver.preview, "question"),
            "save": _Action(self._saver.save, "move"),
        }

    def add_page(self, page: FetchedPage) -> None:
        """Add a page to the first theme. The first page is where the spider starts."""
        self._work.add_page(self._work.start, page).is_given = True

    def reopen(self, themes: Themes) -> None:
        """Go on with an existing spider: on the pages added so far, and on its fixtures."""
        given = [page.fetched for page in self._work.pages]
        self._work, self._saver.saved = reopen(themes, given, self._fetcher, self._project.filters)

    def state(self) -> Json:
        """All that the front end shows. It needs to remember nothing itself."""
        state = state_of(self._work, self._project.render)
        return {"revision": self._revision, **state, "spider": self._saver.summary(self._work)}

    def act(self, name: str, arguments: object) -> Json:
        """Do an action. The answer has the new ``state``, a question's ``result``, or an ``error``."""
        try:
            if name not in self._actions:
                raise TemplatesError(f'there is no action "{name}"')
            action = self._actions[name]
            given = Arguments(arguments)
            if action.kind != "move" and self._is_for_another_page(given):
                return {"error": _MOVED_ON, "state": self.state()}
            answer = self._run(action, given) or {}
        except TemplatesError as error:
            return {"error": str(error)}
        if action.kind == "question":
            return answer
        self._revision += 1
        return {**answer, "state": self.state()}

    def _is_for_another_page(self, arguments: Arguments) -> bool:
        """Whether the sender shows a page that is no longer the current one, as a second tab may."""
        shown = arguments.optional("shownPage", int)
        return shown is not None and shown != self._work.page.id

    def _run(self, action: _Action, arguments: Arguments) -> Json | None:
        work = self._work
        if action.kind in ("question", "move"):
            return action.run(work, arguments)
        if action.kind == "click" and work.theme.draft is not None:
            raise TemplatesError("the template has a mistake; mend it, or discard what you typed")
        with work.step(is_typing=action.kind == "typing"):
            return action.run(work, arguments)

    def page(self, page_id: int) -> TextResponse:
        """An open page. Places are offsets into its text."""
        return self._work.page_with(page_id).response

    def download(self, kind: str) -> Download:
        """The records so far, as ``"csv"`` or ``"json"``."""
        return download_of(self._work, kind, self._saver.name_for(self._work))
