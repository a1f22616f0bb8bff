"""``scrapy templates learn``: a template from values that the user shows."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from scrapy.http import Response

from scrapy_templates.commands.support.access import Access, add_access_arguments, read_access
from scrapy_templates.commands.support.examples import Shown, read_example_file, split_values
from scrapy_templates.commands.support.output import add_output
from scrapy_templates.commands.support.pages import PAGE_HELP, NamedPage, check_can_learn, read_pages
from scrapy_templates.commands.support.status import Status, warnings_as_lines
from scrapy_templates.commands.support.terminal import progress
from scrapy_templates.errors import TemplatesError
from scrapy_templates.learning import learn
from scrapy_templates.urls import has_web_scheme

EXAMPLE = 'scrapy templates learn desk.html title="Oak desk" tags=wood tags=office -o product.html'
# Each page with its values, in the form that ``learn`` takes.
Examples = list[tuple[bytes | Response, Shown]]


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pages", nargs="*", metavar="PAGE", help=PAGE_HELP)
    add("values", nargs="*", metavar="FIELD=VALUE", help="a value on the page; repeat a field for a list")
    add("--examples", metavar="FILE", help="a .json or .csv file of values, for several pages or rows")
    add_output(parser, "the template")
    add_access_arguments(parser)


def run(options: Namespace, process: Any) -> Status:
    options.output.check()
    names, values = split_values([*options.pages, *options.values])
    if bool(values) == bool(options.examples):
        raise TemplatesError('give either values, such as title="Oak desk", or --examples FILE')
    access = read_access(options)
    if values:
        examples = _paired(names, values, access, process)
    else:
        examples = _from_file(options.examples, names, access, process)
    with warnings_as_lines(), progress("Learning") as advance:
        template = learn(examples, progress=advance)
    options.output.write(str(template))
    return Status.SUCCESS


def _from_file(file: str, names: list[str], access: Access, process: Any) -> Examples:
    """Read ``--examples``, and the pages that either it or the call names."""
    examples = read_example_file(file)
    own_pages = [_locate(example.page, file) for example in examples if example.page is not None]
    if not own_pages:
        return _paired(names, examples[0].shown, access, process)
    if names:
        raise TemplatesError(f"{file} names its own pages; give no PAGE beside it")
    for name in own_pages:
        if not has_web_scheme(name) and Path(name).is_dir():
            raise TemplatesError(f'{file}: "{name}" is a folder; name one page for each example')
    pages = _read(own_pages, access, process)
    return [(page.content, example.shown) for page, example in zip(pages, examples, strict=True)]


def _read(names: list[str], access: Access, process: Any) -> list[NamedPage]:
    pages = read_pages(names, access, process)
    for page in pages:
        check_can_learn(*page)
    return pages


def _locate(page: str, file: str) -> str:
    """A path in a file of examples starts from that file's folder."""
    return page if has_web_scheme(page) else str(Path(file).parent / page)


def _paired(names: list[str], shown: Shown, access: Access, process: Any) -> Examples:
    """Give all the values to a single page, or one row to each of several pages."""
    if not (names or access.copied):
        raise TemplatesError('name the PAGE that holds the values, or give the examples a "page" column')
    pages = _read(names, access, process)
    if len(pages) == 1:
        return [(pages[0].content, shown)]
    records = shown if isinstance(shown, list) else [shown]
    if len(records) != len(pages):
        raise TemplatesError(
            f"there are {len(pages)} pages and values for {len(records)}; "
            'give one page, or --examples FILE with a "page" column'
        )
    return [(page.content, record) for page, record in zip(pages, records, strict=True)]
