"""One crawl's hold on the clues that it takes."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import uuid4

from scrapy_templates.clues.store import Lease, Outcome, StoreError, Taken
from scrapy_templates.crawling.stored.location import CrawlStore

LEASE_SECONDS = 20.0
_RENEWALS_IN_A_LEASE = 10


class Worker:
    """Once the store has failed, it takes and finishes nothing more."""

    def __init__(self, store: CrawlStore, theme: str) -> None:
        store.is_borrowed = True
        self._store = store
        self._lease = Lease(theme, uuid4().hex, LEASE_SECONDS)
        self._first_seen: dict[str, float] = {}
        self._stopping = threading.Event()
        # A thread, so that a slow page or pipeline does not cost a live worker its lease.
        self._renewer = threading.Thread(target=self._keep_renewing, daemon=True)

    def start(self) -> None:
        self._renewer.start()

    def take(self, count: int) -> list[Taken]:
        taken: list[Taken] = []
        if not self._store.has_failed:
            with self._reporting():
                taken = self._store.clues.take(self._lease, count)
        if taken:
            self._first_seen.clear()
        return taken

    def finish(self, outcomes: Sequence[Outcome]) -> None:
        if outcomes and not self._store.has_failed:
            with self._reporting():
                self._store.clues.finish(self._lease, outcomes)

    def suspects_a_dead_worker(self) -> bool:
        """Tell whether another lease has been neither renewed nor ended since this one ran out of clues."""
        leases: dict[str, float] = {}
        with self._reporting():
            leases = self._store.clues.leases(self._lease.theme)
        leases.pop(self._lease.worker, None)
        self._first_seen = leases | self._first_seen
        return any(self._first_seen[worker] == ends for worker, ends in leases.items())

    def stop(self) -> None:
        self._stopping.set()
        if self._renewer.is_alive():
            self._renewer.join()
        with self._reporting():
            self._store.clues.release(self._lease)
        self._store.clues.close()

    def _keep_renewing(self) -> None:
        while not self._stopping.wait(self._lease.seconds / _RENEWALS_IN_A_LEASE):
            with self._reporting():
                self._store.clues.renew(self._lease)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except StoreError as error:
            self._store.report(error)
