"""Finds all the matches in a range of a page, and keeps them apart."""

from bisect import bisect_left
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import partial
from heapq import merge
from operator import attrgetter, neg
from weakref import proxy

from ....markup import Page, Token, tags_named
from ...matches import Match, Miss, Stall
from ...program import Program
from .holders import contents
from .linker import LinkedVariant, RecordStart, link
from .log import ANYWHERE_BEGAN, LANDED, REPORTS, TEXT, Log, plain_record, taken_in
from .matcher import Matcher
from .shortcut import Shortcut
from .steps import DataRow, Step
from .window import Holes, Window

# After so many records in a row that the shortcut cannot read, it is not tried again on that page.
_MOST_UNTIDY = 4


class ProgramSearch:
    """This engine's ``Search``. It chooses the stretches to search, and the variant to search each with."""

    __slots__ = ("_end", "_page", "_plain_fields", "_program", "_shortcuts", "_start", "misses")

    def __init__(
        self, program: Program, page: Page, start: int, end: int, shortcuts: bool, records_only: bool
    ) -> None:
        self._program, self._page, self._start, self._end = link(program), page, start, end
        if self._program.by_heading and not self._program.under_tags.occur_in(page, start, end):
            self._program = self._program.by_heading
        self._shortcuts = shortcuts
        self._plain_fields = self._program.plain_fields if records_only else ()
        self.misses: list[Miss] = []

    def matches(self) -> Iterator[Match]:
        for start, end in contents(self._program.holders, self._page, self._start, self._end):
            for variant in self._variants(start, end):
                search = _VariantSearch(variant, self._page, start, end, self._shortcuts, self._plain_fields)
                matches = search.matches()
                # Matches that only report are no reason to keep to this variant.
                leading = _through_first_fit(matches)
                if leading and not leading[-1].only_reports:
                    break
            yield from leading
            yield from matches
            self.misses += search.misses

    def stalls(self) -> list[Stall]:
        holders, spans = self._program.holders, [(self._start, self._end)]
        for depth, holder in enumerate(holders, 1):
            spans = contents(holders[:depth], self._page, self._start, self._end)
            if not spans:
                return [Stall(True, holder.tag.offset, self._start, self._end)]
        variant = self._variants(self._start, self._end)[0]
        start, end = spans[0]
        return _VariantSearch(variant, self._page, start, end, self._shortcuts, plain_fields=()).stalls()

    def _variants(self, start: int, end: int) -> list[LinkedVariant]:
        """Return the variants to try between two places, until one of them matches."""
        program = self._program
        if not program.has_tbody:
            return [program.as_written]
        if self._page.document.find(tags_named("tbody"), start, end):
            return [program.as_written, program.without_tbody]
        return [program.without_tbody]


@dataclass(slots=True)
class _Candidate:
    """A tag at which a record may start."""

    tag: Token
    # What the tag's attributes give.
    log: Log
    record_start: RecordStart


@dataclass(slots=True)
class _Attempt:
    """What came of matching from one candidate."""

    # None if it gave no record.
    end: int | None
    log: Log
    stall: Stall | None
    # It would capture other records as a layout table does, so it is neither a record nor a near miss.
    is_layout: bool = False


