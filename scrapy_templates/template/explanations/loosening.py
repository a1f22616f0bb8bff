"""Finds the fewest changes with which a template would give more records.

A pasted record often has several things that only it has, and no one change gains a record. So all that
is rare on the page is loosened at once, and then whatever was not needed is put back.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from ...markup import Page, Span
from ..compiled import CompiledTemplate
from ..syntax.nodes import Element, Group, Node
from .changes import Change, Changes, Kind
from .trials import Trials

# Changes are sought on a stretch of the page this long, and only counted on the whole of it.
_SAMPLE = 300_000
_MOST_CHANGES = 400
_MOST_OPTIONALS = 6
_MOST_ALTERNATIVES = 3

Plan = list[Change]


class Loosener:
    def __init__(
        self, template: CompiledTemplate, nodes: Sequence[Node], page: Page, focus: int | None
    ) -> None:
        """``focus`` is where the page's first record or near miss starts, if it has one."""
        start, end = _sample(page, nodes, focus)
        self._text = page.text[start:end]
        self._changes = Changes(template, nodes, self._text)
        self.trials = Trials(template, self._changes.without_filters(), page, (start, end))
        self._unchanged = self.trials.on_sample([])
        self._loosenings = list(self._changes.loosenings(bool(self._unchanged.records)))[:_MOST_CHANGES]

    def plans(self) -> Iterator[Plan]:
        """Sets of changes that give more records and keep the present ones, the likeliest first."""
        plan = self._for_pasted_parts()
        if not self._count(plan):
            # With no record yet, a wrong word may be only one of several things in the way.
            loosest = list(self._ever_looser())[-1]
            found = self._for_naming_words([]) or self._for_naming_words(loosest)
            found = [each for each in found if self._fills_every_field(each)]
            plan = self._needed(found[0]) if found else []
        plan = self._needed(self._for_absent_parts(plan or self._loosest_sound(), {Kind.SPARE}) or plan)
        if plan:
            yield plan
        # These may also gain things of another kind, such as headings, so they are told apart.
        further = self._for_naming_words(plan) if self._count(plan) else []
        with_optionals = self._for_absent_parts(plan, {Kind.SPARE, Kind.OPTIONAL})
        if with_optionals and (self._count(plan) or self._fills_every_field(with_optionals)):
            further.append(self._needed(with_optionals, keep=plan))
        yield from sorted(further, key=self._merit, reverse=True)[:_MOST_ALTERNATIVES]

    def cells_that_fill_fields(self) -> Iterator[Change]:
        """Each ``...`` before a cell that gives a value to a field that has none."""
        filled = self._unchanged.filled_fields
        for change in reversed(self._loosenings):
            if change.kind is Kind.CELL and (more := self.trials.on_sample([change]).filled_fields) > filled:
                filled = filled | more
                yield change

    def _for_pasted_parts(self) -> Plan:
        # The sort is stable: of those that give as many records, the least loose comes first.
        for changes in sorted(self._ever_looser(), key=self._count, reverse=True):
            if self._count(changes) <= self._count([]):
                break
            if self._is_sound(plan := self._needed(changes)):
                return plan
        return []

    def _loosest_sound(self) -> Plan:
        """Gains nothing by itself, but lets near misses get as far as the parts that they lack."""
        return next(filter(self._is_sound, reversed(list(self._ever_looser()))), [])

    def _ever_looser(self) -> Iterator[Plan]:
        """What the page never has, then also what it has once, up to 3 times, up to 7 times, and so on."""
        cells = [change for change in self._loosenings if change.kind is Kind.CELL]
        pasted = [change for change in self._loosenings if change.kind is Kind.PASTED]
        rarity = {change: self._text.count(change.literal).bit_length() for change in pasted}
        # Those that are listed first are put back first: the common, and of equals the broader.
        pasted.sort(key=lambda change: (-rarity[change], change.offset))
        yield cells
        for level in sorted(set(rarity.values())):
            rare = [change for change in pasted if rarity[change] <= level]
            yield rare
            yield cells + rare

    def _for_naming_words(self, plan: Plan) -> list[Plan]:
        """The plan with one more word dropped, or with <each>.

        That may gain records, or things of another kind.
        """
        found = []
        for change in self._loosenings:
            looser = [*plan, change]
            if (
                change.kind in (Kind.NAMING, Kind.WRAPPER)
                and self._count(looser) > self._count(plan)
                and self._is_sound(looser)
            ):
                found.append(looser)
        return sorted(found, key=self._merit, reverse=True)

    def _for_absent_parts(self, plan: Plan, kinds: set[Kind]) -> Plan:
        """Adds ``<optional>`` where near misses stop, for as long as that takes them further."""
        best: Plan = []
        most, hopeless = self._count(plan), set[int]()
        for _ in range(_MOST_OPTIONALS):
            stops = Counter(stop for stop in self.trials.on_sample(plan).stops if stop not in hopeless)
            if not stops:
                break
            stop = stops.most_common(1)[0][0]
            hopeless.add(stop)
            for change in self._changes.optionals(stop):
                if change.kind in kinds and change not in plan and self._leads_on(plan, change):
                    plan = [*plan, change]
                    break
            if self._count(plan) > most:
                best, most = plan, self._count(plan)
        return best

    def _leads_on(self, plan: Plan, optional: Change) -> bool:
        """Whether an ``<optional>`` keeps the present records and turns no near miss into an empty one."""
        before, after = self.trials.on_sample(plan), self.trials.on_sample([*plan, optional])
        empty_before = len(before.records) - self._count(plan)
        empty_after = len(after.records) - self._count([*plan, optional])
        return empty_after <= empty_before and not self._unchanged.beyond(after)

    def _needed(self, changes: Plan, keep: Sequence[Change] = ()) -> Plan:
        """Puts back all that can be put back, trying whole halves first."""
        kept, waiting = changes, [[change for change in changes if change not in keep]]
        while waiting:
            part = waiting.pop()
            fewer = [change for change in kept if change not in part]
            if self._count(fewer) >= self._count(kept):
                kept = fewer
            elif len(part) > 1:
                half = len(part) // 2
                waiting += [part[half:], part[:half]]
        return kept

    def _count(self, changes: Plan) -> int:
        """A record without any value is no gain."""
        return sum(any(record.values()) for record in self.trials.on_sample(changes).records)

    def _fills_every_field(self, changes: Plan) -> bool:
        """If not, the changes only hide the mistake: some field would never have a value."""
        outcome = self.trials.on_sample(changes)
        return outcome.filled_fields == set(outcome.records[0])

    def _merit(self, changes: Plan) -> tuple[int, int]:
        """More records are better, and then more values in them."""
        records = self.trials.on_sample(changes).records
        return self._count(changes), sum(bool(value) for record in records for value in record.values())

    def _is_sound(self, changes: Plan) -> bool:
        """Whether the records that the template gives already stay as they are."""
        return not self._unchanged.beyond(self.trials.on_sample(changes))


def _sample(page: Page, nodes: Sequence[Node], focus: int | None) -> Span:
    if any(isinstance(node, Group) and node.kind == "each" for node in nodes):
        return 0, len(page.text)  # The pair around the records must be whole.
    if focus is None:
        first = next((node for node in nodes if isinstance(node, Element)), None)
        words = [word for attribute in first.attributes for word in attribute.words] if first else []
        focus = max((page.text.find(word) for word in words), default=0)
    start = max(0, min(focus - _SAMPLE // 10, len(page.text) - _SAMPLE))
    return start, min(start + _SAMPLE, len(page.text))
