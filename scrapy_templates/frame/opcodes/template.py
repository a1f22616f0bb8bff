"""TEMPLATE: the next match of a template."""

from collections.abc import Iterator, Sequence

from ...errors import TemplateSyntaxError
from ...extractor import Capture
from ...template import Template
from ...template.records import RecordMatch
from ..arguments import Arguments
from ..fields import store
from ..positions import Numbered
from ..region import Region
from ..run import Run
from ..scope import Scope


class NextMatch:
    """``TEMPLATE source``: consumes the template's next match, and stores its fields."""

    def __init__(self, arguments: Arguments) -> None:
        self.template = _take_template(arguments)
        traits = self.template.traits
        self.place_fields = traits.given.holding_places
        arguments.surroundings.facts.given.include(traits.given)
        for name in self.template.fields:
            arguments.declare(name, is_list=name in traits.list_fields)

    def __call__(self, scope: Scope, run: Run) -> None:
        region = scope.region
        if self not in scope.memory:
            scope.memory[self] = self._consume_each(region)
        match: RecordMatch | None = next(scope.memory[self], None)
        if match is None:
            return
        scope.turns += 1
        position, defaulted = len(run.hits) + 1, set[str]()
        record = match.record(run.refusals, position, defaulted)
        captures = match.captures() if run.places and region.sheet.page is run.page else ()
        values = run.values
        open_places = [name for name in self.place_fields if values.values.get(name) in (None, [])]
        for name, value in record.items():
            if name in defaulted:  # It is set aside, so that it keeps no later value out.
                values.defaults.setdefault(name, value)
                value = None
            store(name, value, run, captures and self._captures_of(name, captures))
        if stored := {name: record[name] for name in open_places if record[name] is not None}:
            run.numbered.setdefault(values, []).append(Numbered(match, position, stored))

    def _consume_each(self, region: Region) -> Iterator[RecordMatch]:
        """Yield the matches that begin in unconsumed markup, consuming each as it is asked for."""
        taken_to = region.start
        for match in self.template.find(region.sheet.page, region.start, region.end):
            start, end = match.span
            if match.whole_page:
                yield match
            # A record nested in the last one was consumed with it, and is still a record.
            elif start < taken_to or not region.sheet.consumed.covers(start):
                region.consume(start, end)
                taken_to = max(taken_to, end)
                yield match

    def _captures_of(self, name: str, captures: Sequence[Capture]) -> list[Capture]:
        """Return the captures of one field. Those in a named repeat go with the template's first list."""
        fields = self.template.fields
        own = [capture for capture in captures if capture.field == name]
        if name == min(self.template.traits.list_fields, key=fields.index, default=None):
            own += [capture for capture in captures if capture.field not in fields]
        return own


def _take_template(arguments: Arguments) -> Template:
    if isinstance(arguments.peek(), Template):
        template: Template = arguments.take()
        return template
    try:
        return Template(arguments.text("a template"), arguments.surroundings.facts.filters)
    except TemplateSyntaxError as error:
        arguments.fail(str(error))
