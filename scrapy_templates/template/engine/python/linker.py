"""Makes a program ready to run, on its first use, and keeps the result for as long as the program lives."""

import weakref
from functools import cached_property
from typing import NamedTuple

from ....markup.tidy import other_text
from ... import program as plain
from .holders import Holder
from .log import GROUP_ENDED, ROUND_BEGAN, ROUND_ENDED, Entry
from .pattern import TextPattern
from .shortcut import Shortcuts
from .steps import (
    Anywhere,
    Begin,
    Choose,
    Close,
    Column,
    Columns,
    DataRow,
    Expect,
    Fence,
    Finish,
    Repeat,
    Report,
    Seek,
    Step,
)
from .tables import UnderTags
from .tagtest import TagTest

_FINISH_ENTRIES: dict[str, Entry | None] = {
    "template": None,
    "group": (GROUP_ENDED,),
    "round": (ROUND_ENDED,),
}


class RecordStart(NamedTuple):
    """See ``program.RecordStart``."""

    first: Seek
    probe: Seek
    prelude: Step | None
    shared: Step | None
    epilogue: Step | None
    # Finds the first element by its tag alone.
    landmark: Seek


class LinkedVariant:
    """A ``program.Variant`` with steps in place of their indexes."""

    def __init__(self, variant: plain.Variant) -> None:
        self._variant = variant
        self._steps: list[Step] = []
        # By the ``id`` of the spec, which the variant keeps alive. Hashing a spec would take longer.
        self._tests: dict[tuple[int, str], TagTest] = {}
        self._patterns: dict[int, TextPattern] = {}
        firsts = (variant.steps[start.first] for start in variant.starts)
        self._first_names = {first.tag.name for first in firsts if isinstance(first, plain.Seek)}

        for step in variant.steps:
            self._steps.append(self._link(step))
        # Only rounds come later in the table than the step that refers to them.
        for step, linked in zip(variant.steps, self._steps, strict=True):
            if isinstance(step, plain.Repeat) and isinstance(linked, Repeat):
                linked.rounds = tuple(map(self._seek_at, step.rounds))

        self.starts = tuple(map(self._record_start, variant.starts))
        self.sharing = [start for start in self.starts if start.shared]
        self.whole_page = self._steps_at(variant.whole_page)
        self.page_groups = self._steps_at(variant.page_groups)
        self.shortcuts = Shortcuts([start.first for start in self.starts])

    @cached_property
    def opening_tags(self) -> dict[str, list[TagTest]]:
        """A test for each opening tag of the template, by name."""
        tests: dict[str, list[TagTest]] = {}
        for tag in self._variant.opening_tags:
            tests.setdefault(tag.name, []).append(self._test(tag))
        return tests

    def _link(self, step: plain.Step) -> Step:
        if isinstance(step, plain.Seek):
            return self._link_seek(step)
        if isinstance(step, plain.Finish):
            entry, fences = _FINISH_ENTRIES[step.ends], self._fences(step.fences)
            return Finish(entry, fences, self._step_or_none(step.next), step.needs_a_group)
        if isinstance(step, plain.Close):
            return Close()
        following = self._steps[step.next]
        if isinstance(step, plain.Expect):
            return Expect(self._pattern(step.text), following)
        if isinstance(step, plain.Choose):
            return Choose(self._steps_at(step.alternatives), following)
        if isinstance(step, plain.Anywhere):
            return Anywhere(self._steps_at(step.alternatives), following, step.point)
        if isinstance(step, plain.Report):
            return Report(step.point, following)
        if isinstance(step, plain.Repeat):
            return Repeat(step.offset, (), following)
        if isinstance(step, plain.Begin):
            return Begin(following)
        return self._link_table_step(step, following)

    def _link_table_step(self, step: plain.DataRow | plain.Column | plain.Columns, following: Step) -> Step:
        if isinstance(step, plain.Column):
            return Column(
                self._pattern(step.heading), self._seek_at(step.td), self._seek_at(step.th), following
            )
        if isinstance(step, plain.Columns):
            rounds = tuple(each for each in self._steps_at(step.rounds) if isinstance(each, Column))
            return Columns(step.offset, rounds, following)
        headings = tuple(map(self._pattern, step.headings))
        repeated = tuple(map(self._pattern, step.repeated_headings))
        return DataRow(step.offset, headings, repeated, step.needed_by_record, following)

    def _link_seek(self, seek: plain.Seek) -> Seek:
        text = self._pattern(seek.text) if seek.text else None
        # The tag's own expression passes over elements whose text plainly starts otherwise. It does not
        # look into a tag that might start a record, since that would be a hole whose text does not count.
        unless = other_text(text.literals[0], self._first_names) if text and not text.holder else ""
        return Seek(
            seek.tag,
            self._test(seek.tag, unless),
            self._step_or_none(seek.next),
            is_pair=seek.is_pair,
            inside=self._step_or_none(seek.inside),
            text=text,
            fences=self._fences(seek.fences),
            next_cell=seek.next_cell,
            stays_in_row=seek.stays_in_row,
            needed_by_pair=seek.needed_by_pair,
            needed_by_record=seek.needed_by_record,
            outermost=seek.outermost,
            may_start_record=seek.may_start_record,
            round_entry=None if seek.begins_round is None else (ROUND_BEGAN, seek.begins_round),
        )

    def _record_start(self, start: plain.RecordStart) -> RecordStart:
        first, probe = self._seek_at(start.first), self._seek_at(start.probe)
        landmark = Seek(first.tag, first.test) if probe.is_pair else probe
        prelude, shared = self._step_or_none(start.prelude), self._step_or_none(start.shared)
        return RecordStart(first, probe, prelude, shared, self._step_or_none(start.epilogue), landmark)

    def _fences(self, fences: tuple[plain.Fence, ...]) -> tuple[Fence, ...]:
        return tuple([Fence(self._seek_at(each.probe), each.covers_holder, each.may_land) for each in fences])

    def _test(self, tag: plain.TagSpec, unless: str = "") -> TagTest:
        key = (id(tag), unless)
        if key not in self._tests:
            self._tests[key] = TagTest(tag, unless)
        return self._tests[key]

    def _pattern(self, text: plain.TextSpec) -> TextPattern:
        if id(text) not in self._patterns:
            self._patterns[id(text)] = TextPattern(text)
        return self._patterns[id(text)]

    def _seek_at(self, index: plain.StepIndex) -> Seek:
        step = self._steps[index]
        assert isinstance(step, Seek)
        return step

    def _steps_at(self, indexes: tuple[plain.StepIndex, ...]) -> tuple[Step, ...]:
        return tuple([self._steps[index] for index in indexes])

    def _step_or_none(self, index: plain.StepIndex | None) -> Step | None:
        return None if index is None else self._steps[index]


class LinkedProgram:
    """A program's variants, each linked when it is first needed. It does not keep the program alive."""

    def __init__(self, program: plain.Program) -> None:
        self._as_written, self._without_tbody = program.as_written, program.without_tbody
        self.has_tbody = program.without_tbody is not None
        self.plain_fields = program.plain_fields
        self.holders = [Holder(tag, TagTest(tag)) for tag in program.holders]
        self.under_tags = UnderTags(program.under_tags)
        self.by_heading = LinkedProgram(program.by_heading) if program.by_heading else None

    @cached_property
    def as_written(self) -> LinkedVariant:
        return LinkedVariant(self._as_written)

    @cached_property
    def without_tbody(self) -> LinkedVariant:
        return LinkedVariant(self._without_tbody or self._as_written)


# By the ``id`` of the program. Hashing a whole program for every page would cost more than many a search.
_linked: dict[int, LinkedProgram] = {}


def link(program: plain.Program) -> LinkedProgram:
    """Return the runnable form of a program."""
    linked = _linked.get(id(program))
    if linked is None:
        linked = _linked[id(program)] = LinkedProgram(program)
        weakref.finalize(program, _linked.pop, id(program), None)
    return linked
