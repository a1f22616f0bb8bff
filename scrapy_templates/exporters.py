"""The feed format ``safe-csv``."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from itemadapter import ItemAdapter
from scrapy.exporters import CsvItemExporter
from scrapy.utils.serialize import ScrapyJSONEncoder

_FORMULA = re.compile(r"[\t\r\n]|\s*[-+=@\uff0d\uff0b\uff1d\uff20]")
_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)?")


class SafeCsvItemExporter(CsvItemExporter):
    """Text that a spreadsheet would run gets a leading apostrophe, and nested values are JSON."""

    def _build_row(self, values: Iterable[Any]) -> Iterable[Any]:
        # Headers and serialised values both pass through here.
        return map(_cell, super()._build_row(values))


def _cell(value: Any) -> Any:
    if isinstance(value, Mapping | list | tuple) or ItemAdapter.is_item(value):
        return json.dumps(value, cls=ScrapyJSONEncoder, ensure_ascii=False)
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return f"'{value}"
    return value
