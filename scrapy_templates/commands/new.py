"""``scrapy templates new``: a spider, its template and a fixture, from a URL."""

from __future__ import annotations

import re
import sys
import warnings
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from scrapy.http import TextResponse

from scrapy_templates.commands.support.access import add_access_arguments, read_access, shown_url
from scrapy_templates.commands.support.examples import split_values
from scrapy_templates.commands.support.fixtures import Records, fixture_folder, fixture_path, new_fixture
from scrapy_templates.commands.support.output import Output
from scrapy_templates.commands.support.pages import check_can_learn, fetch_one
from scrapy_templates.commands.support.spider_source import ADDONS, spider_source
from scrapy_templates.commands.support.status import Status, display_path, say, warnings_as_lines
from scrapy_templates.commands.support.terminal import print_records, progress
from scrapy_templates.crawling.config.themes import DEFAULT
from scrapy_templates.crawling.login.mask import REDACTED
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.crawling.login.secrets import separate
from scrapy_templates.errors import LearnError, TemplatesError, counted
from scrapy_templates.learning import infer, learn
from scrapy_templates.template import Template

EXAMPLE = 'scrapy templates new shop http://127.0.0.1:8000/shop/ name="Oak desk" price=£249.00'
_SAMPLE = 3


class _Files(NamedTuple):
    """The paths of a new spider and its template."""

    spider: Path
    template: Path


class Learned(NamedTuple):
    """A new spider's template, and whether it reads the rows of a list."""

    template: Template
    is_list: bool


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="the spider's name")
    add("url", nargs="?", metavar="URL", help="the page where it starts (default: that of --curl)")
    add("values", nargs="*", metavar="FIELD=VALUE", help="a value of the page, or of its list's first row")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--records", dest="is_list", action="store_const", const=True, help="the page is a list")
    add("--single", dest="is_list", action="store_const", const=False, help="the page is one record")
    add_access_arguments(parser)


def run(options: Namespace, process: Any) -> Status:
    access = read_access(options)
    urls = [options.url] if options.url else []
    if access.copied and split_values(urls).values:  # There is no URL, and this is the first value.
        urls, options.values = [], [*urls, *options.values]
    values = _values(options)
    (request,) = access.requests(access.urls_or_copied(urls, "the URL where the spider starts"))
    package = process.settings["NEWSPIDER_MODULE"]
    spider_file, template_file = _files(options.name, package, process)
    saved = separate(request, options.name).request
    page = fetch_one(request, process)
    check_can_learn(shown_url(request), page)
    folder = fixture_folder(spider_file, options.name)
    path = _unused(fixture_path(folder, saved, DEFAULT))
    with warnings_as_lines(), progress("Learning"):
        template, is_list = template_for(page, values, options.is_list)
        if not (records := template.extract(page)):
            raise LearnError("no template gives a record of this page; show other values")
    if REDACTED in str(template) and not saved.is_plain:
        raise LearnError("the template would depend on a secret that the page repeats; show other values")
    source = spider_source(options.name, spider_file.stem, saved, is_list=is_list, in_project=bool(package))
    Output(display_path(template_file)).write(str(template))
    Output(display_path(spider_file)).write(source)
    new_fixture(folder, saved, DEFAULT, page, records).write()
    say(f"wrote {display_path(path)}")
    _describe(records, is_list)
    if package and not any("scrapy_templates" in str(each) for each in process.settings.getdict("ADDONS")):
        say(f"add to settings.py: ADDONS = {ADDONS}")
    _name_variables(saved)
    command = f"crawl {options.name}" if package else f"runspider {spider_file.name}"
    say(f"run it with: scrapy {command} -O {spider_file.stem}.jsonl")
    return Status.SUCCESS


def _values(options: Namespace) -> dict[str, Any]:
    others, values = split_values(options.values)
    if others:
        raise TemplatesError(f'expected FIELD=VALUE, got "{others[0]}"; put a value with spaces in quotes')
    if options.is_list is False and not values:
        raise TemplatesError('--single needs values, such as title="Oak desk"')
    return values


