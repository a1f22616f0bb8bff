"""``scrapy templates try``: a template's records, and why there are not more."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from scrapy.settings import BaseSettings

from scrapy_templates.commands.support.access import add_access_arguments, read_access
from scrapy_templates.commands.support.feed import Feed
from scrapy_templates.commands.support.output import Output, add_output
from scrapy_templates.commands.support.pages import PAGE_HELP, NamedPage, read_pages
from scrapy_templates.commands.support.status import Status, say
from scrapy_templates.commands.support.terminal import Records, print_records, progress
from scrapy_templates.crawling.config.files import read_file
from scrapy_templates.crawling.config.values import read_filters
from scrapy_templates.errors import FrameError, LimitError, TemplatesError, TemplateSyntaxError, counted
from scrapy_templates.extractor import Extractor
from scrapy_templates.frame import Frame
from scrapy_templates.markup import Page
from scrapy_templates.report import Trial, is_report, render
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.detection import has_captures, is_source

EXAMPLE = "scrapy templates try product.html https://shop.example/ --report report.html"
_MOST_REPORTED = 50


def add_arguments(parser: ArgumentParser) -> None:
    what = "a template's file or its text, a .json frame or an .xml scaffold"
    parser.add_argument("template", metavar="TEMPLATE", help=what)
    parser.add_argument("pages", nargs="*", metavar="PAGE", help=PAGE_HELP)
    add_output(parser, "the records (.jsonl, .json, .csv or .xml)")
    parser.add_argument("--report", type=Path, metavar="FILE", help="write the match report, as HTML")
    add_access_arguments(parser)


def run(options: Namespace, process: Any) -> Status:
    source = _read_source(options.template, process.settings)
    feed = _feed(options.output, process.settings)
    if options.report:
        _check_report(options.report, options.output)
    pages = read_pages(options.pages, read_access(options), process)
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
    """Return the feed of ``-o``, or ``None`` if the records are to be printed."""
    if not output.is_file:
        return None
    output.check()
    output._replace(name=output.name.rpartition(":")[0] or output.name).check()  # FILE:FORMAT
    return Feed(output.name, settings)


def _check_report(path: Path, output: Output) -> None:
    """Raise unless the report's file is new, or is an earlier report, which may be replaced."""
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


class Source(NamedTuple):
    """The TEMPLATE argument, compiled. ``name`` is its file's, or empty if its text was typed in."""

    name: str
    text: str
    extractor: Extractor


def _read_source(argument: str, settings: BaseSettings) -> Source:
    """Compile TEMPLATE. A .json or .xml file that marks no field is a frame or a scaffold."""
    filters = read_filters(settings)
    if is_source(argument):
        return Source("", argument, Template(argument, filters))
    path = Path(argument)
    if not path.is_file():
        raise TemplatesError(f'no template file is named "{argument}"; TEMPLATE comes before the pages')
    text, suffix = read_file(str(path.absolute()), Source), path.suffix.lower()
    try:
        if suffix == ".json":
            try:
                return Source(argument, text, Frame.from_json(text, filters))
            except FrameError:  # A frame is tried first, because its strings may hold "${" too.
                if not has_captures(text):
                    raise
        if suffix == ".xml" and not has_captures(text):  # With captures, it is a template for XML pages.
            return Source(argument, text, Frame.from_scaffold(text, filters))
        return Source(argument, text, Template(text, filters))
    except TemplateSyntaxError as error:
        raise error.in_file(argument) from None
    except FrameError as error:
        raise FrameError(f"{argument}: {error}") from None
