"""Runs steps over the page, going back to its last choice when one fails.

It recurses on the template's pairs, never on the page. Two memories keep its time in step with the page: the
stretches where a step's element does not fit and, within one pair, the places from which a step has failed.
"""

from collections.abc import Callable, Iterator
from heapq import merge
from operator import itemgetter
from typing import Any, NamedTuple

from ..markup import Page, Span, Stretches, Token, name_of, tags_named
from .cells import Rows, next_cell
from .log import LANDED, TEXT, Log
from .pattern import TextPattern
from .reader import Reader, Verdict
from .scope import Holes, Scope
from .steps import Anywhere, Begin, Close, Expect, Fence, Finish, Fork, Nearest, Program, Seek, Step

# An element that fits: its opening tag, where it ends, and what it gives.
Fit = tuple[Token, int, Log]
# A way to go on: where its tag starts, the next step, from where, with what text expected, and what it gives.
Way = tuple[int, Step | None, int, TextPattern | None, Log]
Failures = dict[Any, int]

WORTH_REMEMBERING = 256
_HOLDERS = tags_named("li", "tr", "article")


class Stall(NamedTuple):
    """Where a match could not go on. Of two stalls, the greater got further."""

    required: bool
    template_offset: int
    # The stretch of the page in which that part of the template was sought.
    start: int
    end: int


