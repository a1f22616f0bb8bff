"""A compiled template, as frozen, plain data. It is all that an engine is told about a template.

A program holds only frozen dataclasses, tuples, strings, integers, booleans and None, so it can be hashed,
compared, pickled and handed to another language. An ``offset`` is a place in the template's source.
docs/engine.md has an example.
"""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

# A position in ``Variant.steps``.
StepIndex = int

_SPACES = re.compile(r"\s+")


class CaptureSpec(NamedTuple):
    """What an engine needs to know about one capture."""

    # Unique in the program. An engine reports it, and the record builder finds the filters by it.
    number: int
    field: str
    has_filters: bool
    # Its first filter is ``json``: it takes one whole JSON value, and its text keeps its white space.
    reads_json: bool


class GapSpec(NamedTuple):
    """A part of a text that may be anything: a capture, or with no ``capture`` an ellipsis."""

    capture: CaptureSpec | None
    # It takes as much as it can, where other gaps take as little.
    greedy: bool


# Literal text, with its entities decoded, and gaps.
PartSpecs = tuple[str | GapSpec, ...]


class TextSpec(NamedTuple):
    """A text of the template. A page's text must fit it from end to end, in any letter case."""

    offset: int
    parts: PartSpecs
    # It is compared with the page as written, as in a script, and not with the text of markup.
    raw: bool = False
    # The name of the element that it starts, if HTML lets that element hold only text; else "".
    holder: str = ""

    @property
    def fits_anything(self) -> bool:
        """Whether it has nothing but gaps."""
        return not any(literals_of(self.parts))


class AttributeSpec(NamedTuple):
    """An attribute that a tag must have. Its value is compared in its exact letter case.

    With no gaps, the page's value must have all of its words, in any order. With gaps, the value must fit
    from end to end; for a ``class`` with no space in its literals, one of its words must.
    """

    offset: int
    # In lower case.
    name: str
    parts: PartSpecs

    @property
    def is_plain(self) -> bool:
        """Whether it has no gaps."""
        return all(isinstance(part, str) for part in self.parts)

    @property
    def words(self) -> list[str]:
        """The words of its literal parts."""
        return [word for part in self.parts if isinstance(part, str) for word in part.split()]


class TagSpec(NamedTuple):
    """A tag of the template. A page's tag may have further attributes."""

    offset: int
    # In lower case.
    name: str
    attributes: tuple[AttributeSpec, ...]
    closing: bool

    @property
    def is_bare_tbody(self) -> bool:
        """Whether it is a ``<tbody>`` with no attributes, which browsers add and a page may lack."""
        return self.name == "tbody" and not self.attributes


class Fence(NamedTuple):
    """Keeps a step from passing the start of the next record or round, or what follows a repeat."""

    # A ``Seek`` with no ``next``. The fence stands at the first place after the cursor where it fits.
    probe: StepIndex
    # It stands further back, at the first li, tr or article after the cursor that holds that place.
    covers_holder: bool
    # The step may land on the probe's own tag, though not pass it.
    may_land: bool = False


@dataclass(frozen=True)
class Seek:
    """Land on the nearest element that fits. If what follows fails, try the next one."""

    tag: TagSpec
    # None for a probe, and for a record's first element if nothing follows it.
    next: StepIndex | None = None
    # The cursor moves past the whole element. Otherwise it moves past the tag only.
    is_pair: bool = False
    # What the pair holds: steps that end in ``Close``, or one text, or (with neither) anything.
    inside: StepIndex | None = None
    text: TextSpec | None = None
    fences: tuple[Fence, ...] = ()
    # It stands for a column, so only the very next cell of this name in the row is tried.
    next_cell: bool = False
    # It is a label's value, which is sought only in the label's row if that has such a cell.
    stays_in_row: bool = False
    # It is outside every group of its own pair, so the pair fails at once if it holds no such element.
    needed_by_pair: bool = False
    # It is outside every group at all, so a stall here is ``required``.
    needed_by_record: bool = False
    # It is in a record and inside no pair. Records that start in its content are holes in that content.
    outermost: bool = False
    # A record could start at such a tag. Once a match has landed on it, none does.
    may_start_record: bool = False
    # For the first step of a round, the ``offset`` of its repeat.
    begins_round: int | None = None


