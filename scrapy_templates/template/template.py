"""The compiled template that users hold."""

from collections.abc import Iterator
from typing import Any, NoReturn

from ..extractor import Capture, Hit, HitKind, Result, Traits, mark_bogus
from ..filters import Chain, Refusals, UserFilters
from ..markup import Page, PageLike, Verbatim, decode_attribute, tags_named
from . import matches as seam
from .builder import Record, build
from .compiler import Compiler, variants_without_tbody
from .holders import contents
from .log import BEGIN, END, TEXT, VALUE
from .matcher import Stall
from .reader import source_of
from .records import RecordBuilder, RecordMatch
from .search import Match, Miss, Search
from .shapes import RepeatShape, Shape, shape_of
from .steps import Program
from .syntax.nodes import Element
from .syntax.parser import parse, peel
from .tagtest import TagTest


class Template:
    """A piece of a page with the wanted parts marked, as in ``<h1>${title}</h1>``."""

    __slots__ = ("_filters", "_holders", "_program", "_shape", "_source", "_warned", "_without_tbody")
    _source: str
    _filters: UserFilters
    _shape: Shape
    _program: Program
    _holders: list[tuple[Element, TagTest]]
    _without_tbody: Program | None
    _warned: set[str]

    def __init__(self, source: str, filters: UserFilters | None = None) -> None:
        if not isinstance(source, str):
            raise TypeError(f"a template's source is a str, not {type(source).__name__}")
        holders, alternatives = peel(parse(source, filters), source)
        plainer = [(variants_without_tbody([nodes], source) or [nodes])[0] for nodes in alternatives]
        state: dict[str, object] = {
            "_source": source,
            "_filters": dict(filters or {}),
            "_shape": shape_of(alternatives, source),
            "_program": Compiler(alternatives, source).compile(),
            "_without_tbody": Compiler(plainer, source).compile() if plainer != list(alternatives) else None,
            "_holders": [(pair, TagTest(pair)) for pair in holders],
            "_warned": set(),
        }
        for name, value in state.items():
            object.__setattr__(self, name, value)

    @property
    def fields(self) -> tuple[str, ...]:
        """The names that every record has, in template order."""
        return tuple(self._shape)

    @property
    def shape(self) -> Shape:
        """Internal: each field with whether it is a list."""
        return dict(self._shape)

    @property
    def filters(self) -> UserFilters:
        """Internal: the user's own filters."""
        return dict(self._filters)

    def extract(self, page: PageLike, url: str | None = None) -> list[Record]:
        """Every record of the page, in page order."""
        page, refusals = page if isinstance(page, Page) else Page(page, url), Refusals()
        matches = self.matches(page, 0, len(page.text), [], keeps_logs=False)
        records = [match.values or self.record(match, page, refusals) for match in matches]
        refusals.warn(page.url, self._warned)
        return records

    def first(self, page: PageLike, url: str | None = None) -> Record | None:
        """The page's first record, or None."""
        page, refusals = Page(page, url), Refusals()
        match = next(self.matches(page, 0, len(page.text), []), None)
        record = self.record(match, page, refusals) if match else None
        refusals.warn(page.url, self._warned)
        return record

    def explain(self, page: PageLike, url: str | None = None) -> str:
        """How the template fares on a page: where its best failed attempt stopped, and what is there."""
        from .explanations.diagnosis import explain

        return explain(self, Page(page, url), response=page)

    def run(self, page: PageLike, url: str | None = None, *, bogus: int = 0, spans: bool = False) -> Result:
        """The records, with what went wrong on the way. Internal, like the methods below."""
        page = page if isinstance(page, Page) else Page(page, url)
        hits: list[Hit] = []
        misses: list[Miss] = []
        for match in self.matches(page, 0, len(page.text), misses, keeps_logs=spans):
            own = Refusals()
            hits.append(Hit(match.values or self.record(match, page, own), refusals=own))
            if spans:
                found = self._found(match, page, {})
                hits[-1].span, hits[-1].captures = None if found.whole_page else found.span, found.captures()
        mark_bogus(hits, bogus)
        refusals = Refusals(refusal for hit in hits if not hit.bogus for refusal in hit.refusals)
        refusals.warn(page.url, self._warned)
        return Result(hits, refusals, misses)

    @property
    def traits(self) -> Traits:
        """What a crawl checks at start-up."""
        list_fields = frozenset(name for name, is_list in self._shape.items() if is_list)
        return Traits((HitKind(None, self.fields),), list_fields)

    def find(self, page: Page, start: int = 0, end: int | None = None) -> Iterator[RecordMatch]:
        """Internal: yield the matches between two places, searching only as far as they are asked for."""
        for match in self.matches(page, start, len(page.text) if end is None else end, []):
            yield self._found(match, page, {})

    def _found(self, match: Match, page: Page, located: dict[seam.Taken, Capture]) -> RecordMatch:
        chains: list[Chain] = []
        repeats: dict[int, RepeatShape] = {}
        levels: list[list[seam.Taken | seam.Round]] = [[]]
        for kind, subject, *rest in match.log:
            if kind == BEGIN and subject:
                repeats[subject.offset] = subject
                levels.append([])
            elif kind == END and subject:
                taken = levels.pop()
                levels[-1].append(seam.Round(subject.offset, taken))
            elif kind in (TEXT, VALUE) and subject.chains:
                reading: seam.Reading
                if kind == TEXT:
                    start, end, holes = rest
                    in_title = subject.holder in ("title", "textarea")
                    reading = ("title" if in_title else "script") if subject.raw else "markup"
                    whole = text = subject.text_in(source_of(page.text, subject, start, end, holes))
                else:
                    (value, start, end), holes, reading = rest, None, "attribute"
                    text = subject.text_in(Verbatim(value))
                    whole = subject.text_in(Verbatim(decode_attribute(page.text[start:end])))
                shift = 0 if whole == text else f" {' '.join(whole.split())} ".index(f" {text} ")
                whole = whole if whole == text else " ".join(whole.split())
                touching = holes.touching(start, end) if holes else ()
                spans = [(0, 0)] if subject.lone else subject.spans(text)
                for gap, (first, last) in zip(subject.gaps, spans, strict=True):
                    if gap.chain:
                        part = None if subject.lone else seam.Part(whole, shift + first, shift + last)
                        levels[-1].append(seam.Taken(len(chains), reading, start, end, touching, part))
                        chains.append(gap.chain)
        found = seam.Match(match.start, match.end, levels[0], match.whole_page)
        return RecordMatch(found, RecordBuilder(self._shape, chains, repeats), page, located)

    def matches(
        self, page: Page, start: int, end: int, misses: list[Miss], keeps_logs: bool = True
    ) -> Iterator[Match]:
        if not self._holders:
            return self._matches(page, start, end, misses, keeps_logs)
        spans = contents(self._holders, page, start, end)
        return (match for span in spans for match in self._matches(page, *span, misses, keeps_logs))

    def _matches(
        self, page: Page, start: int, end: int, misses: list[Miss], keeps_logs: bool
    ) -> Iterator[Match]:
        programs, known = [self._program], len(misses)
        if self._without_tbody:
            has_tbody = page.document.find(tags_named("tbody"), start, end)
            programs = [self._program, self._without_tbody] if has_tbody else [self._without_tbody]
        for program in programs:
            search, matched = Search(program, page, start, end, keeps_logs), False
            for match in search.matches():
                matched = True
                yield match
            misses[known:] = search.misses
            if matched:
                break

    def stalls(self, page: Page) -> list[Stall]:
        """Where matching fails that is not any one record's: at the first tag, or in a top-level group."""
        spans = contents(self._holders, page, 0, len(page.text))
        if not spans:
            found = (
                depth
                for depth in range(len(self._holders))
                if not contents(self._holders[: depth + 1], page, 0, len(page.text))
            )
            return [Stall(True, self._holders[next(found)][0].offset, 0, len(page.text))]
        has_tbody = page.document.find(tags_named("tbody"), 0, len(page.text))
        return Search(
            self._program if has_tbody else self._without_tbody or self._program, page, *spans[0]
        ).stalls()

    def record(self, match: Match, page: Page, refusals: Refusals) -> Record:
        return build(iter(match.log), self._shape, page, refusals)

    def __str__(self) -> str:
        return self._source

    def __repr__(self) -> str:
        return f"Template({self._source!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Template) and (self._source, self._filters) == (
            other._source,
            other._filters,
        )

    def __hash__(self) -> int:
        return hash(self._source)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._source, self._filters)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Template cannot be changed")
