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
    """Take a start and an end marker."""
    start, end = arguments.marker(), arguments.marker()
    surroundings = arguments.surroundings
    return Markers(
        start, end, ends_at_next_start=surroundings.in_repeated_hit, repeats=surroundings.repeats_in_scope
    )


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
                self.target.store_between(scope.region, marked.start, marked.end, run)
            self.markers.consume(scope.region, marked)


def body(arguments: Arguments) -> Opcode:
    """Compile ``BODY start end [field or ops]``."""
    if arguments.at_block():  # The BODY of a scaffold only groups its opcodes.
        return arguments.block(repeats_in_scope=arguments.surroundings.repeats_in_scope)
    markers, target = read_markers(arguments), arguments.target()
    return Between(replace(markers, is_value=isinstance(target, Field)), target)


def data(arguments: Arguments) -> Opcode:
    """Compile ``DATA start end field``."""
    return Between(replace(read_markers(arguments), is_value=True), arguments.field())


class Regex:
    """``REGEX pattern *fields``: consumes the next match, after storing each of its groups."""

    def __init__(self, arguments: Arguments) -> None:
        self.pattern = arguments.pattern()
        self.fields: list[Field | None] = []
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
                    field.store_between(region, region.start + start, region.start + end, run)
            region.consume(region.start + found.start(), region.start + found.end())


class Residue:
    """``RESIDUE field``: stores the text that nothing has consumed."""

    def __init__(self, arguments: Arguments) -> None:
        self.field = arguments.field()

    def __call__(self, scope: Scope, run: Run) -> None:
        page = scope.region.sheet.page
        parts = list(scope.region.residue_spans())
        markup = " ".join([page.text[start:end] for start, end in parts])
        place = run.places.of_parts(parts) if run.places and page is run.page else None
        self.field.store(Fragment(markup), run, place)
