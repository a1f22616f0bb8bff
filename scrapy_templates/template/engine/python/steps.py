"""A program's steps, made ready to run: they point at each other, and hold compiled patterns.

Each class stands for the one of the same name in ``program.py``, which says what its fields mean.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...program import TagSpec
from .log import Entry
from .pattern import TextPattern
from .tagtest import TagTest


class Fence(NamedTuple):
    probe: "Seek"
    covers_holder: bool
    may_land: bool


@dataclass(eq=False, slots=True)
class Seek:
    tag: TagSpec
    test: TagTest
    next: "Step | None" = None
    is_pair: bool = False
    inside: "Step | None" = None
    text: TextPattern | None = None
    fences: tuple[Fence, ...] = ()
    next_cell: bool = False
    stays_in_row: bool = False
    needed_by_pair: bool = False
    needed_by_record: bool = False
    outermost: bool = False
    may_start_record: bool = False
    # For the first step of a round, the log entry that opens the round.
    round_entry: Entry | None = None


@dataclass(eq=False, slots=True)
class Expect:
    text: TextPattern
    next: "Step"


@dataclass(eq=False, slots=True)
class Choose:
    alternatives: "tuple[Step, ...]"
    next: "Step"


@dataclass(eq=False, slots=True)
class Repeat:
    offset: int
    rounds: tuple[Seek, ...]
    next: "Step"


@dataclass(eq=False, slots=True)
class Anywhere:
    alternatives: "tuple[Step, ...]"
    next: "Step"
    point: int | None


@dataclass(eq=False, slots=True)
class Report:
    point: int
    next: "Step"


@dataclass(eq=False, slots=True)
class DataRow:
    offset: int
    headings: tuple[TextPattern, ...]
    repeated_headings: tuple[TextPattern, ...]
    needed_by_record: bool
    next: "Step"


@dataclass(eq=False, slots=True)
class Column:
    heading: TextPattern
    td: Seek
    th: Seek
    next: "Step"


@dataclass(eq=False, slots=True)
class Columns:
    offset: int
    rounds: tuple[Column, ...]
    next: "Step"


@dataclass(eq=False, slots=True)
class Begin:
    next: "Step"


@dataclass(eq=False, slots=True)
class Finish:
    # The log entry for the end of a group or a round. None at the end of the template.
    entry: Entry | None
    fences: tuple[Fence, ...]
    next: "Step | None"
    needs_a_group: bool


@dataclass(eq=False, slots=True)
class Close:
    pass


TableStep = DataRow | Column | Columns
# The steps that stand for something written in the template: an element, a text, a group or a point.
WrittenStep = Seek | Expect | Choose | Repeat | Anywhere | Report | TableStep
Step = WrittenStep | Begin | Finish | Close


def sequence_from(step: Step | None) -> list[WrittenStep]:
    """Return the steps from this one to the end of its pair, group or template."""
    steps: list[WrittenStep] = []
    while step is not None and not isinstance(step, Finish | Close):
        if not isinstance(step, Begin):
            steps.append(step)
        step = step.next
    return steps


def content_of(pair: Seek) -> list[WrittenStep]:
    """Return the steps of a pair's content, with a lone text as a step too."""
    return [Expect(pair.text, Close())] if pair.text else sequence_from(pair.inside)


def steps_within(steps: Sequence[WrittenStep]) -> Iterator[WrittenStep]:
    """Yield these steps and all that are inside them, in no particular order. Columns are not entered."""
    waiting = list(steps)
    while waiting:
        step = waiting.pop()
        yield step
        if isinstance(step, Seek):
            waiting += content_of(step)
        elif isinstance(step, Choose | Repeat | Anywhere):
            for first in step.rounds if isinstance(step, Repeat) else step.alternatives:
                waiting += sequence_from(first)
