"""The compiled template that users hold."""

from collections.abc import Iterator
from typing import Any, NoReturn

from ..extractor import Capture, Hit, HitKind, Record, Result, Traits, mark_bogus
from ..filters import Refusals, UserFilters
from ..markup import Page, PageLike
from . import engine
from .compiler import compile_template
from .matches import Match, Miss, Stall, Taken
from .program import Program
from .records import RecordBuilder, RecordMatch
from .shapes import Shape


class Template:
    """A piece of a page with the wanted parts marked, as in ``<h1>${title}</h1>``."""

    __slots__ = ("_builder", "_filters", "_program", "_source", "_warned")
    _source: str
    _filters: UserFilters
    _program: Program
    _builder: RecordBuilder
    # The fields for which a filter's refusal has been logged.
    _warned: set[str]

    def __init__(self, source: str, filters: UserFilters | None = None) -> None:
        if not isinstance(source, str):
            raise TypeError(f"a template's source is a str, not {type(source).__name__}")
        compiled = compile_template(source, filters)
        state: dict[str, object] = {
            "_source": source,
            "_filters": dict(filters or {}),
            "_program": compiled.program,
            "_builder": compiled.builder,
            "_warned": set(),
        }
        for name, value in state.items():
            object.__setattr__(self, name, value)

    @property
    def fields(self) -> tuple[str, ...]:
        """The names that every record has, in template order."""
        return tuple(self._builder.shape)

    def extract(self, page: PageLike, url: str | None = None) -> list[Record]:
        """Every record of the page, in page order."""
        page, refusals = page if isinstance(page, Page) else Page(page, url), Refusals()
        matches = engine.search(self._program, page, 0, len(page.text), records_only=True).matches()
        records = [match.record or self._builder.build(match, page, refusals) for match in matches]
        refusals.warn(page.url, self._warned)
        return records

    def first(self, page: PageLike, url: str | None = None) -> Record | None:
        """The page's first record, or None."""
        page, refusals = Page(page, url), Refusals()
        matches = engine.search(self._program, page, 0, len(page.text), records_only=True).matches()
        match = next(matches, None)
        record = self._builder.build(match, page, refusals) if match else None
        refusals.warn(page.url, self._warned)
        return record

    def explain(self, page: PageLike, url: str | None = None) -> str:
        """How the template fares on a page: where its best failed attempt stopped, and what is there."""
        from .explanations.diagnosis import explain

        return explain(self, Page(page, url), response=page)

    def run(self, page: PageLike, url: str | None = None, *, bogus: int = 0, spans: bool = False) -> Result:
        """Internal: the records, with what went wrong on the way. See ``Extractor.run``."""
        page = page if isinstance(page, Page) else Page(page, url)
        search = engine.search(self._program, page, 0, len(page.text), records_only=not spans)
        hits, refusals = list[Hit](), Refusals()
        located: dict[Taken, Capture] = {}
        for match in search.matches():
            if match.record:
                hits.append(Hit(match.record))
                continue
            known = len(refusals)
            hit = Hit(self._builder.build(match, page, refusals))
            if len(refusals) > known:
                hit.refusals = refusals[known:]
            if spans:
                hit.span = None if match.whole_page else (match.start, match.end)
                hit.captures = RecordMatch(match, self._builder, page, located).captures()
            hits.append(hit)
        if bogus:
            mark_bogus(hits, bogus)
            refusals = Refusals(refusal for hit in hits if not hit.bogus for refusal in hit.refusals)
        refusals.warn(page.url, self._warned)
        return Result(hits, refusals, search.misses)

    def find(
        self,
        page: Page,
        start: int = 0,
        end: int | None = None,
        *,
        misses: list[Miss] | None = None,
        shortcuts: bool = True,
    ) -> Iterator[RecordMatch]:
        """Internal: yield the matches between two places, searching only as far as they are asked for.

        After the last one, the near misses are added to ``misses``. ``shortcuts=False`` is quicker for
        a template that is run only once.
        """
        end = len(page.text) if end is None else end
        search = engine.search(self._program, page, start, end, shortcuts=shortcuts)
        located: dict[Taken, Capture] = {}
        for match in search.matches():
            yield RecordMatch(match, self._builder, page, located)
        if misses is not None:
            misses += search.misses

    def stalls(self, page: Page) -> list[Stall]:
        """Internal: the failures that are no one record's, at the first tag or in a top-level group."""
        return engine.search(self._program, page, 0, len(page.text)).stalls()

    def matches(self, page: Page, start: int, end: int, misses: list[Miss]) -> Iterator[Match]:
        """Internal, for the learner: the same as ``find``, but it yields the engine's own matches."""
        search = engine.search(self._program, page, start, end)
        yield from search.matches()
        misses += search.misses

    def record(self, match: Match, page: Page, refusals: Refusals) -> Record:
        """Internal, for the learner: the record of one of ``matches``."""
        return self._builder.build(match, page, refusals)

    @property
    def traits(self) -> Traits:
        """Internal: what a crawl checks at start-up."""
        list_fields = frozenset(name for name, is_list in self._builder.shape.items() if is_list)
        return Traits((HitKind(None, self.fields),), list_fields)

    @property
    def shape(self) -> Shape:
        """Internal: each field with whether it is a list."""
        return dict(self._builder.shape)

    @property
    def filters(self) -> UserFilters:
        """Internal: the user's own filters."""
        return dict(self._filters)

    def __str__(self) -> str:
        return self._source

    def __repr__(self) -> str:
        return f"Template({self._source!r})"

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Template) and self._source == other._source and self._filters == other._filters
        )

    def __hash__(self) -> int:
        return hash(self._source)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._source, self._filters)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Template cannot be changed")
