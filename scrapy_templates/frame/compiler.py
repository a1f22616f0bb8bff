"""Nested lists to checked opcodes."""

import reprlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ..errors import FrameError, did_you_mean
from ..filters import UserFilters
from .arguments import Arguments, Findings, Setting
from .hits import Kind
from .opcodes import OPCODES, STARTS
from .run import Block, Opcode

MAX_DEPTH = 50
MAX_SIZE = 1024 * 1024


def compile_frame(ops: Any, filters: UserFilters | None) -> tuple[Opcode, Findings]:
    findings = Findings(filters, [Kind()])
    if _name_of(ops).lower() not in map(str.lower, STARTS):
        raise FrameError(
            f'a frame starts with "HTML" or "TidyXML", as in ["HTML", [...]]; got {reprlib.repr(ops)}'
        )
    start = _compile(ops, STARTS, Setting(findings, findings.kinds[0], _block), "")
    for kind in findings.kinds:
        around = set(kind.lineage())
        for name, is_list, owner in findings.fields:
            if owner in around or kind in owner.lineage():
                kind.shape.setdefault(name, is_list)
    return start, findings


def _block(ops: Sequence[Any], setting: Setting) -> Block:
    path, kinds_before = " > ".join(setting.path), len(setting.findings.kinds)
    if len(setting.path) > MAX_DEPTH:
        raise FrameError(f"{path}: opcodes are nested more than {MAX_DEPTH} deep")
    if _name_of(ops):
        raise FrameError(f"{path}: expected a list of opcodes, got one opcode; put another [ ] around it")
    inside = replace(setting, loose_fields=[])
    opcodes = tuple(_compile(op, OPCODES, inside, f"{path} > [{index}] ") for index, op in enumerate(ops))
    paths = tuple(f"{path} > [{index}] {_name_of(op)}" for index, op in enumerate(ops))
    if len(setting.findings.kinds) > kinds_before and setting.path[-1] not in ("HIT", "HIT*", *STARTS):
        return Block(opcodes, paths, tuple(inside.loose_fields))
    setting.loose_fields.extend(inside.loose_fields)
    return Block(opcodes, paths)


def _compile(
    op: Any, known: dict[str, Callable[[Arguments], Opcode]], setting: Setting, place: str
) -> Opcode:
    if not (written := _name_of(op)):
        raise FrameError(
            f'{place.strip()}: expected an opcode such as ["TD", "name"], got {reprlib.repr(op)}'
        )
    name = next((name for name in known if name.lower() == written.lower()), None)
    if name is None:
        hint = "; it can only start a frame" if written in STARTS else did_you_mean(written, known)
        raise FrameError(f'{place.strip()}: unknown opcode "{written}"{hint}')
    findings = setting.findings
    findings.opcodes.add(name)
    findings.size += sum(len(each) + 4 if isinstance(each, str) else 4 for each in op)
    if findings.size > MAX_SIZE:
        raise FrameError(f"the frame is larger than the limit of {MAX_SIZE >> 20} MB")
    arguments = Arguments(name, op[1:], setting, place + name)
    opcode = known[name](arguments)
    arguments.done()
    return opcode


def _name_of(op: Any) -> str:
    return op[0].strip() if isinstance(op, list | tuple) and op and isinstance(op[0], str) else ""