@dataclass(frozen=True)
class Expect:
    """The text from the cursor to the next landing, ``Close`` or ``Finish`` must fit.

    Two texts that meet, because the group between them is absent, are joined into one.
    """

    text: TextSpec
    next: StepIndex


@dataclass(frozen=True)
class Choose:
    """An ``<optional>``: try each alternative in turn, and last go on without any."""

    # Each ends in a ``Finish`` that leads to ``next``.
    alternatives: tuple[StepIndex, ...]
    next: StepIndex


@dataclass(frozen=True)
class Repeat:
    """Try one more round, and if that comes to nothing, go on with ``next``."""

    offset: int
    # A ``Seek`` for each alternative. The nearest landing is tried first; at one place, the first listed.
    # Each ends in a ``Finish`` that leads back to this step.
    rounds: tuple[StepIndex, ...]
    next: StepIndex


@dataclass(frozen=True)
class Anywhere:
    """Take the first alternative that matches from the start of the pair or range. The cursor stays."""

    # Each ends in a ``Finish`` with no ``next``.
    alternatives: tuple[StepIndex, ...]
    next: StepIndex
    # If set, it reports this point as ``Report`` does, whether or not an alternative matched. The
    # ``Reached`` then names that alternative, and holds all that it took.
    point: int | None = None


@dataclass(frozen=True)
class Report:
    """Add a ``Reached`` to the match. It never fails, and leaves the cursor and the expected text alone.

    A report is no matched group for ``Finish.needs_a_group``, nor for ``Variant.whole_page``.
    """

    # Unique in the program. Only the record builder knows what it means.
    point: int
    next: StepIndex


@dataclass(frozen=True)
class DataRow:
    """The first step in a ``<tr>`` pair that has columns. markup/headings.py says which rows are data.

    It fails in a row of headings, in a row that is one cell across the table, and where one of ``headings``
    fits several columns. If a record starts at that ``<tr>``, a failed attempt is no near miss in a row of
    headings, nor in a table where none of these texts fits a column; and it is never a layout table.
    """

    # That of the ``<tr>``.
    offset: int
    # Those of the row's ``Column`` steps; and apart from them, those of the rounds of its ``Columns``.
    headings: tuple[TextSpec, ...]
    repeated_headings: tuple[TextSpec, ...]
    needed_by_record: bool
    next: StepIndex


@dataclass(frozen=True)
class Column:
    """Match the cell that covers this row in the column whose heading fits, wherever the cursor is.

    A column's names are its lowest heading, and each longer run of headings down to it, joined by " / ".
    If the text starts with "/", a run from the top may also have "/ " before it. Only if no column has such
    a name, runs that end higher up count too. Captures take from the shortest name that fits.

    The cursor moves past the row's own last cell up to that column. A cell from a row above has no holes.
    In one pair, a way that reaches this step a second time, expecting the same text, fails.
    """

    # Its ``offset`` is that of the cell.
    heading: TextSpec
    # A ``Seek`` with no ``next`` for the cell without its ``under``: as a td, and as a th.
    td: StepIndex
    th: StepIndex
    next: StepIndex


@dataclass(frozen=True)
class Columns:
    """A repeat whose rounds start with a ``Column``: one round for each column that fits, left to right.

    A column whose round fails is passed over. The cursor stays.
    """

    offset: int
    # For one column, the first listed that matches is taken. Each ends in a ``Finish`` with no ``next``.
    rounds: tuple[StepIndex, ...]
    next: StepIndex


@dataclass(frozen=True)
class Begin:
    """The start of an alternative that is made only of groups. See ``Finish.needs_a_group``."""

    next: StepIndex


