"""The data in a script's code: its literals, and the strings that it gives to ``JSON.parse``."""

import re
from collections.abc import Iterator
from typing import Any

from ..markup import Span
from .javascript import STARTS_LIKE_JSON, STRING, Brackets, string_value
from .literals import LiteralReader, NotALiteral
from .sources import Broken, Source, attempt
from .values import read_json, values_in

_ONE_STRING = re.compile(rf"\(\s*({STRING})", re.DOTALL)
_END_OF_ARGUMENT = re.compile(r"\s*[,)]")
# A "[" straight after a name or a value, as in "rows[0]", is an index.
_INDEX = re.compile(r"(?<=[\w$)\]])(?<!return)\[")


def data_in_code(text: str, span: Span, tag_start: int) -> Iterator[Source | Broken]:
    """The outermost literals of a script, and those inside the expressions that they hold."""
    offset = span[0]
    code = text[offset : span[1]]
    brackets = Brackets(code)
    reader = LiteralReader(code, brackets)
    passed_over = 0
    is_cut_short = False
    for start in brackets.starts:
        if start in reader.done or start < passed_over or _INDEX.match(code, start):
            continue
        if start not in brackets.ends:
            if not is_cut_short and STARTS_LIKE_JSON.match(code, start):
                is_cut_short = True
                yield Broken("literal", (offset + start, span[1]), tag_start, "it is cut short")
            continue
        end = brackets.ends[start]
        place = (offset + start, offset + end)
        if code[start] == "(":
            if (argument := _parsed_string(code, start)) is not None:
                yield attempt("JSON.parse", place, tag_start, read_json, argument)
        elif start in brackets.json:
            yield Source("literal", place, tag_start, brackets.json[start])
        else:
            try:
                value, _ = reader.read(start)
            except NotALiteral:
                continue
            except ValueError as error:
                passed_over = end
                yield Broken("literal", place, tag_start, str(error))
            else:
                # With expressions alone it is code, as in "const {name: a} = b".
                if value and (not reader.met_expression or _has_written_value(value)):
                    yield Source("literal", place, tag_start, value)


def _has_written_value(literal: Any) -> bool:
    return any(isinstance(value, str | int | float) for value in values_in(literal))


def _parsed_string(code: str, bracket: int) -> str | None:
    """The argument, if this bracket is that of ``JSON.parse`` with one whole string."""
    if not code.endswith("JSON.parse", 0, bracket):
        return None
    argument = _ONE_STRING.match(code, bracket)
    if argument and _END_OF_ARGUMENT.match(code, argument.end()):
        return string_value(argument[1])
    return None
