"""What an engine gives back. All places are offsets in code points into the page's text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

# How a stretch of the page is turned into text:
#   "markup"     tags are left out and entities are decoded
#   "script"     as it is written
#   "title"      entities are decoded, and no "<" starts a tag
#   "attribute"  entities are decoded by the rules for an attribute's value
Reading = Literal["markup", "script", "title", "attribute"]


class Hole(NamedTuple):
    """A record inside another record, which takes no text from it."""

    start: int
    end: int
    # A block keeps the words on its two sides apart.
    is_block: bool


class Part(NamedTuple):
    """A capture's share of a text that also has literal words or other captures: ``text[start:end]``."""

    text: str
    start: int
    end: int


class Taken(NamedTuple):
    """What one capture of the template took from the page."""

    # The ``number`` of the capture in the program.
    capture: int
    reading: Reading
    # The whole text or attribute value that the capture's pattern fitted.
    start: int
    end: int
    # The holes that lie in that stretch or touch it, in page order.
    holes: tuple[Hole, ...]
    # None if the capture takes all of it.
    part: Part | None


class Cut(NamedTuple):
    """What a capture took, cut from the page. Where only records are wanted, it may replace a ``Taken``."""

    capture: int
    # White space is collapsed if the capture's ``Form`` is "text" or "looks", and otherwise as written.
    text: str
    # The stretch without its holes, if it is markup and that form calls for it.
    markup: str | None


class Round(NamedTuple):
    """One round of a ``<repeat>``."""

    # The ``offset`` of the repeat in the program.
    repeat: int
    taken: "list[Event]"


class Reached(NamedTuple):
    """The match passed a ``Report`` step, or an ``Anywhere`` that has a point."""

    # The ``point`` of that step.
    point: int
    # The content of the innermost pair around the step; outside every pair, the searched range.
    start: int
    end: int
    # For an ``Anywhere``: the index in its ``alternatives`` of the one that matched, and what that took.
    alternative: int | None
    taken: "list[Event]"


class Read(NamedTuple):
    """What a piece of JSON read. No engine gives this: ``search.py`` adds it to an engine's matches."""

    # See ``json/values.py``.
    values: dict[str, Any]
    # The piece is the record itself, and not in an <anywhere>.
    is_record: bool = False


Event = Taken | Cut | Round | Reached | Read


@dataclass(slots=True)
class Match:
    """One place where the template fits."""

    start: int
    end: int
    # In template order.
    taken: Sequence[Event]
    # A template made only of groups describes the page, and takes no one stretch of it.
    whole_page: bool = False
    # The finished record. An engine may give it in place of ``taken`` if the caller allowed that.
    record: dict[str, Any] | None = None
    # None of the groups of a ``whole_page`` match fitted. It is a record only if one of its points gives one.
    only_reports: bool = False


class Stall(NamedTuple):
    """Where a match could not go on."""

    # Whether that part of the template is outside every group.
    required: bool
    template_offset: int
    # The stretch of the page in which that part of the template was sought.
    start: int
    end: int

    @property
    def progress(self) -> tuple[bool, int]:
        """Of two stalls, the one with the greater progress got further."""
        return self.required, self.template_offset


class Miss(NamedTuple):
    """A near miss: a place where a record began but did not complete."""

    start: int
    # The furthest that it got. None if its first element never ends.
    stall: Stall | None


class Search(Protocol):
    """One search of a range of a page. It does its work only as it is asked."""

    @property
    def misses(self) -> Sequence[Miss]:
        """The near misses. They are complete once ``matches()`` is exhausted."""

    def matches(self) -> Iterator[Match]:
        """Yield the matches in page order. Call it once."""

    def stalls(self) -> list[Stall]:
        """Return the failures that are no one record's: at the first tag, or in a top-level group."""


def gaps_between(holes: Sequence[Hole], start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the stretches between two places that are in none of the holes."""
    for hole in holes:
        if start < hole.start:
            yield start, hole.start
        start = max(start, hole.end)
    if start < end:
        yield start, end
