"""CALLBACK, and the object through which its function works."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...extractor import Capture
from ...markup import Span, text_of
from ..arguments import Arguments
from ..fields import Field, store
from ..hits import Values
from ..markers import Marked
from ..places import Place
from ..run import Block, Run, call_user
from ..scope import Scope
from .strings import read_markers


class Callback:
    """``CALLBACK fn start end [field or ops] [*extra]``: calls a function for the next marked region."""

    def __init__(self, arguments: Arguments) -> None:
        if not callable(arguments.peek()):
            arguments.expected("a function")
        self.function, self.path = arguments.take(), arguments.path
        self.markers = read_markers(arguments)
        has_target = arguments.at_block() or isinstance(arguments.peek(), str | None)
        self.target = arguments.target() if has_target else None
        self.extra = arguments.rest()

    def __call__(self, scope: Scope, run: Run) -> None:
        if marked := self.markers.find(scope.region, run):
            context = CallbackContext(self, scope, marked, run)
            result = call_user(self.function, context, self.path)
            if isinstance(self.target, Field):
                self.target.store_value(result, run, _place(scope, marked, run))
            if context.consume:
                self.markers.consume(scope.region, marked)


def _place(scope: Scope, marked: Marked, run: Run) -> Place | None:
    """A function does not say where it read a value, so its values have the place of the whole region."""
    return run.places.between(scope.region, marked.start, marked.end) if run.places else None


class CallbackContext:
    """What the function of a CALLBACK is called with.

    ``args`` are the opcode's extra arguments, and ``url`` is the page's. Set ``consume`` to False to leave
    the region for later opcodes.
    """

    def __init__(self, opcode: Callback, scope: Scope, marked: Marked, run: Run) -> None:
        self._opcode = opcode
        self._scope = scope
        self._marked = marked
        self._run = run
        self.args = opcode.extra
        self.url = run.page.url
        self.consume = True

    @property
    def markup(self) -> str:
        """The region's unconsumed markup, without its markers."""
        return self._scope.region.left_between(self._marked.start, self._marked.end)

    @property
    def marked(self) -> str:
        """The markup with its markers."""
        return self._scope.region.left_between(self._marked.outer_start, self._marked.outer_end)

    @property
    def text(self) -> str:
        """The text of that markup."""
        return text_of(self.markup)

    @property
    def hit(self) -> dict[str, Any]:
        """The values of the current hit so far, which may be changed."""
        return self._run.values.values

    def store(self, field: str, value: Any) -> None:
        """Store a value in the current hit, without any filter."""
        place = _place(self._scope, self._marked, self._run)
        store(field, value, self._run, [place.capture(field, str(value))] if place else ())

    def declare_hit(self, values: Mapping[str, Any] | None = None) -> None:
        """Make the current round a hit or, given values, add a hit that has them."""
        if values is None:
            self._run.values.stored = self._run.values.declared = True
            return
        is_on_page = self._scope.region.sheet.page is self._run.page
        span = (self._marked.outer_start, self._marked.outer_end) if is_on_page else None
        add_hit(self._run, values, span)

    def run(self, markup: str | None = None) -> None:
        """Run the opcode's own opcodes on the region, or on any other markup."""
        block, scope = self._opcode.target, self._scope
        if not isinstance(block, Block):
            raise ValueError("this CALLBACK has no opcodes to run")
        if markup is None:
            block(scope.within(self._marked.start, self._marked.end), self._run)
        else:
            block(scope.of_markup(markup), self._run)


def run_of(context: CallbackContext) -> Run:
    """Return the run behind a context, for this package's own callbacks. Users' functions do not see it."""
    return context._run


def add_hit(run: Run, record: Mapping[str, Any], span: Span | None, captures: Sequence[Capture] = ()) -> None:
    """Add a hit with these values. It also gets those that are stored around it."""
    current = run.values
    run.values = Values(current.kind, current, ())
    for field, value in record.items():
        own_captures = [capture for capture in captures if capture.field == field] if captures else ()
        store(field, value, run, own_captures)
    if run.origins:
        run.origins.spans[run.values] = span
    run.hits.append(run.values)
    run.values = current
