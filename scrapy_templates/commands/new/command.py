"""The arguments of ``new``, its steps, and what it tells the user."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from scrapy_templates.commands.new.detail import Detail, learn_detail, with_link, with_link_named
from scrapy_templates.commands.new.start_page import Learned, learn_quietly, template_for, with_sisters
from scrapy_templates.commands.support.access import add_access_arguments, read_access
from scrapy_templates.commands.support.examples import split_values
from scrapy_templates.commands.support.fetching import Rounds, run_rounds
from scrapy_templates.commands.support.pages import fetch_one, redacted
from scrapy_templates.commands.support.status import Status, display_path, name_missing, say
from scrapy_templates.commands.support.terminal import print_records
from scrapy_templates.commands.support.visiting import visiting
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.crawling.login.secrets import separate
from scrapy_templates.errors import TemplatesError, counted
from scrapy_templates.exploring.paging import Paging, choose_paging
from scrapy_templates.exploring.sisters import similar_pages, to_learn_from
from scrapy_templates.extractor import Record
from scrapy_templates.saving import ClueCall, FetchedPage, SpiderPlan, ThemePlan, save_spider, spider_path
from scrapy_templates.saving.spider_source import ADDONS
from scrapy_templates.template.syntax.lexer import FIELD_NAME

EXAMPLE = 'scrapy templates new shop http://127.0.0.1:8000/shop/ name="Oak desk" price=£249.00'
_SAMPLE = 3
_DETAIL_THEME = "detail"


class _Wish(NamedTuple):
    """What the user asked for: the first page's values, and the link to follow with its page's values."""

    values: Record
    is_list: bool | None
    link_field: str | None
    detail_values: Record


class _Findings(NamedTuple):
    """What was learned of the site. ``pages`` are the first page and its sisters."""

    learned: Learned
    pages: list[FetchedPage]
    paging: Paging | None
    detail: Detail | None


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="the spider's name")
    add("url", nargs="?", metavar="URL", help="the page where it starts (default: that of --curl)")
    add("values", nargs="*", metavar="FIELD=VALUE", help="a value of the page, or of its list's first row")
    add(
        "--detail",
        nargs="+",
        metavar=("FIELD", "FIELD=VALUE"),
        help="follow the link in FIELD and merge that page's values, which are those shown, or else inferred",
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--records", dest="is_list", action="store_const", const=True, help="the page is a list")
    add("--single", dest="is_list", action="store_const", const=False, help="the page is one record")
    add_access_arguments(parser)


def run(options: Namespace, process: Any) -> Status:
    access = read_access(options)
    urls = [options.url] if options.url else []
    if access.copied and split_values(urls).values:  # There is no URL, and this is the first value.
        urls, options.values = [], [*urls, *options.values]
    wish = _read_wish(options)
    (request,) = access.requests(access.urls_or_copied(urls, "the URL where the spider starts"))
    package = process.settings["NEWSPIDER_MODULE"]
    folder = Path(next(iter(import_module(package).__path__))) if package else Path.cwd()
    _check_is_free(options.name, folder, bool(package), process)
    saved_request = separate(request, options.name).request

    findings = run_rounds(_explore(request, wish), process)
    plan = _plan(options.name, findings, wish, bool(package))
    spider_file, *other_files = save_spider(plan, folder)
    for path in (spider_file, *other_files):
        say(f"wrote {display_path(path)}")

    status = _describe(findings, wish)
    if package and not any("scrapy_templates" in str(each) for each in process.settings.getdict("ADDONS")):
        say(f"add to settings.py: ADDONS = {ADDONS}")
    _name_variables(saved_request)
    command = f"crawl {options.name}" if package else f"runspider {spider_file.name}"
    say(f"run it with: scrapy {command} -O {spider_file.stem}.jsonl")
    return status


def _read_wish(options: Namespace) -> _Wish:
    link_field, *after_it = options.detail or [None]
    values, detail_values = _values(options.values), _values(after_it)
    if link_field is not None and not FIELD_NAME.fullmatch(link_field):
        raise TemplatesError("--detail takes the name of the link's field first, as in --detail url")
    if link_field in detail_values:  # The option was put before the first page's own values.
        values, detail_values = _values([*options.values, *after_it]), {}
    if options.is_list is False and not values:
        raise TemplatesError('--single needs values, such as title="Oak desk"')
    return _Wish(values, options.is_list, link_field, detail_values)


def _values(arguments: list[str]) -> Record:
    others, values = split_values(arguments)
    if others:
        raise TemplatesError(f'expected FIELD=VALUE, got "{others[0]}"; put a value with spaces in quotes')
    return values


def _check_is_free(name: str, folder: Path, in_project: bool, process: Any) -> None:
    """Raise if the spider cannot have this name, before any page is fetched."""
    path = spider_path(name, folder, in_project=in_project)
    if name in process.spider_loader.list():
        raise TemplatesError(f'a spider named "{name}" exists; choose another name')
    if path.exists():
        raise TemplatesError(f"{display_path(path)} exists; choose another name")


def _explore(request: PageRequest, wish: _Wish) -> Rounds[_Findings]:
    """Learn the first page, then again with its sisters, and then the linked pages."""
    start = FetchedPage(request, (yield from fetch_one(request)))
    page = redacted(start.response, request)
    values = with_link(wish.values, wish.link_field, page) if wish.link_field else wish.values
    learned = template_for(page, values, wish.is_list)

    detail_values = wish.detail_values
    if wish.link_field and learned.missing and wish.link_field not in learned.missing:
        # What the first page lacks is sought on the linked one.
        detail_values = {field: learned.rows[0][field] for field in learned.missing} | detail_values
        rows = [{field: row[field] for field in learned.template.fields} for row in learned.rows]
        learned = learn_quietly(page, rows if learned.is_list else rows[0])

    paging = (yield from visiting(choose_paging(start, learned.template))) if learned.is_list else None
    sisters = paging.sisters if paging else (yield from visiting(similar_pages(start)))
    learned = with_sisters(learned, page, to_learn_from(sisters))

    detail = None
    if wish.link_field:
        learned = with_link_named(learned, wish.link_field, page)
        detail = yield from learn_detail(start, learned, wish.link_field, detail_values)
    return _Findings(learned, [start, *sisters], paging, detail)


def _plan(name: str, findings: _Findings, wish: _Wish, in_project: bool) -> SpiderPlan:
    clues = [findings.paging.clue] if findings.paging else []
    themes = {}
    if detail := findings.detail:
        clues.append(ClueCall("Info", [wish.link_field], {"theme": _DETAIL_THEME, "merge": True}))
        themes[_DETAIL_THEME] = ThemePlan(str(detail.learned.template), detail.pages[:1])
    start = ThemePlan(str(findings.learned.template), findings.pages[:1], clues)
    return SpiderPlan(name, findings.pages[0].request, start, themes, in_project)


def _describe(findings: _Findings, wish: _Wish) -> Status:
    """Say how the pages were read. The status tells whether every field was learned."""
    learned, detail = findings.learned, findings.detail
    if learned.is_list:
        count = len(learned.template.extract(findings.pages[0].response))
        say(f"took the page for a list of {counted(count, 'record')} (--single says otherwise):")
    else:
        ending = "" if detail else ", and the spider follows no link"
        say(f"took the page for one record (--records says otherwise){ending}:")
    _show_records(learned, findings.pages)
    if findings.paging:
        say(findings.paging.remark)
    if detail:
        say(f'the pages that "{wish.link_field}" links to add:')
        _show_records(detail.learned, detail.pages)
    return name_missing([*learned.missing, *(detail.learned.missing if detail else ())])


def _show_records(learned: Learned, fetched: list[FetchedPage]) -> None:
    """Show a few records, the learner's warnings, and the pages and fields that came out empty."""
    pages = to_learn_from(fetched)
    by_page = [learned.template.extract(page) for page in pages]
    records = [record for each in by_page for record in each]
    print_records(records[:_SAMPLE], sys.stderr)
    for warning in dict.fromkeys(learned.warnings):
        say(f"warning: {warning}")
    for page, own_records in zip(pages, by_page, strict=True):
        if not own_records:
            say(f"warning: the template gives no record of {page.url}, which looks like a page of this kind")
    for field in learned.template.fields:
        if empty := sum(record[field] in (None, "", []) for record in records):
            say(f'warning: "{field}" is empty in {empty} of {counted(len(records), "record")}')


def _name_variables(request: PageRequest) -> None:
    if request.variables:
        say("no secret was written; set these environment variables:")
    for name in request.variables:
        say(f"  {name}: {request.place_of(name)}")
