"""CALLBACK, and the object through which its function works."""

from collections.abc import Mapping
from typing import Any

from ...markup import text_of
from ..arguments import Arguments
from ..fields import Field, store
from ..hits import Values
from ..markers import Marked
from ..run import Block, Run, call_user
from ..scope import Scope
from .strings import read_markers


class Callback:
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
                self.target.store_value(result, run)
            if context.consume:
                self.markers.consume(scope.region, marked)


class CallbackContext:
    def __init__(self, opcode: Callback, scope: Scope, marked: Marked, run: Run) -> None:
        self._opcode, self._scope, self._marked, self._run = opcode, scope, marked, run
        self.args = opcode.extra
        self.url = run.page.url
        self.consume = True

    @property
    def markup(self) -> str:
        return self._scope.region.left_between(self._marked.start, self._marked.end)

    @property
    def marked(self) -> str:
        """The markup with its markers."""
        return self._scope.region.left_between(self._marked.outer_start, self._marked.outer_end)

    @property
    def text(self) -> str:
        return text_of(self.markup)

    @property
    def hit(self) -> dict[str, Any]:
        """The values of the current hit so far, which may be changed."""
        return self._run.values.values

    def store(self, field: str, value: Any) -> None:
        store(field, value, self._run)

    def declare_hit(self, values: Mapping[str, Any] | None = None) -> None:
        """Make the current round a hit or, given values, add a hit that has them."""
        run, current = self._run, self._run.values
        if values is None:
            current.stored = current.declared = True
            return
        run.values = Values(current.kind, current, ())
        for field, value in values.items():
            self.store(field, value)
        run.hits.append(run.values)
        run.values = current

    def run(self, markup: str | None = None) -> None:
        """Run the opcode's own opcodes on the region, or on any other markup."""
        block, scope = self._opcode.target, self._scope
        if not isinstance(block, Block):
            raise ValueError("this CALLBACK has no opcodes to run")
        block(scope.within(*self._marked[1:3]) if markup is None else scope.of_markup(markup), self._run)