class Matcher:
    def __init__(self, program: Program, page: Page, holes_in: Callable[[int, int], Holes | None]) -> None:
        self.page = page
        self.furthest: Stall | None = None
        self._opening_tags = program.opening_tags
        self._holes_in = holes_in
        self._reader = Reader(page.text)
        self._rows = Rows(page)
        self._barren: dict[Seek, Stretches] = {}
        self._holders: dict[Seek, tuple[int, int, int]] = {}

    def run(self, step: Step | None, cursor: int, scope: Scope, log: Log) -> int | None:
        """Match from ``step`` to the end, adding to ``log``. Gives the place where the match ends."""
        choices: list[tuple[Step, Iterator[Way], int]] = []
        failures: Failures = {}
        text: TextPattern | None = None
        while step is not None:
            if type(step) is Seek:
                choices.append((step, self._ways(step, cursor, text, scope, failures), len(log)))
            elif type(step) is Close:
                if text is None or self._take(text, cursor, scope.end, scope.holes, log):
                    return cursor
            elif type(step) is Expect:
                text = text.then(step.pattern) if text else step.pattern
                step = step.next
                continue
            elif type(step) is Fork:
                choices.append((step, iter([(cursor, step.otherwise, cursor, text, [])]), len(log)))
                step = step.first
                continue
            elif type(step) is Finish:
                if (end := self._finish(step, cursor, text, scope, log)) is not None:
                    step, cursor, text = step.next, end, None
                    continue
            elif type(step) is Nearest:
                ways = [self._ways(option, cursor, text, scope, failures) for option in step.options]
                choices.append((step, merge(*ways, key=itemgetter(0)), len(log)))
            else:
                assert isinstance(step, Anywhere | Begin)
                log += self._anywhere(step, scope) if isinstance(step, Anywhere) else [step.entry]
                step = step.next
                continue
            while choices and (way := next(choices[-1][1], None)) is None:
                failed = choices.pop()[0]
                if choices and self._is_missing(failed, scope, failures):
                    return None
            if not choices or way is None:
                return None
            _, step, cursor, text, log[choices[-1][2] :] = way
        return cursor

    def _ways(
        self, step: Seek, cursor: int, text: TextPattern | None, scope: Scope, failures: Failures
    ) -> Iterator[Way]:
        """Each place where the step can land, nearest first."""
        limit = self._limit(step.fences, cursor, scope) if step.fences else scope.end
        if step.stays_in_row and not step.next_cell:
            limit = min(limit, self._rows.limit(step.element.name, cursor))
        # A failure from one place is a failure from every later one, unless it hangs on the exact place.
        onwards, exactly = (step, text, limit), (step, text, limit, cursor)
        if failures and (exactly in failures or failures.get(onwards, limit + 1) <= cursor):
            return
        free = text is None or text.fits_anything
        holds_onwards, start = free, cursor
        while fit := (
            self._fit_cell(step, start, limit, scope)
            if step.next_cell
            else self.first_fit(
                step, start, failures.get(onwards, limit) if failures and free else limit, scope
            )
        ):
            tag, end, log = fit
            if step.begins:
                log.insert(0, step.begins)
            if text is None:
                yield tag.start(), step.next, end, None, log
            else:
                verdict = Verdict.FITS if free else self._reader.test(text, cursor, tag.start(), scope.holes)
                if verdict is Verdict.FITS:
                    yield (
                        tag.start(),
                        step.next,
                        end,
                        None,
                        [(TEXT, text, cursor, tag.start(), scope.holes), *log],
                    )
                elif verdict is Verdict.NEVER:
                    self._stall(step.needed_by_record, text.offset, cursor, tag.start())
                    return
                holds_onwards = holds_onwards or (bool(text.gaps) and verdict is Verdict.BEGINS_WELL)
            if step.next_cell:
                break
            start = tag.end()
        failures[onwards if holds_onwards and not step.next_cell else exactly] = cursor
        self._stall(step.needed_by_record, step.element.offset, cursor, limit)

    def _is_missing(self, step: Step, scope: Scope, failures: Failures) -> bool:
        """Whether a pair lacks an element that it needs, so that no other choice can help."""
        if type(step) is not Seek or not step.needed_by_pair or step in failures:
            return False
        failures[step] = scope.start
        return self.first_fit(step, scope.start, scope.end, scope) is None

    def first_fit(self, step: Seek, start: int, limit: int, scope: Scope) -> Fit | None:
        """The first element whose tag is between two places and that fits the step, whatever follows it."""
        barren, holes = self._barren.get(step), scope.holes
        if barren is None and holes is None:
            return self._first_fit_in(step, start, limit, scope)
        while start < limit:
            start, end = holes.next_gap(start, limit) if holes else (start, limit)
            start, end = barren.next_gap(start, end) if barren else (start, end)
            if start < end and (fit := self._first_fit_in(step, start, end, scope)):
                return fit
            start = end
        return None

    def all_tags(self, landmark: Seek, start: int, end: int) -> list[tuple[Token, Log]]:
        tags = landmark.test.find_all(self.page.document, start, end)
        self._remember(landmark, tags[-1][0].end() if tags else start, end)
        return tags

    def _first_fit_in(self, step: Seek, start: int, end: int, scope: Scope) -> Fit | None:
        document, find = self.page.document, step.test.find
        fit, since = None, start
        while (found := find(document, start, end)) and not (fit := self.fit(step, *found, scope)):
            start = found[0].end()
            if self._is_cut_short(step, found[0], scope):
                self._remember(step, since, found[0].start())
                since = start
        reached = found[0].start() if found else end
        if reached - since > WORTH_REMEMBERING or (start > since and step.inside):
            self._remember(step, since, reached)
        return fit

    def _is_cut_short(self, step: Seek, tag: Token, scope: Scope) -> bool:
        """Whether the element would end elsewhere in a wider scope, where it might then fit."""
        end, name, size = self.page.elements.end, step.element.name, self.page.document.size
        return scope.end < size and end(name, tag, scope.end) != end(name, tag, size)

    def _remember(self, step: Seek, start: int, end: int) -> None:
        if step not in self._barren:
            self._barren[step] = Stretches()
        self._barren[step].add(start, end)

    def _fit_cell(self, step: Seek, start: int, limit: int, scope: Scope) -> Fit | None:
        tag = next_cell(self.page, step.element.name, start, limit)
        if tag is None or (scope.holes and scope.holes.covers(tag.start())):
            return None
        return self.fit(step, tag, [], scope)

    def fit(self, step: Seek, tag: Token, log: Log, scope: Scope) -> Fit | None:
        """The rest of a step, for a tag that fits it and whose attributes gave ``log``."""
        if step.may_start_record:
            log.append((LANDED, tag.start()))
        if not step.is_pair:
            return tag, tag.end(), log
        end = self.page.elements.end(step.element.name, tag, scope.end)
        if end is None:
            return None
        start = tag.end()
        holes = self._holes_in(start, end[0]) if step.outermost else scope.holes
        if step.text:
            if not self._take(step.text, start, end[0], holes, log):
                self._stall(step.needed_by_record, step.text.offset, start, end[0])
                return None
        elif step.shortcut:
            is_read = not holes and step.shortcut.read(self.page.text, start, end[0], log) is not None
            if not is_read and self.run(step.inside, start, Scope(start, end[0], holes), log) is None:
                return None
        # A record that starts inside may end beyond this element, and its tags are its own there too.
        return tag, max(end[1], holes.ends[-1]) if holes and step.outermost else end[1], log

    def _take(self, text: TextPattern, start: int, end: int, holes: Holes | None, log: Log) -> bool:
        if text.holder:
            text = self._as_page_holds(text, start, end)
        if not text.fits_anything and self._reader.test(text, start, end, holes) is not Verdict.FITS:
            return False
        log.append((TEXT, text, start, end, holes))
        return True

    def _as_page_holds(self, text: TextPattern, start: int, end: int) -> TextPattern:
        """The pattern for the content of a title, script or the like, which in XML is ordinary markup."""
        dialect = self.page.document.dialect
        if text.raw:
            return text.for_markup if dialect.is_xml and text.fits_anything else text
        reads_alike = text.holder != "xmp" and self.page.text.find("<", start, end) < 0
        return text if reads_alike or dialect.end_of_text(text.holder, start) < end else text.for_text

    def _finish(
        self, step: Finish, cursor: int, text: TextPattern | None, scope: Scope, log: Log
    ) -> int | None:
        if step.unless_last and log[-1] is step.unless_last:
            return None
        if text and (text.chains or not text.fits_anything):
            limit = self._limit(step.fences, cursor, scope)
            start = cursor
            if text.holder:
                cursor = min(limit, self.page.document.dialect.end_of_text(text.holder, start))
            if cursor == start:
                cursor = self.page.elements.end_of_text(start, limit, self._is_in_template)
            if not self._take(text, start, cursor, scope.holes, log):
                self._stall(step.entry is None, text.offset, start, cursor)
                return None
        if step.entry:
            log.append(step.entry)
        return cursor

    def _is_in_template(self, name: str, opening: Token) -> bool:
        for test in self._opening_tags.get(name, ()):
            if (tag := test.at(self.page.text, opening.start())) and test.read(tag) is not None:
                return True
        return False

    def _anywhere(self, step: Anywhere, scope: Scope) -> Log:
        if scope.anywheres is None:
            scope.anywheres = {}
        if step not in scope.anywheres:
            scope.anywheres[step] = []
            for alternative in step.alternatives:
                log: Log = []
                if self.run(alternative, scope.start, scope, log) is not None:
                    scope.anywheres[step] = self._from_innermost(alternative, scope, log)
                    break
        return scope.anywheres[step]

    def _from_innermost(self, first: Step, scope: Scope, log: Log) -> Log:
        """A row whose value is empty has its label's text too, and would take the next row for the value."""
        if not (type(first) is Seek and first.text and first.text.is_label):
            return log
        while True:
            start, end = _span_of(first.text, log)
            inner: Log = []
            if not first.test.find(self.page.document, start, end):
                return log
            if self.run(first, start, scope, inner) is None or _span_of(first.text, inner)[0] > end:
                return log
            log = inner

    def _limit(self, fences: tuple[Fence, ...], cursor: int, scope: Scope) -> int:
        """The place before which the step's tag must lie."""
        limit = scope.end
        for probe, covers_holder, may_land in fences:
            if fit := self.first_fit(probe, cursor, scope.end, scope):
                place, after = fit[0].span()
                barrier = self._holder(probe, cursor, place) if covers_holder else place
                limit = min(limit, after if may_land and barrier == place else barrier)
        return limit

    def _holder(self, probe: Seek, cursor: int, place: int) -> int:
        since, barrier, known_place = self._holders.get(probe, (0, -1, -1))
        if known_place != place or not since <= cursor <= barrier:
            barrier = _start_of_holder(self.page, cursor, place)
            self._holders[probe] = (cursor, barrier, place)
        return barrier

    def _stall(self, required: bool, template_offset: int, start: int, end: int) -> None:
        if self.furthest is None or (required, template_offset) > self.furthest[:2]:
            self.furthest = Stall(required, template_offset, start, end)


def _span_of(text: TextPattern, log: Log) -> Span:
    return next((entry[2], entry[3]) for entry in log if entry[0] == TEXT and entry[1].parts is text.parts)


def _start_of_holder(page: Page, start: int, place: int) -> int:
    """Where the first li, tr or article opens that holds ``place``; or else ``place`` itself."""
    while tag := page.document.find(_HOLDERS, start, place):
        start = tag.end()
        if not tag["closing"]:
            end = page.elements.end(name_of(tag), tag, page.document.size)
            if end is None or end[0] > place:
                return tag.start()
            start = end[1]
    return place
