"""Checks a frame's nested lists, and compiles them to opcodes."""

import reprlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..errors import FrameError, did_you_mean
from ..filters import UserFilters
from .arguments import Arguments, FrameFacts, Surroundings
from .hits import Kind
from .opcodes import OPCODES, STARTS
from .run import Block, Opcode

MAX_DEPTH = 50
MAX_SIZE = 1024 * 1024


class CompiledFrame(NamedTuple):
    """A frame's outermost opcode, and what is known about the whole."""

    start: Opcode
    facts: FrameFacts


def compile_frame(ops: Any, filters: UserFilters | None) -> CompiledFrame:
    """Compile a frame's lists, or raise ``FrameError`` with the path to the mistake."""
    facts = FrameFacts(filters, [Kind()])
    if _name_of(ops).lower() not in map(str.lower, STARTS):
        raise FrameError(
            f'a frame starts with "HTML" or "TidyXML", as in ["HTML", [...]]; got {reprlib.repr(ops)}'
        )
    start = _compile(ops, STARTS, Surroundings(facts, facts.kinds[0], _block), "")
    _set_shapes(facts)
    return CompiledFrame(start, facts)


def _set_shapes(facts: FrameFacts) -> None:
    """Give each kind of hit the fields that are named in it, around it or inside it."""
    for kind in facts.kinds:
        around = set(kind.lineage())
        for field in facts.fields:
            if field.kind in around or kind in field.kind.lineage():
                kind.shape.setdefault(field.name, field.is_list)


def _block(ops: Sequence[Any], surroundings: Surroundings) -> Block:
    """Compile a list of opcodes."""
    path = " > ".join(surroundings.path)
    kinds_before = len(surroundings.facts.kinds)
    if len(surroundings.path) > MAX_DEPTH:
        raise FrameError(f"{path}: opcodes are nested more than {MAX_DEPTH} deep")
    if _name_of(ops):
        raise FrameError(f"{path}: expected a list of opcodes, got one opcode; put another [ ] around it")
    inside = replace(surroundings, loose_fields=[])
    opcodes, paths = [], []
    for index, op in enumerate(ops):
        place = f"{path} > [{index}] "
        opcodes.append(_compile(op, OPCODES, inside, place))
        paths.append(place + _name_of(op))

    has_hits_inside = len(surroundings.facts.kinds) > kinds_before
    if has_hits_inside and surroundings.path[-1] not in ("HIT", "HIT*", *STARTS):
        return Block(tuple(opcodes), tuple(paths), section_fields=tuple(inside.loose_fields))
    surroundings.loose_fields.extend(inside.loose_fields)
    return Block(tuple(opcodes), tuple(paths))


def _compile(
    op: Any, known: dict[str, Callable[[Arguments], Opcode]], surroundings: Surroundings, place: str
) -> Opcode:
    """Compile one opcode, whose name must be among the ``known`` in any letter case."""
    if not (written := _name_of(op)):
        raise FrameError(
            f'{place.strip()}: expected an opcode such as ["TD", "name"], got {reprlib.repr(op)}'
        )
    name = next((name for name in known if name.lower() == written.lower()), None)
    if name is None:
        hint = "; it can only start a frame" if written in STARTS else did_you_mean(written, known)
        raise FrameError(f'{place.strip()}: unknown opcode "{written}"{hint}')
    facts = surroundings.facts
    facts.opcodes.add(name)
    facts.size += sum(len(each) + 4 if isinstance(each, str) else 4 for each in op)
    if facts.size > MAX_SIZE:
        raise FrameError(f"the frame is larger than the limit of {MAX_SIZE >> 20} MB")
    arguments = Arguments(name, op[1:], surroundings, place + name)
    opcode = known[name](arguments)
    arguments.done()
    return opcode


def _name_of(op: Any) -> str:
    """Return an opcode's name as it is written, or "" if this is no opcode."""
    if isinstance(op, list | tuple) and op and isinstance(op[0], str):
        return op[0].strip()
    return ""
