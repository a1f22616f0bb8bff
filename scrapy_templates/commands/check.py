"""``scrapy templates check``: compiles every theme, and runs it on its fixtures."""

from __future__ import annotations

import json
import os
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from difflib import unified_diff
from typing import Any

from scrapy_templates.commands.support.access import Access, add_access_arguments, read_access, shown_url
from scrapy_templates.commands.support.fetching import run_rounds
from scrapy_templates.commands.support.live import Case, fetch_live
from scrapy_templates.commands.support.pages import LivePage, fetch_one, redacted
from scrapy_templates.commands.support.spiders import add_spider_arguments, find_spider
from scrapy_templates.commands.support.status import Status, display_path, say
from scrapy_templates.commands.support.themes import (
    explanation,
    extracting_theme,
    fixtures_of,
    folder_of,
    load_themes,
    records_of,
    required_themes,
)
from scrapy_templates.crawling.config.themes import DEFAULT, Themes
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.crawling.login.secrets import separate
from scrapy_templates.errors import TemplatesError, counted, inert
from scrapy_templates.saving.fixtures import Fixture, Records, new_fixture

EXAMPLE = "scrapy templates check shop --live"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("spiders", nargs="*", metavar="SPIDER", help="a spider's name or .py file (default: all)")
    add("--save", nargs="+", metavar=("SPIDER", "URL"), help="record a page and its records as a fixture")
    add("--theme", metavar="NAME", help="the theme for --save (default: the one that the URL would get)")
    add("--live", action="store_true", help="fetch the pages anew")
    add("--update", action="store_true", help="accept the changes")
    add_spider_arguments(parser)
    add_access_arguments(parser)


def run(options: Namespace, process: Any) -> Status:
    access = read_access(options)
    if options.save:
        return _save(options, access, process)
    if (access.copied or access.headers) and not options.live:
        raise TemplatesError("--curl, -H and -b go with --live or --save")
    if options.theme:
        raise TemplatesError("--theme goes with --save")
    names = options.spiders or sorted(process.spider_loader.list())
    cases, status = _load(names, options, process)
    live = run_rounds(fetch_live(cases, access), process).pages if options.live else {}
    for themes, fixture in cases:
        passed = _check(themes, fixture, live.get(fixture.path, fixture.page), options.update)
        status = max(status, Status.SUCCESS if passed else Status.FAILURE)
    return status


def _load(names: list[str], options: Namespace, process: Any) -> tuple[list[Case], Status]:
    """Gather the spiders' fixtures. A spider's mistake is printed, and the others are still loaded."""
    cases = []
    mistakes = compiled = 0
    load = required_themes if options.spiders else load_themes
    for name in names:
        try:
            if themes := load(find_spider(name, process), options.arguments, process.settings):
                compiled += 1
                fixtures = fixtures_of(themes)
                cases += [Case(themes, fixture) for fixture in fixtures]
                if not fixtures:
                    say(f"{name}: compiles; it has no fixture, so record one with --save {name} URL")
        except TemplatesError as error:
            say(f"scrapy templates: {error}")
            mistakes += 1
    if not compiled + mistakes:
        raise TemplatesError("no spider here has a template or a frame; outside a project, name its .py file")
    return cases, Status.MISTAKE if mistakes else Status.SUCCESS


def _check(themes: Themes, fixture: Fixture, page: LivePage, update: bool) -> bool:
    """Compare a page's records with the fixture's, and return whether they agree or were accepted."""
    theme = themes.named(fixture.theme)
    url = fixture.url if fixture.request else shown_url(PageRequest(fixture.url))
    title = f"{themes.spider.name}, {url}"
    try:
        if isinstance(page, TemplatesError):
            raise page
        records = records_of(theme, page)
    except TemplatesError as error:
        say(f"{title}: FAILED, {error}")
        return False
    if _lines(records) == _lines(fixture.records):
        say(f"{title}: ok, {counted(len(records), 'record')}")
        return True
    # A page that gives nothing is never accepted: the old one is what repair learns from.
    accepted = update and bool(records)
    verdict = "updated" if accepted else "FAILED"
    say(f'{title}: {verdict}; the theme "{theme.name}" gives {counted(len(records), "record")}')
    diff = unified_diff(
        _lines(fixture.records), _lines(records), display_path(fixture.path), "now", n=1, lineterm=""
    )
    print(inert("\n".join(diff)), flush=True)
    if accepted:
        replace(fixture, page=page, records=records).write()
    elif _filled(records) < _filled(fixture.records):
        say(explanation(theme, page))
    return accepted


def _lines(records: Records) -> list[str]:
    return [json.dumps(record, ensure_ascii=False, sort_keys=True) for record in records]


def _filled(records: Records) -> int:
    """Count the values that are not empty."""
    return sum(value not in (None, "", []) for record in records for value in record.values())


def _save(options: Namespace, access: Access, process: Any) -> Status:
    """Record a page as a fixture, for ``--save``."""
    name, *urls = options.save
    if options.spiders or len(urls) > 1:
        raise TemplatesError("--save takes one SPIDER and one URL")
    (request,) = access.requests(access.urls_or_copied(urls, "the URL to save"))
    themes = required_themes(find_spider(name, process), options.arguments, process.settings)
    saved, values = separate(request, themes.spider.name)
    own_login = getattr(themes.spider, "REQUEST", None)
    if isinstance(own_login, PageRequest) and not (access.copied or access.headers):
        saved = saved.with_login_of(own_login)
    request = saved.filled({**os.environ, **values})
    page = redacted(run_rounds(fetch_one(request), process), request)
    usual = themes.matching(page.url) or themes.named(DEFAULT)
    theme = extracting_theme(themes, options.theme or usual.name)
    records = records_of(theme, page)
    fixture = new_fixture(folder_of(themes), saved, theme.name, page, records)
    path = fixture.path
    if path.exists() and not options.update:
        raise TemplatesError(f"{display_path(path)} exists; add --update to replace it")
    if not records:
        others = "; --theme NAME chooses another" if len(themes.by_name) > 1 else ""
        say(f'nothing saved: the theme "{theme.name}" gives no record{others}\n{explanation(theme, page)}')
        return Status.FAILURE
    fixture.write()
    say(f"wrote {display_path(path)}, with {counted(len(records), 'record')}")
    if saved.variables:
        say(f"it holds no secret; --live reads them from {', '.join(saved.variables)}")
    return Status.SUCCESS
