"""``scrapy templates learn``: a template from values that the user shows."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scrapy_templates.commands.support.access import add_access_arguments, read_access
from scrapy_templates.commands.support.examples import Shown, read_example_file, spelled_as_on, split_values
from scrapy_templates.commands.support.output import add_output
from scrapy_templates.commands.support.pages import PAGE_HELP, page_names, read_pages
from scrapy_templates.commands.support.status import Status, name_missing, warnings_as_lines
from scrapy_templates.commands.support.terminal import progress
from scrapy_templates.errors import TemplatesError
from scrapy_templates.extractor import Record
from scrapy_templates.learning import learn
from scrapy_templates.markup import Page
from scrapy_templates.urls import has_web_scheme

EXAMPLE = 'scrapy templates learn desk.html title="Oak desk" tags=wood tags=office -o product.html'


class _Call(NamedTuple):
    """The PAGE arguments that hold values, and the values: those of each page, or all that there are."""

    names: list[str]
    shown: list[Shown]


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pages", nargs="*", metavar="PAGE", help=PAGE_HELP)
    add("values", nargs="*", metavar="FIELD=VALUE", help="a value on the page; repeat a field for a list")
    add("--examples", metavar="FILE", help="a .json or .csv file of values, for several pages or rows")
    add("--pages", nargs="+", default=[], dest="further", metavar="PAGE", help="more pages of the kind")
    add_output(parser, "the template")
    add_access_arguments(parser)


def run(options: Namespace, process: Any) -> Status:
    options.output.check()
    names, values = split_values([*options.pages, *options.values])
    if bool(values) == bool(options.examples):
        raise TemplatesError('give either values, such as title="Oak desk", or --examples FILE')
    call = _Call(names, [values]) if values else _from_file(options.examples, names)
    access = read_access(options)
    if not (call.names or access.copied):
        raise TemplatesError('name the PAGE that holds the values, or give the examples a "page" column')
    own = page_names(access.urls_or_copied(call.names))
    further = [name for name in page_names(options.further) if not any(_is_same(name, each) for each in own)]
    pages = [page.content for page in read_pages([*own, *further], access, process)]
    examples = []
    for page, shown in zip(pages, _for_each_page(call.shown, len(own)), strict=False):
        examples.append((page, spelled_as_on(Page(page).text, shown)))
    with warnings_as_lines(), progress("Learning") as advance:
        template = learn(examples, pages=pages[len(own) :], partial=True, progress=advance)
    options.output.write(str(template))
    return name_missing([field for field in _fields(call.shown) if field not in template.fields])


def _from_file(file: str, names: list[str]) -> _Call:
    """Read ``--examples``, whose pages either it or the call names."""
    examples = read_example_file(file)
    own_pages = [_locate(example.page, file) for example in examples if example.page is not None]
    if own_pages and names:
        raise TemplatesError(
            f"{file} names its own pages; give no PAGE beside it, or put --pages before them"
        )
    for name in own_pages:
        if not has_web_scheme(name) and Path(name).is_dir():
            raise TemplatesError(f'{file}: "{name}" is a folder; name one page for each example')
    return _Call(own_pages or names, [example.shown for example in examples])


def _locate(page: str, file: str) -> str:
    """A path in a file of examples starts from that file's folder."""
    return page if has_web_scheme(page) else str(Path(file).parent / page)


def _is_same(name: str, other: str) -> bool:
    return name == other or os.path.abspath(name) == os.path.abspath(other)


def _for_each_page(shown: list[Shown], count: int) -> Sequence[Shown]:
    """Return each page's values. Rows that name no page all go to a single one, or one to each of several."""
    if len(shown) == count:
        return shown
    rows = _rows(shown)
    if len(rows) != count:
        raise TemplatesError(
            f"there are {count} pages and values for {len(rows)}; give one page, or --examples FILE with a "
            '"page" column, and put --pages before those that have no values'
        )
    return rows


def _rows(shown: list[Shown]) -> list[Record]:
    return [row for each in shown for row in (each if isinstance(each, list) else [each])]


def _fields(shown: list[Shown]) -> list[str]:
    return list(dict.fromkeys(field for row in _rows(shown) for field in row))
