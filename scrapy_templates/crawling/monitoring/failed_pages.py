"""Keeps unmatched pages as files, for ``scrapy templates try``."""

from __future__ import annotations

import codecs
import os
import re
from pathlib import Path

from scrapy.http import Response, TextResponse
from w3lib.encoding import html_to_unicode

from scrapy_templates.crawling.seen import digest
from scrapy_templates.data import is_json_page
from scrapy_templates.errors import LimitError, TemplatesError
from scrapy_templates.markup import Page
from scrapy_templates.mistakes import expected

MOST_KEPT = 10
_DIGITS = 12


class FailedPages:
    """The folder that ``TEMPLATE_FAILED_PAGES_DIR`` names."""

    def __init__(self, folder: object, spider: str) -> None:
        if not isinstance(folder, str | os.PathLike):
            raise expected("the name of a folder", folder)
        self._folder, self._spider = Path(folder).expanduser(), spider
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise TemplatesError(f'cannot make the folder "{folder}": {error.strerror}') from None

    def save(self, theme: str, response: Response) -> Path:
        """Write the page, and delete this theme's oldest beyond the limit."""
        prefix = re.sub(r"[^\w-]", "_", f"{self._spider}-{theme}")[:50]
        sent = response.request.body if response.request else b""
        file = self._folder / f"{prefix}-{digest([response.url, sent])[:_DIGITS]}.{_suffix(response)}"
        file.write_bytes(_content(response))
        stem = f"{prefix}-{'[0-9a-f]' * _DIGITS}"
        kept = [*self._folder.glob(f"{stem}.html"), *self._folder.glob(f"{stem}.json")]
        for old in sorted(kept, key=lambda each: each.stat().st_mtime_ns)[:-MOST_KEPT]:
            old.unlink(missing_ok=True)
        return file


def _suffix(response: Response) -> str:
    try:
        return "json" if is_json_page(Page(response)) else "html"
    except LimitError:  # A frame has read it, but it is too deep to decode.
        return "json"


def _content(response: Response) -> bytes:
    """A file has no headers, so where only they gave the charset, a byte order mark takes their place."""
    if isinstance(response, TextResponse) and html_to_unicode(None, response.body)[1] != response.text:
        return codecs.BOM_UTF8 + response.text.encode(errors="replace")
    return response.body
