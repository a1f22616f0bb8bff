"""A clue as the text that both stores keep. Any change here needs a new ``FORMAT``."""

from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

from ..links import Link
from .stored import StoredClue
from .values import dumps, loads

FORMAT = 1


class WaitingRecord(NamedTuple):
    """A list record that waits for a clue's page. ``state`` is JSON."""

    identity: str
    state: str


class Row(NamedTuple):
    """A clue ready for storing. The Redis scripts read its fields by position."""

    theme: str
    key: str
    clue: str  # As JSON.
    merges: list[WaitingRecord]


def to_rows(clues: Iterable[StoredClue]) -> Iterator[Row]:
    """Encode clues for storing.

    Identical list records in one call are numbered, so all of them are kept. A later call that brings
    the same records gives the same numbers, so it adds nothing.
    """
    twins: Counter[str] = Counter()
    for clue in clues:
        key, merges = _key(clue), []
        for state in clue.merges:
            digest = _digest([clue.theme, key, dumps(_without_source(state))])
            twins[digest] += 1
            merges.append(WaitingRecord(f"{digest}-{twins[digest]}", dumps(state)))
        yield Row(clue.theme, key, _text(clue), merges)


def from_row(theme: str, text: str, merges: Iterable[str]) -> StoredClue:
    """Decode a clue from its JSON and the JSON of its list records."""
    fields = loads(text)
    link = Link(**fields.get("link", {"url": fields["url"]}))
    states = [loads(state) for state in merges]
    return StoredClue(fields["url"], theme, fields["source"], link, states, fields.get("meta", {}))


def _without_source(state: object) -> object:
    """Drop the list page's URL, because a record that moves to another page is still the same record."""
    if not isinstance(state, dict):
        return state
    return {key: value for key, value in state.items() if key != "source"}


def _key(clue: StoredClue) -> str:
    """Return what identifies a clue: its URL and, since postbacks share one URL, a digest of any body."""
    link = clue.link
    url = clue.url.encode(errors="backslashreplace").decode()
    return url if link.method == "GET" else f"{url} {_digest([link.method, link.body])}"


def _text(clue: StoredClue) -> str:
    """Return a clue's JSON, leaving out a link or meta that has only its defaults."""
    link = {} if clue.link == Link(clue.url) else {"link": clue.link._asdict()}
    meta = {"meta": clue.meta} if clue.meta else {}
    return dumps({"url": clue.url, "source": clue.source, **link, **meta})


def _digest(value: object) -> str:
    return sha256(dumps(value).encode()).hexdigest()[:32]
