"""Stores a field's value: through its filters, then through its functions, then into the current hit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..extractor import Capture
from ..filters import Chain, Defaulted, Refusal
from ..markup import Fragment, Verbatim, decode_attribute
from .places import Place
from .region import Region
from .run import Run, call_user


@dataclass(frozen=True)
class Field:
    """A field as an opcode names it, such as ``"pay|int", abs``.

    The methods take the ``place`` of the value on the page, or None if it is not known or not asked for.
    """

    chain: Chain
    functions: tuple[Callable[[Any], Any], ...]
    path: str

    def store(self, source: Fragment, run: Run, place: Place | None) -> None:
        """Store the value of a piece of markup. One with no text stores nothing."""
        name = self.chain.field
        if name == "url" and type(source) is Fragment and "<" not in source.markup:
            # A pattern took this out of a tag, perhaps with its quotes.
            source = Verbatim(decode_attribute(source.markup).strip().strip("\"'"))
        self._store_source(source, run, [place.capture(name, source.text())] if place else ())

    def store_between(self, region: Region, start: int, end: int, run: Run) -> None:
        """Store the unconsumed markup between two offsets."""
        place = run.places.between(region, start, end) if run.places else None
        self.store(Fragment(region.left_between(start, end)), run, place)

    def store_link(self, link: str, run: Run, place: Place | None) -> None:
        """Store a link as an absolute URL. Even a malformed one makes the round a hit."""
        name = self.chain.field
        run.values.stored = True
        if absolute := absolute_or_none(name, link, run):
            self._store_source(Verbatim(absolute), run, [place.capture(name, link)] if place else ())

    def store_value(self, value: Any, run: Run, place: Place | None) -> None:
        """Store what a user's function returned. A string counts as markup."""
        if isinstance(value, str):
            self.store(Fragment(value), run, place)
        elif value is not None:
            captures = [place.capture(self.chain.field, str(value))] if place else ()
            value = self.chain.apply_to_value(value, run.page, run.refusals, mark_default=True)
            self._finish(self._without_default(value, run), run, captures)
        elif self.chain.has_default:
            self._store_source(Fragment(""), run, ())

    def _store_source(self, source: Fragment, run: Run, captures: Sequence[Capture]) -> None:
        value = self._without_default(
            self.chain.apply(source, run.page, run.refusals, mark_default=True), run
        )
        # A value that a filter refused still makes a hit.
        if value not in (None, []) or (self.chain.calls and source.text()):
            self._finish(value, run, captures)

    def _without_default(self, value: Any, run: Run) -> Any:
        """Set a default aside, so that it neither makes a hit nor keeps a later value out."""
        if not isinstance(value, Defaulted):
            return value
        run.values.defaults.setdefault(self.chain.field, self._after_functions(value.value))
        return None

    def _finish(self, value: Any, run: Run, captures: Sequence[Capture]) -> None:
        store(self.chain.field, self._after_functions(value), run, captures)

    def _after_functions(self, value: Any) -> Any:
        for function in self.functions:
            if value is not None:
                value = call_user(function, value, self.path)
        return value


def store(name: str, value: Any, run: Run, captures: Sequence[Capture] = ()) -> None:
    """Put a finished value into the current hit. That of a field named ``url`` is made absolute."""
    if name == "url" and isinstance(value, str):
        value = absolute_or_none(name, value, run)
    is_kept = run.values.store(name, value)
    if run.origins and is_kept:
        run.origins.add(run.values, name, captures)


def absolute_or_none(name: str, link: str, run: Run) -> str | None:
    """Resolve a link against the page. A malformed one is noted as a refusal of the field ``name``."""
    try:
        return run.page.absolute(link)
    except ValueError:
        run.refusals.append(Refusal(name, link, "it is not a well-formed link"))
        return None
