"""CSV feeds that can be appended to, and the feed format ``safe-csv``."""

from __future__ import annotations

import csv
import json
import logging
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from itemadapter import ItemAdapter
from scrapy.utils.serialize import ScrapyJSONEncoder

from scrapy_templates.crawling.compat import CsvExporterWithHooks

logger = logging.getLogger(__name__)

_FORMULA = re.compile(r"[\t\r\n]|\s*[-+=@\uff0d\uff0b\uff1d\uff20]")
_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)?")


class AppendingCsvItemExporter(CsvExporterWithHooks):
    """Scrapy's CSV, except that rows appended to a file go under the header that it already has."""

    def __init__(self, file: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(file, *args, **kwargs)
        is_appending = getattr(file, "mode", None) == "ab" and Path(str(file.name)).is_file()
        self._appended_path = Path(file.name) if is_appending else None

    def continue_file(self, item: Any) -> bool:
        header = self._existing_header() if self.include_headers_line else []
        return bool(header) and self._continue_under(header, item)

    def _existing_header(self) -> list[str]:
        if self._appended_path is None:
            return []
        with self._appended_path.open(encoding=self.encoding, errors="replace", newline="") as file:
            first_line = file.readline().removeprefix("\ufeff")
        return next(csv.reader([first_line], **self.csv_options))

    def _continue_under(self, header: list[str], item: Any) -> bool:
        """Put the fields in the header's order. Return False, with a warning, if it lacks any."""
        fields = self.fields_to_export or ItemAdapter(item).field_names()
        titles = fields.values() if isinstance(fields, Mapping) else fields
        field_by_title = dict(zip(self.cells(titles), fields, strict=True))
        if missing := [title for title in field_by_title if title not in header]:
            message = "%s has no column for %s, so this crawl's rows get a header of their own"
            logger.warning(message, self._appended_path, ", ".join(missing))
            return False
        self.set_columns([field_by_title.get(title, title) for title in header])
        return True


class SafeCsvItemExporter(AppendingCsvItemExporter):
    """Text that a spreadsheet would run gets a leading apostrophe, and nested values are JSON."""

    def cells(self, values: Iterable[Any]) -> Iterable[Any]:
        return map(_cell, super().cells(values))


def _cell(value: Any) -> Any:
    if isinstance(value, Mapping | list | tuple) or ItemAdapter.is_item(value):
        return json.dumps(value, cls=ScrapyJSONEncoder, ensure_ascii=False)
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return f"'{value}"
    return value