class _VariantSearch:
    """One search of one stretch of a page."""

    def __init__(
        self,
        variant: LinkedVariant,
        page: Page,
        start: int,
        end: int,
        shortcuts: bool,
        plain_fields: tuple[str, ...],
    ) -> None:
        """With ``plain_fields``, a match holds its finished record where that is simple to build."""
        self.misses: list[Miss] = []
        self._variant, self._page, self._window = variant, page, Window(start, end)
        self._shortcuts = variant.shortcuts if shortcuts else None
        self._plain_fields = plain_fields
        # With a strong reference, a cycle would keep the page in memory until the next full collection.
        self._matcher = Matcher(
            variant, page, partial(_VariantSearch._holes_in, proxy(self)), self._shortcuts
        )
        # In page order, and where each one's tag starts.
        self._candidates: list[_Candidate] = []
        self._places: list[int] = []
        # Attempts made ahead of their turn to learn whether they are holes, by the candidate's index.
        self._ahead: dict[int, _Attempt] = {}
        # The indexes of those that matched, last first.
        self._matched_ahead: list[int] = []
        self._has_holes = False

    def matches(self) -> Iterator[Match]:
        if not self._variant.whole_page:
            return self._records()
        return iter(merge(self._records(), self._whole_pages(), key=attrgetter("start")))

    def stalls(self) -> list[Stall]:
        matcher, window = self._matcher, self._window
        stalls = []
        for record_start in self._variant.starts:
            if not matcher.first_landing(record_start.probe, window.start, window.end, window):
                stalls.append(Stall(True, record_start.first.tag.offset, window.start, window.end))
        for group in self._variant.page_groups:
            matcher.furthest = None
            if _has_only_reports(self._run_on_window(group)) and matcher.furthest:
                stalls.append(matcher.furthest._replace(required=False))
        return stalls

    def _whole_pages(self) -> list[Match]:
        """Return the matches of the alternatives that are made only of groups. Each spans its texts."""
        matches = []
        for log in map(self._run_on_window, self._variant.whole_page):
            only_reports = _has_only_reports(log)
            if only_reports and not any(entry[0] == ANYWHERE_BEGAN for entry in log):
                continue
            starts, ends = [], []
            for entry in log:
                if entry[0] == TEXT:
                    _, _, start, end, _ = entry
                    starts.append(start)
                    ends.append(end)
            start, end = (min(starts), max(ends)) if starts else (self._window.start, self._window.start)
            taken = taken_in(log, self._page.text)
            matches.append(Match(start, end, taken, whole_page=True, only_reports=only_reports))
        return sorted(matches, key=attrgetter("start"))

    def _run_on_window(self, step: Step | None) -> Log:
        """Match top-level groups, which search the whole stretch."""
        log: Log = []
        self._matcher.run(step, self._window.start, self._window, log)
        return log

    def _records(self) -> Iterator[Match]:
        start = self._window.start
        if self._shortcuts and self._shortcuts.for_records:
            start = yield from self._tidy_records(self._shortcuts.for_records)
        self._find_candidates(start)
        # The tags that a match has landed on, at which no further record starts.
        landed: set[int] = set()
        missed: dict[int, Miss] = {}
        for index, candidate in enumerate(self._candidates):
            place = self._places[index]
            if place in landed:
                continue
            attempt = self._ahead.get(index) or self._attempt(candidate)
            if attempt.end is not None:
                landed.update([entry[1] for entry in attempt.log if entry[0] == LANDED])
                yield self._match(place, attempt.end, attempt.log, candidate.record_start)
            elif self._is_near_miss(attempt, candidate):
                missed[place] = Miss(place, attempt.stall)
        self.misses += [miss for place, miss in missed.items() if place not in landed]

    def _tidy_records(self, shortcut: Shortcut) -> Generator[Match, None, int]:
        """Yield the records of a template that is one pair, while they stand apart. Return where to go on."""
        page, end, (record_start,) = self._page, self._window.end, self._variant.starts
        find = record_start.landmark.test.find
        untidy, following = 0, find(page.document, self._window.start, end)
        while following:
            tag, log = following
            reached = yield from self._read_on(shortcut, tag.start(), record_start)
            following = find(page.document, max(reached, tag.end()), end)
            if reached > tag.start():
                untidy = 0
                continue
            # One untidy record, such as a row of headings, should not cost the others their shortcut.
            untidy += 1
            closing = page.elements.end(record_start.first.tag.name, tag, end)
            if untidy > _MOST_UNTIDY or closing is None:
                return tag.start()
            if following and following[0].start() < closing[0]:
                return tag.start()  # Another record may start inside this one.
            candidate = _Candidate(tag, log, record_start)
            attempt = self._attempt(candidate)
            if attempt.end is not None:
                yield self._match(tag.start(), attempt.end, attempt.log, record_start)
            elif self._is_near_miss(attempt, candidate):
                self.misses.append(Miss(tag.start(), attempt.stall))
        return end

    def _read_on(
        self, shortcut: Shortcut, start: int, record_start: RecordStart
    ) -> Generator[Match, None, int]:
        """Yield record after record, as far as the shortcut can read them. Return the place reached."""
        text, end = self._page.text, self._window.end
        # The expression knows only the fields of the pair itself.
        gives_records = self._plain_fields and not (record_start.prelude or self._variant.whole_page)
        for expression in shortcut.expressions:
            while found := expression.match(text, start, end):
                if gives_records and (record := expression.record(found)):
                    match = Match(found.start("start"), found.end(), (), False, record)
                elif (log := expression.log(found)) is not None:
                    match = self._match(found.start("start"), found.end(), log, record_start)
                else:
                    return start
                start = match.end
                yield match
        return start

    def _match(self, start: int, end: int, log: Log, record_start: RecordStart) -> Match:
        """Make a record's match, adding what the top-level anywheres give to every record."""
        if record_start.prelude:
            log = self._run_on_window(record_start.prelude) + log
        for other in self._variant.sharing:
            if other is not record_start:
                log = log + self._run_on_window(other.shared)
        if record_start.epilogue:
            log = log + self._run_on_window(record_start.epilogue)
        if self._plain_fields and (record := plain_record(log, self._page.text, self._plain_fields)):
            return Match(start, end, (), False, record)
        return Match(start, end, taken_in(log, self._page.text))

    def _is_near_miss(self, failed: _Attempt, candidate: _Candidate) -> bool:
        if failed.is_layout:
            return False
        if isinstance(row := candidate.record_start.first.inside, DataRow):
            return self._matcher.tables.could_be_record(row, candidate.tag.end())
        return self._matcher.land(candidate.record_start.probe, candidate.tag, [], self._window) is not None

    def _find_candidates(self, start: int) -> None:
        for record_start in self._variant.starts:
            tags = self._matcher.all_tags(record_start.landmark, start, self._window.end)
            self._candidates += [_Candidate(tag, log, record_start) for tag, log in tags]
        if len(self._variant.starts) > 1:
            self._candidates.sort(key=lambda candidate: candidate.tag.start())
        self._places = [candidate.tag.start() for candidate in self._candidates]

    def _attempt(self, candidate: _Candidate) -> _Attempt:
        matcher, first = self._matcher, candidate.record_start.first
        # This may run in the middle of another attempt, whose furthest stall must be kept.
        outer_stall, matcher.furthest = matcher.furthest, None
        end, log = None, candidate.log.copy()
        if landing := matcher.land(first, candidate.tag, log, self._window):
            _, end, _ = landing
            if first.next:
                end = self._match_remainder(candidate, end, log)
        stall, matcher.furthest = matcher.furthest, outer_stall
        if (
            end is not None
            and self._has_holes
            and type(first.inside) is not DataRow
            and _captures_layout(log)
        ):
            return _Attempt(None, log, stall, is_layout=True)
        return _Attempt(end, log, stall)

    def _match_remainder(self, candidate: _Candidate, start: int, log: Log) -> int | None:
        """Match what follows a record's first element."""
        first = candidate.record_start.first
        # The shortcut knows no fences, so it serves only the last record, which nothing fences.
        if self._shortcuts and candidate is self._candidates[-1]:
            end = self._shortcuts.for_remainder[first].read(self._page.text, start, self._window.end, log)
            if end is not None:
                return end
        return self._matcher.run(first.next, start, self._window, log)

    def _holes_in(self, start: int, end: int) -> Holes | None:
        """Return the records that start between two places, or None if there are none."""
        first = bisect_left(self._places, start)
        if first == len(self._places) or self._places[first] >= end:
            return None
        # Last first, so that each attempt finds its own holes known, and none of this recurses.
        last_untried = len(self._places) - len(self._ahead) - 1
        for index in range(last_untried, first - 1, -1):
            self._ahead[index] = attempt = self._attempt(self._candidates[index])
            if attempt.end is not None:
                self._matched_ahead.append(index)
        holes = Holes()
        while (inner := self._next_matched(start)) is not None and self._places[inner] < end:
            inner_end = self._ahead[inner].end
            assert inner_end is not None
            name = self._candidates[inner].record_start.first.tag.name
            holes.add_record(name, (self._places[inner], inner_end))
            start, self._has_holes = inner_end, True
        return holes if holes.starts else None

    def _next_matched(self, start: int) -> int | None:
        """Return the index of the first candidate from a place on that has matched."""
        first = bisect_left(self._places, start)
        # The list is in falling order, so this counts the indexes that are at least ``first``.
        count = bisect_left(self._matched_ahead, 1 - first, key=neg)
        return self._matched_ahead[count - 1] if count else None


def _through_first_fit(matches: Iterator[Match]) -> list[Match]:
    """Take matches up to and including the first that does more than report."""
    leading = []
    for match in matches:
        leading.append(match)
        if not match.only_reports:
            break
    return leading


def _has_only_reports(log: Log) -> bool:
    return all(entry[0] in REPORTS for entry in log)


def _captures_layout(log: Log) -> bool:
    """Whether a captured text has a hole that is a table, a row or a cell."""
    for entry in log:
        if entry[0] == TEXT:
            _, pattern, start, end, holes = entry
            is_captured = holes and pattern.has_captures and start < end
            if is_captured and holes.layout.next_gap(start, end) != (start, end):
                return True
    return False
