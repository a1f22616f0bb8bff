"""A compiled template, at the level of its matches."""

from collections.abc import Iterator
from typing import NoReturn

from ..data import is_json_page, markup_in_json
from ..extractor import Capture
from ..filters import UserFilters
from ..markup import Page
from . import engine
from .compiler import compile_with_pieces
from .fields import Shape
from .json.places import DataMiss
from .matches import Miss, Search, Stall, Taken
from .pieces import Pieces
from .program import Program
from .records import RecordBuilder, RecordMatch
from .search import MixedSearch


class CompiledTemplate:
    """Finds matches. ``Template`` adds what users call, and the explanations that are built on this class."""

    __slots__ = ("_builder", "_filters", "_pieces", "_program", "_source", "_warned")
    _source: str
    _filters: UserFilters
    _program: Program
    _builder: RecordBuilder
    # None if the template has no JSON.
    _pieces: Pieces | None
    # The fields for which a filter's refusal has been logged.
    _warned: set[str]

    def __init__(self, source: str, filters: UserFilters | None = None) -> None:
        if not isinstance(source, str):
            raise TypeError(f"a template's source is a str, not {type(source).__name__}")
        compiled, pieces = compile_with_pieces(source, filters)
        state: dict[str, object] = {
            "_source": source,
            "_filters": dict(filters or {}),
            "_program": compiled.program,
            "_builder": compiled.builder,
            "_pieces": pieces,
            "_warned": set(),
        }
        for name, value in state.items():
            object.__setattr__(self, name, value)

    @property
    def fields(self) -> tuple[str, ...]:
        """The names that every record has, in template order."""
        return tuple(self._builder.shape)

    def find(
        self,
        page: Page,
        start: int = 0,
        end: int | None = None,
        *,
        misses: list[Miss] | None = None,
        shortcuts: bool = True,
        data_misses: list[DataMiss] | None = None,
        data_page: Page | None = None,
    ) -> Iterator[RecordMatch]:
        """Internal: yield the matches between two places, searching only as far as they are asked for.

        After the last one, the near misses are added to ``misses``. ``shortcuts=False`` is quicker for
        a template that is run only once. Near misses in JSON go to ``data_misses``. ``data_page`` is
        the JSON response, if ``page`` is the markup in its strings.
        """
        search = self._search(page, data_page or page, start, end, data_misses, shortcuts=shortcuts)
        located: dict[Taken, Capture] = {}
        for position, match in enumerate(self._builder.one_per_record(search.matches()), 1):
            yield RecordMatch(match, self._builder, page, located, position)
        if misses is not None:
            misses += search.misses

    def _search(
        self,
        page: Page,
        data_page: Page,
        start: int,
        end: int | None,
        data_misses: list[DataMiss] | None = None,
        *,
        shortcuts: bool = True,
        records_only: bool = False,
    ) -> Search:
        """Begin a search. The arguments are those of ``find`` and of ``engine.search``."""
        search = engine.search(
            self._program, page, start, end, shortcuts=shortcuts, records_only=records_only
        )
        if self._pieces is None:
            return search
        end = len(page.text) if end is None else end
        return MixedSearch(
            self._pieces, self._builder, search, page, data_page, (start, end), data_misses, not records_only
        )

    def markup_of(self, page: Page) -> Page:
        """Internal: the page in which its markup is sought. A JSON response's is in its strings."""
        if is_json_page(page) and (self._pieces is None or self._pieces.has_tags):
            return Page(markup_in_json(page), page.url)
        return page

    def stalls(self, page: Page) -> list[Stall]:
        """Internal: the failures that are no one record's, at the first tag or in a top-level group."""
        return engine.search(self._program, page, 0, None).stalls()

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

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Template cannot be changed")
