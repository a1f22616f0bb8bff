"""Searches a page for a template that has JSON, and joins what that reads to an engine's matches."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from heapq import merge
from operator import attrgetter

from ..filters import Refusals
from ..markup import Page, Span
from . import engine
from .json.places import DataMiss
from .json.run import DataRun
from .json.search import Finder, Found
from .json.values import NOTES, Values
from .matches import Event, Match, Miss, Reached, Read, Round, Search, Stall
from .pieces import Piece, Pieces
from .records import RecordBuilder


class MixedSearch:
    """A ``Search`` whose matches come from markup, from data, or from both."""

    def __init__(
        self,
        pieces: Pieces,
        builder: RecordBuilder,
        markup_search: Search,
        page: Page,
        data_page: Page,
        span: Span,
        data_misses: list[DataMiss] | None,
        traces: bool,
    ) -> None:
        """``span`` is the range of ``page`` to search. ``data_page`` is the same page, unless it is a JSON
        response and ``page`` the markup in its strings. With ``traces``, values say where they came from.
        """
        self._pieces, self._builder, self._markup_search = pieces, builder, markup_search
        self._page, self._span, self._data_misses = page, span, data_misses
        self._run_in_pairs = DataRun(page, traces)
        self._run, self._data_span = self._run_in_pairs, span
        if data_page is not page:
            self._run, self._data_span = DataRun(data_page, traces), (0, len(data_page.text))
        # What each piece of an <anywhere> found in the whole range, which is the same for every record.
        self._on_whole_page: dict[Finder, list[Found]] = {}
        # Where the records of markup start and end, in page order.
        self._records: list[Span] = []

    @property
    def misses(self) -> Sequence[Miss]:
        return self._markup_search.misses

    def stalls(self) -> list[Stall]:
        return self._markup_search.stalls()

    def matches(self) -> Iterator[Match]:
        finder = self._pieces.finder
        if finder is None:
            return self._of_markup()
        if not self._pieces.has_markup_records:
            return self._of_data(finder)
        return iter(merge(self._of_data(finder), self._of_markup(), key=attrgetter("start")))

    def _of_data(self, finder: Finder) -> Iterator[Match]:
        """Yield a match for each record of the alternatives that are JSON."""
        shared = self._shared_events()
        points, layout, page = self._pieces.points_of_givens, self._builder.layout, self._page
        needs_builder = bool(shared) or self._builder.has_defaults
        no_refusals = Refusals()
        for piece, source, values in finder.records(self._run, *self._data_span, self._data_misses):
            start, end = source.span
            point = points[piece]
            if point is None and not needs_builder and NOTES not in values:
                yield Match(start, end, (), False, layout.completed(values, page, no_refusals))
                continue
            events = [Read(values, is_record=True), *self._with_data(shared, None)[0]]
            if point is not None:
                events.append(Reached(point, start, end, None, []))
            yield Match(start, end, events)

    def _shared_events(self) -> Sequence[Event]:
        """Return what the template's top-level ``<anywhere>`` groups take."""
        if program := self._pieces.shared_program:
            for match in engine.search(program, self._page, *self._span).matches():
                return match.taken
        return ()

    def _of_markup(self) -> Iterator[Match]:
        """Yield the engine's matches, with what the JSON of each ``<anywhere>`` read."""
        matches = list(self._markup_search.matches())
        self._records = [(match.start, match.end) for match in matches if not match.whole_page]
        for match in matches:
            if match.record:
                yield match
                continue
            events, has_data = self._with_data(match.taken, match)
            if has_data or not match.only_reports:
                yield Match(match.start, match.end, events, match.whole_page)

    def _with_data(self, taken: Sequence[Event], match: Match | None) -> tuple[list[Event], bool]:
        """Replace each report of an ``<anywhere>`` by what its first alternative that fits took.

        Also say whether any JSON fitted.
        """
        events: list[Event] = []
        has_data = False
        for event in taken:
            if isinstance(event, Round):
                inner, found = self._with_data(event.taken, match)
                events.append(Round(event.repeat, inner))
            elif isinstance(event, Reached) and event.point in self._pieces.anywheres:
                inner, found = self._of_anywhere(event, match)
                events += inner
            else:
                events.append(event)
                continue
            has_data = has_data or found
        return events, has_data

    def _of_anywhere(self, reached: Reached, match: Match | None) -> tuple[list[Event], bool]:
        pieces, numbers_of_markup = self._pieces.anywheres[reached.point]
        for piece in pieces:
            if reached.alternative is not None and numbers_of_markup[reached.alternative] < piece.number:
                break
            records = self._first_fit(piece.finder, (reached.start, reached.end), match)
            if records:
                return _events_of(piece, records, reached), True
        return self._with_data(reached.taken, match)

    def _first_fit(self, finder: Finder, content: Span, match: Match | None) -> list[Values]:
        """Return what a piece reads in the content of a pair, or in the whole range."""
        is_in_a_pair = content != self._span or (match is not None and match.start < content[0])
        if not is_in_a_pair:
            if finder not in self._on_whole_page:
                self._on_whole_page[finder] = finder.first(self._run, *self._data_span)
                return [values for _, _, values in self._on_whole_page[finder]]
            return [self._copy_of(values) for _, _, values in self._on_whole_page[finder]]
        for start, end in self._own_stretches(content):
            if found := finder.first(self._run_in_pairs, start, end):
                return [values for _, _, values in found]
        return []

    def _copy_of(self, values: Values) -> Values:
        """Return the same values for one more record, which must share no list with the others."""
        return {
            name: each if name == NOTES else self._run.copy_of(each, name) for name, each in values.items()
        }

    def _own_stretches(self, content: Span) -> Iterator[Span]:
        """Yield the parts of an element, its own tag included, that are in no record nested in it."""
        content_start, end = content
        start = self._page.document.start_of_real_tag(content_start - 1)
        index = bisect_left(self._records, (content_start, 0))
        while index < len(self._records) and self._records[index][0] < end:
            nested_start, nested_end = self._records[index]
            yield start, nested_start
            start = nested_end
            index = bisect_left(self._records, (nested_end, 0), index + 1)
        yield start, end


def _events_of(piece: Piece, records: list[Values], reached: Reached) -> list[Event]:
    events: list[Event] = []
    for values in records:
        events.append(Read(values) if piece.each is None else Round(piece.each, [Read(values)]))
    if piece.point is not None:
        events.append(Reached(piece.point, reached.start, reached.end, None, []))
    return events
