"""What every clue store does."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence

from ...errors import TemplatesError
from .rows import FORMAT, from_row
from .stored import Lease, Outcome, StoredClue, Taken

TO_RECOGNISE = "to recognise"


class StoreError(TemplatesError):
    """The clue store cannot be used."""


class ClueStore(ABC):
    """One spider's clues. Each goes from ``start`` to ``taken``, and on to ``done`` or ``failed``.

    Any thread may call it, and any number of processes may share what lies behind it.
    """

    def __init__(self, name: str, spider: str) -> None:
        self.name = name
        self._spider = spider

    @abstractmethod
    def add(self, clues: Iterable[StoredClue]) -> int:
        """Return how many were new. A new list record returns a finished clue to ``start``."""

    @abstractmethod
    def take(self, lease: Lease, count: int) -> list[Taken]:
        """Take clues at ``start``, each with the list records that have yet to come out."""

    @abstractmethod
    def finish(self, lease: Lease, outcomes: Sequence[Outcome]) -> None:
        """Skip clues that the worker no longer holds. One that has gained a record returns to ``start``."""

    @abstractmethod
    def renew(self, lease: Lease) -> None: ...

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
    def close(self) -> None: ...

    def counts(self, defined: Collection[str] | None = None) -> dict[str, dict[str, int]]:
        """Count by theme and status. Clues that wait for a theme not in ``defined`` are to recognise."""
        counts: dict[str, dict[str, int]] = {}
        for theme, status, count in sorted(self._counts()):
            unknown = status == "start" and defined is not None and theme not in defined
            if count:
                counts.setdefault(theme, {})[TO_RECOGNISE if unknown else status] = count
        return counts

    @abstractmethod
    def _counts(self) -> Iterable[tuple[str, str, int]]: ...

    def _error(self, problem: str) -> StoreError:
        return StoreError(f"the clue store {self.name} {problem}")

    def _check_format(self, found: str) -> None:
        if not found.isdecimal() or int(found) < 1:
            raise self._error(f"is corrupt: its format is given as {found!r}")
        if int(found) > FORMAT:
            raise self._error(
                f"has the newer format {found}, and this version reads {FORMAT}; upgrade scrapy-templates"
            )

    def _read(self, theme: str, key: str, text: str, merges: Iterable[str]) -> StoredClue:
        try:
            return from_row(theme, text, merges)
        except (ArithmeticError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise self._error(f"is corrupt: cannot read the clue for {key}: {error!r}") from None
