"""The frame that a plugin's <interpret> blocks describe."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from scrapy_templates.clues.anchors import anchors
from scrapy_templates.extractor import HitKind, Result, Traits
from scrapy_templates.frame import Frame
from scrapy_templates.frame.opcodes.callback import CallbackContext
from scrapy_templates.markup import Page, PageLike, Span, text_of

from .charsets import read_in_charset
from .plugin import Interpret, Plugin
from .regions import banner_stretches, between, item_spans, list_span

_COMMON_FIELDS = ("url", "title", "detail", "type")


class _Item(NamedTuple):
    block: Interpret
    markup: str
    without_banners: str


class PluginFrame(Frame):
    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin
        super().__init__(["HTML", [["CALLBACK", self._declare_hits, "", ""]]])

    @property
    def fields(self) -> tuple[str, ...]:
        extras = (name for block in self._plugin.interprets for name, _ in block.fields)
        return (*_COMMON_FIELDS, *dict.fromkeys(extras))

    @property
    def traits(self) -> Traits:
        # Its one callback stores no field beyond those that it names.
        return replace(super().traits, kinds=(HitKind(None, self.fields),), names_all_fields=True)

    def run(self, page: PageLike, url: str | None = None, *, bogus: int = 0, spans: bool = False) -> Result:
        return super().run(read_in_charset(page, url, self._plugin.result_charset), bogus=bogus, spans=spans)

    def _declare_hits(self, context: CallbackContext) -> None:
        page = Page(context.markup, context.url)
        own_hosts = {_host(self._plugin.action), _host(page.url or ""), None}
        for block, item, without_banners in _items(self._plugin, page):
            links = list(_links(without_banners, page))
            wanted = [link for link in links if not (block.skips_local and _host(link[0]) in own_hosts)]
            if wanted or (not links and text_of(without_banners)):
                context.declare_hit(_record(block, item, *(wanted[0] if wanted else (None, None))))

    def __repr__(self) -> str:
        return f"<the frame of the Sherlock plugin for {self._plugin.action}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._plugin,)


def _items(plugin: Plugin, page: Page) -> Iterator[_Item]:
    """Where lists overlap, an item belongs to the first block that finds it."""
    after, taken = 0, set[int]()
    for block in plugin.interprets:
        if span := list_span(page.text, block.list, after):
            after = span[1]
            spans = [each for each in item_spans(page, block.item, *span) if each[0] not in taken]
            taken.update(start for start, _ in spans)
            yield from _items_at(spans, block, page.text)


def _items_at(spans: list[Span], block: Interpret, text: str) -> list[_Item]:
    banners, items = banner_stretches(text, block.banner), []
    for start, end in spans:
        outside = " ".join(text[first:last] for first, last in banners.gaps(start, end))
        items.append(_Item(block, text[start:end], outside))
    if len(items) > 1 and not any(_has_link(item.without_banners) for item in items):
        # Markers that fit every link of a list, such as "<a href=", do not tell its banners from its results.
        return [item._replace(without_banners=item.markup) for item in items]
    return items


def _has_link(markup: str) -> bool:
    return any(anchor.href is not None for anchor in anchors(Page(markup), "a"))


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
