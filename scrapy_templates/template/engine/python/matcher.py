"""Runs steps over the page, going back to its last choice when one fails.

It recurses on the template's pairs, never on the page. Two memories keep its time in step with the page: the
stretches where a step's element does not fit and, within one pair, the places from which a step has failed.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from heapq import merge
from operator import itemgetter
from typing import Any

from ....markup import Page, Span, Stretches, Token
from ...matches import Stall
from .barren import LONGEST_BLOCK, Barren
from .barriers import Barriers
from .columns import ColumnMatcher
from .linker import LinkedVariant
from .log import ANYWHERE_BEGAN, ANYWHERE_ENDED, GROUP_BEGAN, LANDED, REPORTED, REPORTS, TEXT, Log
from .pattern import TextPattern
from .reader import Reader, TextOutcome
from .rows import Rows, next_cell
from .shortcut import Shortcuts
from .steps import (
    Anywhere,
    Begin,
    Choose,
    Close,
    Expect,
    Fence,
    Finish,
    Repeat,
    Report,
    Seek,
    Step,
    TableStep,
)
from .tables import Tables
from .window import Holes, Window

# These three are made for every element that is tried, so they are plain tuples, unpacked by name.
# An element that fits a step: its opening tag, where the cursor goes, and what it adds to the log.
Landing = tuple[Token, int, Log]
# One way to go on from a choice: where its tag starts, the next step, the cursor, the text that is
# expected there, and what it adds to the log.
Continuation = tuple[int, Step | None, int, TextPattern | None, Log]
# A choice to come back to: its step, the continuations not yet tried, and how long the log was.
Choice = tuple[Step, Iterator[Continuation], int]

# For a step in some circumstances, the cursor from which it has failed.
Failures = dict[Any, int]

# A stretch without a fitting element is remembered only if it is longer than this.
WORTH_REMEMBERING = 256
_GROUP_BEGAN = (GROUP_BEGAN,)


class Matcher:
    """Matches steps on one page. ``holes_in`` gives the records that start between two places."""

    def __init__(
        self,
        variant: LinkedVariant,
        page: Page,
        holes_in: Callable[[int, int], Holes | None],
        shortcuts: Shortcuts | None,
    ) -> None:
        self.page = page
        # The failure that got furthest since this was last set to None.
        self.furthest: Stall | None = None
        self._variant, self._holes_in, self._shortcuts = variant, holes_in, shortcuts
        self._reader = Reader(page.text)
        self._rows = Rows(page)
        self._barriers = Barriers(page)
        # For each step, the stretches in which no element fits it.
        self._barren: dict[Seek, Stretches | Barren] = {}

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.page)

    @cached_property
    def _columns(self) -> ColumnMatcher:
        return ColumnMatcher(self.tables)

    def run(self, step: Step | None, cursor: int, window: Window, log: Log) -> int | None:
        """Match from ``step`` to the end, adding to ``log``. Return where the match ends, or None."""
        choices: list[Choice] = []
        failures: Failures = {}
        text: TextPattern | None = None
        while step is not None:
            # A step that succeeds at once continues the loop. Any other adds a choice, or has failed.
            if type(step) is Seek:
                choices.append((step, self._continuations(step, cursor, text, window, failures), len(log)))
            elif type(step) is Close:
                if text is None or self.take(text, cursor, window.end, window.holes, log):
                    return cursor
            elif type(step) is Expect:
                text = text.then(step.text) if text else step.text
                step = step.next
                continue
            elif type(step) is Finish:
                if (end := self._finish(step, cursor, text, window, log)) is not None:
                    step, cursor, text = step.next, end, None
                    continue
            elif type(step) is Choose:
                first, *others = step.alternatives
                for fallback in (step.next, *reversed(others)):
                    choices.append((step, iter([(cursor, fallback, cursor, text, [])]), len(log)))
                step = first
                continue
            elif type(step) is Repeat:
                choices.append((step, iter([(cursor, step.next, cursor, text, [])]), len(log)))
                if len(step.rounds) == 1:
                    step = step.rounds[0]
                    continue
                choices.append((step, self._nearest_first(step, cursor, text, window, failures), len(log)))
            elif type(step) is Report:
                log.append((REPORTED, step.point, window.start, window.end))
                step = step.next
                continue
            elif isinstance(step, Anywhere | Begin):
                log += self._anywhere(step, window) if isinstance(step, Anywhere) else [_GROUP_BEGAN]
                step = step.next
                continue
            else:
                assert isinstance(step, TableStep)
                moved = self._columns.match(self, step, cursor, text, window, failures, log)
                if moved is not None:
                    step, cursor, text = step.next, moved, None
                    continue

            # Take the next continuation of the latest choice that still has one.
            while choices:
                chosen, continuations, log_length = choices[-1]
                if continuation := next(continuations, None):
                    break
                choices.pop()
                if choices and self._is_missing(chosen, window, failures):
                    return None
            else:
                return None
            _, step, cursor, text, entries = continuation
            del log[log_length:]
            log += entries
        return cursor

    def _nearest_first(
        self, repeat: Repeat, cursor: int, text: TextPattern | None, window: Window, failures: Failures
    ) -> Iterator[Continuation]:
        """Merge the continuations of a repeat's alternatives, in page order."""
        each = [self._continuations(first, cursor, text, window, failures) for first in repeat.rounds]
        return iter(merge(*each, key=itemgetter(0)))

    def _continuations(
        self, step: Seek, cursor: int, text: TextPattern | None, window: Window, failures: Failures
    ) -> Iterator[Continuation]:
        """Yield each place where the step can land, nearest first. ``text`` must fit what is passed over."""
        limit = self._limit(step.fences, cursor, window) if step.fences else window.end
        if step.stays_in_row and not step.next_cell:
            limit = min(limit, self._rows.limit(step.tag.name, cursor))
        # A failure from one place is a failure from every later one, unless it hangs on the exact place.
        onwards, exactly = (step, text, limit), (step, text, limit, cursor)
        if failures and (exactly in failures or failures.get(onwards, limit + 1) <= cursor):
            return
        any_text_fits = text is None or text.fits_anything
        fails_onwards, start = any_text_fits, cursor
        while True:
            if step.next_cell:
                landing = self._land_on_next_cell(step, start, limit, window)
            else:
                untried_to = failures.get(onwards, limit) if failures and any_text_fits else limit
                landing = self.first_landing(step, start, untried_to, window)
            if landing is None:
                break
            tag, end, entries = landing
            place = tag.start()
            if step.round_entry:
                entries.insert(0, step.round_entry)
            if text is None:
                yield place, step.next, end, None, entries
            else:
                holes = window.holes
                outcome = TextOutcome.FITS if any_text_fits else self._reader.test(text, cursor, place, holes)
                if outcome is TextOutcome.FITS:
                    yield place, step.next, end, None, [(TEXT, text, cursor, place, holes), *entries]
                elif outcome is TextOutcome.NEVER:
                    self.stall(step.needed_by_record, text.offset, cursor, place)
                    return
                elif outcome is TextOutcome.BEGINS_WELL and text.gaps:
                    fails_onwards = True
            if step.next_cell:
                break
            start = tag.end()
        failures[onwards if fails_onwards and not step.next_cell else exactly] = cursor
        self.stall(step.needed_by_record, step.tag.offset, cursor, limit)

    def _is_missing(self, step: Step, window: Window, failures: Failures) -> bool:
        """Whether a pair lacks an element that it needs, so that no other choice can help."""
        if type(step) is not Seek or not step.needed_by_pair or step in failures:
            return False
        failures[step] = window.start
        return self.first_landing(step, window.start, window.end, window) is None

    def first_landing(self, step: Seek, start: int, limit: int, window: Window) -> Landing | None:
        """Return the first element that fits the step and whose tag is between two places."""
        barren, holes = self._barren.get(step), window.holes
        if barren is None and holes is None:
            return self._first_landing_in(step, start, limit, window)
        while start < limit:
            start, end = holes.next_gap(start, limit) if holes else (start, limit)
            start, end = barren.next_gap(start, end) if barren else (start, end)
            if start < end and (landing := self._first_landing_in(step, start, end, window)):
                return landing
            start = end
        return None

    def all_tags(self, landmark: Seek, start: int, end: int) -> list[tuple[Token, Log]]:
        """Return every tag that fits between two places, with what its attributes give."""
        tags = landmark.test.find_all(self.page.document, start, end)
        if tags:
            last_tag, _ = tags[-1]
            start = last_tag.end()
        self._remember_barren(landmark, start, end)
        return tags

    def _first_landing_in(self, step: Seek, start: int, end: int, window: Window) -> Landing | None:
        """The same as ``first_landing``, for a stretch that has no holes and is not known to be barren."""
        document, find = self.page.document, step.test.find
        landing, barren_from, barren_to = None, start, end
        while found := find(document, start, end):
            tag, entries = found
            if landing := self.land(step, tag, entries, window):
                barren_to = tag.start()
                break
            start = tag.end()
            if self._is_cut_short(step, tag, window):
                self._remember_barren(step, barren_from, tag.start())
                barren_from = start
        if barren_to - barren_from > WORTH_REMEMBERING or (start > barren_from and step.inside):
            self._remember_barren(step, barren_from, barren_to)
        return landing

    def _is_cut_short(self, step: Seek, tag: Token, window: Window) -> bool:
        """Whether the element would end elsewhere in a wider window, where it might then fit."""
        end_of, name, size = self.page.elements.end, step.tag.name, self.page.document.size
        return window.end < size and end_of(name, tag, window.end) != end_of(name, tag, size)

    def _remember_barren(self, step: Seek, start: int, end: int) -> None:
        barren = self._barren.get(step)
        if barren is None:
            barren = self._barren[step] = Stretches()
        barren.add(start, end)
        # Most pages have few stretches, and a plain list of them is quicker than blocks.
        if isinstance(barren, Stretches) and len(barren.starts) > LONGEST_BLOCK:
            self._barren[step] = Barren(barren)

    def _land_on_next_cell(self, step: Seek, start: int, limit: int, window: Window) -> Landing | None:
        tag = next_cell(self.page, step.tag.name, start, limit)
        if tag is None or (window.holes and window.holes.covers(tag.start())):
            return None
        return self.land(step, tag, [], window)

    def land(self, step: Seek, tag: Token, log: Log, window: Window) -> Landing | None:
        """Match the content of an element whose tag fits the step, and whose attributes gave ``log``."""
        if step.may_start_record:
            log.append((LANDED, tag.start()))
        if not step.is_pair:
            return tag, tag.end(), log
        closing = self.page.elements.end(step.tag.name, tag, window.end)
        if closing is None:
            return None
        start = tag.end()
        end, after = closing
        holes = self._holes_in(start, end) if step.outermost else window.holes
        if step.text:
            if not self.take(step.text, start, end, holes, log):
                self.stall(step.needed_by_record, step.text.offset, start, end)
                return None
        elif step.inside:
            shortcut = self._shortcuts.for_content[step] if self._shortcuts and not holes else None
            is_read = shortcut and shortcut.read(self.page.text, start, end, log) is not None
            if not is_read and self.run(step.inside, start, Window(start, end, holes), log) is None:
                return None
        if holes and step.outermost:
            # A record that starts inside may end beyond this element, and its tags are its own there too.
            after = max(after, holes.ends[-1])
        return tag, after, log

    def take(self, text: TextPattern, start: int, end: int, holes: Holes | None, log: Log) -> bool:
        """Whether the page's text between two places fits. If so, it is added to the log."""
        if text.holder:
            text = self._as_page_holds(text, start, end)
        if not text.fits_anything and self._reader.test(text, start, end, holes) is not TextOutcome.FITS:
            return False
        log.append((TEXT, text, start, end, holes))
        return True

    def _as_page_holds(self, text: TextPattern, start: int, end: int) -> TextPattern:
        """Return the pattern for the content of a title, script or the like, which in XML is markup."""
        dialect = self.page.document.dialect
        if text.raw:
            return text.for_markup if dialect.is_xml and text.fits_anything else text
        reads_alike = text.holder != "xmp" and self.page.text.find("<", start, end) < 0
        return text if reads_alike or dialect.end_of_text(text.holder, start) < end else text.for_text

    def _finish(
        self, step: Finish, cursor: int, text: TextPattern | None, window: Window, log: Log
    ) -> int | None:
        """Take the text that is still expected. Return where it ends, or None if the step fails."""
        if step.needs_a_group and not _has_matched_a_group(log):
            return None
        if text and (text.has_captures or not text.fits_anything):
            limit = self._limit(step.fences, cursor, window)
            start = cursor
            if text.holder:
                cursor = min(limit, self.page.document.dialect.end_of_text(text.holder, start))
            if cursor == start:
                cursor = self.page.elements.end_of_text(start, limit, self._is_in_template)
            if not self.take(text, start, cursor, window.holes, log):
                self.stall(step.entry is None, text.offset, start, cursor)
                return None
        if step.entry:
            log.append(step.entry)
        return cursor

    def _is_in_template(self, name: str, opening: Token) -> bool:
        for test in self._variant.opening_tags.get(name, ()):
            if (tag := test.at(self.page.text, opening.start())) and test.read(tag) is not None:
                return True
        return False

    def _anywhere(self, step: Anywhere, window: Window) -> Log:
        """Return the log of the first alternative that matches in the window; empty if none does."""
        if window.anywheres is None:
            window.anywheres = {}
        if step not in window.anywheres:
            found: Log = []
            matched = None
            for index, alternative in enumerate(step.alternatives):
                log: Log = []
                if self.run(alternative, window.start, window, log) is not None:
                    found, matched = self._from_innermost_label(alternative, window, log), index
                    break
            if step.point is not None:
                began = (ANYWHERE_BEGAN, step.point, window.start, window.end, matched)
                found = [began, *found, (ANYWHERE_ENDED,)]
            window.anywheres[step] = found
        return window.anywheres[step]

    def _from_innermost_label(self, first: Step, window: Window, log: Log) -> Log:
        """If the match began at a label that holds the same label, match again from the inner one.

        A row whose value is empty has its label's text too, and would take the next row for the value.
        """
        if not (type(first) is Seek and first.text and first.text.is_label):
            return log
        while True:
            start, end = _span_of(first.text, log)
            inner: Log = []
            if not first.test.find(self.page.document, start, end):
                return log
            if self.run(first, start, window, inner) is None:
                return log
            inner_start, _ = _span_of(first.text, inner)
            if inner_start > end:
                return log
            log = inner

    def _limit(self, fences: tuple[Fence, ...], cursor: int, window: Window) -> int:
        """Return the place before which a step's tag must lie."""
        limit = window.end
        for probe, covers_holder, may_land in fences:
            if landing := self.first_landing(probe, cursor, window.end, window):
                tag, _, _ = landing
                place, after = tag.span()
                barrier = self._barriers.before(probe, cursor, place) if covers_holder else place
                limit = min(limit, after if may_land and barrier == place else barrier)
        return limit

    def stall(self, required: bool, template_offset: int, start: int, end: int) -> None:
        """Note a failure, if it got further than any before it."""
        if self.furthest is None or (required, template_offset) > self.furthest.progress:
            self.furthest = Stall(required, template_offset, start, end)


def _has_matched_a_group(log: Log) -> bool:
    """Whether anything but reports has been logged since the latest ``Begin``."""
    return next(entry for entry in reversed(log) if entry[0] not in REPORTS) is not _GROUP_BEGAN


def _span_of(text: TextPattern, log: Log) -> Span:
    """Return the stretch of the page that a text of the template fitted."""
    texts = (entry for entry in log if entry[0] == TEXT)
    return next((start, end) for _, pattern, start, end, _ in texts if pattern.parts is text.parts)
