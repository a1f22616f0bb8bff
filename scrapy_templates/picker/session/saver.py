"""The actions that show what saving would write, and that write it."""

import shlex
from pathlib import Path

from scrapy_templates.errors import TemplatesError
from scrapy_templates.picker.session.changes import Change, SavedSpider, Saving, shown_path
from scrapy_templates.picker.session.messages import Arguments, Json
from scrapy_templates.picker.session.new_spider import check_is_free, free_name, new_spider
from scrapy_templates.picker.session.paging import paging_warning, settle_paging
from scrapy_templates.picker.session.surroundings import Fetcher, Project
from scrapy_templates.picker.session.updating import Update
from scrapy_templates.picker.session.workspace import Workspace
from scrapy_templates.saving.spider_files import write_files
from scrapy_templates.saving.spider_source import ADDONS


class Saver:
    """Writes a new spider as ``new`` does. Once there is one, saving changes its files."""

    def __init__(self, fetcher: Fetcher, project: Project, name: str) -> None:
        self._fetcher, self._project, self._name = fetcher, project, name
        self.saved: SavedSpider | None = None
        self._previewed: dict[Path, Change] | None = None

    def summary(self, work: Workspace) -> Json:
        unsaved = self.saved.is_behind(work) if self.saved else any(each.source for each in work.themes)
        return {"name": self.name_for(work), "exists": self.saved is not None, "unsaved": unsaved}

    def name_for(self, work: Workspace) -> str:
        """The spider's name, or a free one to propose, from the site's."""
        if self.saved:
            return self.saved.name
        return self._name or free_name(work.start.pages[0].url if work.start.pages else "", self._project)

    def preview(self, work: Workspace, arguments: Arguments) -> Json:
        saving = self._saving(work, arguments)
        self._previewed = saving.changes
        files = [change.as_json(path) for path, change in saving.changes.items()]
        return {"result": {"files": files, "notes": saving.notes}}

    def save(self, work: Workspace, arguments: Arguments) -> Json:
        saving = self._saving(work, arguments)
        replaces = any(change.old is not None for change in saving.changes.values())
        if replaces and saving.changes != self._previewed:
            raise TemplatesError("these changes have not been shown yet; look at the diff, and save again")
        try:
            write_files({path: change.new for path, change in saving.changes.items()}, replace=replaces)
        except OSError as error:
            raise TemplatesError(f"cannot write the spider: {error}") from None
        self.saved = spider = saving.spider
        work.saved_names |= set(spider.themes)
        is_listed = self._project.in_project and (
            not spider.is_reopened or spider.name in self._project.spider_names
        )
        run = ["crawl", spider.name] if is_listed else ["runspider", shown_path(spider.file)]
        command = shlex.join(["scrapy", *run, "-O", f"{spider.file.stem}.jsonl"])
        files = [shown_path(path) for path in saving.changes]
        return {"result": {"files": files, "command": command, "notes": saving.notes}}

    def _saving(self, work: Workspace, arguments: Arguments) -> Saving:
        name = (arguments.optional("name", str) or "").strip()
        _check_is_complete(work)
        saved = (
            self.saved if self.saved and (self.saved.is_reopened or name in ("", self.saved.name)) else None
        )
        if saved is None:
            check_is_free(name, self._project)
        notes = self._notes(work)
        try:
            saving = Update(saved, work).saving() if saved else new_spider(work, name, self._project)
        except OSError as error:
            raise TemplatesError(f"cannot read the spider's files: {error}") from None
        return saving._replace(notes=notes + saving.notes)

    def _notes(self, work: Workspace) -> list[str]:
        """Try any paging that is still a guess, and return what the user should know before a crawl."""
        notes = []
        for theme in work.themes:
            settle_paging(theme, self._fetcher)
            if warning := paging_warning(theme):
                notes.append(warning)
            notes += [
                f"The template gives no record of {each.url}." for each in theme.pages if not theme.rows(each)
            ]
        if self._project.in_project and not self._project.has_addon:
            notes.append(f"Add to settings.py: ADDONS = {ADDONS}")
        return notes


def _check_is_complete(work: Workspace) -> None:
    if not work.pages:
        raise TemplatesError("there is no page yet; add a URL")
    for theme in work.themes:
        whose = "the template" if theme is work.start else f'the template of "{theme.name}"'
        if theme.draft is not None:
            raise TemplatesError(f"{whose} has a mistake; mend it, or discard what you typed")
        if not theme.source:
            remedy = "" if theme is work.start else ", or remove those pages under Links"
            raise TemplatesError(f"{whose} has no field yet; click a value{remedy}")
        for detail in theme.links.details:
            if detail.field not in theme.field_names:
                raise TemplatesError(
                    f'{whose} no longer has "{detail.field}", which leads to the detail pages'
                )
