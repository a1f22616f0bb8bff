"""Opens an existing spider's themes, with pages to show them on."""

import inspect
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from scrapy_templates.clues import Clue
from scrapy_templates.crawling.config.themes import DEFAULT, CompiledTheme, Themes
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.errors import TemplatesError
from scrapy_templates.filters import UserFilters
from scrapy_templates.picker.session.changes import SavedSpider, SavedTheme
from scrapy_templates.picker.session.surroundings import Fetcher
from scrapy_templates.picker.session.themes import Detail, Links, OpenTheme
from scrapy_templates.picker.session.workspace import Workspace
from scrapy_templates.saving import FetchedPage
from scrapy_templates.saving.fixtures import Fixture, fixture_folder, read_fixtures
from scrapy_templates.saving.template_edit import home_of
from scrapy_templates.template import Template


def reopen(
    themes: Themes, given: Sequence[FetchedPage], fetcher: Fetcher, filters: UserFilters | None
) -> tuple[Workspace, SavedSpider]:
    """Open each theme that has a template. A given page goes to the theme that a crawl would give it to."""
    spider = themes.spider
    compiled = {name: each for name, each in themes.by_name.items() if isinstance(each.extractor, Template)}
    if not compiled:
        raise TemplatesError(
            f'the spider "{spider.name}" has no template, and the picker cannot edit a frame'
        )
    work = Workspace(filters)
    work.themes = [OpenTheme(name, filters, each.bogus) for name, each in compiled.items()]
    work.themes.sort(key=lambda theme: theme.name != DEFAULT)
    work.theme, work.saved_names = work.start, set(themes.by_name)

    file = Path(inspect.getfile(type(spider))).absolute()
    fixtures = read_fixtures(fixture_folder(file, spider.name))
    start = _start_request(themes)
    for fetched in given:
        work.add_page(_theme_for(fetched, themes, work), fetched)
    for fixture in sorted(fixtures, key=lambda each: not (start and each.url == start.url)):
        if fixture.theme in compiled and not work.named(fixture.theme).page_at(fixture.url):
            work.add_page(work.named(fixture.theme), _page_of(fixture))
    if not work.pages:
        if start is None:
            raise TemplatesError(
                f'the spider "{spider.name}" has no fixture and no start URL; give a URL too'
            )
        request = start.filled(os.environ)
        fetched = FetchedPage(request, fetcher.fetch(request, None))
        work.add_page(_theme_for(fetched, themes, work), fetched)
    work.show(work.pages[0] if given or not work.start.pages else work.start.pages[0])

    has_themes = bool(getattr(spider, "THEMES", None))
    saved = SavedSpider(spider.name, file, type(spider).__name__, is_reopened=True, has_themes=has_themes)
    for theme in work.themes:
        own = compiled[theme.name]
        theme.learner.edit(str(own.extractor))
        theme.kept_paging = _paging_clue_of(own)
        details = [
            Detail(clue.field, clue.theme)
            for clue in own.merge_clues
            if clue.theme and clue.theme in compiled
        ]
        theme.links = Links("kept" if theme.kept_paging else "off", details=tuple(details))
        home = home_of(spider, theme.name)
        saved.themes[theme.name] = SavedTheme(theme.source, theme.links, None, home, bool(own.clues))
    return work, saved


def _paging_clue_of(theme: CompiledTheme) -> Clue | None:
    return next((clue for clue in theme.clues if clue.pages and clue.theme in (None, theme.name)), None)


def _start_request(themes: Themes) -> PageRequest | None:
    if isinstance(request := getattr(themes.spider, "REQUEST", None), PageRequest):
        return request
    urls = getattr(themes.spider, "start_urls", None)
    return PageRequest(urls[0]) if urls and isinstance(urls, list | tuple) else None


def _page_of(fixture: Fixture) -> FetchedPage:
    request = fixture.request or PageRequest(fixture.url)
    with suppress(TemplatesError):  # Without the login's variables, the saved page can still be shown.
        request = request.filled(os.environ)
    return FetchedPage(request, fixture.page)


def _theme_for(fetched: FetchedPage, themes: Themes, work: Workspace) -> OpenTheme:
    """The theme whose ``match`` fits, or else the first that reads a record of the page."""
    response = fetched.response
    matching = themes.matching(response.url)
    reading = [each for each in themes.by_name.values() if each.records_of(response)]
    likely: list[CompiledTheme] = [matching, *reading] if matching else reading
    by_name = {theme.name: theme for theme in work.themes}
    return next((by_name[each.name] for each in likely if each.name in by_name), work.start)
