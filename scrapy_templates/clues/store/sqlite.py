"""A clue store in a file, for the workers of one machine."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from .rows import Row, to_rows
from .sqlite_schema import APPLICATION_ID, SCHEMA
from .store import ClueStore, Count
from .stored import Lease, Outcome, StoredClue, Taken, Ticket

_LOCK_WAIT_SECONDS = 60
_THEME = "spider = ? AND theme = ?"
_TO_START = "UPDATE clues SET status = 'start', worker = NULL"


class SqliteStore(ClueStore):
    """A clue store whose every operation is one transaction on the tables of ``sqlite_schema``."""

    def __init__(self, path: Path, spider: str) -> None:
        super().__init__(str(path), spider)
        self._lock = threading.Lock()
        with self._as_store_errors():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(
                path.absolute(), timeout=_LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        self._run = self._db.execute
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def add(self, clues: Iterable[StoredClue]) -> int:
        with self._transaction():
            return sum(map(self._add, to_rows(clues)))

    def take(self, lease: Lease, count: int) -> list[Taken]:
        with self._transaction():
            self._renew(lease)
            self._end_old_leases()
            rows = self._run(
                f"SELECT id, key, clue, merges, merged FROM clues WHERE {_THEME} "
                "AND status = 'start' AND worker IS NULL ORDER BY id LIMIT ?",
                (self._spider, lease.theme, count),
            )
            return [self._take(lease, *row) for row in rows.fetchall()]

    def finish(self, lease: Lease, outcomes: Sequence[Outcome]) -> None:
        rows = []
        for ticket, status in outcomes:
            # The list records of a failed clue come out again when it is retried.
            merged = ticket.merges if status == "done" else 0
            rows.append((ticket.merges, status, merged, self._spider, lease.theme, ticket.key, lease.worker))
        with self._transaction():
            self._db.executemany(
                "UPDATE clues SET worker = NULL, status = CASE WHEN merges > ? THEN 'start' ELSE ? END, "
                f"merged = max(merged, ?) WHERE {_THEME} AND key = ? AND worker = ?",
                rows,
            )

    def renew(self, lease: Lease) -> None:
        with self._transaction():
            self._renew(lease)

    def release(self, lease: Lease) -> None:
        with self._transaction():
            self._release(lease.theme, lease.worker)

    def leases(self, theme: str) -> dict[str, float]:
        with self._transaction("DEFERRED"):
            return dict(self._run(f"SELECT worker, ends FROM leases WHERE {_THEME}", (self._spider, theme)))

    def retry(self) -> int:
        with self._transaction():
            return self._run(f"{_TO_START} WHERE spider = ? AND status = 'failed'", (self._spider,)).rowcount

    def reset(self) -> int:
        with self._transaction():
            self._run("UPDATE clues SET merged = 0 WHERE spider = ? AND merged > 0", (self._spider,))
            return self._run(f"{_TO_START} WHERE spider = ? AND status != 'start'", (self._spider,)).rowcount

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _counts(self) -> list[Count]:
        with self._transaction():
            self._end_old_leases()
            query = "SELECT theme, status, count(*) FROM clues WHERE spider = ? GROUP BY theme, status"
            return [Count(*row) for row in self._run(query, (self._spider,))]

    def _prepare(self) -> None:
        """Create the tables in a new file. Refuse any other that is not a sound store, unchanged."""
        with self._transaction():
            if not self._pragma("schema_version"):
                for statement in SCHEMA:
                    self._run(statement)
        with self._transaction("DEFERRED"):
            if self._pragma("application_id") != APPLICATION_ID:
                raise self._error("is some other SQLite database; name a new file")
            self._check_format(str(self._pragma("user_version")))
            if (check := self._pragma("quick_check(1)")) != "ok":
                raise self._error(f"is corrupt: {check}")
        with suppress(sqlite3.OperationalError):  # Only for speed, and refused while another worker opens it.
            self._run("PRAGMA journal_mode = WAL")
            self._run("PRAGMA synchronous = NORMAL")
            self._run("PRAGMA wal_autocheckpoint = 10000")

    def _pragma(self, name: str) -> object:
        return self._run(f"PRAGMA {name}").fetchone()[0]

    def _add(self, row: Row) -> int:
        """Store a clue and its new list records. Return 1 if the clue is new, and 0 otherwise."""
        place = self._spider, row.theme, row.key
        insert = "INSERT OR IGNORE INTO clues (spider, theme, key, clue) VALUES (?, ?, ?, ?)"
        added = self._run(insert, (*place, row.clue)).rowcount
        for identity, state in row.merges:
            is_new = self._run(
                f"INSERT OR IGNORE INTO merges SELECT id, merges, ?, ? FROM clues WHERE {_THEME} AND key = ?",
                (identity, state, *place),
            ).rowcount
            if is_new:
                self._run(
                    "UPDATE clues SET merges = merges + 1, status = "
                    f"CASE status WHEN 'taken' THEN status ELSE 'start' END WHERE {_THEME} AND key = ?",
                    place,
                )
        return added

    def _take(self, lease: Lease, row_id: int, key: str, text: str, merges: int, merged: int) -> Taken:
        """Mark a clue as taken. Of its ``merges`` list records, the first ``merged`` have come out."""
        self._run("UPDATE clues SET status = 'taken', worker = ? WHERE id = ?", (lease.worker, row_id))
        query = "SELECT state FROM merges WHERE clue = ? AND position >= ? ORDER BY position"
        states = [state for (state,) in self._run(query, (row_id, merged))] if merges else []
        return Taken(Ticket(key, merges), self._read(lease.theme, key, text, states))

    def _renew(self, lease: Lease) -> None:
        row = self._spider, lease.theme, lease.worker, time.time() + lease.seconds
        self._run("INSERT OR REPLACE INTO leases VALUES (?, ?, ?, ?)", row)

    def _end_old_leases(self) -> None:
        query = "SELECT theme, worker FROM leases WHERE spider = ? AND ends < ?"
        for theme, worker in self._run(query, (self._spider, time.time())).fetchall():
            self._release(theme, worker)

    def _release(self, theme: str, worker: str) -> None:
        holder = self._spider, theme, worker
        self._run(f"{_TO_START} WHERE {_THEME} AND status = 'taken' AND worker = ?", holder)
        self._run(f"DELETE FROM leases WHERE {_THEME} AND worker = ?", holder)

    @contextmanager
    def _transaction(self, kind: str = "IMMEDIATE") -> Iterator[None]:
        with self._lock, self._as_store_errors(), self._db:
            self._run(f"BEGIN {kind}")
            yield

    @contextmanager
    def _as_store_errors(self) -> Iterator[None]:
        """Turn SQLite's exceptions into a ``StoreError`` that names the cause."""
        try:
            yield
        except (sqlite3.OperationalError, sqlite3.ProgrammingError, OSError) as error:
            raise self._error(f"cannot be used: {error}") from None
        except sqlite3.DatabaseError as error:
            raise self._error(f"is corrupt: {error}") from None
