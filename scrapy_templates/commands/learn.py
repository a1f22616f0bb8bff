"""``scrapy templates learn``: a template from values that the user shows."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from scrapy_templates.commands.example_files import Shown, read_example_file
from scrapy_templates.commands.output import add_output
from scrapy_templates.commands.pages import PAGE_HELP, NamedPage, is_url, read_pages
from scrapy_templates.commands.progress import progress
from scrapy_templates.commands.status import Status, warnings_as_lines
from scrapy_templates.commands.values import split_values
from scrapy_templates.errors import TemplatesError
from scrapy_templates.learning import learn

EXAMPLE = 'scrapy templates learn desk.html title="Oak desk" tags=wood tags=office -o product.html'
Examples = list[tuple[NamedPage, Shown]]


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pages", nargs="*", metavar="PAGE", help=PAGE_HELP)
    add("values", nargs="*", metavar="FIELD=VALUE", help="a value on the page; repeat a field for a list")
    add("--examples", metavar="FILE", help="a .json or .csv file of values, for several pages or rows")
    add_output(parser, "the template")


def run(options: Namespace, process: Any) -> Status:
    options.output.check()
    names, values = split_values([*options.pages, *options.values])
    if bool(values) == bool(options.examples):
        raise TemplatesError('give either values, such as title="Oak desk", or --examples FILE')
    examples = _paired(names, values, process) if values else _from_file(options.examples, names, process)
    with warnings_as_lines(), progress("Learning") as advance:
        template = learn([(page.content, shown) for page, shown in examples], progress=advance)
    options.output.write(str(template))
    return Status.SUCCESS


def _from_file(file: str, names: list[str], process: Any) -> Examples:
    entries = read_example_file(file)
    named = [
        page if is_url(page) else str(Path(file).parent / page) for page, _ in entries if page is not None
    ]
    if not named:
        return _paired(names, entries[0][1], process)
    if names:
        raise TemplatesError(f"{file} names its own pages; give no PAGE beside it")
    if folder := next((name for name in named if not is_url(name) and Path(name).is_dir()), None):
        raise TemplatesError(f'{file}: "{folder}" is a folder; name one page for each example')
    return [(page, shown) for page, (_, shown) in zip(read_pages(named, process), entries, strict=True)]


def _paired(names: list[str], shown: Shown, process: Any) -> Examples:
    if not names:
        raise TemplatesError('name the PAGE that holds the values, or give the examples a "page" column')
    pages = read_pages(names, process)
    if len(pages) == 1:
        return [(pages[0], shown)]
    records = shown if isinstance(shown, list) else [shown]
    if len(records) != len(pages):
        raise TemplatesError(
            f"there are {len(pages)} pages and values for {len(records)}; "
            'give one page, or --examples FILE with a "page" column'
        )
    return list(zip(pages, records, strict=True))
