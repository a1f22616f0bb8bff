"""``scrapy templates repair``: new templates for a site that has changed."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

from scrapy.http import TextResponse

from scrapy_templates.commands.fixtures import Fixture
from scrapy_templates.commands.fixtures_live import LivePages, fetch_each
from scrapy_templates.commands.fixtures_spider import (
    fixtures_of,
    records_of,
    required_themes,
    shown,
)
from scrapy_templates.commands.progress import progress
from scrapy_templates.commands.repair_source import edit_for
from scrapy_templates.commands.spiders import add_spider_arguments, find_spider
from scrapy_templates.commands.status import Status, say, warnings_as_lines
from scrapy_templates.crawling.config.themes import CompiledTheme, Themes
from scrapy_templates.errors import LearnError, TemplatesError, counted, inert
from scrapy_templates.learning.repairing import mend
from scrapy_templates.template import Template

EXAMPLE = "scrapy templates repair shop --write"
Pairs = list[tuple[Fixture, TextResponse]]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("spider", metavar="SPIDER", help="a spider's name or .py file")
    parser.add_argument("--write", action="store_true", help="apply the diff, and renew the fixtures")
    add_spider_arguments(parser)


def run(options: Namespace, process: Any) -> Status:
    themes = required_themes(find_spider(options.spider, process), options.arguments, process.settings)
    if not (fixtures := fixtures_of(themes)):
        raise TemplatesError(
            f'"{options.spider}" has no fixture to learn from; while a template works, '
            f'record one with "scrapy templates check --save {options.spider} URL"'
        )
    live, status = fetch_each((fixture.url for fixture in fixtures), process), Status.SUCCESS
    for name in dict.fromkeys(fixture.theme for fixture in fixtures):
        try:
            pairs = _paired([fixture for fixture in fixtures if fixture.theme == name], live)
            _repair(themes, themes.named(name), pairs, options.write)
        except TemplatesError as error:
            say(f'theme "{name}": not repaired: {error}')
            status = max(status, Status.FAILURE if isinstance(error, LearnError) else Status.MISTAKE)
    return status


def _paired(fixtures: list[Fixture], live: LivePages) -> Pairs:
    pairs = []
    for fixture in fixtures:
        if isinstance(page := live[fixture.url], TemplatesError):
            raise TemplatesError(f"{page}; if the page is gone, delete {shown(fixture.path)}")
        pairs.append((fixture, page))
    return pairs


def _repair(themes: Themes, theme: CompiledTheme, pairs: Pairs, write: bool) -> None:
    title, now = f'theme "{theme.name}"', [records_of(theme, page) for _, page in pairs]
    if now == [fixture.records for fixture, _ in pairs]:
        return say(f"{title}: nothing to repair")
    if not isinstance(theme.extractor, Template):
        raise LearnError('its records have changed, but it has a frame; "check --live" shows how')
    with warnings_as_lines(), progress("Repairing"):
        mended = mend(theme.extractor, [fixture.page for fixture, _ in pairs], [page for _, page in pairs])
    renewed = _renewed(theme, mended.template, pairs)
    if now == [fixture.records for fixture in renewed]:
        return say(
            f'{title}: nothing to repair; only values changed, and "check --live --update" accepts them'
        )
    before, after = (sum(len(each.records) for each in group) for group in ([f for f, _ in pairs], renewed))
    say(f"{title}: the repaired template gives {counted(after, 'record')}; the fixtures have {before}")
    for field, (agreeing, compared) in mended.agreement.items():
        say(f"  {field}: {agreeing} of {compared} values agree")
    edit = edit_for(themes.spider, theme.name, str(theme.extractor), str(mended.template))
    print(inert(edit.diff()), flush=True)
    if not write:
        return say("nothing written; --write applies this")
    if edit.path is None:
        raise LearnError(
            "the template is neither a file nor one string in the spider; apply the diff by hand"
        )
    edit.write()
    for fixture in renewed:
        fixture.write()
    return say(f"wrote {shown(edit.path)} and {counted(len(renewed), 'fixture')}")


def _renewed(theme: CompiledTheme, template: Template, pairs: Pairs) -> list[Fixture]:
    mended = theme.with_extractor(template)
    fixtures = [replace(fixture, page=page, records=records_of(mended, page)) for fixture, page in pairs]
    if empty := [fixture.url for fixture in fixtures if not fixture.records]:
        raise LearnError(f"the best new template gives no record of {empty[0]}")
    return fixtures
