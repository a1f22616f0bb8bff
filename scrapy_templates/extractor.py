"""What templates and frames share: the way to run one on a page, and the result."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, runtime_checkable

from .filters import Refusal, Refusals
from .markup import PageLike, Span

Record = dict[str, Any]
# The keys and indexes that lead to a value within one source of JSON, such as ("offers", 0, "price").
DataPath = tuple[str | int, ...]


class Capture(NamedTuple):
    """One value of a record, and the place in the page's text that it was read from."""

    field: str
    # The value as text, before any filter.
    text: str
    span: Span
    # Parts of the span that belong to something else, such as a record inside this one.
    holes: tuple[Span, ...] = ()
    # For a value that a browser does not show, as in an attribute or a script: where its tag starts.
    tag_start: int | None = None
    # For a value from JSON: where it is within its source. ``span`` is then that of the whole source.
    path: DataPath | None = None


@dataclass(slots=True)
class Hit:
    """A record, with all that is known about it."""

    record: Record
    # The class or function that a frame names for this hit's item.
    type: Callable[..., Any] | None = None
    # A bogus hit, such as a table's header row, is not one of the page's records.
    bogus: bool = False
    refusals: Sequence[Refusal] = ()
    # These two are set by ``run(..., spans=True)``. A record that describes the whole page has no span.
    span: Span | None = None
    captures: Sequence[Capture] = ()
    # With spans, for a record from JSON: where its object is within the source that ``span`` covers.
    path: DataPath | None = None
    # The fields whose value comes from the filter ``default``, and so not from the page.
    defaulted: Set[str] = frozenset()


class NearMiss(Protocol):
    """A record that began and did not complete."""

    @property
    def start(self) -> int:
        """Where on the page it began."""


@runtime_checkable
class DataNearMiss(NearMiss, Protocol):
    """A near miss in JSON: a member that gave nothing, in an array where others gave records."""

    @property
    def span(self) -> Span:
        """Where its source is on the page. ``start`` is the start of this span."""

    @property
    def path(self) -> DataPath:
        """Where the member is within that source."""

    @property
    def is_broken(self) -> bool:
        """Whether it is a whole source that could not be decoded, and so has no members."""


@dataclass(slots=True)
class Result:
    """What an extractor found on one page."""

    hits: list[Hit]
    # The values that filters could not read, except those of bogus hits.
    refusals: Refusals
    misses: Sequence[NearMiss] = field(default_factory=list)
    # The site's own total and its next page, from a frame's COUNT and NEXT.
    count: int | None = None
    next_url: str | None = None
    # For an HTML template on a JSON response: the markup found in its strings. Every span and near miss
    # that has no path is a place in this text, and not in the page's.
    markup: str | None = None

    @property
    def records(self) -> list[Record]:
        """The records of the hits that are not bogus."""
        return [hit.record for hit in self.hits if not hit.bogus]

    @property
    def near_misses(self) -> int:
        """How many records began and did not complete."""
        return len(self.misses)


class HitKind(NamedTuple):
    """One kind of hit that an extractor can give. A template has one, and a frame one for each HIT."""

    type: Callable[..., Any] | None
    fields: tuple[str, ...]


@dataclass
class GivenFields:
    """The fields that are given a value, as by ``${link=url}``, in a record or in those nested in a field."""

    # Given the page's URL or the record's position, which change when the same record is shown elsewhere.
    places: set[str] = field(default_factory=set)
    constants: set[str] = field(default_factory=set)
    # Read from the page. A field may be both, where the given value stands in for a missing one.
    captured: set[str] = field(default_factory=set)
    nested: dict[str, "GivenFields"] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.places or self.constants or any(self.nested.values()))

    @property
    def holding_places(self) -> set[str]:
        """The fields that are given a place, or whose nested records are."""
        return self.places | {name for name, inner in self.nested.items() if inner.holding_places}

    def include(self, other: "GivenFields") -> None:
        """Add the fields of another template that fills the same records."""
        self.places |= other.places
        self.constants |= other.constants
        self.captured |= other.captured
        for name, inner in other.nested.items():
            self.nested.setdefault(name, GivenFields()).include(inner)


@dataclass(frozen=True)
class Traits:
    """What is known about an extractor before it has seen a page."""

    kinds: tuple[HitKind, ...]
    list_fields: frozenset[str]
    # False where a frame's callback may store fields of any name.
    names_all_fields: bool = True
    finds_next_page: bool = False
    may_mark_bogus: bool = False
    given: GivenFields = field(default_factory=GivenFields, hash=False)


class Extractor(Protocol):
    """A ``Template`` or a ``Frame``. Code that only runs one uses nothing but this."""

    @property
    def fields(self) -> tuple[str, ...]:
        """The names of its fields."""

    @property
    def traits(self) -> Traits:
        """What a crawl checks at start-up."""

    def extract(self, page: PageLike, url: str | None = None) -> list[Record]:
        """Return the page's records."""

    def run(self, page: PageLike, url: str | None = None, *, bogus: int = 0, spans: bool = False) -> Result:
        """Return all that it finds on the page.

        ``bogus=2`` marks the first two records as bogus, and ``bogus=-1`` the last one. With ``spans``,
        each hit says where it and its values are, which takes more time.
        """

    def explain(self, page: PageLike, url: str | None = None) -> str:
        """Say in words how it fares on the page."""

    def remarks(self, page: PageLike, url: str | None = None) -> str:
        """Return the part of ``explain`` that calls for attention, which is nothing if all went well."""


def mark_bogus(hits: list[Hit], count: int) -> None:
    """Mark the first ``count`` hits that are not bogus yet; for a negative count, the last ones."""
    if count:
        good = [hit for hit in hits if not hit.bogus]
        for hit in good[:count] if count > 0 else good[count:]:
            hit.bogus = True
