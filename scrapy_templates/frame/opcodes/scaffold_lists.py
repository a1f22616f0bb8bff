"""Rows and cells as the list form of a scaffold writes them, with a number for their kind."""

from ..arguments import Arguments
from ..run import Opcode
from .control import HitLoop
from .elements import TakeElement, container, holder

_HEADER_ROW = _TEXT_CELL = 1


def row(arguments: Arguments) -> Opcode:
    """``["TR", 1]`` skips a header, and ``["TR", 2, ops]`` makes a hit of every further row."""
    kind = arguments.number_1_or_2()
    if kind is None:
        return container(arguments)
    if kind == _HEADER_ROW:
        return TakeElement("tr", None)
    if not arguments.at_block():
        arguments.expected("a list of opcodes")
    each_row = [["TR", arguments.take()]]
    return HitLoop(Arguments("HIT*", [each_row], arguments.surroundings, arguments.path))


def cell(arguments: Arguments) -> Opcode:
    """``["TD", 1, field]`` stores the cell's text, and ``["TD", 2, field]`` its link."""
    if arguments.number_1_or_2() in (None, _TEXT_CELL):
        return holder(arguments)
    if not isinstance(arguments.peek(), str):
        arguments.expected("a field's name")
    link = [["A", *arguments.rest()]]
    return holder(Arguments(arguments.name, [link], arguments.surroundings, arguments.path))
