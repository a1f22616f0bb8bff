"""The state of one frame on one page."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from ..errors import FrameError, TemplatesError
from ..filters import Refusals
from ..markup import Page
from .hits import Values
from .scope import Scope


class Run:
    def __init__(self, page: Page, values: Values) -> None:
        self.page, self.values = page, values
        self.hits: list[Values] = []
        self.refusals = Refusals()
        # What the user should hear about, by the path of the opcode that met it.
        self.warnings: dict[str, str] = {}
        self.count: int | None = None
        self.next_url: str | None = None
        # Set only for an explanation: runs each opcode, and notes what it did.
        self.watcher: Callable[[Opcode, str, Scope, Run], None] | None = None
        self.counters: dict[str, int] = {}
        self.seconds_spent: defaultdict[object, float] = defaultdict(float)


class Opcode(Protocol):
    def __call__(self, scope: Scope, run: Run) -> None: ...


@dataclass(frozen=True)
class Block:
    """A list of opcodes. One with hits inside keeps its ``own_fields`` for those hits."""

    opcodes: tuple[Opcode, ...]
    paths: tuple[str, ...]
    own_fields: tuple[str, ...] = ()

    def __call__(self, scope: Scope, run: Run) -> None:
        outer = run.values
        if self.own_fields:
            run.values = Values(outer.kind, outer, self.own_fields)
        if run.watcher is None:
            for opcode in self.opcodes:
                opcode(scope, run)
        else:
            for opcode, path in zip(self.opcodes, self.paths, strict=True):
                run.watcher(opcode, path, scope, run)
        if self.own_fields:
            own, run.values = run.values, outer
            outer.keep_section(own)
            outer.stored |= own.stored and outer.kind.parent is not None


def call_user(function: Callable[..., Any], argument: Any, path: str) -> Any:
    try:
        return function(argument)
    except Exception as error:
        if isinstance(error, TemplatesError) and str(error).startswith(path.partition(" ")[0]):
            raise  # from an opcode that a callback ran, and named already
        name = getattr(function, "__name__", repr(function))
        raise FrameError(f"{path}: {name} raised {type(error).__name__}: {error}") from error
