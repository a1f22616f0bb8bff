"""The steps that a template compiles to. Each names the one that follows it."""

from dataclasses import dataclass
from typing import NamedTuple

from .log import Entry
from .pattern import TextPattern
from .shortcut import Shortcut
from .syntax.nodes import Element
from .tagtest import TagTest


class Fence(NamedTuple):
    """Places that a step may not pass over."""

    probe: "Seek"
    # A record's or a round's fence begins at the li, tr or article that holds the place.
    covers_holder: bool
    may_land: bool = False


@dataclass(eq=False, slots=True)
class Seek:
    """Find a landmark, or a pair with what is inside it."""

    element: Element
    test: TagTest
    next: "Step | None" = None
    is_pair: bool = False
    # A pair holds either steps, or at most one text.
    inside: "Step | None" = None
    text: TextPattern | None = None
    shortcut: Shortcut | None = None
    fences: tuple[Fence, ...] = ()
    next_cell: bool = False
    # A label's value, which is sought only in the label's row if that has such a cell.
    stays_in_row: bool = False
    # Outside every group of its own pair, and outside every group at all.
    needed_by_pair: bool = False
    needed_by_record: bool = False
    outermost: bool = False
    may_start_record: bool = False
    # For the first step of a repeat's round, the entry that opens the round.
    begins: Entry | None = None


@dataclass(eq=False, slots=True)
class Nearest:
    """Whichever of several seeks lands first."""

    options: tuple[Seek, ...]


@dataclass(eq=False, slots=True)
class Expect:
    """The text from here to the next tag that the match lands on must fit."""

    pattern: TextPattern
    next: "Step"


@dataclass(eq=False, slots=True)
class Fork:
    """Go on with ``first``, or if that comes to nothing, with ``otherwise``."""

    first: "Step"
    otherwise: "Step"


@dataclass(eq=False, slots=True)
class Anywhere:
    alternatives: "tuple[Step, ...]"
    next: "Step"


@dataclass(eq=False, slots=True)
class Begin:
    entry: Entry
    next: "Step"


@dataclass(eq=False, slots=True)
class Finish:
    """The end of a group or of the template, where text runs on to the end of its element."""

    entry: Entry | None
    fences: tuple[Fence, ...]
    next: "Step | None"
    # Where this is still the log's last entry, a group of groups has matched nothing.
    unless_last: Entry | None = None


@dataclass(eq=False, slots=True)
class Close:
    """The end of a pair."""


Step = Seek | Nearest | Expect | Fork | Anywhere | Begin | Finish | Close


class Form(NamedTuple):
    """One top-level alternative that starts at a tag."""

    first: Seek
    # These find the first element by its tag alone, and as a fence does.
    start: Seek
    place: Seek
    # The anywheres that come before that element.
    prelude: Step | None
    # Reads what comes after it, in the last record of a page, which nothing fences.
    remainder: Shortcut


class Program(NamedTuple):
    forms: tuple[Form, ...]
    # Top-level anywheres for the records of every form, where there are several.
    shared: Step | None
    # The alternatives that are made only of groups.
    whole_page: tuple[Step, ...]
    # For a template that is one pair, reads record after record.
    shortcut: Shortcut | None
    # Each top-level group that searches the whole page, on its own, for explanations.
    page_groups: tuple[Step, ...]
    opening_tags: dict[str, list[TagTest]]
