"""Builds records from what an engine's matches took, and applies the filters."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..extractor import Capture, Record
from ..filters import Chain, Refusal, Refusals
from ..markup import Fragment, Page, Span, Verbatim, collapse, decode_attribute, text_of
from .fields import Layout, is_empty, unwrap_defaults
from .json.places import Address
from .json.values import NOTES, RecordPlace, Traced
from .matches import Cut, Event, Match, Part, Reached, Read, Round, Taken
from .points import Point, value_of
from .sources import count_visible, source_of
from .spans import locate
from .syntax.nodes import Given


class RecordBuilder:
    """The half of a compiled template that no engine sees: its filters, and the shape of its records."""

    __slots__ = (
        "_chains",
        "_has_each",
        "_has_several_repeats",
        "_member_chains",
        "_points",
        "_repeats",
        "has_defaults",
        "layout",
        "shape",
    )

    def __init__(
        self,
        layout: Layout,
        chains: Sequence[Chain],
        repeats: Mapping[int, Layout],
        points: Sequence[Point],
        has_defaults: bool,
    ) -> None:
        """``chains`` and ``points`` are listed by their number, and ``repeats`` by their offset."""
        self.layout, self.shape, self.has_defaults = layout, layout.shape, has_defaults
        self._chains, self._repeats, self._points = chains, repeats, points
        self._member_chains = [chain.of_member for chain in chains]
        self._has_each = any(repeat.is_each for repeat in repeats.values())
        # Without that, a round has nothing in it to split.
        self._has_several_repeats = len(repeats) > 1

    def one_per_record(self, matches: Iterator[Match]) -> Iterator[Match]:
        """Return an engine's matches as one for each record. An ``<each>`` makes several of one, or none."""
        return self._split_matches(matches) if self._points or self._has_each else matches

    def build(
        self,
        match: Match,
        page: Page,
        refusals: Refusals,
        position: int = 1,
        defaulted: set[str] | None = None,
    ) -> Record:
        """Return the record of a match from ``one_per_record``, which is at ``position`` on its page.

        Values that a filter cannot read are added to ``refusals``, and the fields that hold a default
        to ``defaulted``.
        """
        record = match.record or self._record(match.taken, self.layout, page, refusals, position)
        if self.has_defaults:
            names = unwrap_defaults(record)
            if defaulted is not None:
                defaulted |= names
        return record

    def captures(self, taken: Iterable[Event]) -> Iterator[Taken | Traced]:
        """Yield all that was taken from markup or read from JSON, in repeats too."""
        for each in taken:
            if isinstance(each, Taken):
                yield each
            elif isinstance(each, Read):
                yield from (note for note in each.values.get(NOTES, ()) if isinstance(note, Traced))
            elif not isinstance(each, Cut):
                yield from self.captures(each.taken)

    def chain_of(self, taken: Taken) -> Chain:
        """Return the field and filters of what was taken."""
        return self._chains[taken.capture]

    def _split_matches(self, matches: Iterator[Match]) -> Iterator[Match]:
        for match in matches:
            if match.record:
                yield match
            elif not match.only_reports:
                for taken in self._split(match.taken):
                    yield Match(match.start, match.end, taken, match.whole_page)

    def _split(self, taken: Sequence[Event]) -> Iterator[Sequence[Event]]:
        """Yield the events of each record: one round of the ``<each>``, with all that is outside it."""
        if not self._has_each:
            yield taken
            return
        before: list[Event] = []
        after: list[Event] = []
        rounds: list[Round] = []
        needs_a_round = False
        for event in taken:
            if isinstance(event, Round) and self._repeats[event.repeat].is_each:
                rounds.append(event)
                continue
            outside = after if rounds else before
            if isinstance(event, Round):
                outside += [Round(event.repeat, list(inner)) for inner in self._split(event.taken)]
            else:
                outside.append(event)
                if isinstance(event, Reached) and self._points[event.point].needs_a_round:
                    needs_a_round = True
        if not (rounds or needs_a_round):
            yield before
        for each in rounds:
            for inner in self._split(each.taken) if self._has_several_repeats else (each.taken,):
                yield [*before, *inner, *after]

    def _record(
        self, taken: Iterable[Event], layout: Layout, page: Page, refusals: Refusals, position: int
    ) -> Record:
        """Build the record of a match or of one round. A field keeps its first value that is not empty."""
        record = layout.blank.copy()
        chains = self._member_chains if layout.in_list else self._chains
        rounds: dict[int, list[Record]] = {}
        givens: tuple[Given, ...] = ()
        for each in taken:
            if isinstance(each, Cut):
                capture, text, markup = each
                chain = chains[capture]
                known = record[chain.field]
                if known is not None and not is_empty(known):
                    continue
                if not chain.calls:
                    record[chain.field] = text or None
                elif markup is None:
                    record[chain.field] = chain.apply_to_text(text, page, refusals)
                else:
                    record[chain.field] = chain.apply(Fragment(markup), page, refusals, mark_default=True)
                continue
            if isinstance(each, Round):
                repeat, events = each
                inner = self._record(events, self._repeats[repeat], page, refusals, position)
                rounds.setdefault(repeat, []).append(inner)
                continue
            if not isinstance(each, Taken):
                if isinstance(each, Read):
                    _add_read(record, each, refusals)
                else:
                    givens += self._points[each.point].givens
                continue
            capture, reading, start, end, holes, part = each
            chain = chains[capture]
            known = record[chain.field]
            if known is not None and not is_empty(known):
                continue
            # Most values are a whole text or attribute with no filter, so those take a shorter way.
            is_plain = not (chain.calls or part or holes)
            if is_plain and reading == "markup":
                record[chain.field] = text_of(page.text[start:end]) or None
            elif is_plain and reading == "attribute":
                record[chain.field] = collapse(decode_attribute(page.text[start:end])) or None
            elif part:
                record[chain.field] = chain.apply(
                    _part_of(each, part, chain, page), page, refusals, mark_default=True
                )
            else:
                source = source_of(page.text, reading, start, end, holes)
                record[chain.field] = chain.apply(source, page, refusals, mark_default=True)

        for repeat, records in rounds.items():
            self._repeats[repeat].add_rounds(record, records, page, refusals)
        for given in givens:
            if is_empty(record[given.chain.field]):
                record[given.chain.field] = value_of(given, page, position, refusals, layout.in_list)
        if layout.defaults or layout.list_fields:
            layout.fill_in(record, page, refusals)
        return record


