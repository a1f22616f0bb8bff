"""Reads one opcode's arguments, and says where and what is wrong with them."""

import reprlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, NoReturn

from ..errors import FrameError
from ..extractor import GivenFields
from ..filters import FilterError, UserFilters, compile_chain
from ..template.syntax.lexer import FIELD_NAME
from .fields import Field
from .hits import Kind
from .patterns import Pattern, flags_of
from .run import Block

_NOTHING = object()


class NamedField(NamedTuple):
    """A field that an opcode names."""

    name: str
    is_list: bool
    # The kind of the nearest HIT around the opcode.
    kind: Kind


@dataclass
class FrameFacts:
    """What compiling learns about the whole frame."""

    filters: UserFilters | None
    # The kind of the frame's own record, and then that of each HIT.
    kinds: list[Kind]
    fields: list[NamedField] = field(default_factory=list)
    given: GivenFields = field(default_factory=GivenFields)
    opcodes: set[str] = field(default_factory=set)
    # About as many characters as the frame would have as JSON.
    size: int = 0


@dataclass(frozen=True)
class Surroundings:
    """What the compiler knows about the opcodes around the one that it is at."""

    facts: FrameFacts
    kind: Kind
    compile_block: Callable[[Sequence[Any], "Surroundings"], Block]
    # The names of the opcodes around it, from the outside in.
    path: tuple[str, ...] = ()
    in_repeated_hit: bool = False
    # Whether a HIT* or FOR runs the opcode repeatedly in one scope, with nothing entered in between.
    repeats_in_scope: bool = False
    # The counters that an XPath may use here.
    counters: tuple[str, ...] = ()
    # How often the FOR opcodes around it run it, taken together.
    rounds: int = 1
    # The fields of the nearest block that are not claimed by a block with hits inside it.
    loose_fields: list[str] = field(default_factory=list)


class Arguments:
    """The arguments of one opcode, which its constructor takes from left to right.

    It is true while any are left. Each method that takes one raises ``FrameError`` if it is of another kind.
    """

    def __init__(self, name: str, values: Sequence[Any], surroundings: Surroundings, path: str) -> None:
        self.name = name
        self.surroundings = surroundings
        self.path = path
        # The arguments that are not taken yet, the next one last.
        self._left = list(reversed(values))

    def fail(self, reason: str) -> NoReturn:
        """Raise a ``FrameError`` that starts with the opcode's path."""
        raise FrameError(f"{self.path}: {reason}") from None

    def expected(self, wanted: str) -> NoReturn:
        """Fail because the next argument is not what is ``wanted``."""
        given = reprlib.repr(self._left[-1]) if self._left else "nothing"
        self.fail(f"expected {wanted}, got {given}")

    def __bool__(self) -> bool:
        return bool(self._left)

    def peek(self) -> Any:
        """Return the next argument without taking it. At the end, return an object that fits no test."""
        return self._left[-1] if self._left else _NOTHING

    def take(self) -> Any:
        """Take the next argument, whatever it is."""
        return self._left.pop()

    def rest(self) -> tuple[Any, ...]:
        """Take all that are left."""
        rest = tuple(reversed(self._left))
        self._left.clear()
        return rest

    def done(self) -> None:
        """Fail if any are left."""
        if self._left:
            self.expected("no more arguments")

    def text(self, wanted: str) -> str:
        """Take a string that is not empty. ``wanted`` names it in the error."""
        if not (isinstance(self.peek(), str) and self.peek()):
            self.expected(wanted)
        return str(self.take())

    def number_1_or_2(self) -> int | None:
        """Take the number with which older Perl frames choose a form of NEXT, TR or TD, if it is there."""
        return int(self.take()) if type(self.peek()) is int and self.peek() in (1, 2) else None

    def pattern(self) -> Pattern:
        """Take a regular expression, as text or compiled."""
        flags = 0
        source = getattr(self.peek(), "pattern", None)
        if isinstance(source, str):  # It is compiled already, so go on with its source and its flags.
            flags = flags_of(self.take())
            self._left.append(source)
        try:
            return Pattern(self.text("a pattern"), self.path, flags)
        except ValueError as error:
            self.fail(str(error))

    def marker(self) -> Pattern | None:
        """Take a pattern, or None or "" for no marker."""
        if self.peek() is None or self.peek() == "":
            self.take()
            return None
        return self.pattern()

    def field(self) -> Field:
        """Take a field's name with its filters, and the functions that follow it."""
        name, bar, filters = self.text("a field's name").partition("|")
        name = name.strip()
        if not FIELD_NAME.fullmatch(name):
            self.fail(f'"{name}" cannot name a field; use letters, digits and "_"')
        try:
            chain = compile_chain(name, bar + filters, self.surroundings.facts.filters)
        except FilterError as error:
            self.fail(str(error))
        functions = []
        while callable(self.peek()):
            functions.append(self.take())
        self.declare(name, chain.gives_list)
        self.surroundings.facts.given.captured.add(name)
        return Field(chain, tuple(functions), self.path)

    def field_or_none(self) -> Field | None:
        """Take a field, or None or "" for no field."""
        if self.peek() is None or self.peek() == "":
            self.take()
            return None
        return self.field()

    def declare(self, name: str, is_list: bool = False) -> None:
        """Note that the opcode stores this field."""
        self.surroundings.facts.fields.append(NamedField(name, is_list, self.surroundings.kind))
        self.surroundings.loose_fields.append(name)

    def at_block(self) -> bool:
        """Whether a list of opcodes comes next."""
        return isinstance(self.peek(), list | tuple)

    def block(self, repeats_in_scope: bool = False, **changes: Any) -> Block:
        """Take a list of opcodes and compile it. The arguments change its ``Surroundings``."""
        if not self.at_block():
            self.expected("a list of opcodes")
        path = (*self.surroundings.path, self.name)
        inside = replace(self.surroundings, path=path, repeats_in_scope=repeats_in_scope, **changes)
        return self.surroundings.compile_block(self.take(), inside)

    def target(self) -> Field | Block | None:
        """Take a field or a list of opcodes, if there are arguments left."""
        if self.at_block():
            return self.block()
        return self.field_or_none() if self else None
