"""Warns when a crawl resumes from a JOBDIR whose last run was killed."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy import signals
from scrapy.core.scheduler import Scheduler
from scrapy.utils.misc import load_object

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)

_WARNING = (
    'The last run with JOBDIR "%s" was killed or crashed, so records may be missing even if this run ends '
    'as "finished". Scrapy saves its queue only on a graceful stop (one Ctrl-C), and does not request the '
    "lost pages again. Start over with an empty JOBDIR. To survive a kill, use the clue store: give clues "
    "later=True, and take them with TEMPLATE_TAKE_CLUES."
)


class KillCheck:
    """Keeps a file in JOBDIR while the spider is open. Make this before the scheduler opens."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._folder = Path(crawler.settings["JOBDIR"])
        self._running = self._folder / "templates.running"
        self._was_killed = self._running.exists() or self._has_unsaved_queue()
        self._warn()  # At once, since a torn queue can keep the scheduler from opening.
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._closed, signals.spider_closed)

    def _has_unsaved_queue(self) -> bool:
        """This shows a killed first run even if it left no file of ours."""
        queue = self._folder / "requests.queue"
        is_stock = load_object(self._crawler.settings["SCHEDULER"]) is Scheduler
        return is_stock and queue.is_dir() and not (queue / "active.json").exists()

    def _opened(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._running.touch()
        if self._was_killed:
            assert self._crawler.stats is not None
            self._crawler.stats.set_value("templates/jobdir/killed", 1)

    def _closed(self) -> None:
        self._running.unlink(missing_ok=True)
        self._warn()  # Again, since the end of a long log is the part that is read.

    def _warn(self) -> None:
        if self._was_killed:
            logger.warning(_WARNING, self._folder, extra={"spider": self._crawler.spider})
