"""A clue as the text that both stores keep. Any change here needs a new ``FORMAT``."""

from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

from ..links import Link
from .stored import StoredClue
from .values import dumps, loads

FORMAT = 1


class Row(NamedTuple):
    theme: str
    key: str
    clue: str
    merges: list[tuple[str, str]]  # Each list record's identity, and its state.


def to_rows(clues: Iterable[StoredClue]) -> Iterator[Row]:
    """Equal records in one call are told apart by number, so that twins stay two and a re-run adds none."""
    twins: Counter[str] = Counter()
    for clue in clues:
        key, merges = _key(clue), []
        for state in clue.merges:
            digest = _digest([clue.theme, key, dumps(_without_source(state))])
            twins[digest] += 1
            merges.append((f"{digest}-{twins[digest]}", dumps(state)))
        yield Row(clue.theme, key, _text(clue), merges)


def from_row(theme: str, text: str, merges: Iterable[str]) -> StoredClue:
    fields = loads(text)
    link = Link(**fields.get("link", {"url": fields["url"]}))
    states = [loads(state) for state in merges]
    return StoredClue(fields["url"], theme, fields["source"], link, states, fields.get("meta", {}))


def _without_source(state: object) -> object:
    """A record that has moved to another page of its list is still the same record."""
    return (
        {key: value for key, value in state.items() if key != "source"} if isinstance(state, dict) else state
    )


def _key(clue: StoredClue) -> str:
    """Every page of a postback has the same URL."""
    link = clue.link
    url = clue.url.encode(errors="backslashreplace").decode()
    return url if link.method == "GET" else f"{url} {_digest([link.method, link.body])}"


def _text(clue: StoredClue) -> str:
    link = {} if clue.link == Link(clue.url) else {"link": clue.link._asdict()}
    meta = {"meta": clue.meta} if clue.meta else {}
    return dumps({"url": clue.url, "source": clue.source, **link, **meta})


def _digest(value: object) -> str:
    return sha256(dumps(value).encode()).hexdigest()[:32]
