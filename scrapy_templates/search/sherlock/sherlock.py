"""Sends a search as a Sherlock plugin describes it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from w3lib.encoding import html_to_unicode

from scrapy_templates.clues import Link
from scrapy_templates.errors import TemplatesError, TemplateSyntaxError
from scrapy_templates.frame import Frame
from scrapy_templates.search.front_end import Fields, FrontEnd, ReadFile
from scrapy_templates.search.query import Query, check_url

from .frame import PluginFrame
from .inputs import USER_INPUT, page_fields
from .plugin import Plugin, parse_plugin

if TYPE_CHECKING:
    from scrapy.http import Response


class Sherlock(FrontEnd):
    """A spider's ``SEARCH`` that takes the request, the frame and the paging from a Sherlock plugin.

    ``plugin`` is a URL, or the name of a file beside the spider. The field ``query`` fills the plugin's user
    input. The other keywords are those of ``Query``.
    """

    implied: ClassVar[Mapping[str, Any]] = {"query": USER_INPUT}
    supplies_frame = True

    def __init__(self, plugin: str | os.PathLike[str], **options: Any) -> None:
        super().__init__(**options)
        self.plugin = plugin
        self._parsed: Plugin | None = None

    def prepare(self, read: ReadFile) -> str | None:
        """Read the plugin's file, or return its URL for the crawl to download."""
        name = os.fspath(self.plugin) if isinstance(self.plugin, str | os.PathLike) else ""
        if not name.strip() or "<" in name:
            raise TemplatesError(f"expected a plugin's file name or URL, got {self.plugin!r:.80}")
        if "://" in name:
            check_url(name)
            return name
        try:
            self._parsed = parse_plugin(html_to_unicode(None, read(name))[1])
        except TemplateSyntaxError as error:
            raise error.in_file(name) from None
        return None

    def link(self, fields: Fields, page: Response | None) -> Link:
        """Return the request for the first page of results. ``page`` is the downloaded plugin, if any."""
        if self._parsed is None:
            assert page is not None
            content_type = (page.headers.get("Content-Type") or b"").decode("latin-1")
            self._parsed = parse_plugin(html_to_unicode(content_type, page.body)[1])
        return self._link(self._parsed, fields, 0)

    def frame(self) -> Frame | None:
        """Return the frame that reads the results, or None until the plugin is downloaded."""
        if self._parsed is None:
            return None
        if not self._parsed.interprets:
            raise TemplatesError(
                f"{self.plugin} has no <interpret> to read the results; add one, or a TEMPLATE or FRAME"
            )
        return PluginFrame(self._parsed)

    def next_link(self, fields: Fields, pages_read: int) -> Link | None:
        """Return the request for the next page, if the plugin has an <inputnext>."""
        plugin = self._parsed
        return self._link(plugin, fields, pages_read) if plugin and plugin.next else None

    def _link(self, plugin: Plugin, fields: Fields, pages_read: int) -> Link:
        query = Query(plugin.action, plugin.method, charset=self.charset or plugin.charset)
        return query.link(page_fields(plugin, fields, pages_read), None)
