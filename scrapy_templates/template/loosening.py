"""Finds an attribute or class word, pasted with one row, that keeps other rows from matching."""

import re
from collections.abc import Callable, Iterator, Sequence

from ..errors import line_and_column
from ..markup.syntax import VALUE
from .nodes import Attribute, Element, Nodes, walk

_ATTRIBUTE = re.compile(rf"[^\s/<>=]+(?:\s*{VALUE})?")
_MOST_TRIED = 40
_MOST_TOLD = 3


def hints(
    source: str, alternatives: Sequence[Nodes], records: int, count: Callable[[str], int]
) -> Iterator[str]:
    """``count`` tells how many records a source gives."""
    tried = [each for _, each in zip(range(_MOST_TRIED), _looser(source, alternatives), strict=False)]
    gains = [(more, what) for what, looser in tried if (more := count(looser)) > records]
    for more, what in sorted(gains, key=lambda gain: -gain[0])[:_MOST_TOLD]:
        yield f"Without {what}, the template would give {more} record{'s' * (more > 1)} instead of {records}."


def _looser(source: str, alternatives: Sequence[Nodes]) -> Iterator[tuple[str, str]]:
    for element in walk([node for nodes in alternatives for node in nodes]):
        for attribute in element.attributes if isinstance(element, Element) else ():
            if attribute.is_plain and (written := _ATTRIBUTE.match(source, attribute.offset)):
                line = f"on template line {line_and_column(source, attribute.offset)[0]}"
                for what, kept in _parts_of(attribute, written[0]):
                    yield f"{what} {line}", source[: written.start()] + kept + source[written.end() :]


def _parts_of(attribute: Attribute, written: str) -> Iterator[tuple[str, str]]:
    """Each part that could be left out, with what would remain."""
    if attribute.name != "class" or len(attribute.words) < 2:
        yield written, ""
        return
    for word in attribute.words:
        yield f'the class word "{word}"', re.sub(rf"(?<=[\s\"']){re.escape(word)}(?=[\s\"'])", "", written)
