"""``scrapy templates repair``: new templates for a site that has changed."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

from scrapy.http import TextResponse

from scrapy_templates.clues import Click, Info
from scrapy_templates.commands.support.access import Access, add_access_arguments, read_access
from scrapy_templates.commands.support.fetching import Rounds, run_rounds
from scrapy_templates.commands.support.live import Case, Refetched, fetch_live
from scrapy_templates.commands.support.spiders import add_spider_arguments, find_spider
from scrapy_templates.commands.support.status import Status, display_path, say, warnings_as_lines
from scrapy_templates.commands.support.terminal import progress
from scrapy_templates.commands.support.themes import fixtures_of, records_of, required_themes
from scrapy_templates.commands.support.visiting import visiting
from scrapy_templates.crawling.config.themes import CompiledTheme, Themes
from scrapy_templates.errors import LearnError, TemplatesError, counted, inert
from scrapy_templates.exploring.sisters import MOST_SISTERS, next_page, similar_pages, to_learn_from
from scrapy_templates.learning.repairing import Mended, mend
from scrapy_templates.saving import FetchedPage
from scrapy_templates.saving.fixtures import Fixture, as_json
from scrapy_templates.saving.template_edit import Edit, edit_for
from scrapy_templates.template import Template

EXAMPLE = "scrapy templates repair shop --write"


class _Pair(NamedTuple):
    """A fixture, and the page that its URL gives today: to compare with it, and as it was fetched."""

    fixture: Fixture
    live: TextResponse
    original: FetchedPage


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("spider", metavar="SPIDER", help="a spider's name or .py file")
    parser.add_argument("--write", action="store_true", help="apply the diff, and renew the fixtures")
    add_spider_arguments(parser)
    add_access_arguments(parser)


def run(options: Namespace, process: Any) -> Status:
    themes = required_themes(find_spider(options.spider, process), options.arguments, process.settings)
    if not (fixtures := fixtures_of(themes)):
        raise TemplatesError(
            f'"{options.spider}" has no fixture to learn from; while a template works, '
            f'record one with "scrapy templates check --save {options.spider} URL"'
        )
    return run_rounds(_repair_all(themes, fixtures, read_access(options), options.write), process)


def _repair_all(themes: Themes, fixtures: list[Fixture], access: Access, write: bool) -> Rounds[Status]:
    """Repair each theme that has fixtures. One that fails does not stop the rest."""
    live = yield from fetch_live([Case(themes, fixture) for fixture in fixtures], access)
    status = Status.SUCCESS
    for name in dict.fromkeys(fixture.theme for fixture in fixtures):
        try:
            pairs = _paired([fixture for fixture in fixtures if fixture.theme == name], live)
            status = max(status, (yield from _repair(themes, themes.named(name), pairs, write)))
        except TemplatesError as error:
            say(f'theme "{name}": not repaired: {error}')
            status = max(status, Status.FAILURE if isinstance(error, LearnError) else Status.MISTAKE)
    return status


def _paired(fixtures: list[Fixture], live: Refetched) -> list[_Pair]:
    pairs = []
    for fixture in fixtures:
        if isinstance(page := live.pages[fixture.path], TemplatesError):
            raise TemplatesError(f"{page}; if the page is gone, delete {display_path(fixture.path)}")
        pairs.append(_Pair(fixture, page, live.originals[fixture.path]))
    return pairs


def _repair(themes: Themes, theme: CompiledTheme, pairs: list[_Pair], write: bool) -> Rounds[Status]:
    """Mend one theme's template if its records have changed, and print the diff."""
    fixtures = [pair.fixture for pair in pairs]
    live_pages = [pair.live for pair in pairs]
    live_records = [records_of(theme, page) for page in live_pages]
    if live_records == [fixture.records for fixture in fixtures]:
        say(f'theme "{theme.name}": nothing to repair')
        return Status.SUCCESS
    if not isinstance(theme.extractor, Template):  # Only a template can be learned again.
        raise LearnError('its records have changed, but it has a frame; "check --live" shows how')
    sisters = to_learn_from((yield from _sisters(theme, pairs)))
    with warnings_as_lines(), progress("Repairing"):
        mended = mend(theme.extractor, [fixture.page for fixture in fixtures], live_pages, pages=sisters)
    renewed = [_renewed(theme, mended, pair) for pair in pairs]
    if not mended.lost and live_records == [fixture.records for fixture in renewed]:
        return _nothing_to_mend(theme, fixtures)
    _describe(theme, mended, fixtures, renewed)
    edit = edit_for(themes.spider, theme.name, str(theme.extractor), str(mended.template))
    print(inert(edit.diff(display_path(edit.path) if edit.path else "template")), flush=True)
    _check_keeps_links(theme, mended.lost)
    if write:
        _apply(edit, renewed)
    else:
        say("nothing written; --write applies this")
    return Status.FAILURE if mended.lost else Status.SUCCESS


