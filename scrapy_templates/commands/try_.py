"""``scrapy templates try``: a template's records, and why there are not more."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings

from scrapy_templates.commands.feed import Feed
from scrapy_templates.commands.output import Output, add_output
from scrapy_templates.commands.pages import PAGE_HELP, NamedPage, read_pages
from scrapy_templates.commands.progress import progress
from scrapy_templates.commands.records import Records, print_records
from scrapy_templates.commands.status import Status, say
from scrapy_templates.commands.try_source import Source, read_source
from scrapy_templates.errors import LimitError, TemplatesError, counted
from scrapy_templates.markup import Page
from scrapy_templates.report import Trial, is_report, render

EXAMPLE = "scrapy templates try product.html https://shop.example/ --report report.html"
_MOST_REPORTED = 50


def add_arguments(parser: ArgumentParser) -> None:
    what = "a template's file or its text, a .json frame or an .xml scaffold"
    parser.add_argument("template", metavar="TEMPLATE", help=what)
    parser.add_argument("pages", nargs="+", metavar="PAGE", help=PAGE_HELP)
    add_output(parser, "the records (.jsonl, .json, .csv or .xml)")
    parser.add_argument("--report", type=Path, metavar="FILE", help="write the match report, as HTML")


def run(options: Namespace, process: Any) -> Status:
    source, feed = read_source(options.template, process.settings), _feed(options.output, process.settings)
    if options.report:
        _check_report(options.report, options.output)
    pages = read_pages(options.pages, process)
    if options.report and len(pages) > _MOST_REPORTED:
        raise LimitError(f"a report holds up to {_MOST_REPORTED} pages, and these are {len(pages)}")
    trials = list(_trials(source, pages))
    records = [record for trial in trials for record in trial.records]
    if records:
        _write(records, feed, options.output)
    _explain(trials)
    if options.report:
        options.report.parent.mkdir(parents=True, exist_ok=True)
        options.report.write_bytes(render(source.name, source.text, trials))
        say(f"wrote {options.report}")
    return Status.SUCCESS if all(trial.records for trial in trials) else Status.FAILURE


def _feed(output: Output, settings: BaseSettings) -> Feed | None:
    if not output.is_file:
        return None
    output.check()
    output._replace(name=output.name.rpartition(":")[0] or output.name).check()  # FILE:FORMAT
    return Feed(output.name, settings)


def _check_report(path: Path, output: Output) -> None:
    """An earlier report is replaced, since people try again and again."""
    if path.exists() and not (path.is_file() and is_report(path)):
        raise TemplatesError(f'"{path}" exists and is not a match report; give --report another name')
    if path.resolve() == Path(output.name).resolve():
        raise TemplatesError("the report needs a file of its own")


def _trials(source: Source, pages: list[NamedPage]) -> Iterator[Trial]:
    with progress("Matching") as advance:
        for done, page in enumerate(pages, 1):
            yield Trial(source.extractor, page.name, Page(page.content), response=page.content)
            advance(done, len(pages))


def _write(records: Records, feed: Feed | None, output: Output) -> None:
    if feed is None:
        print_records(records, sys.stdout)
        sys.stdout.flush()
        return
    for record in records:
        feed.write(record)
    feed.close()
    say(f"wrote {counted(len(records), 'record')} to {output.name}")


def _explain(trials: list[Trial]) -> None:
    for trial in trials:
        if trial.remarks:
            say(f"{trial.name}: {trial.remarks}" if len(trials) > 1 else trial.remarks)
    if len(trials) > 1:
        say(f"{sum(bool(trial.records) for trial in trials)} of {len(trials)} pages matched.")
