"""The name and the files of a new spider, which are those that ``new`` writes."""

import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from scrapy_templates.crawling.login.secrets import separate
from scrapy_templates.errors import TemplatesError
from scrapy_templates.picker.session.changes import Change, SavedSpider, SavedTheme, Saving, shown_path
from scrapy_templates.picker.session.paging import paging_call
from scrapy_templates.picker.session.surroundings import Project
from scrapy_templates.picker.session.themes import OpenTheme
from scrapy_templates.picker.session.workspace import Workspace
from scrapy_templates.saving import SpiderPlan, ThemePlan, save_spider, spider_path
from scrapy_templates.saving.spider_files import template_path
from scrapy_templates.saving.spider_source import class_name_of
from scrapy_templates.saving.template_edit import Home
from scrapy_templates.urls import has_web_scheme

_WORD = re.compile(r"[a-z][a-z0-9_]{0,40}")


def free_name(url: str, project: Project) -> str:
    """A name to propose: the first word of the host, or else of the path, with a number if that is taken."""
    parts = urlsplit(url)
    host = [label for label in (parts.hostname or "").split(".")[:-1] if label != "www"]
    steps = parts.path.split("/") if parts.hostname else [Path(parts.path).stem]
    words = (_WORD.match(each.lower().replace("-", "_")) for each in [*host, *steps])
    stem = next((word[0] for word in words if word), "site")
    for name in (stem, *(f"{stem}_{number}" for number in range(2, 100))):
        with suppress(TemplatesError):
            check_is_free(name, project)
            return name
    return stem


def check_is_free(name: str, project: Project) -> None:
    if not name:
        raise TemplatesError("give the spider a name")
    if name in project.spider_names:
        raise TemplatesError(f'a spider named "{name}" exists; choose another name')
    _check_is_absent(spider_path(name, project.folder, in_project=project.in_project))


def new_spider(work: Workspace, name: str, project: Project) -> Saving:
    plans = {theme.name: _plan_of(theme) for theme in work.themes}
    others = {theme.name: plans[theme.name] for theme in work.themes[1:]}
    request, start = work.start.pages[0].fetched.request, plans[work.start.name]
    plan = SpiderPlan(name, request, start, others, project.in_project, project.filters, project.render)
    files = save_spider(plan, project.folder, dry_run=True)
    for path in files:
        _check_is_absent(path)
    file = next(iter(files))
    spider = SavedSpider(name, file, class_name_of(file.stem), is_reopened=False)
    for theme in work.themes:
        home = Home(project.folder / template_path(file.stem, theme.name, theme.source), is_code=False)
        has_clues = bool(plans[theme.name].clues)
        spider.themes[theme.name] = SavedTheme(theme.source, theme.links, paging_call(theme), home, has_clues)
    changes = {path: Change(None, content) for path, content in files.items()}
    return Saving(changes, _notes_on_the_start(work.start, name), spider)


def _check_is_absent(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise TemplatesError(f"{shown_path(path)} exists; choose another name")


def _plan_of(theme: OpenTheme) -> ThemePlan:
    clues = [*filter(None, [paging_call(theme)]), *(detail.clue_call() for detail in theme.links.details)]
    return ThemePlan(theme.source, [page.fetched for page in theme.fixture_pages()], clues)


def _notes_on_the_start(theme: OpenTheme, name: str) -> list[str]:
    first, *others = theme.pages
    notes = []
    if not has_web_scheme(first.url):
        notes.append("The spider starts at a file. To crawl the site, put its URL in start_urls.")
    elif any(page.is_given for page in others):
        notes.append(f"The spider starts at {first.url} alone. Add any others to its start_urls.")
    request = separate(first.fetched.request, name).request
    for variable in request.variables:
        notes.append(f"Set the environment variable {variable} to {request.place_of(variable)}.")
    return notes
