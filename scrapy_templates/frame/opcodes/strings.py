"""The opcodes that search the markup as a string."""

import logging
from dataclasses import dataclass, replace

from ...errors import counted
from ...markup import Fragment
from ..arguments import Arguments
from ..fields import Field
from ..markers import Markers
from ..run import Block, Opcode, Run
from ..scope import Scope

logger = logging.getLogger("scrapy_templates")


def read_markers(arguments: Arguments) -> Markers:
    start, end, setting = arguments.marker(), arguments.marker(), arguments.setting
    return Markers(start, end, ends_at_next_start=setting.in_repeated_hit, repeats=setting.repeats_in_scope)


@dataclass(frozen=True, eq=False)
class Between:
    """Stores the text between two markers, enters it or skips it."""

    markers: Markers
    target: Field | Block | None

    def __call__(self, scope: Scope, run: Run) -> None:
        if marked := self.markers.find(scope.region, run):
            if isinstance(self.target, Block):
                self.target(scope.within(marked.start, marked.end), run)
            elif self.target:
                self.target.store(Fragment(scope.region.left_between(marked.start, marked.end)), run)
            self.markers.consume(scope.region, marked)


def body(arguments: Arguments) -> Opcode:
    if arguments.at_block():  # The BODY of a scaffold only groups its opcodes.
        return arguments.block(repeats_in_scope=arguments.setting.repeats_in_scope)
    markers, target = read_markers(arguments), arguments.target()
    return Between(replace(markers, is_value=isinstance(target, Field)), target)


def data(arguments: Arguments) -> Opcode:
    return Between(replace(read_markers(arguments), is_value=True), arguments.field())


class Regex:
    def __init__(self, arguments: Arguments) -> None:
        self.pattern, self.fields = arguments.pattern(), []
        while arguments:
            self.fields.append(arguments.field_or_none())
        groups = self.pattern.groups
        if unfilled := [field.chain.field for field in self.fields[groups:] if field]:
            logger.warning(
                "%s: the pattern has %s, so it stores nothing in %s",
                arguments.path,
                counted(groups, "group"),
                ", ".join(f'"{name}"' for name in unfilled),
            )
        del self.fields[groups:]

    def __call__(self, scope: Scope, run: Run) -> None:
        region = scope.region
        if found := self.pattern.first(region, run):
            for group, field in enumerate(self.fields, 1):
                if field and found[group]:
                    start, end = found.span(group)
                    field.store(Fragment(region.left_between(region.start + start, region.start + end)), run)
            region.consume(region.start + found.start(), region.start + found.end())


class Residue:
    def __init__(self, arguments: Arguments) -> None:
        self.field = arguments.field()

    def __call__(self, scope: Scope, run: Run) -> None:
        self.field.store(Fragment(scope.region.residue()), run)