def _sisters(theme: CompiledTheme, pairs: list[_Pair]) -> Rounds[list[FetchedPage]]:
    """Fetch more pages of the theme, unless it has enough: a list's next page, or pages like this one."""
    if len(pairs) > MOST_SISTERS:
        return []
    fixture, _, page = pairs[0]
    paging = [clue for clue in theme.clues if clue.pages and not clue.theme and not isinstance(clue, Click)]
    if paging:
        sisters = yield from visiting(next_page(page, paging[0], len(fixture.records)))
    else:
        sisters = yield from visiting(similar_pages(page))
    known = {pair.original.response.url for pair in pairs}
    return [each for each in sisters if each.request.body or each.response.url not in known]


def _renewed(theme: CompiledTheme, mended: Mended, pair: _Pair) -> Fixture:
    """Return the fixture with the live page, and the new template's records of it.

    A lost field stays in them as ``None``, so that ``check`` fails until somebody has seen to it.
    """
    result = theme.with_extractor(mended.template).run(pair.live)
    if not result.records:
        raise LearnError(f"the best new template gives no record of {pair.fixture.url}")
    for record in as_json([hit.record for hit in result.hits if hit.bogus]):
        if any(record == {field: old.get(field) for field in record} for old in pair.fixture.records):
            raise LearnError(
                "with the new template, BOGUS would drop a true record; remove it, and try again"
            )
    records = [dict.fromkeys(theme.fields) | record for record in as_json(result.records)]
    return replace(pair.fixture, page=pair.live, records=records)


def _nothing_to_mend(theme: CompiledTheme, fixtures: list[Fixture]) -> Status:
    """Report on a template that reads today's pages as well as a new one would."""
    fields = dict.fromkeys(field for fixture in fixtures for record in fixture.records for field in record)
    if lacking := [f'"{field}"' for field in fields if field not in theme.fields]:
        raise LearnError(
            f"its fixtures have {', '.join(lacking)}, and its template has not; add that by hand, "
            'or accept the loss with "check --update"'
        )
    say(
        f'theme "{theme.name}": nothing to repair; only values changed, '
        'and "check --live --update" accepts them'
    )
    return Status.SUCCESS


def _describe(theme: CompiledTheme, mended: Mended, fixtures: list[Fixture], renewed: list[Fixture]) -> None:
    before = sum(len(fixture.records) for fixture in fixtures)
    after = counted(sum(len(fixture.records) for fixture in renewed), "record")
    say(f'theme "{theme.name}": the repaired template gives {after}; the fixtures have {before}')
    for field, (agreeing, compared) in mended.agreement.items():
        remark = "" if agreeing else "; check its new values"
        say(f"  {field}: {agreeing} of {compared} values agree{remark}")
    for field, cause in mended.lost.items():
        say(f'  cannot place "{field}", so it is left out: {cause}')


def _check_keeps_links(theme: CompiledTheme, lost: Collection[str]) -> None:
    for clue in theme.clues:
        if isinstance(clue, Info) and clue.field in lost:
            raise LearnError(f'{clue!r} needs "{clue.field}"; apply the diff and add that field by hand')


def _apply(edit: Edit, renewed: list[Fixture]) -> None:
    if edit.path is None:
        raise LearnError(
            "the template is neither a file nor one string in the spider; apply the diff by hand"
        )
    edit.write()
    for fixture in renewed:
        fixture.write()
    say(f"wrote {display_path(edit.path)} and {counted(len(renewed), 'fixture')}")
