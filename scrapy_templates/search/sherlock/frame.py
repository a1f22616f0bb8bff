"""The frame that a plugin's <interpret> blocks describe."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from scrapy_templates.clues.anchors import Anchor, anchors
from scrapy_templates.extractor import Capture, HitKind, Record, Result, Traits
from scrapy_templates.frame import Frame
from scrapy_templates.frame.opcodes.callback import CallbackContext, add_hit, run_of
from scrapy_templates.frame.places import Places
from scrapy_templates.markup import Page, PageLike, Span, text_of

from .charsets import read_in_charset
from .plugin import Interpret, Plugin
from .regions import banner_stretches, item_spans, list_span, value_span

_COMMON_FIELDS = ("url", "title", "detail", "type")


class _Item(NamedTuple):
    """One result on the page."""

    block: Interpret
    span: Span
    # The parts of the span that are in no banner, and their markup with a space between them.
    parts: list[Span]
    without_banners: str

    def on_page(self, offset: int) -> int:
        """Return the page's offset for one in ``without_banners``."""
        for start, end in self.parts:
            if offset <= end - start:
                return start + offset
            offset -= end - start + 1
        return self.span[1]


class _Link(NamedTuple):
    url: str
    anchor: Anchor


class PluginFrame(Frame):
    """Reads a results page by a plugin's markers, and gives a hit for each item."""

    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin
        super().__init__(["HTML", [["CALLBACK", self._declare_hits, "", ""]]])

    @property
    def fields(self) -> tuple[str, ...]:
        """The fields that every item has, and then those that the plugin has markers for."""
        names = list(_COMMON_FIELDS)
        for block in self._plugin.interprets:
            names += [name for name, _ in block.fields if name not in names]
        return tuple(names)

    @property
    def traits(self) -> Traits:
        """Unlike other frames with a callback, it stores no field beyond those that it names."""
        return replace(super().traits, kinds=(HitKind(None, self.fields),), names_all_fields=True)

    def run(self, page: PageLike, url: str | None = None, *, bogus: int = 0, spans: bool = False) -> Result:
        """Read the page in the plugin's charset, if it names one. Spans count in that text."""
        return super().run(read_in_charset(page, url, self._plugin.result_charset), bogus=bogus, spans=spans)

    def _declare_hits(self, context: CallbackContext) -> None:
        run = run_of(context)
        page = Page(context.markup, context.url)
        own_hosts = {_host(self._plugin.action), _host(page.url or ""), None}
        for item in _items(self._plugin, page):
            links = list(_links(item.without_banners, page))
            if not links and not text_of(item.without_banners):
                continue
            if links and item.block.skips_local:
                links = [link for link in links if _host(link.url) not in own_hosts]
                if not links:
                    continue
            link = links[0] if links else None
            record = _record(item, link, page)
            captures = _captures(item, link, record, run.places) if run.places else ()
            add_hit(run, record, item.span, captures)

    def __repr__(self) -> str:
        return f"<the frame of the Sherlock plugin for {self._plugin.action}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._plugin,)


def _items(plugin: Plugin, page: Page) -> Iterator[_Item]:
    """Yield the items of every list. Where lists overlap, an item belongs to the first that has it."""
    previous_end = 0
    starts_taken: set[int] = set()
    for block in plugin.interprets:
        found = list_span(page.text, block.list, previous_end)
        if found is None:
            continue
        list_start, list_end = found
        previous_end = list_end
        spans = item_spans(page, block.item, list_start, list_end)
        new_spans = [(start, end) for start, end in spans if start not in starts_taken]
        starts_taken.update(start for start, _ in new_spans)
        yield from _items_at(new_spans, block, page.text)


def _items_at(spans: list[Span], block: Interpret, text: str) -> list[_Item]:
    banners = banner_stretches(text, block.banner)
    items = []
    for span in spans:
        parts = list(banners.gaps(*span))
        items.append(_Item(block, span, parts, " ".join(text[start:end] for start, end in parts)))
    if len(items) > 1 and not any(_has_link(item.without_banners) for item in items):
        # Markers that fit every link of a list, such as "<a href=", do not tell its banners from its results.
        return [_Item(block, (start, end), [(start, end)], text[start:end]) for start, end in spans]
    return items


def _has_link(markup: str) -> bool:
    return any(anchor.href is not None for anchor in anchors(Page(markup), "a"))


def _links(markup: str, page: Page) -> Iterator[_Link]:
    for anchor in anchors(Page(markup), "a"):
        if anchor.href is not None:
            try:
                url = page.absolute(anchor.href)
            except ValueError:
                url = anchor.href  # The frame reports it when it is stored.
            yield _Link(url, anchor)


def _record(item: _Item, link: _Link | None, page: Page) -> Record:
    markup = page.text[slice(*item.span)]
    record: Record = {"url": None, "title": None, "detail": text_of(markup) or None, "type": item.block.type}
    if link:
        record["url"] = link.url
        record["title"] = link.anchor.text or None
    for name, markers in item.block.fields:
        start, end = value_span(markup, markers) or (0, 0)
        record[name] = text_of(markup[start:end]) or None
    return record


def _captures(item: _Item, link: _Link | None, record: Record, places: Places) -> list[Capture]:
    """Return the places of a record's values. Its ``type`` is not on the page."""
    item_start, item_end = item.span
    spans = {"detail": item.span}
    for name, markers in item.block.fields:
        start, end = value_span(places.page.text[item_start:item_end], markers) or (0, 0)
        spans[name] = (item_start + start, item_start + end)

    captures = []
    if link:
        anchor = link.anchor
        spans["title"] = (item.on_page(anchor.tag.end()), item.on_page(anchor.end))
        if href := places.of_attribute(anchor.tag, "href"):
            start, end = map(item.on_page, href.span)
            captures.append(
                Capture("url", anchor.href or "", (start, end), (), item.on_page(anchor.tag.start()))
            )
    for name, span in spans.items():
        if record[name] and (place := places.of_parts([span])):
            captures.append(place.capture(name, record[name]))
    return captures


def _host(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None