@dataclass(frozen=True)
class Finish:
    """The end of a sequence that is not a pair's content. An expected text runs to the end of its element."""

    ends: Literal["template", "group", "round"]
    # These limit that text.
    fences: tuple[Fence, ...] = ()
    next: StepIndex | None = None
    # Its alternative starts with a ``Begin``, so it fails unless a group has matched since then.
    needs_a_group: bool = False


@dataclass(frozen=True)
class Close:
    """The end of a pair's content. An expected text runs up to the closing tag."""


Step = (
    Seek | Expect | Choose | Repeat | Anywhere | Report | DataRow | Column | Columns | Begin | Finish | Close
)


class RecordStart(NamedTuple):
    """A top-level alternative that starts at a tag. It is tried at every tag that fits."""

    # The ``Seek`` of its first element, from which the other steps follow.
    first: StepIndex
    # The probe of that element. A failed attempt is a near miss only where this fits.
    probe: StepIndex
    # The anywheres before that element, which search the whole range and add to each record.
    prelude: StepIndex | None
    # With several starts: all its top-level anywheres, which add to the records of the other starts.
    shared: StepIndex | None
    # A ``Report`` that is run on the whole range after all of the above, for each of this start's records.
    epilogue: StepIndex | None = None


class Variant(NamedTuple):
    """The steps of one reading of a template, and the places at which they are entered."""

    # A step refers only to earlier ones, except that a ``Repeat`` comes before its rounds.
    steps: tuple[Step, ...]
    starts: tuple[RecordStart, ...]
    # The alternatives that are made only of groups. Each gives one match, if any of its groups matches.
    # If none does but an ``Anywhere`` reported its point, it gives a match that is ``only_reports``.
    whole_page: tuple[StepIndex, ...]
    # Each top-level group that searches the whole range, on its own. Only ``Search.stalls`` runs these.
    page_groups: tuple[StepIndex, ...]
    # Every opening tag of the template. They help to decide where the text before a ``Finish`` ends.
    opening_tags: tuple[TagSpec, ...]


# What a capture's filters are given:
#   "text"     its text, with white space collapsed
#   "written"  its text, with white space as it is written
#   "looks"    its text and, if tags stand in it, its markup
#   "markup"   its markup
Form = Literal["text", "written", "looks", "markup"]


class Use(NamedTuple):
    """What becomes of a capture. An engine needs this only to give a ``Cut`` or a finished record."""

    field: str
    form: Form


@dataclass(frozen=True)
class Program:
    """A whole template."""

    as_written: Variant
    # The template without its bare <tbody> tags, if it has any. This is used where the range has
    # no tbody tag, or where ``as_written`` finds nothing.
    without_tbody: Variant | None
    # The pairs around an <each>, outermost first. The content of each innermost one is searched on its own.
    holders: tuple[TagSpec, ...]
    # The record's fields in their order, if the template has no filter, repeat or point; otherwise empty.
    # An engine may then build a record itself: each field is its first text that is not empty, or None.
    plain_fields: tuple[str, ...]
    # The template's cells that have ``under``. If a tag in the range fits one as written, the page really has
    # that attribute, and this program is run. Otherwise ``by_heading`` is, in which they stand for columns.
    under_tags: tuple[TagSpec, ...] = ()
    by_heading: "Program | None" = None
    # By the captures' numbers. Only the outermost program has them, and it may do without.
    uses: tuple[Use, ...] = ()


def literals_of(parts: PartSpecs) -> list[str]:
    """Return the text before, between and after the gaps, with white space collapsed and the ends trimmed."""
    literals = [""]
    for part in parts:
        if isinstance(part, str):
            literals[-1] += part
        else:
            literals.append("")
    literals = [_SPACES.sub(" ", literal) if literal else "" for literal in literals]
    literals[0] = literals[0].lstrip()
    literals[-1] = literals[-1].rstrip()
    return literals
