"""The opcodes that search the markup as a string."""

from ...markup import Fragment
from ..arguments import Arguments
from ..markers import Markers
from ..run import Run
from ..scope import Scope


def read_markers(arguments: Arguments, quotes_pair_up: bool = False) -> Markers:
    start, end = arguments.marker(), arguments.marker()
    consumes_end = start is None or (quotes_pair_up and end is not None and start.source == end.source)
    return Markers(start, end, arguments.setting.in_repeated_hit, consumes_end)


class Body:
    def __init__(self, arguments: Arguments) -> None:
        self.markers = read_markers(arguments)
        self.block = arguments.block() if arguments else None

    def __call__(self, scope: Scope, run: Run) -> None:
        if marked := self.markers.find(scope.region, run):
            if self.block:
                self.block(scope.within(marked.start, marked.end), run)
            self.markers.consume(scope.region, marked)


class Data:
    def __init__(self, arguments: Arguments) -> None:
        self.markers, self.field = read_markers(arguments, quotes_pair_up=True), arguments.field()

    def __call__(self, scope: Scope, run: Run) -> None:
        if marked := self.markers.find(scope.region, run):
            self.field.store(Fragment(scope.region.left_between(marked.start, marked.end)), run)
            self.markers.consume(scope.region, marked)


class Regex:
    def __init__(self, arguments: Arguments) -> None:
        self.pattern, self.fields = arguments.pattern(), []
        while arguments:
            self.fields.append(arguments.field_or_none())
        if len(self.fields) > self.pattern.groups:
            arguments.fail(
                f"more fields ({len(self.fields)}) than the pattern has groups ({self.pattern.groups})"
            )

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
