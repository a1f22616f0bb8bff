"""Holds back the outcome of a clue until no feed can lose its items."""

from __future__ import annotations

import os
from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from scrapy import signals
from scrapy.exporters import CsvItemExporter, JsonLinesItemExporter
from scrapy.extensions.feedexport import FeedExporter, FeedSlot, FileFeedStorage

from scrapy_templates.clues.store import Outcome

if TYPE_CHECKING:
    from scrapy.crawler import Crawler


class Feeds:
    """A local file of lines is safe once it is flushed, and any other feed once it is closed and stored.

    Make this after the feeds have opened.
    """

    def __init__(self, crawler: Crawler) -> None:
        assert crawler.extensions is not None and crawler.stats is not None
        self._stats = crawler.stats
        self._exporters = [each for each in crawler.extensions.middlewares if isinstance(each, FeedExporter)]
        self._counts = self._current_counts()
        self._unstored = set(self._counts)
        self._held: deque[tuple[set[FeedSlot], list[Outcome]]] = deque()
        self._has_lost_items = False
        crawler.signals.connect(self._slot_closed, signals.feed_slot_closed)
        for slot in filter(_is_file_of_lines, self._counts):
            _end_torn_line(slot)

    def has_exported(self, item: Any) -> bool:
        """Call this after each scraped item. Scrapy only logs an exporter's error."""
        before, self._counts = self._counts, self._current_counts()
        self._unstored.update(self._counts)
        return all(slot.itemcount > count or not slot.filter.accepts(item) for slot, count in before.items())

    def hold(self, outcomes: list[Outcome]) -> None:
        """Keep outcomes until the feeds that are open at this moment have their items safe."""
        if not outcomes:
            return
        slots = {slot for slot in self._unstored if slot.itemcount and not _is_file_of_lines(slot)}
        if not self._held or self._held[-1][0] != slots:
            self._held.append((slots, []))
        self._held[-1][1].extend(outcomes)

    def release(self) -> list[Outcome]:
        """Return the held outcomes whose items are safe by now. ``OSError`` if a file cannot be written."""
        outcomes: list[Outcome] = []
        while self._held and self._held[0][0].isdisjoint(self._unstored):
            outcomes += self._held.popleft()[1]
        if outcomes:
            for slot in filter(_is_file_of_lines, self._unstored):
                _write_to_disk(slot)
        return (
            [outcome._replace(status="failed") for outcome in outcomes] if self._has_lost_items else outcomes
        )

    def _current_counts(self) -> dict[FeedSlot, int]:
        return {slot: slot.itemcount for exporter in self._exporters for slot in exporter.slots}

    def _slot_closed(self, slot: FeedSlot) -> None:
        self._unstored.discard(slot)
        # The signal is the same for an upload that failed.
        if self._stats.get_value(f"feedexport/failed_count/{type(slot.storage).__name__}"):
            self._has_lost_items = True


def _is_csv(slot: FeedSlot) -> bool:
    """Whether its exporter is Scrapy's CSV or one of ours. A user's subclass may hold rows back."""
    exporter = slot.exporters[slot.format]
    return exporter is CsvItemExporter or exporter.__module__ == "scrapy_templates.exporters"


def _is_file_of_lines(slot: FeedSlot) -> bool:
    """Whether the feed is a local file that gains a whole line with each item."""
    return (
        type(slot.storage) is FileFeedStorage
        and (slot.exporters[slot.format] is JsonLinesItemExporter or _is_csv(slot))
        and "postprocessing" not in slot.feed_options
    )


def _write_to_disk(slot: FeedSlot) -> None:
    if slot.file is not None and not slot.file.closed:
        slot.file.flush()
        if _path(slot).is_file():  # A pipe cannot be synced.
            os.fsync(slot.file.fileno())


def _end_torn_line(slot: FeedSlot) -> None:
    """A killed worker can leave half a line, which would spoil the first item appended to it."""
    if _path(slot).is_file() and _path(slot).stat().st_size:
        with _path(slot).open("a+b") as file:
            file.seek(-1, os.SEEK_END)
            if file.read(1) not in b"\n\0":  # In UTF-16, a line can end in a zero.
                is_in_quotes = _is_csv(slot) and _has_open_quote(file)
                file.write(b'"\n' if is_in_quotes else b"\n")


def _has_open_quote(file: BinaryIO) -> bool:
    """A quoted CSV value that was cut short would take in the rows after it."""
    file.seek(0)
    return sum(line.count(b'"') for line in file) % 2 == 1


def _path(slot: FeedSlot) -> Path:
    assert isinstance(slot.storage, FileFeedStorage)
    return Path(slot.storage.path)
