"""The session's thread. Learning takes seconds, during which the reactor goes on serving."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.threads import deferToThreadPool
from twisted.python.threadpool import ThreadPool

from scrapy_templates.picker.fetching.reactor import running_reactor

T = TypeVar("T")


class Worker:
    """Runs jobs one at a time, in the order given."""

    def __init__(self) -> None:
        self._pool = ThreadPool(1, 1, "picker session")
        self._pool.start()

    async def run(self, job: Callable[[], T]) -> T:
        return await maybe_deferred_to_future(deferToThreadPool(running_reactor(), self._pool, job))

    def stop(self) -> None:
        """Wait for the jobs under way, so that no spider is left half saved."""
        self._pool.stop()
