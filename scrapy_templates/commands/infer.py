"""``scrapy templates infer``: a template for each class of pages."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from itertools import islice
from typing import Any

from scrapy_templates.commands.support.access import add_access_arguments, read_access
from scrapy_templates.commands.support.output import add_output
from scrapy_templates.commands.support.pages import PAGE_HELP, NamedPage, read_pages
from scrapy_templates.commands.support.status import Status, say, warnings_as_lines
from scrapy_templates.commands.support.terminal import print_records, progress
from scrapy_templates.errors import LearnError
from scrapy_templates.learning import classify, infer
from scrapy_templates.template import Template

EXAMPLE = "scrapy templates infer saved/ -o product.html"
_SAMPLE = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("pages", nargs="*", metavar="PAGE", help=PAGE_HELP)
    parser.add_argument("--records", action="store_true", help="give a record for each row of the main list")
    add_output(parser, "the template")
    add_access_arguments(parser)


def run(options: Namespace, process: Any) -> Status:
    options.output.check()
    pages = read_pages(options.pages, read_access(options), process)
    with progress("Sorting pages"):
        groups = classify([page.content for page in pages])
    classes = [[pages[index] for index in group] for group in groups]
    # If every page is in a class of its own, comparing them all is the only chance of a template.
    if len(classes) > 1 and (options.records or len(classes) < len(pages)):
        return _each_class(classes, options)
    template = _infer(pages, options.records)
    options.output.write(str(template))
    _show_sample(template, pages)
    return Status.SUCCESS


def _each_class(classes: list[list[NamedPage]], options: Namespace) -> Status:
    """Write a numbered template for each class of pages. One that fails does not stop the rest."""
    outputs = [options.output.numbered(number) for number in range(1, len(classes) + 1)]
    for output in outputs:
        output.check()
    failures = 0
    for number, (pages, output) in enumerate(zip(classes, outputs, strict=True), 1):
        title = f"class {number} of {len(classes)}"
        say(f"{title}: {_listed(pages)}")
        try:
            template = _infer(pages, options.records)
        except LearnError as error:
            say(f"no template: {error}")
            failures += 1
            continue
        output.write(str(template) if output.is_file else f"<!-- {title} -->\n{template}")
        _show_sample(template, pages)
    if failures == len(classes):
        return Status.MISTAKE
    return Status.FAILURE if failures else Status.SUCCESS


def _infer(pages: list[NamedPage], records: bool) -> Template:
    with warnings_as_lines(), progress("Inferring") as advance:
        return infer([page.content for page in pages], records=records, progress=advance)


def _show_sample(template: Template, pages: list[NamedPage]) -> None:
    records = (record for page in pages for record in template.extract(page.content))
    say("a sample of its records:")
    print_records(list(islice(records, _SAMPLE)), sys.stderr)


def _listed(pages: list[NamedPage]) -> str:
    more = f" and {len(pages) - _SAMPLE} more" if len(pages) > _SAMPLE else ""
    return ", ".join(page.name for page in pages[:_SAMPLE]) + more
