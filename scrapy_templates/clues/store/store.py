"""What every clue store does."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ...errors import TemplatesError
from .rows import FORMAT, from_row
from .stored import Lease, Outcome, StoredClue, Taken

TO_RECOGNISE = "to recognise"


class StoreError(TemplatesError):
    """The clue store cannot be used."""


class Count(NamedTuple):
    """How many clues of one theme have one status."""

    theme: str
    status: str
    clues: int


class ClueStore(ABC):
    """One spider's clues. Each goes from ``start`` to ``taken``, and on to ``done`` or ``failed``.

    Any thread may call it, and any number of processes may share its file or server. A "list record"
    is a record that waits to be merged with the page that a clue leads to.
    """

    def __init__(self, name: str, spider: str) -> None:
        self.name = name
        self._spider = spider

    @abstractmethod
    def add(self, clues: Iterable[StoredClue]) -> int:
        """Store clues, and return how many were new.

        A new list record for a finished clue returns that clue to ``start``.
        """

    @abstractmethod
    def take(self, lease: Lease, count: int) -> list[Taken]:
        """Take up to ``count`` clues at ``start``, each with its list records that have not come out."""

    @abstractmethod
    def finish(self, lease: Lease, outcomes: Sequence[Outcome]) -> None:
        """Mark taken clues as ``done`` or ``failed``.

        A clue that the worker no longer holds is skipped. One that has gained a list record since it
        was taken returns to ``start``.
        """

    @abstractmethod
    def renew(self, lease: Lease) -> None:
        """Make a lease end ``lease.seconds`` from now."""

    @abstractmethod
    def release(self, lease: Lease) -> None:
        """End a lease, and return its unfinished clues to ``start``."""

    @abstractmethod
    def leases(self, theme: str) -> dict[str, float]:
        """Return the time at which each worker's lease ends, by the store's clock."""

    @abstractmethod
    def retry(self) -> int:
        """Return failed clues to ``start``, and say how many."""

    @abstractmethod
    def reset(self) -> int:
        """Return every clue to ``start`` with all its list records, and say how many were not there."""

    @abstractmethod
    def close(self) -> None:
        """Close the file or the connection."""

    def counts(self, defined: Collection[str] | None = None) -> dict[str, dict[str, int]]:
        """Count the clues by theme and status.

        Those at ``start`` whose theme is not in ``defined`` are counted as "to recognise".
        """
        counts: dict[str, dict[str, int]] = {}
        for theme, status, count in sorted(self._counts()):
            unknown = status == "start" and defined is not None and theme not in defined
            if count:
                counts.setdefault(theme, {})[TO_RECOGNISE if unknown else status] = count
        return counts

    @abstractmethod
    def _counts(self) -> Iterable[Count]:
        """Release the clues of leases that have ended, then count all clues."""

    def _error(self, problem: str) -> StoreError:
        return StoreError(f"the clue store {self.name} {problem}")

    def _check_format(self, found: str) -> None:
        """Raise unless the store's format number is one that this version reads."""
        if not found.isdecimal() or int(found) < 1:
            raise self._error(f"is corrupt: its format is given as {found!r}")
        if int(found) > FORMAT:
            raise self._error(
                f"has the newer format {found}, and this version reads {FORMAT}; upgrade scrapy-templates"
            )

    def _read(self, theme: str, key: str, text: str, merges: Iterable[str]) -> StoredClue:
        """Decode a stored clue. Raise ``StoreError`` if it is corrupt."""
        try:
            return from_row(theme, text, merges)
        except (ArithmeticError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise self._error(f"is corrupt: cannot read the clue for {key}: {error!r}") from None
