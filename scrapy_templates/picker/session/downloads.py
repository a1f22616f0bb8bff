"""The records so far as a file to download."""

from io import BytesIO
from typing import NamedTuple

from scrapy.exporters import BaseItemExporter, JsonItemExporter

from scrapy_templates.clues import Info
from scrapy_templates.errors import TemplatesError, counted
from scrapy_templates.exporters import SafeCsvItemExporter
from scrapy_templates.extractor import Hit, Record
from scrapy_templates.picker.session.records import is_empty
from scrapy_templates.picker.session.workspace import Workspace


class Download(NamedTuple):
    filename: str
    content_type: str
    body: bytes


def download_of(work: Workspace, kind: str, name: str) -> Download:
    """The first theme's records as a crawl writes them. In CSV, no text of a page becomes a formula."""
    if kind not in ("csv", "json"):
        raise TemplatesError(f'records can be downloaded as csv or json, not as "{kind}"')
    if not (records := _merged_records(work)):
        raise TemplatesError("there are no records yet; click a value on the page")
    file = BytesIO()
    exporter: BaseItemExporter
    if kind == "csv":
        # Without the byte order mark, Excel does not take the file for UTF-8.
        exporter = SafeCsvItemExporter(file, encoding="utf-8-sig", errors="replace")
    else:
        exporter = JsonItemExporter(file, indent=2)
    exporter.start_exporting()
    for record in records:
        exporter.export_item(record)
    exporter.finish_exporting()
    content_type = "text/csv; charset=utf-8" if kind == "csv" else "application/json"
    return Download(f"{name}.{kind}", content_type, file.getvalue())


def download_note(work: Workspace) -> str:
    """Says what a download has, since a crawl will give more."""
    note = f"This has the records of the {counted(len(work.start.pages), 'page')} open here"
    if details := work.start.links.details:
        opened = sum(len(work.named(detail.theme).pages) for detail in details)
        note += f", and the values of {counted(opened, 'detail page')}"
    return f"{note}. Run the spider for the whole site."


def _merged_records(work: Workspace) -> list[Record]:
    """The records of the first theme's pages, each with the values of its detail pages that are open."""
    start, merged = work.start, []
    for page in start.pages:
        own = start.records(page)
        records = [dict(record) for record in own]
        for detail in start.links.details:
            theme = work.named(detail.theme)
            for record, found in zip(records, Info(detail.field).find_in(own, page.response), strict=True):
                for field in theme.learner.fields:
                    record.setdefault(field.name, [] if field.many else None)
                for linked in filter(None, (theme.page_at(link.url) for link in found.links)):
                    for row in theme.rows(linked)[:1]:
                        _complete(record, row.hit)
        merged += records
    return merged


def _complete(record: Record, detail: Hit) -> None:
    """The detail's value wins, unless it is empty or only a default."""
    for name, value in detail.record.items():
        if not is_empty(value) and (name not in detail.defaulted or is_empty(record.get(name))):
            record[name] = value
