"""Reads one opcode's arguments, and says where and what is wrong with them."""

import reprlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

from ..errors import FrameError
from ..filters import FilterError, UserFilters, compile_chain
from ..template.syntax.lexer import FIELD_NAME
from .fields import Field
from .hits import Kind
from .patterns import Pattern, flags_of
from .run import Block

_NOTHING = object()


@dataclass
class Findings:
    """What compiling learns about the whole frame."""

    filters: UserFilters | None
    kinds: list[Kind]
    # Each field in frame order: its name, whether it is a list, and the kind of hit that it is stored in.
    fields: list[tuple[str, bool, Kind]] = field(default_factory=list)
    opcodes: set[str] = field(default_factory=set)
    size: int = 0


@dataclass(frozen=True)
class Setting:
    """What is around an opcode."""

    findings: Findings
    kind: Kind
    compile_block: Callable[[Sequence[Any], "Setting"], Block]
    path: tuple[str, ...] = ()
    in_repeated_hit: bool = False
    # Whether a HIT* or FOR runs the opcode repeatedly in one scope, with nothing entered in between.
    repeats_in_scope: bool = False
    counters: tuple[str, ...] = ()
    rounds: int = 1
    # The fields of the nearest block that are not claimed by a block with hits inside it.
    loose_fields: list[str] = field(default_factory=list)


class Arguments:
    def __init__(self, name: str, values: Sequence[Any], setting: Setting, path: str) -> None:
        self.name, self.setting, self.path = name, setting, path
        self._left = list(reversed(values))

    def fail(self, reason: str) -> NoReturn:
        raise FrameError(f"{self.path}: {reason}") from None

    def expected(self, wanted: str) -> NoReturn:
        self.fail(f"expected {wanted}, got {reprlib.repr(self._left[-1]) if self._left else 'nothing'}")

    def __bool__(self) -> bool:
        return bool(self._left)

    def peek(self) -> Any:
        return self._left[-1] if self._left else _NOTHING

    def take(self) -> Any:
        return self._left.pop()

    def rest(self) -> tuple[Any, ...]:
        return tuple(self.take() for _ in range(len(self._left)))

    def done(self) -> None:
        if self._left:
            self.expected("no more arguments")

    def text(self, wanted: str) -> str:
        if not (isinstance(self.peek(), str) and self.peek()):
            self.expected(wanted)
        return str(self.take())

    def number_1_or_2(self) -> int | None:
        """The number with which older Perl frames choose a form of NEXT, TR or TD, if it is there."""
        return int(self.take()) if type(self.peek()) is int and self.peek() in (1, 2) else None

    def pattern(self) -> Pattern:
        flags = 0
        if isinstance(source := getattr(self.peek(), "pattern", None), str):
            flags, self._left[-1] = flags_of(self.peek()), source
        try:
            return Pattern(self.text("a pattern"), self.path, flags)
        except ValueError as error:
            self.fail(str(error))

    def marker(self) -> Pattern | None:
        if self.peek() is None or self.peek() == "":
            self.take()
            return None
        return self.pattern()

    def field(self) -> Field:
        name, bar, filters = self.text("a field's name").partition("|")
        if not FIELD_NAME.fullmatch(name := name.strip()):
            self.fail(f'"{name}" cannot name a field; use letters, digits and "_"')
        try:
            chain = compile_chain(name, bar + filters, self.setting.findings.filters)
        except FilterError as error:
            self.fail(str(error))
        callables = []
        while callable(self.peek()):
            callables.append(self.take())
        self.declare(name, chain.gives_list)
        return Field(chain, tuple(callables), self.path)

    def field_or_none(self) -> Field | None:
        if self.peek() is None or self.peek() == "":
            self.take()
            return None
        return self.field()

    def declare(self, name: str, is_list: bool = False) -> None:
        self.setting.findings.fields.append((name, is_list, self.setting.kind))
        self.setting.loose_fields.append(name)

    def at_block(self) -> bool:
        return isinstance(self.peek(), list | tuple)

    def block(self, repeats_in_scope: bool = False, **changes: Any) -> Block:
        if not self.at_block():
            self.expected("a list of opcodes")
        path = (*self.setting.path, self.name)
        inside = replace(self.setting, path=path, repeats_in_scope=repeats_in_scope, **changes)
        return self.setting.compile_block(self.take(), inside)

    def target(self) -> Field | Block | None:
        """A field or opcodes, if there are arguments left."""
        if self.at_block():
            return self.block()
        return self.field_or_none() if self else None
