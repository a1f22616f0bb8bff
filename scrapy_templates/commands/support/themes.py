"""A spider's compiled themes and its fixtures, without a crawl."""

from __future__ import annotations

import inspect
from pathlib import Path

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import Settings

from scrapy_templates.commands.support.status import display_path, say
from scrapy_templates.crawling.config.attributes import read_themes
from scrapy_templates.crawling.config.themes import CompiledTheme, Themes
from scrapy_templates.errors import TemplatesError
from scrapy_templates.saving.fixtures import (
    Fixture,
    Records,
    as_json,
    fixture_folder,
    read_fixtures,
)

Arguments = list[tuple[str, str]]


def load_themes(cls: type[Spider], arguments: Arguments, settings: Settings) -> Themes | None:
    """Compile a spider's themes as a crawl would. Return ``None`` if it has none."""
    crawler = Crawler(cls, settings.copy())
    try:
        spider = cls.from_crawler(crawler, **dict(arguments))
    except Exception as error:  # It is the user's code, which may want arguments or a running crawl.
        say(f"warning: {cls.name} does not start ({error}), so only its class attributes are read")
        spider = cls.__new__(cls)
    return read_themes(spider, crawler.settings)


def required_themes(cls: type[Spider], arguments: Arguments, settings: Settings) -> Themes:
    """Like ``load_themes``, but a spider without themes is an error."""
    if (themes := load_themes(cls, arguments, settings)) is None:
        raise TemplatesError(f'the spider "{cls.name}" has no TEMPLATE, FRAME or THEMES')
    return themes


def folder_of(themes: Themes) -> Path:
    """Return the folder of the spider's fixtures."""
    return fixture_folder(Path(inspect.getfile(type(themes.spider))), themes.spider.name)


def fixtures_of(themes: Themes) -> list[Fixture]:
    """Read the spider's fixtures. Raise if one names a theme that cannot extract records."""
    fixtures = read_fixtures(folder_of(themes))
    for fixture in fixtures:
        try:
            extracting_theme(themes, fixture.theme)
        except TemplatesError as error:
            raise TemplatesError(f"{display_path(fixture.path)}: {error}") from None
    return fixtures


def extracting_theme(themes: Themes, name: str) -> CompiledTheme:
    """Return the theme of this name. Raise unless it has a template or a frame."""
    theme = themes.named(name)
    if theme.extractor is None:
        raise TemplatesError(f'the theme "{name}" has no template or frame')
    return theme


def records_of(theme: CompiledTheme, page: Response) -> Records:
    """Return the theme's records of a page, in the form that a fixture holds."""
    return as_json(theme.records_of(page))


def explanation(theme: CompiledTheme, page: Response) -> str:
    """Say in words how the theme's template or frame fares on the page."""
    assert theme.extractor
    return theme.extractor.explain(page)
