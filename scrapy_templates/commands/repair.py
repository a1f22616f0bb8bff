"""``scrapy templates repair``: new templates for a site that has changed."""

from __future__ import annotations

import ast
import inspect
import os
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from difflib import unified_diff
from pathlib import Path
from typing import Any, NamedTuple

from scrapy import Spider
from scrapy.http import TextResponse
from w3lib.encoding import read_bom

from scrapy_templates.commands.support.access import add_access_arguments, read_access
from scrapy_templates.commands.support.fixtures import Fixture
from scrapy_templates.commands.support.live import Case, fetch_live
from scrapy_templates.commands.support.pages import LivePage, check_can_learn
from scrapy_templates.commands.support.spiders import add_spider_arguments, find_spider
from scrapy_templates.commands.support.status import Status, display_path, say, warnings_as_lines
from scrapy_templates.commands.support.terminal import progress
from scrapy_templates.commands.support.themes import (
    fixtures_of,
    records_of,
    required_themes,
)
from scrapy_templates.crawling.config.declarations import declarations_of
from scrapy_templates.crawling.config.files import locate, read_file
from scrapy_templates.crawling.config.themes import CompiledTheme, Themes
from scrapy_templates.errors import LearnError, TemplatesError, counted, inert
from scrapy_templates.learning.repairing import mend
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.detection import is_source

EXAMPLE = "scrapy templates repair shop --write"


class _Pair(NamedTuple):
    """A fixture, and the page that its URL gives today."""

    fixture: Fixture
    live: TextResponse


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
    live = fetch_live([Case(themes, fixture) for fixture in fixtures], read_access(options), process)
    status = Status.SUCCESS
    for name in dict.fromkeys(fixture.theme for fixture in fixtures):
        try:
            pairs = _paired([fixture for fixture in fixtures if fixture.theme == name], live)
            _repair(themes, themes.named(name), pairs, options.write)
        except TemplatesError as error:
            say(f'theme "{name}": not repaired: {error}')
            status = max(status, Status.FAILURE if isinstance(error, LearnError) else Status.MISTAKE)
    return status


def _paired(fixtures: list[Fixture], live: dict[Path, LivePage]) -> list[_Pair]:
    pairs = []
    for fixture in fixtures:
        if isinstance(page := live[fixture.path], TemplatesError):
            raise TemplatesError(f"{page}; if the page is gone, delete {display_path(fixture.path)}")
        pairs.append(_Pair(fixture, page))
    return pairs


def _repair(themes: Themes, theme: CompiledTheme, pairs: list[_Pair], write: bool) -> None:
    """Mend one theme's template if its records have changed, and print the diff."""
    title = f'theme "{theme.name}"'
    fixtures = [pair.fixture for pair in pairs]
    live_pages = [pair.live for pair in pairs]
    live_records = [records_of(theme, page) for page in live_pages]
    if live_records == [fixture.records for fixture in fixtures]:
        say(f"{title}: nothing to repair")
        return
    if not isinstance(theme.extractor, Template):  # Only a template can be learned again.
        raise LearnError('its records have changed, but it has a frame; "check --live" shows how')
    for pair in pairs:
        check_can_learn(pair.fixture.url, pair.live)
    with warnings_as_lines(), progress("Repairing"):
        mended = mend(theme.extractor, [fixture.page for fixture in fixtures], live_pages)
    renewed = _renewed(theme, mended.template, pairs)
    if live_records == [fixture.records for fixture in renewed]:
        say(f'{title}: nothing to repair; only values changed, and "check --live --update" accepts them')
        return
    before = sum(len(fixture.records) for fixture in fixtures)
    after = sum(len(fixture.records) for fixture in renewed)
    say(f"{title}: the repaired template gives {counted(after, 'record')}; the fixtures have {before}")
    for field, (agreeing, compared) in mended.agreement.items():
        say(f"  {field}: {agreeing} of {compared} values agree")
    edit = _edit_for(themes.spider, theme.name, str(theme.extractor), str(mended.template))
    print(inert(edit.diff()), flush=True)
    if write:
        _apply(edit, renewed)
    else:
        say("nothing written; --write applies this")


def _apply(edit: Edit, renewed: list[Fixture]) -> None:
    if edit.path is None:
        raise LearnError(
            "the template is neither a file nor one string in the spider; apply the diff by hand"
        )
    edit.write()
    for fixture in renewed:
        fixture.write()
    say(f"wrote {display_path(edit.path)} and {counted(len(renewed), 'fixture')}")


def _renewed(theme: CompiledTheme, template: Template, pairs: list[_Pair]) -> list[Fixture]:
    """Return the fixtures with the live pages, and the new template's records of them."""
    mended = theme.with_extractor(template)
    fixtures = [replace(fixture, page=page, records=records_of(mended, page)) for fixture, page in pairs]
    if empty := [fixture.url for fixture in fixtures if not fixture.records]:
        raise LearnError(f"the best new template gives no record of {empty[0]}")
    return fixtures


class Edit(NamedTuple):
    """The old and new text of the file that holds a template."""

    path: Path | None  # None if the spider computes its template.
    old: str
    new: str

    def diff(self) -> str:
        name = display_path(self.path) if self.path else "template"
        return "\n".join(unified_diff(self.old.splitlines(), self.new.splitlines(), name, name, lineterm=""))

    def write(self) -> None:
        """Write the new text, keeping the file's line ends and its UTF-8 byte order mark."""
        assert self.path
        before = self.path.read_bytes()
        text = self.new.replace("\n", "\r\n") if b"\r\n" in before else self.new
        self.path.write_bytes(text.encode("utf-8-sig" if read_bom(before)[0] == "utf-8" else "utf-8"))


def _edit_for(spider: Spider, theme: str, old: str, new: str) -> Edit:
    """Find where the spider keeps a theme's template, and return the edit that replaces it."""
    declared = next(each for each in declarations_of(spider) if each.name == theme)
    value, owner = declared.theme.template, declared.owner("template")
    if isinstance(value, os.PathLike) or (isinstance(value, str) and not is_source(value)):
        file = locate(os.fspath(value), owner)
        return Edit(file if isinstance(file, Path) else None, old, new)
    path = Path(inspect.getfile(owner)).absolute()
    code = read_file(str(path), owner)
    changed = _with_string(code, old, new)
    return Edit(path, code, changed) if changed else Edit(None, old, new)


def _with_string(code: str, old: str, new: str) -> str | None:
    """Replace a string literal in Python code. Return ``None`` unless it is there exactly once."""
    found = [
        node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant) and node.value == old
    ]
    written = ast.get_source_segment(code, found[0]) if len(found) == 1 else None
    if not written or code.count(written) != 1:
        return None
    is_plain = '"""' not in new and "\\" not in new and new.replace("\n", "").isprintable()
    return code.replace(written, f'"""\n{new.rstrip()}\n"""' if is_plain else repr(new))
