"""The actions that show what saving would write, and that write it."""

import os
import re
import shlex
from contextlib import suppress
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from scrapy_templates.crawling.login.secrets import separate
from scrapy_templates.errors import TemplatesError
from scrapy_templates.picker.session.messages import Arguments, Json
from scrapy_templates.picker.session.paging import paging_call, paging_warning, settle_paging
from scrapy_templates.picker.session.saved_spider import SavedSpider, SavedTheme, Update, merge_call
from scrapy_templates.picker.session.surroundings import Fetcher, Project
from scrapy_templates.picker.session.themes import OpenTheme
from scrapy_templates.picker.session.workspace import Workspace
from scrapy_templates.saving import SpiderPlan, ThemePlan, save_spider, spider_path
from scrapy_templates.saving.spider_files import template_path, write_files
from scrapy_templates.saving.spider_source import ADDONS, class_name_of
from scrapy_templates.saving.template_edit import Home
from scrapy_templates.urls import has_web_scheme


class _Change(NamedTuple):
    """``old`` is None for a new file."""

    old: bytes | None
    new: bytes


class _Saving(NamedTuple):
    """What saving would write, and the spider that would then be on disk."""

    changes: dict[Path, _Change]
    notes: list[str]
    spider: SavedSpider


class Saver:
    """Writes a new spider as ``new`` does. Once there is one, saving changes its files."""

    def __init__(self, fetcher: Fetcher, project: Project, name: str) -> None:
        self._fetcher, self._project, self._name = fetcher, project, name
        self.saved: SavedSpider | None = None
        self._previewed: dict[Path, _Change] | None = None

    def summary(self, work: Workspace) -> Json:
        unsaved = self.saved.is_behind(work) if self.saved else any(each.source for each in work.themes)
        return {"name": self.name_for(work), "exists": self.saved is not None, "unsaved": unsaved}

    def name_for(self, work: Workspace) -> str:
        """The spider's name, or a free one to propose, from the site's."""
        if self.saved or self._name:
            return self.saved.name if self.saved else self._name
        url = urlsplit(work.start.pages[0].url if work.start.pages else "")
        host = [part for part in (url.hostname or "").split(".")[:-1] if part != "www"]
        steps = url.path.split("/") if url.hostname else [Path(url.path).stem]
        words = (
            re.match(r"[a-z][a-z0-9_]{0,40}", each.lower().replace("-", "_")) for each in [*host, *steps]
        )
        stem = next((word[0] for word in words if word), "site")
        for name in (stem, *(f"{stem}_{number}" for number in range(2, 100))):
            with suppress(TemplatesError):
                self._check_is_free(name)
                return name
        return stem

    def preview(self, work: Workspace, arguments: Arguments) -> Json:
        saving = self._saving(work, arguments)
        self._previewed = saving.changes
        files = [
            {
                "path": _shown(path),
                "status": "new" if each.old is None else "changed",
                "diff": _diff(path, each),
            }
            for path, each in saving.changes.items()
        ]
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
        run = ["crawl", spider.name] if is_listed else ["runspider", _shown(spider.file)]
        command = shlex.join(["scrapy", *run, "-O", f"{spider.file.stem}.jsonl"])
        files = [_shown(path) for path in saving.changes]
        return {"result": {"files": files, "command": command, "notes": saving.notes}}

    def _saving(self, work: Workspace, arguments: Arguments) -> _Saving:
        name = (arguments.optional("name", str) or "").strip()
        _check_is_complete(work)
        try:
            if self.saved and (self.saved.is_reopened or name in ("", self.saved.name)):
                notes = self._notes(work)
                update = Update(self.saved, work)
                changes = {path: _Change(_content(path), new) for path, new in update.files().items()}
                return _Saving(changes, update.notes + notes, update.after)
            return self._new_spider(work, name)
        except OSError as error:
            raise TemplatesError(f"cannot read the spider's files: {error}") from None

    def _new_spider(self, work: Workspace, name: str) -> _Saving:
        project, first = self._project, work.start.pages[0]
        if not name:
            raise TemplatesError("give the spider a name")
        file = self._check_is_free(name)
        notes = self._notes(work)
        others = {theme.name: _plan_of(theme) for theme in work.themes[1:]}
        request, start = first.fetched.request, _plan_of(work.start)
        plan = SpiderPlan(name, request, start, others, project.in_project, project.filters, project.render)
        files = save_spider(plan, project.folder, dry_run=True)
        for path in files:
            if path.exists() or path.is_symlink():
                raise TemplatesError(f"{_shown(path)} exists; choose another name")
        if not has_web_scheme(first.url):
            notes.append(
                "The spider starts at a file, so it has no fixture. Put the site's URL in start_urls."
            )
        elif any(page.is_given for page in work.start.pages[1:]):
            notes.append(f"The spider starts at {first.url} alone. Add any others to its start_urls.")
        saved = separate(request, name).request
        notes += [
            f"Set the environment variable {each} to {saved.place_of(each)}." for each in saved.variables
        ]
        spider = SavedSpider(name, file, class_name_of(file.stem), is_reopened=False)
        for theme in work.themes:
            home = Home(project.folder / template_path(file.stem, theme.name, theme.source), is_code=False)
            has_clues = bool(_plan_of(theme).clues)
            spider.themes[theme.name] = SavedTheme(
                theme.source, theme.links, paging_call(theme), home, has_clues
            )
        return _Saving({path: _Change(None, new) for path, new in files.items()}, notes, spider)

    def _notes(self, work: Workspace) -> list[str]:
        """Try any paging that is still a guess, and return what the user should know before a crawl."""
        notes = []
        for theme in work.themes:
            settle_paging(theme, self._fetcher)
            if warning := paging_warning(theme):
                notes.append(f"{warning[0].upper()}{warning[1:]}.")
            notes += [
                f"The template gives no record of {each.url}." for each in theme.pages if not theme.rows(each)
            ]
        if self._project.in_project and not self._project.has_addon:
            notes.append(f"Add to settings.py: ADDONS = {ADDONS}")
        return notes

    def _check_is_free(self, name: str) -> Path:
        """Return the file of a new spider of this name."""
        file = spider_path(name, self._project.folder, in_project=self._project.in_project)
        if name in self._project.spider_names:
            raise TemplatesError(f'a spider named "{name}" exists; choose another name')
        if file.exists():
            raise TemplatesError(f"{_shown(file)} exists; choose another name")
        return file


def _check_is_complete(work: Workspace) -> None:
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


def _plan_of(theme: OpenTheme) -> ThemePlan:
    clues = [*filter(None, [paging_call(theme)]), *map(merge_call, theme.links.details)]
    return ThemePlan(theme.source, [page.fetched for page in theme.fixture_pages()], clues)


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _shown(path: Path) -> str:
    """A path from the folder in which the picker was started, if it is below that."""
    return os.path.relpath(path) if path.absolute().is_relative_to(Path.cwd()) else str(path)


def _diff(path: Path, change: _Change) -> str:
    """A new fixture has none: it is a copy of a page, or of the records that the user has seen."""
    if change.old is None and path.parent.parent.name == "fixtures":
        return ""
    old, new = ((each or b"").decode("utf-8-sig", "replace").splitlines() for each in change)
    return "\n".join(unified_diff(old, new, _shown(path), _shown(path), lineterm=""))
