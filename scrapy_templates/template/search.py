"""Finds all the matches in a page, and keeps them apart."""

from bisect import bisect_left
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import partial
from heapq import merge
from operator import attrgetter, neg
from typing import NamedTuple
from weakref import proxy

from ..markup import Page, Token
from .log import LANDED, TEXT, Log
from .matcher import Matcher, Stall
from .scope import Holes, Scope
from .steps import Form, Program, Step

# After so many records in a row that the shortcut cannot read, it is not tried again on that page.
_MOST_UNTIDY = 4


@dataclass(slots=True)
class Match:
    start: int
    end: int
    log: Log
    # A template made only of groups describes the page, and takes no one stretch of it.
    whole_page: bool = False
    # In place of the log, where that was not asked for and the shortcut could do without.
    values: dict[str, str | None] | None = None


class Miss(NamedTuple):
    """A place where a record began but did not complete."""

    start: int
    stall: Stall | None
    # It holds other records as a layout table does, so it was never meant to be one.
    is_layout: bool = False


class Search:
    """One search of the stretch of a page between two places."""

    def __init__(self, program: Program, page: Page, start: int, end: int, keeps_logs: bool = True) -> None:
        self._keeps_logs = keeps_logs
        self.misses: list[Miss] = []
        # A cycle here would keep the page in memory until the next full collection.
        self.matcher = Matcher(program, page, partial(Search._holes_in, proxy(self)))
        self._program, self._scope = program, Scope(start, end)
        self._starts: list[tuple[Token, Log, Form]] = []
        self._places: list[int] = []
        # Attempts made ahead of their turn, last first, to learn whether they are holes.
        self._ahead: dict[int, Match | Miss] = {}
        self._matched_ahead: list[int] = []
        self._has_holes = False

    def matches(self) -> Iterator[Match]:
        if not self._program.whole_page:
            return self._records()
        return merge(self._records(), self._whole_pages(), key=attrgetter("start"))

    def stalls(self) -> list[Stall]:
        matcher, scope, program = self.matcher, self._scope, self._program
        stalls = [
            Stall(True, form.first.element.offset, scope.start, scope.end)
            for form in program.forms
            if not matcher.first_fit(form.place, scope.start, scope.end, scope)
        ]
        for group in program.page_groups:
            matcher.furthest = None
            if not self._page_values(group) and matcher.furthest:
                stalls.append(matcher.furthest._replace(required=False))
        return stalls

    def _whole_pages(self) -> list[Match]:
        found = []
        for log in filter(None, map(self._page_values, self._program.whole_page)):
            spans = [entry[2:4] for entry in log if entry[0] == TEXT] or [
                (self._scope.start, self._scope.start)
            ]
            found.append(Match(min(spans)[0], max(end for _, end in spans), log, whole_page=True))
        return sorted(found, key=attrgetter("start"))

    def _page_values(self, step: Step | None) -> Log:
        log: Log = []
        self.matcher.run(step, self._scope.start, self._scope, log)
        return log

    def _records(self) -> Iterator[Match]:
        start = (yield from self._tidy_records()) if self._program.shortcut else self._scope.start
        self._find_starts(start)
        landed: set[int] = set()
        missed: dict[int, Miss] = {}
        for index, (tag, values, form) in enumerate(self._starts):
            if tag.start() in landed:
                continue
            outcome = self._ahead.get(index) or self._attempt(tag, values, form)
            if isinstance(outcome, Match):
                landed.update(entry[1] for entry in outcome.log if entry[0] == LANDED)
                yield self._with_page_values(outcome, form)
            elif self._is_near(outcome, tag, form):
                missed[outcome.start] = outcome
        self.misses += [miss for place, miss in missed.items() if place not in landed]

    def _tidy_records(self) -> Generator[Match, None, int]:
        """The records of a template that is one pair, while they stand apart. Returns where to go on."""
        page, (form,), end = self.matcher.page, self._program.forms, self._scope.end
        untidy, sought = 0, form.start.test.find(page.document, self._scope.start, end)
        while sought:
            tag, values = sought
            reached = yield from self._read_on(tag.start(), form)
            sought = form.start.test.find(page.document, max(reached, tag.end()), end)
            untidy = 0 if reached > tag.start() else untidy + 1
            if untidy:  # Such as a row of headings, which should not cost the other rows their shortcut.
                close = page.elements.end(form.first.element.name, tag, end)
                if untidy > _MOST_UNTIDY or close is None or (sought and sought[0].start() < close[0]):
                    return tag.start()
                if isinstance(outcome := self._attempt(tag, values, form), Match):
                    yield self._with_page_values(outcome, form)
                elif self._is_near(outcome, tag, form):
                    self.misses.append(outcome)
        return end

    def _read_on(self, start: int, form: Form) -> Generator[Match, None, int]:
        """Record after record, as far as the shortcut can read them."""
        text, end = self.matcher.page.text, self._scope.end
        wants_values = not (self._keeps_logs or form.prelude)
        assert self._program.shortcut
        for expression in self._program.shortcut.expressions:
            while found := expression.match(text, start, end):
                values = expression.values(found) if wants_values else None
                if (log := [] if values else expression.log(found)) is None:
                    return start
                start = found.end()
                match = Match(found.start("start"), start, log, False, values)
                yield self._with_page_values(match, form) if form.prelude else match
        return start

    def _with_page_values(self, match: Match, form: Form) -> Match:
        if form.prelude or self._program.shared:
            match.log[:0] = self._page_values(form.prelude)
            match.log += self._page_values(self._program.shared)
        return match

    def _is_near(self, miss: Miss, tag: Token, form: Form) -> bool:
        return not miss.is_layout and self.matcher.fit(form.place, tag, [], self._scope) is not None

    def _find_starts(self, start: int) -> None:
        for form in self._program.forms:
            tags = self.matcher.all_tags(form.start, start, self._scope.end)
            self._starts += [(tag, log, form) for tag, log in tags]
        if len(self._program.forms) > 1:
            self._starts.sort(key=lambda start: start[0].start())
        self._places = [tag.start() for tag, _, _ in self._starts]

    def _attempt(self, tag: Token, values: Log, form: Form) -> Match | Miss:
        matcher = self.matcher
        outer, matcher.furthest = matcher.furthest, None
        end, log = None, values.copy()
        if fit := matcher.fit(form.first, tag, log, self._scope):
            end = self._remainder(form, tag, fit[1], log) if form.first.next else fit[1]
        stall, matcher.furthest = matcher.furthest, outer
        if end is None or (self._has_holes and _captures_layout(log)):
            return Miss(tag.start(), stall, is_layout=end is not None)
        return Match(tag.start(), end, log)

    def _remainder(self, form: Form, first: Token, start: int, log: Log) -> int | None:
        is_last = first is self._starts[-1][0]
        end = form.remainder.read(self.matcher.page.text, start, self._scope.end, log) if is_last else None
        return self.matcher.run(form.first.next, start, self._scope, log) if end is None else end

    def _holes_in(self, start: int, end: int) -> Holes | None:
        """The whole matches that start between two places."""
        first = bisect_left(self._places, start)
        if first == len(self._places) or self._places[first] >= end:
            return None
        # Last first, so that each attempt finds its own holes known, and none of this recurses.
        for index in range(len(self._places) - len(self._ahead) - 1, first - 1, -1):
            self._ahead[index] = outcome = self._attempt(*self._starts[index])
            if isinstance(outcome, Match):
                self._matched_ahead.append(index)
        holes = Holes()
        while (inner := self._next_matched(start)) is not None and self._places[inner] < end:
            match = self._ahead[inner]
            assert isinstance(match, Match)
            holes.add_record(self._starts[inner][2].first.element.name, (match.start, match.end))
            start, self._has_holes = match.end, True
        return holes if holes.starts else None

    def _next_matched(self, start: int) -> int | None:
        """The first start from a place on that has matched; of two forms at one place, the first listed."""
        after = bisect_left(self._matched_ahead, 1 - bisect_left(self._places, start), key=neg)
        return self._matched_ahead[after - 1] if after else None


def _captures_layout(log: Log) -> bool:
    for entry in log:
        if entry[0] == TEXT and entry[1].chains and entry[4]:
            start, end = entry[2:4]
            if start < end and entry[4].layout.next_gap(start, end) != (start, end):
                return True
    return False
