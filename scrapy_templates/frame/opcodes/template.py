"""TEMPLATE: the next match of a template."""

from collections.abc import Iterator

from ...errors import TemplateSyntaxError
from ...template import Template
from ...template.search import Match
from ..arguments import Arguments
from ..fields import store
from ..region import Region
from ..run import Run
from ..scope import Scope


class NextMatch:
    def __init__(self, arguments: Arguments) -> None:
        try:
            self.template: Template = (
                arguments.take()
                if isinstance(arguments.peek(), Template)
                else Template(arguments.text("a template"), arguments.surroundings.facts.filters)
            )
        except TemplateSyntaxError as error:
            arguments.fail(str(error))
        for name, is_list in self.template.shape.items():
            arguments.declare(name, is_list)

    def __call__(self, scope: Scope, run: Run) -> None:
        if self not in scope.memory:
            scope.memory[self] = self._take_each(scope.region)
        if match := next(scope.memory[self], None):
            scope.turns += 1
            for name, value in self.template.record(match, scope.region.sheet.page, run.refusals).items():
                store(name, value, run)

    def _take_each(self, region: Region) -> Iterator[Match]:
        taken_to = region.start
        for match in self.template.matches(region.sheet.page, region.start, region.end, []):
            if match.whole_page:
                yield match
            # A record nested in the last one was consumed with it, and is still a record.
            elif match.start < taken_to or not region.sheet.consumed.covers(match.start):
                region.consume(match.start, match.end)
                taken_to = max(taken_to, match.end)
                yield match
