"""The compiled template that users hold."""

from typing import Any

from ..extractor import Capture, Hit, HitKind, NearMiss, Record, Result, Traits, mark_bogus
from ..filters import Refusals
from ..markup import Page, PageLike
from . import engine
from .compiled import CompiledTemplate
from .given_fields import given_fields
from .json.places import DataMiss
from .matches import Taken
from .records import RecordMatch


class Template(CompiledTemplate):
    """A piece of a page with its fields marked, as in ``<h1>${title}</h1>`` or ``{"name": ${title}}``.

    It is immutable, picklable and safe to share between threads. Its methods take a page as a ``str``,
    ``bytes``, a Scrapy response or a parsel ``Selector``, and ``url`` for the page's links.

    Args:
        source: The template's text. A mistake in it raises ``TemplateSyntaxError``.
        filters: Your own filters, as a dict of names and functions.
    """

    __slots__ = ()

    def extract(self, page: PageLike, url: str | None = None) -> list[Record]:
        """Every record of the page, in page order."""
        page = page if isinstance(page, Page) else Page(page, url)
        markup = self.markup_of(page)
        if (plain := engine.plain_records(self._program, markup)) is not None:
            return plain
        refusals = Refusals()
        matches = self._search(markup, page, 0, None, records_only=True).matches()
        records = [
            match.record or self._builder.build(match, markup, refusals, position)
            for position, match in enumerate(self._builder.one_per_record(matches), 1)
        ]
        refusals.warn(page.url, self._warned)
        return records

    def first(self, page: PageLike, url: str | None = None) -> Record | None:
        """The page's first record, or None."""
        page, refusals = Page(page, url), Refusals()
        markup = self.markup_of(page)
        matches = self._search(markup, page, 0, None, records_only=True).matches()
        match = next(self._builder.one_per_record(matches), None)
        record = self._builder.build(match, markup, refusals) if match else None
        refusals.warn(page.url, self._warned)
        return record

    def explain(self, page: PageLike, url: str | None = None) -> str:
        """How the template fares on a page: where its best failed attempt stopped, and what is there."""
        from .explanations.diagnosis import explain

        return explain(self, Page(page, url), response=page)

    def remarks(self, page: PageLike, url: str | None = None) -> str:
        """Internal: the part of ``explain`` that calls for attention, which is nothing if all went well."""
        from .explanations.diagnosis import explain

        return explain(self, Page(page, url), response=page, is_brief=True)

    def run(self, page: PageLike, url: str | None = None, *, bogus: int = 0, spans: bool = False) -> Result:
        """Internal: the records, with what went wrong on the way. See ``Extractor.run``."""
        page = page if isinstance(page, Page) else Page(page, url)
        markup, data_misses = self.markup_of(page), list[DataMiss]()
        search = self._search(markup, page, 0, None, data_misses, records_only=not spans)
        hits, refusals = list[Hit](), Refusals()
        located: dict[Taken, Capture] = {}
        # Bogus hits at the start of the page are not among its records.
        first_position = 1 - max(bogus, 0)
        for position, match in enumerate(self._builder.one_per_record(search.matches()), first_position):
            if match.record:
                hits.append(Hit(match.record))
                continue
            known = len(refusals)
            defaulted = set[str]() if self._builder.has_defaults else None
            hit = Hit(self._builder.build(match, markup, refusals, position, defaulted))
            if defaulted:
                hit.defaulted = defaulted
            if len(refusals) > known:
                hit.refusals = refusals[known:]
            if spans:
                hit.span = None if match.whole_page else (match.start, match.end)
                found = RecordMatch(match, self._builder, markup, located)
                hit.captures = found.captures()
                if address := found.address:
                    hit.span, hit.path = address.source.span, address.path
            hits.append(hit)
        if bogus:
            mark_bogus(hits, bogus)
            refusals = Refusals(refusal for hit in hits if not hit.bogus for refusal in hit.refusals)
        refusals.warn(page.url, self._warned)
        misses: list[NearMiss] = [*search.misses, *data_misses]
        return Result(hits, refusals, misses, markup=None if markup is page else markup.text)

    @property
    def traits(self) -> Traits:
        """Internal: what a crawl checks at start-up."""
        list_fields = frozenset(name for name, is_list in self._builder.shape.items() if is_list)
        return Traits((HitKind(None, self.fields),), list_fields, given=given_fields(self))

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
