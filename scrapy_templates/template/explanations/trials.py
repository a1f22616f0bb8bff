"""Runs changed forms of a template on a page, within a fixed amount of work."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...errors import TemplateSyntaxError
from ...extractor import Record
from ...filters import Refusals
from ...markup import Page, Span
from ..compiled import CompiledTemplate
from ..matches import Miss
from .changes import Change, Changed

# Work is counted in characters of the page that are searched, so that an explanation never depends on
# the clock. Compiling a character of a template costs about as much as searching this many, and so
# does each record or near miss.
_COMPILING = 80
_PER_ATTEMPT = 1500
_MOST_WORK = 40_000_000


@dataclass
class Outcome:
    """What a changed template gave. Its values are the page's text, unfiltered."""

    records: list[Record] = field(default_factory=list)
    # For each near miss, the place in the unchanged source at which it stopped.
    stops: list[int] = field(default_factory=list)

    def beyond(self, other: "Outcome") -> list[Record]:
        """The records that the other outcome does not have."""
        known = Counter(map(repr, other.records))
        new = []
        for record in self.records:
            known[repr(record)] -= 1
            if known[repr(record)] < 0:
                new.append(record)
        return new

    @property
    def filled_fields(self) -> set[str]:
        return {name for record in self.records for name, value in record.items() if value}


class Trials:
    """Runs trials and remembers them. ``always`` are the changes that every trial includes."""

    def __init__(
        self, template: CompiledTemplate, always: Iterable[Change], page: Page, sample: Span
    ) -> None:
        self._template, self._always, self._page, self._sample = template, list(always), page, sample
        self._work_left = _MOST_WORK
        self._known: dict[tuple[frozenset[Change], Span], Outcome] = {}

    def on_sample(self, changes: Sequence[Change]) -> Outcome:
        """Once the work is used up, every new trial gives no records."""
        if known := self._known.get((frozenset(changes), self._sample)):
            return known
        if self._work_left < 0:
            return Outcome()
        outcome = self._outcome(changes, self._sample)
        self._work_left -= self._sample[1] - self._sample[0] + _COMPILING * len(str(self._template))
        self._work_left -= _PER_ATTEMPT * (len(outcome.records) + len(outcome.stops))
        return outcome

    def on_page(self, changes: Sequence[Change]) -> Outcome:
        return self._outcome(changes, (0, len(self._page.text)))

    def _outcome(self, changes: Sequence[Change], span: Span) -> Outcome:
        key = (frozenset(changes), span)
        if key not in self._known:
            self._known[key] = self._run(Changed(str(self._template), [*self._always, *changes]), span)
        return self._known[key]

    def _run(self, changed: Changed, span: Span) -> Outcome:
        outcome, misses = Outcome(), list[Miss]()
        try:
            template = CompiledTemplate(changed.source, self._template.filters)
        except TemplateSyntaxError:
            return outcome
        # Compiling a shortcut costs far more than one trial on the sample can win back.
        for match in template.find(self._page, *span, misses=misses, shortcuts=span != self._sample):
            outcome.records.append(match.record(Refusals()))
        for miss in misses:
            if miss.stall:
                outcome.stops.append(changed.original_offset(miss.stall.template_offset))
        return outcome
