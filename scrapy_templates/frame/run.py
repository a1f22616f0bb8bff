"""The state of one frame on one page, and the way in which opcodes are called."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from ..errors import FrameError, TemplatesError
from ..filters import Refusals
from ..markup import Page
from .hits import Origins, Values
from .places import Places
from .positions import Numbered
from .scope import Scope


class Run:
    """All that opcodes share while a frame reads a page."""

    def __init__(self, page: Page, values: Values, spans: bool = False) -> None:
        self.page = page
        # Where a value that is stored at this moment goes.
        self.values = values
        self.hits: list[Values] = []
        # The matches of templates that may give a position, by where their values went.
        self.numbered: dict[Values, list[Numbered]] = {}
        self.refusals = Refusals()
        # What the user should hear about, by the path of the opcode that met it.
        self.warnings: dict[str, str] = {}
        self.count: int | None = None
        self.next_url: str | None = None
        # The current numbers of hit() and for(name), which an XPath may use.
        self.counters: dict[str, int] = {}
        # The time that each pattern has used on this page.
        self.seconds_spent: defaultdict[object, float] = defaultdict(float)
        # These two are None unless the caller asked for spans.
        self.places = Places(page) if spans else None
        self.origins = Origins() if spans else None
        # Set only for an explanation: it calls each opcode, and notes what that did.
        self.watcher: Callable[[Opcode, str, Scope, Run], None] | None = None


class Opcode(Protocol):
    """A compiled opcode. It keeps no state of its own, so one frame can read many pages at once."""

    def __call__(self, scope: Scope, run: Run) -> None:
        """Take the next thing of its kind from the scope, or do nothing if there is none."""


@dataclass(frozen=True)
class Block:
    """A list of opcodes, which run in order in one scope."""

    opcodes: tuple[Opcode, ...]
    # Each opcode's place in the frame, such as "HTML > TABLE > [1] TR".
    paths: tuple[str, ...]
    # The fields that it stores for the hits inside it. With any, each run of the block is a section.
    section_fields: tuple[str, ...] = ()

    def __call__(self, scope: Scope, run: Run) -> None:
        outer = run.values
        if self.section_fields:
            run.values = Values(outer.kind, outer, self.section_fields)
        if run.watcher is None:
            for opcode in self.opcodes:
                opcode(scope, run)
        else:
            for opcode, path in zip(self.opcodes, self.paths, strict=True):
                run.watcher(opcode, path, scope, run)
        if self.section_fields:
            _end_section(outer, run)


def _end_section(outer: Values, run: Run) -> None:
    section, run.values = run.values, outer
    outer.keep_section(section)
    if run.origins:
        run.origins.keep_section(section)
    is_inside_hit = outer.kind.parent is not None
    if section.stored and is_inside_hit:
        outer.stored = True


def call_user(function: Callable[..., Any], argument: Any, path: str) -> Any:
    """Call a function of the user's. What it raises becomes a ``FrameError`` with the opcode's path."""
    try:
        return function(argument)
    except Exception as error:
        if isinstance(error, TemplatesError) and str(error).startswith(path.partition(" ")[0]):
            raise  # It comes from an opcode that a callback ran, and has that opcode's path.
        name = getattr(function, "__name__", repr(function))
        raise FrameError(f"{path}: {name} raised {type(error).__name__}: {error}") from error