class RecordMatch:
    """One match of a template, as the rest of the package sees it. Filters run only if it is asked to."""

    __slots__ = ("_builder", "_located", "_match", "_page", "_position")

    def __init__(
        self,
        match: Match,
        builder: RecordBuilder,
        page: Page,
        located: dict[Taken, Capture],
        position: int = 1,
    ) -> None:
        """The matches of one search share ``located``, as a top-level group gives each the same values."""
        self._match, self._builder, self._page, self._located = match, builder, page, located
        self._position = position

    @property
    def span(self) -> Span:
        """From the start of its first tag to the end of the last thing that it matched."""
        return self._match.start, self._match.end

    @property
    def whole_page(self) -> bool:
        """True for a template made only of groups, which describes the page and takes no stretch of it."""
        return self._match.whole_page

    @property
    def captured_fields(self) -> set[str]:
        """The fields whose captures took part in the match."""
        builder = self._builder
        captures = builder.captures(self._match.taken)
        return {each.field if isinstance(each, Traced) else builder.chain_of(each).field for each in captures}

    @property
    def address(self) -> Address | None:
        """Where its object is, if the record is one of JSON."""
        for event in self._match.taken:
            if isinstance(event, Read) and event.is_record:
                for note in reversed(event.values.get(NOTES, ())):
                    if isinstance(note, RecordPlace):
                        return note.place.address()
        return None

    def record(
        self, refusals: Refusals, position: int | None = None, defaulted: set[str] | None = None
    ) -> Record:
        """See ``RecordBuilder.build``. With no position, it has that in the search."""
        position = self._position if position is None else position
        return self._builder.build(self._match, self._page, refusals, position, defaulted)

    def captures(self) -> list[Capture]:
        """Return each captured value with its place, in template order."""
        captures = []
        for taken in self._builder.captures(self._match.taken):
            if isinstance(taken, Traced):
                captures.append(taken.capture())
                continue
            if taken not in self._located:
                self._located[taken] = locate(taken, self._builder.chain_of(taken), self._page)
            captures.append(self._located[taken])
        return captures


def _add_read(record: Record, read: Read, refusals: Refusals) -> None:
    """Fill the fields that are still empty with what a piece of JSON read."""
    for name, value in read.values.items():
        if name == NOTES:
            refusals.extend(note for note in value if isinstance(note, Refusal))
        elif is_empty(record[name]):
            record[name] = value


def _part_of(taken: Taken, part: Part, chain: Chain, page: Page) -> Fragment:
    """Return a capture's share of a text. It keeps its tags if the first filter looks at them."""
    text = part.text[part.start : part.end]
    if taken.reading == "markup" and (chain.reads_looks or chain.reads == "markup"):
        source = source_of(page.text, taken.reading, taken.start, taken.end, taken.holes)
        if chain.reads_looks and text and "<" in source.markup:
            return source.part_in_its_tags(count_visible(part.text[: part.start]), count_visible(text))
        if chain.reads == "markup":
            return source.part(count_visible(part.text[: part.start]), count_visible(text))
    return Verbatim(text)
