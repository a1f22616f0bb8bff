"""The one feed that a command writes."""

from __future__ import annotations

import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from itemadapter import ItemAdapter
from scrapy.exporters import BaseItemExporter, CsvItemExporter
from scrapy.settings import BaseSettings
from scrapy.utils.conf import feed_complete_default_values_from_settings
from scrapy.utils.misc import load_object

from scrapy_templates.errors import TemplatesError
from scrapy_templates.exporters import SafeCsvItemExporter


class Feed:
    """Writes items to ``FILE``, ``FILE:FORMAT`` or ``-``.

    An existing file is left alone until there is an item to write, or ``close`` is called.
    """

    def __init__(self, target: str, settings: BaseSettings) -> None:
        formats = {"safe-csv": SafeCsvItemExporter, **settings.getwithbase("FEED_EXPORTERS")}
        name, format_ = _name_and_format(target, [name for name in formats if formats[name]])
        self._path = None if name == "-" else _writable(name)
        self._class = load_object(formats[format_])
        self._options = feed_complete_default_values_from_settings({}, settings)
        self._files = ExitStack()
        self._exporter: BaseItemExporter | None = None
        # A CSV header has to know every item's fields.
        needs_columns = issubclass(self._class, CsvItemExporter) and not self._options["fields"]
        self._held: list[Any] | None = [] if needs_columns else None

    def write(self, item: Any) -> None:
        """Export an item, or hold it until ``close`` if the CSV columns are not known yet."""
        if self._held is None:
            self._open().export_item(item)
        else:
            self._held.append(item)

    def close(self) -> None:
        """Write the items that were held, and finish the file."""
        if self._held:
            names = (name for item in self._held for name in ItemAdapter(item).field_names())
            self._options["fields"] = list(dict.fromkeys(names))
        with self._files:
            exporter = self._open()
            for item in self._held or ():
                exporter.export_item(item)
            exporter.finish_exporting()

    def _open(self) -> BaseItemExporter:
        if self._exporter is None:
            file = self._files.enter_context(self._path.open("wb")) if self._path else sys.stdout.buffer
            fields, encoding, indent = (self._options[name] for name in ("fields", "encoding", "indent"))
            exporter: BaseItemExporter = self._class(
                file, fields_to_export=fields, encoding=encoding, indent=indent
            )
            exporter.start_exporting()
            self._exporter = exporter
        return self._exporter


def _name_and_format(target: str, formats: list[str]) -> tuple[str, str]:
    """Split ``FILE:FORMAT``, or take the format from the file's suffix."""
    name, colon, format_ = target.rpartition(":")
    if colon and format_ in formats:
        return name, format_
    suffix = "jsonl" if target == "-" else Path(target).suffix[1:].lower()
    if suffix not in formats:
        raise TemplatesError(f'cannot tell the format of "{target}"; end it in .jsonl, .json, .csv or .xml')
    return target, "safe-csv" if suffix == "csv" else suffix


def _writable(name: str) -> Path:
    """Make the file's folder, and raise unless the file can be written there."""
    if "://" in name:
        raise TemplatesError(f'cannot write to "{name}"; name a local file')
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise TemplatesError(f'cannot write to "{name}"; it is a folder, or read-only')
    return path