def _files(name: str, package: str, process: Any) -> _Files:
    """Choose the new files: in the project's spider package, or else in the current folder."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_.-]*", name):
        raise TemplatesError(
            f'"{name}" cannot name a spider; start with a letter, then use A-Z, 0-9, _ . or -'
        )
    if name in process.spider_loader.list():
        raise TemplatesError(f'a spider named "{name}" exists; choose another name')
    folder = Path(next(iter(import_module(package).__path__))) if package else Path.cwd()
    stem = re.sub(r"\W", "_", name)
    _unused(folder / f"{stem}.py")
    if (folder / stem / "__init__.py").exists() or (not package and _is_installed_module(stem)):
        stem += "_spider"  # Scrapy imports a spider's file by its name, and would get that module.
    return _Files(_unused(folder / f"{stem}.py"), _unused(folder / "templates" / f"{stem}.html"))


def _is_installed_module(name: str) -> bool:
    spec = find_spec(name)
    return name in sys.stdlib_module_names or (spec is not None and spec.origin is not None)


def _unused(path: Path) -> Path:
    if path.exists():
        raise TemplatesError(f"{display_path(path)} exists; choose another name")
    return path


def _name_variables(request: PageRequest) -> None:
    if request.variables:
        say("no secret was written; set these environment variables:")
    for name in request.variables:
        say(f"  {name}: {request.place_of(name)}")


def _describe(records: Records, is_list: bool) -> None:
    """Show how the page was read, a few records, and the fields that are sometimes empty."""
    if is_list:
        say(f"took the page for a list of {counted(len(records), 'record')} (--single says otherwise):")
    else:
        say("took the page for one record (--records says otherwise), and the spider follows no link:")
    print_records(records[:_SAMPLE], sys.stderr)
    for field in records[0]:
        if empty := sum(record[field] in (None, "", []) for record in records):
            say(f'warning: "{field}" is empty in {empty} of {counted(len(records), "record")}')


def template_for(page: TextResponse, values: dict[str, Any], is_list: bool | None) -> Learned:
    """Learn a template from the values, or infer one if there are none.

    With ``is_list=None``, the page is a list if other rows on it have the same fields.
    """
    if not values:
        return Learned(infer([page], records=True), is_list=True)
    if is_list is not False:
        for rows in _possible_rows(values):
            if template := _list_template(page, rows):
                return Learned(template, is_list=True)
    shown = [values] if is_list else values
    return Learned(learn([(page, shown)]), is_list=bool(is_list))


def _possible_rows(values: dict[str, Any]) -> list[Records]:
    """Return the ways to read the values as rows, the likeliest first.

    ``a=1 a=2 b=3 b=4`` may be two rows, or one row with two lists.
    """
    one_row = [values]
    lengths = {len(value) if isinstance(value, list) else 0 for value in values.values()}
    if len(lengths) > 1 or lengths == {0}:
        return [one_row]
    several_rows = [dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)]
    return [several_rows, one_row]


def _list_template(page: TextResponse, rows: Records) -> Template | None:
    """Return a template that finds the rows shown, and two or more full rows, if there is one."""
    with suppress(LearnError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        template = learn([(page, rows)])
        records = template.extract(page)
        fields = [field for field, value in rows[0].items() if value]
        if len(fields) == 1 and re.search(r"<(th|dt)\b", str(template)):
            return None  # Each row has its own label, so the rows are one record's fields.
        full = [record for record in records if all(record[field] for field in fields)]
        if len(full) > 1 and all(_is_among(row, records) for row in rows):
            return template
    return None


def _is_among(row: dict[str, Any], records: Records) -> bool:
    return any(_is_same(row, record) for record in records)


def _is_same(row: dict[str, Any], record: dict[str, Any]) -> bool:
    """Whether the record has the row's values, whitespace aside."""
    return all(str(value).split() == str(record[field]).split() for field, value in row.items() if value)
