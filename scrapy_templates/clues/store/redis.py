"""A clue store on a Redis server, for the workers of many machines."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from operator import attrgetter
from typing import Any
from urllib.parse import quote

import redis

from .redis_scripts import SCRIPTS
from .rows import FORMAT, to_rows
from .store import ClueStore, Count
from .stored import Lease, Outcome, StoredClue, Taken, Ticket

logger = logging.getLogger(__name__)

_ROOT = "scrapy-templates"
_WAIT_SECONDS = 10
_BATCH_SIZE = 1000  # The server does nothing else while it runs a script.
_STATUSES = ("start", "taken", "done", "failed")


class RedisStore(ClueStore):
    """A clue store whose every operation is a Lua script from ``redis_scripts``."""

    def __init__(self, url: str, spider: str) -> None:
        super().__init__(_without_login(url), spider)
        self._themes_key = f"{_ROOT}:{quote(spider)}:themes"
        try:
            self._client: Any = redis.Redis.from_url(
                url, decode_responses=True, socket_timeout=_WAIT_SECONDS, socket_connect_timeout=_WAIT_SECONDS
            )
        except ValueError:  # Its words may quote the password.
            raise self._error("has a malformed URL; expected redis://[:PASSWORD@]HOST:PORT/NUMBER") from None
        self._scripts = {name: self._client.register_script(source) for name, source in SCRIPTS.items()}
        with self._as_store_errors():
            self._client.setnx(f"{_ROOT}:format", FORMAT)
            self._check_format(str(self._client.get(f"{_ROOT}:format")))
            self._warn_if_keys_are_evicted()

    def add(self, clues: Iterable[StoredClue]) -> int:
        added = 0
        for theme, rows in groupby(list(to_rows(clues)), attrgetter("theme")):
            with self._as_store_errors():
                self._client.sadd(self._themes_key, theme)
            added += sum(self._run("add", theme, batch) for batch in _json_batches(list(rows)))
        return added

    def take(self, lease: Lease, count: int) -> list[Taken]:
        rows = self._run("take", lease.theme, lease.worker, lease.seconds, count)
        return [
            Taken(Ticket(key, merges), self._read(lease.theme, key, text, states))
            for key, merges, text, states in rows
        ]

    def finish(self, lease: Lease, outcomes: Sequence[Outcome]) -> None:
        for batch in _json_batches(outcomes):
            self._run("finish", lease.theme, lease.worker, batch)

    def renew(self, lease: Lease) -> None:
        self._run("renew", lease.theme, lease.worker, lease.seconds)

    def release(self, lease: Lease) -> None:
        self._run("release", lease.theme, lease.worker)

    def leases(self, theme: str) -> dict[str, float]:
        with self._as_store_errors():
            return dict(self._client.zrange(f"{self._prefix(theme)}leases", 0, -1, withscores=True))

    def retry(self) -> int:
        return sum(self._restart(theme, "failed") for theme in self._themes())

    def reset(self) -> int:
        returned = 0
        for theme in self._themes():
            returned += self._run("forget_progress", theme)
            returned += self._restart(theme, "done")
            returned += self._restart(theme, "failed")
        return returned

    def close(self) -> None:
        self._client.close()

    def _warn_if_keys_are_evicted(self) -> None:
        # Hosted servers disable CONFIG, but answer INFO. Our keys never expire, so the policies
        # that are named volatile-* leave them alone.
        try:
            policy = str(self._client.info("memory").get("maxmemory_policy"))
        except redis.ResponseError as error:
            logger.info("Cannot check that the clue store %s evicts no keys: %s", self.name, error)
            return
        if policy.startswith("allkeys-"):
            logger.warning(
                "The clue store %s can lose clues: its server has the maxmemory-policy %s, and evicts keys "
                "when its memory is full. Set maxmemory-policy to noeviction.",
                self.name,
                policy,
            )

    def _counts(self) -> Iterator[Count]:
        for theme in self._themes():
            for status, count in zip(_STATUSES, self._run("counts", theme), strict=True):
                yield Count(theme, status, count)

    def _restart(self, theme: str, status: str) -> int:
        """Return a theme's clues of one status to ``start``, a batch at a time, and count them."""
        total = 0
        while (moved := self._run("restart", theme, status, _BATCH_SIZE)) == _BATCH_SIZE:
            total += _BATCH_SIZE
        return total + int(moved)

    def _themes(self) -> list[str]:
        with self._as_store_errors():
            return list(self._client.smembers(self._themes_key))

    def _prefix(self, theme: str) -> str:
        return f"{_ROOT}:{quote(self._spider)}:{quote(theme)}:"

    def _run(self, script: str, theme: str, *arguments: str | float) -> Any:
        with self._as_store_errors():
            return self._scripts[script](args=[self._prefix(theme), *arguments])

    @contextmanager
    def _as_store_errors(self) -> Iterator[None]:
        """Turn the client's exceptions into a ``StoreError`` that names the cause."""
        try:
            yield
        except (redis.ConnectionError, redis.TimeoutError) as error:
            raise self._error(f"is unreachable: {error}") from None
        except (redis.RedisError, UnicodeDecodeError) as error:
            is_corrupt = isinstance(error, UnicodeDecodeError) or "WRONGTYPE" in str(error)
            raise self._error(f"{'is corrupt' if is_corrupt else 'cannot be used'}: {error}") from None


def _json_batches(values: Sequence[object]) -> Iterator[str]:
    return (json.dumps(values[start : start + _BATCH_SIZE]) for start in range(0, len(values), _BATCH_SIZE))


def _without_login(url: str) -> str:
    """Remove the password and the query from a URL, so that it can be logged."""
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}"
