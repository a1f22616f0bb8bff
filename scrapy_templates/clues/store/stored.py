"""What the store holds."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ..links import Link


class StoredClue(NamedTuple):
    """A link to follow later. ``merges`` has one state for each list record that waits for its page."""

    url: str
    theme: str
    source: str
    link: Link
    merges: Sequence[Any] = ()
    meta: Mapping[str, Any] = {}


class Lease(NamedTuple):
    """A worker's hold on the clues that it takes. It ends ``seconds`` after it was last renewed."""

    theme: str
    worker: str
    seconds: float


class Ticket(NamedTuple):
    """Names a taken clue, and how many list records it had by then."""

    key: str
    merges: int


class Taken(NamedTuple):
    """A clue that a worker holds, with the ticket for reporting its outcome."""

    ticket: Ticket
    clue: StoredClue


class Outcome(NamedTuple):
    """How the work on a taken clue ended."""

    ticket: Ticket
    status: Literal["done", "failed"]
