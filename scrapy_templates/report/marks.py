"""What to draw on a page, by places in its markup."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..markup import Span, decode_entities, scan
from ..markup.text import ENTITY

_CHARACTER = re.compile(rf"{ENTITY.pattern}|\S")


@dataclass
class Marks:
    # Stretches of text, each with its field.
    texts: set[tuple[int, int, str]] = field(default_factory=set)
    # Values that a browser does not show, as in attributes and scripts: by their tag's start, and field.
    labels: dict[int, dict[str, str]] = field(default_factory=dict)
    # Where the first tag of a record, or of a near miss, starts.
    records: set[int] = field(default_factory=set)
    misses: set[int] = field(default_factory=set)

    def label(self, place: int, name: str, value: str) -> None:
        self.labels.setdefault(place, {}).setdefault(name, value)

    def highlight(self, characters: list[Span], name: str, stretches: Iterable[Span]) -> None:
        """From the first character to the last, but only within the stretches."""
        for start, end in stretches if characters else ():
            start, end = max(start, characters[0][0]), min(end, characters[-1][1])
            if start < end:
                self.texts.add((start, end, name))


def visible(markup: str, stretches: Iterable[Span]) -> tuple[str, list[Span]]:
    """The text of some stretches without its white space, and where each character is written."""
    text: list[str] = []
    places: list[Span] = []
    for start, end in stretches:
        for run, token in scan(markup, start, end):
            stop = token.start() if token else end
            for written in _CHARACTER.finditer(markup, stop - len(run), stop):
                text.append(unspaced(decode_entities(written[0])))
                places += [written.span()] * len(text[-1])
            if token and token["cdata"]:
                text.append(unspaced(token["cdata"]))
                places += [token.span()] * len(text[-1])
    return "".join(text), places


def unspaced(text: str) -> str:
    return "".join(text.split())
