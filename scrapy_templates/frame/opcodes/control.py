"""The opcodes that repeat others, and those that look at what has been done."""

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
_TRACED = 2000


class Hits:
    def __init__(self, arguments: Arguments) -> None:
        setting = arguments.setting
        self.repeats = arguments.name == "HIT*"
        self.kind = Kind(setting.kind, _hit_type(arguments) or setting.kind.type)
        self.fields: list[str] = []
        setting.findings.kinds.append(self.kind)
        self.block = arguments.block(
            kind=self.kind,
            in_repeated_hit=self.repeats or setting.in_repeated_hit,
            repeats_in_scope=self.repeats or setting.repeats_in_scope,
            counters=(*setting.counters, "hit"),
            loose_fields=self.fields,
        )
        self.kind.type = _hit_type(arguments) or self.kind.type

    def __call__(self, scope: Scope, run: Run) -> None:
        outer, outer_round = run.values, run.counters.get("hit", 0)
        for number in count(1):
            run.counters["hit"] = number
            progress, hits, refusals = scope.progress, len(run.hits), len(run.refusals)
            reached = len(scope.reached)
            run.values = values = Values(self.kind, outer, self.fields)
            self.block(scope, run)
            exhausted = self.repeats and scope.progress == progress
            # A round with hits inside has given its values to those.
            if values.stored and len(run.hits) == hits and (values.declared or not exhausted):
                run.hits.append(values)
                # They stay with the hit, since those of a bogus hit do not count.
                values.refusals = run.refusals[refusals:] or ()
                del run.refusals[refusals:]
            if not self.repeats or (exhausted and len(scope.reached) == reached):
                break
        run.values, run.counters["hit"] = outer, outer_round


def _hit_type(arguments: Arguments) -> Any:
    given = arguments.peek()
    return arguments.take() if given is None or isinstance(given, str) or callable(given) else None


class For:
    def __init__(self, arguments: Arguments) -> None:
        setting, name = arguments.setting, arguments.text("the counter's name")
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            arguments.fail(f'"{name}" cannot name a counter; use letters, digits and "_"')
        ends = re.fullmatch(r"\s*(-?[0-9]{1,9})\s*\.\.\s*(-?[0-9]{1,9})\s*", str(arguments.peek()))
        if not ends or int(ends[1]) > int(ends[2]):
            arguments.expected('a range from low to high, such as "1..5"')
        arguments.take()
        self.counter, self.numbers = f"for_{name}", range(int(ends[1]), int(ends[2]) + 1)
        if (rounds := setting.rounds * len(self.numbers)) > MAX_ROUNDS:
            arguments.fail(f"that makes {rounds:,} rounds; the limit is {MAX_ROUNDS:,}")
        self.block = arguments.block(
            counters=(*setting.counters, self.counter), rounds=rounds, repeats_in_scope=True
        )

    def __call__(self, scope: Scope, run: Run) -> None:
        outer = run.counters.get(self.counter, 0)
        for number in self.numbers:
            run.counters[self.counter] = number
            self.block(scope, run)
        run.counters[self.counter] = outer


class Bogus:
    def __init__(self, arguments: Arguments) -> None:
        if type(arguments.peek()) is not int:
            arguments.expected("a whole number")
        number = arguments.take()
        self.hits = slice(number) if number >= 0 else slice(number, None)

    def __call__(self, scope: Scope, run: Run) -> None:
        for hit in run.hits[self.hits]:
            hit.bogus = True


class Trace:
    def __init__(self, arguments: Arguments) -> None:
        self.path = arguments.path

    def __call__(self, scope: Scope, run: Run) -> None:
        region = scope.region
        gaps = islice(region.sheet.consumed.gaps(region.start, region.end), _TRACED)
        left = " ".join(region.sheet.page.text[start : min(end, start + _TRACED + 1)] for start, end in gaps)
        logger.info("%s: %r%s", self.path, left[:_TRACED], " and more" if len(left) > _TRACED else "")
