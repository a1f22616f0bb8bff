"""``scrapy templates new``: a spider, its template and a fixture, from a URL."""

from __future__ import annotations

import re
import sys
from argparse import ArgumentParser, Namespace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from scrapy_templates.commands.fixtures import Fixture, Records, fixture_folder, fixture_path
from scrapy_templates.commands.fixtures_live import fetch_one
from scrapy_templates.commands.fixtures_spider import shown
from scrapy_templates.commands.new_template import template_for
from scrapy_templates.commands.output import Output
from scrapy_templates.commands.progress import progress
from scrapy_templates.commands.records import print_records
from scrapy_templates.commands.status import Status, say, warnings_as_lines
from scrapy_templates.commands.values import split_values
from scrapy_templates.crawling.config.themes import DEFAULT
from scrapy_templates.errors import LearnError, TemplatesError, counted

EXAMPLE = 'scrapy templates new shop http://127.0.0.1:8000/shop/ name="Oak desk" price=£249.00'
_ADDONS = '{"scrapy_templates.Addon": 500}'
_SAMPLE = 3


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="the spider's name")
    add("url", metavar="URL", help="the page where it starts")
    add("values", nargs="*", metavar="FIELD=VALUE", help="a value of the page, or of its list's first row")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--records", dest="is_list", action="store_const", const=True, help="the page is a list")
    add("--single", dest="is_list", action="store_const", const=False, help="the page is one record")


def run(options: Namespace, process: Any) -> Status:
    values, package = _values(options), process.settings["NEWSPIDER_MODULE"]
    spider_file, template_file = _files(options.name, package, process)
    page = fetch_one(options.url, process)
    path = _free(fixture_path(fixture_folder(spider_file, options.name), options.url, DEFAULT))
    with warnings_as_lines(), progress("Learning"):
        template, is_list = template_for(page, values, options.is_list)
        if not (records := template.extract(page)):
            raise LearnError("no template gives a record of this page; show other values")
    Output(shown(template_file)).write(str(template))
    Output(shown(spider_file)).write(_source(options, spider_file.stem, is_list, bool(package)))
    Fixture(path, options.url, DEFAULT, page, records).write()
    say(f"wrote {shown(path)}")
    _describe(records, is_list)
    if package and not any("scrapy_templates" in str(each) for each in process.settings.getdict("ADDONS")):
        say(f"add to settings.py: ADDONS = {_ADDONS}")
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


def _files(name: str, package: str, process: Any) -> tuple[Path, Path]:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_.-]*", name):
        raise TemplatesError(
            f'"{name}" cannot name a spider; start with a letter, then use A-Z, 0-9, _ . or -'
        )
    if name in process.spider_loader.list():
        raise TemplatesError(f'a spider named "{name}" exists; choose another name')
    folder = Path(next(iter(import_module(package).__path__))) if package else Path.cwd()
    stem = re.sub(r"\W", "_", name)
    _free(folder / f"{stem}.py")
    if (folder / stem / "__init__.py").exists() or (not package and _is_installed_module(stem)):
        stem += "_spider"  # Scrapy imports a spider's file by its name, and would get that module.
    return _free(folder / f"{stem}.py"), _free(folder / "templates" / f"{stem}.html")


def _is_installed_module(name: str) -> bool:
    spec = find_spec(name)
    return name in sys.stdlib_module_names or (spec is not None and spec.origin is not None)


def _free(path: Path) -> Path:
    if path.exists():
        raise TemplatesError(f"{shown(path)} exists; choose another name")
    return path


def _source(options: Namespace, stem: str, is_list: bool, in_project: bool) -> str:
    url = f'"{options.url}"' if repr(options.url)[1:-1] == options.url.replace('"', "") else repr(options.url)
    lines = [
        "import scrapy",
        *(["", "from scrapy_templates import Next"] if is_list else []),
        f"\n\nclass {stem.removesuffix('_spider').title().replace('_', '')}Spider(scrapy.Spider):",
        f'    name = "{options.name}"',
        f"    start_urls = [{url}]",
        *([] if in_project else [f'    custom_settings = {{"ADDONS": {_ADDONS}}}']),
        f'\n    TEMPLATE = "templates/{stem}.html"',
        *(["    CLUES = [Next()]"] if is_list else []),
    ]
    return "\n".join(lines)


def _describe(records: Records, is_list: bool) -> None:
    if is_list:
        say(f"took the page for a list of {counted(len(records), 'record')} (--single says otherwise):")
    else:
        say("took the page for one record (--records says otherwise), and the spider follows no link:")
    print_records(records[:_SAMPLE], sys.stderr)
    for field in records[0]:
        if empty := sum(record[field] in (None, "", []) for record in records):
            say(f'warning: "{field}" is empty in {empty} of {counted(len(records), "record")}')
