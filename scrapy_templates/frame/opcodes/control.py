"""The opcodes that repeat others, HIT and FOR, and those that look at what has been done."""

import logging
import re
from itertools import count, islice
from typing import Any

from ..arguments import Arguments
from ..hits import Kind, Values
from ..run import Run
from ..scope import Scope

logger = logging.getLogger("scrapy_templates")

MAX_ROUNDS = 1_000_000
_LONGEST_TRACE = 2000


class HitLoop:
    """``HIT*`` and ``HIT``: each round of the opcodes that stores a value makes a hit."""

    def __init__(self, arguments: Arguments) -> None:
        surroundings = arguments.surroundings
        self.repeats = arguments.name == "HIT*"
        self.kind = Kind(surroundings.kind, _hit_type(arguments) or surroundings.kind.type)
        self.fields: list[str] = []
        surroundings.facts.kinds.append(self.kind)
        self.block = arguments.block(
            kind=self.kind,
            in_repeated_hit=self.repeats or surroundings.in_repeated_hit,
            repeats_in_scope=self.repeats or surroundings.repeats_in_scope,
            counters=(*surroundings.counters, "hit"),
            loose_fields=self.fields,
        )
        # The type may also stand after the opcodes.
        self.kind.type = _hit_type(arguments) or self.kind.type

    def __call__(self, scope: Scope, run: Run) -> None:
        outer, outer_round = run.values, run.counters.get("hit", 0)
        for number in count(1):
            run.counters["hit"] = number
            run.values = Values(self.kind, outer, self.fields)
            goes_on = self._run_round(scope, run)
            if not goes_on:
                break
        run.values, run.counters["hit"] = outer, outer_round

    def _run_round(self, scope: Scope, run: Run) -> bool:
        """Run the opcodes once, add the hit if there is one, and return whether another round follows."""
        values = run.values
        progress_before, rows_before = scope.progress, len(scope.reached)
        hits_before, refusals_before = len(run.hits), len(run.refusals)
        taken_before = len(run.places.taken) if run.places else 0
        self.block(scope, run)

        is_exhausted = self.repeats and scope.progress == progress_before
        # A round with hits inside has given its values to those, and is no hit itself.
        has_hits_inside = len(run.hits) > hits_before
        if values.stored and not has_hits_inside and (values.declared or not is_exhausted):
            run.hits.append(values)
            # The refusals stay with the hit, since those of a bogus hit do not count.
            values.refusals = run.refusals[refusals_before:] or ()
            del run.refusals[refusals_before:]
            if run.places and run.origins:
                run.origins.spans[values] = run.places.extent(taken_before)
        return self.repeats and (not is_exhausted or len(scope.reached) > rows_before)


def _hit_type(arguments: Arguments) -> Any:
    """Take an item class, a factory or a label, if one comes next."""
    given = arguments.peek()
    return arguments.take() if given is None or isinstance(given, str) or callable(given) else None


class For:
    """``FOR name "i..j" ops``: runs the opcodes once for each number."""

    def __init__(self, arguments: Arguments) -> None:
        surroundings, name = arguments.surroundings, arguments.text("the counter's name")
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            arguments.fail(f'"{name}" cannot name a counter; use letters, digits and "_"')
        ends = re.fullmatch(r"\s*(-?[0-9]{1,9})\s*\.\.\s*(-?[0-9]{1,9})\s*", str(arguments.peek()))
        if not ends or int(ends[1]) > int(ends[2]):
            arguments.expected('a range from low to high, such as "1..5"')
        arguments.take()
        self.counter = f"for_{name}"
        self.numbers = range(int(ends[1]), int(ends[2]) + 1)
        rounds = surroundings.rounds * len(self.numbers)
        if rounds > MAX_ROUNDS:
            arguments.fail(f"that makes {rounds:,} rounds; the limit is {MAX_ROUNDS:,}")
        self.block = arguments.block(
            counters=(*surroundings.counters, self.counter), rounds=rounds, repeats_in_scope=True
        )

    def __call__(self, scope: Scope, run: Run) -> None:
        outer = run.counters.get(self.counter, 0)
        for number in self.numbers:
            run.counters[self.counter] = number
            self.block(scope, run)
        run.counters[self.counter] = outer


class Bogus:
    """``BOGUS n``: marks the first ``n`` hits so far as bogus, or the last if ``n`` is negative."""

    def __init__(self, arguments: Arguments) -> None:
        if type(arguments.peek()) is not int:
            arguments.expected("a whole number")
        number = arguments.take()
        self.hits = slice(number) if number >= 0 else slice(number, None)

    def __call__(self, scope: Scope, run: Run) -> None:
        for hit in run.hits[self.hits]:
            hit.bogus = True


class Trace:
    """``TRACE``: logs the start of what is left of the scope."""

    def __init__(self, arguments: Arguments) -> None:
        self.path = arguments.path

    def __call__(self, scope: Scope, run: Run) -> None:
        region = scope.region
        gaps = islice(region.sheet.consumed.gaps(region.start, region.end), _LONGEST_TRACE)
        left = " ".join(
            region.sheet.page.text[start : min(end, start + _LONGEST_TRACE + 1)] for start, end in gaps
        )
        logger.info(
            "%s: %r%s", self.path, left[:_LONGEST_TRACE], " and more" if len(left) > _LONGEST_TRACE else ""
        )
