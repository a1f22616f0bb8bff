"""The frame that a plugin's <interpret> blocks describe."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from scrapy_templates.clues.anchors import anchors
from scrapy_templates.frame import Frame
from scrapy_templates.frame.opcodes.callback import CallbackContext
from scrapy_templates.markup import Page, text_of

from .plugin import Interpret, Plugin
from .regions import between, item_spans, list_span

_COMMON_FIELDS = ("url", "title", "detail", "type")


class PluginFrame(Frame):
    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin
        super().__init__(["HTML", [["CALLBACK", self._declare_hits, "", ""]]])

    @property
    def fields(self) -> tuple[str, ...]:
        extras = (name for block in self._plugin.interprets for name, _ in block.fields)
        return (*_COMMON_FIELDS, *dict.fromkeys(extras))

    @property
    def shapes(self) -> tuple[tuple[Any, tuple[str, ...]], ...]:
        return ((None, self.fields),)

    @property
    def has_callbacks(self) -> bool:
        return False  # None that could store a field beyond those named.

    def _declare_hits(self, context: CallbackContext) -> None:
        page = Page(context.markup, context.url)
        own_hosts = {_host(self._plugin.action), _host(page.url or ""), None}
        for block, item in _items(self._plugin, page.text):
            links = list(_links(item, page))
            wanted = [link for link in links if not (block.skips_local and _host(link[0]) in own_hosts)]
            if wanted or (not links and text_of(item)):
                context.declare_hit(_record(block, item, *(wanted[0] if wanted else (None, None))))

    def __repr__(self) -> str:
        return f"<the frame of the Sherlock plugin for {self._plugin.action}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._plugin,)


def _items(plugin: Plugin, text: str) -> Iterator[tuple[Interpret, str]]:
    """Where lists overlap, an item belongs to the first block that finds it."""
    after, taken = 0, set()
    for block in plugin.interprets:
        if span := list_span(text, block.list, after):
            after = span[1]
            for start, end in item_spans(text, block.item, *span):
                if start not in taken:
                    taken.add(start)
                    yield block, text[start:end]


def _links(item: str, page: Page) -> Iterator[tuple[str, str]]:
    for anchor in anchors(Page(item), "a"):
        if anchor.href is not None:
            try:
                yield page.absolute(anchor.href), anchor.text
            except ValueError:
                yield anchor.href, anchor.text  # The frame reports it when it is stored.


def _record(block: Interpret, item: str, url: str | None, title: str | None) -> dict[str, str | None]:
    extras = {name: text_of(between(item, markers) or "") or None for name, markers in block.fields}
    return {"url": url, "title": title or None, "detail": text_of(item) or None, "type": block.type} | extras


def _host(url: str) -> str | None:
    with suppress(ValueError):
        return urlsplit(url).hostname
    return None
