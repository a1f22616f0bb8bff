"""Runs changed forms of a template on a page, within a fixed amount of work."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, is_dataclass

from ...errors import TemplateSyntaxError
from ...filters import Refusals
from ...markup import Page, Span
from ..builder import Record
from ..search import Miss
from ..shortcut import Shortcut
from ..syntax.nodes import Element
from ..template import Template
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
    def __init__(self, template: Template, always: Iterable[Change], page: Page, sample: Span) -> None:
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
            template = Template(changed.source, self._template.filters)
        except TemplateSyntaxError:
            return outcome
        if span == self._sample:
            _turn_off_shortcuts(template)
        for match in template.matches(self._page, *span, misses, keeps_logs=False):
            outcome.records.append(match.values or template.record(match, self._page, Refusals()))
        for miss in misses:
            if miss.stall:
                outcome.stops.append(changed.original_offset(miss.stall.template_offset))
        return outcome


def _turn_off_shortcuts(template: Template) -> None:
    """A shortcut never changes a result, and compiling it costs far more than one trial can win back."""
    waiting: list[object] = [getattr(template, name) for name in Template.__slots__]
    seen = set()
    while waiting:
        part = waiting.pop()
        if id(part) in seen or isinstance(part, Element):
            continue
        seen.add(id(part))
        if isinstance(part, Shortcut):
            part.expressions = []
        elif isinstance(part, tuple):
            waiting += part
        elif is_dataclass(part):
            waiting += [getattr(part, each.name) for each in fields(part)]
