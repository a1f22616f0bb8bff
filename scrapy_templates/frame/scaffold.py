"""XML scaffolds: sketches of table-shaped pages, compiled to frames.

They are read with our own markup reader, so names ignore letter case and no entity is ever expanded.
"""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

from ..errors import FrameError, did_you_mean, line_and_column
from ..filters import FilterError, UserFilters, compile_chain
from ..markup import Token, attributes, decode_attribute, name_of, scan
from .compiler import MAX_DEPTH, MAX_SIZE


class _Allowed(NamedTuple):
    """What an element of a scaffold may have."""

    attributes: tuple[str, ...]
    children: tuple[str, ...]


_GRAMMAR = {
    "": _Allowed((), ("HTML",)),
    "HTML": _Allowed((), ("BODY", "TABLE", "NEXT")),
    "BODY": _Allowed((), ("TABLE", "NEXT")),
    "TABLE": _Allowed(("NAME", "NUMBER"), ("TR", "TABLE", "NEXT")),
    "TR": _Allowed(("TYPE",), ("TD", "TH", "NEXT")),
    "TD": _Allowed(("BIND", "PARSE"), ("TABLE", "NEXT")),
    "TH": _Allowed(("BIND", "PARSE"), ("TABLE", "NEXT")),
    "NEXT": _Allowed(("TEXT",), ()),
}


@dataclass
class _Part:
    """An element of the scaffold, with the opcodes of its children so far."""

    name: str
    offset: int = 0
    attributes: dict[str, str] = field(default_factory=dict)
    ops: list[Any] = field(default_factory=list)


def scaffold_to_ops(xml: str, filters: UserFilters | None) -> list[Any]:
    """Return the lists of the frame that a scaffold describes, or raise ``FrameError``."""
    if len(xml) > MAX_SIZE:
        raise FrameError(f"the scaffold is larger than the limit of {MAX_SIZE >> 20} MB")
    return _Reader(xml.removeprefix("\ufeff"), filters).read()


class _Reader:
    """Reads a scaffold tag by tag, and makes an element's opcodes when it ends."""

    def __init__(self, xml: str, filters: UserFilters | None) -> None:
        self.xml, self.filters = xml, filters
        # The elements that are open, from the outside in. The first stands for the document.
        self.open = [_Part("")]
        # NEXT opcodes run first, before any table has consumed their link.
        self.nexts: list[Any] = []
        self.binds = False

    def fail(self, reason: str, offset: int) -> NoReturn:
        line, _ = line_and_column(self.xml, offset)
        place = f"scaffold line {line}"
        if path := " > ".join(part.name for part in self.open[1:]):
            place += f", {path}"
        raise FrameError(f"{place}: {reason}") from None

    def read(self) -> list[Any]:
        for text, token in scan(self.xml):
            if text.strip():
                offset = (token.start() if token else len(self.xml)) - len(text.lstrip())
                self.fail(f'unexpected text "{text.strip()[:30]}"', offset)
            if token and token["name"]:
                self._tag(token)
        if len(self.open) > 1:
            self.fail(f"<{self.open[-1].name}> is never closed", self.open[-1].offset)
        if not self.binds:
            self.fail('the scaffold stores nothing; expected a cell such as <TD BIND="title"/>', 0)
        return ["HTML", [*self.nexts, *self.open[0].ops]]

    def _tag(self, tag: Token) -> None:
        name, parent = name_of(tag).upper(), self.open[-1]
        if not tag[0].endswith(">"):
            self.fail(f'the tag <{name}> lacks its ">"', tag.start())
        if tag["closing"] and name != parent.name:
            self.fail(
                f"expected </{parent.name}>, got </{name}>" if parent.name else f"stray </{name}>",
                tag.start(),
            )
        if not tag["closing"]:
            self._open(name, tag)
        if tag["closing"] or tag["empty"]:
            ops = self._ops_of(self.open[-1])
            self.open.pop()
            self.open[-1].ops += ops

    def _open(self, name: str, tag: Token) -> None:
        children = _GRAMMAR[self.open[-1].name].children
        if name not in children:
            expected = " or ".join(f"<{child}>" for child in children) or f"</{self.open[-1].name}>"
            self.fail(f"expected {expected}, got <{name}>", tag.start())
        if len(self.open) > MAX_DEPTH:
            self.fail(f"elements are nested more than {MAX_DEPTH} deep", tag.start())
        found = {key.upper(): decode_attribute(value).strip() for key, value in attributes(tag).items()}
        self.open.append(_Part(name, tag.start(), found))
        allowed = _GRAMMAR[name].attributes
        for key in found:
            if key not in allowed:
                self.fail(f"unknown attribute {key}{did_you_mean(key, allowed)}", tag.start())

    def _ops_of(self, part: _Part) -> list[Any]:
        """Return the opcodes that an element adds to its parent's."""
        if part.name == "NEXT":
            if not (words := part.attributes.get("TEXT", "").split()):
                self.fail("expected the link's TEXT", part.offset)
            self.nexts.append(["NEXT", r"\s+".join(map(re.escape, words))])
            return []
        makers = {"TABLE": self._table, "TR": self._row, "TD": self._cell, "TH": self._cell}
        return [makers[part.name](part)] if part.name in makers else part.ops

    def _table(self, part: _Part) -> list[Any]:
        number = part.attributes.get("NUMBER", "0")
        if len(part.attributes) > 1 or not re.fullmatch("[0-9]{1,9}", number):
            self.fail("expected either a NAME or, as NUMBER, how many tables to skip", part.offset)
        return ["TABLE", part.attributes.get("NAME") or f"#{number}", part.ops]

    def _row(self, part: _Part) -> list[Any]:
        row = ["TR", part.ops]
        kinds: dict[str, list[Any]] = {
            "": row,
            "header": ["TR"],
            "detail": ["HIT", [row]],
            "detail*": ["HIT*", [row]],
        }
        if (kind := part.attributes.get("TYPE", "").lower()) not in kinds:
            self.fail(f'expected the TYPE "header", "detail" or "detail*", got "{kind}"', part.offset)
        return kinds[kind]

    def _cell(self, part: _Part) -> list[Any]:
        name, parse = part.attributes.get("BIND"), part.attributes.get("PARSE")
        if (name and part.ops) or (parse and not name):
            self.fail("a cell has either a BIND, with perhaps a PARSE, or a table inside it", part.offset)
        if not name:
            return [part.name, part.ops]
        self.binds = True
        if not parse:
            return [part.name, name]
        if parse.lower() == "anchor":
            return [part.name, [["A", name]]]
        if parse not in (self.filters or {}):  # A built-in filter's name may be in any letter case.
            parse = re.sub("^[^:|]*", lambda filter_name: filter_name[0].lower(), parse)
        try:
            compile_chain(name, f"|{parse}", self.filters)
        except FilterError as error:
            self.fail(str(error), part.offset)
        return [part.name, f"{name}|{parse}"]
