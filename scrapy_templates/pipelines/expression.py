"""A JMESPath expression as a test of an item."""

from __future__ import annotations

import reprlib
from collections.abc import Collection, Iterator, Mapping
from datetime import date, time
from decimal import Decimal
from enum import Enum
from typing import Any

import jmespath
from itemadapter import ItemAdapter
from jmespath.exceptions import JMESPathError
from jmespath.functions import TYPES_MAP, Functions
from jmespath.visitor import TreeInterpreter

from scrapy_templates.errors import TemplatesError, caret, counted, did_you_mean

Node = Any  # A dict with "type", "value" and "children".
_HOW_TO_WRITE = "numbers go in backticks and text in single quotes, as in pay >= `50` && city == 'Oslo'"
# Only the first child of these looks at the item; the others look at what it gives.
_STEPS = {"subexpression", "index_expression", "pipe", "projection", "value_projection", "filter_projection"}


class Expression:
    def __init__(self, source: str, fields: Collection[str] | None = None) -> None:
        try:
            self._tree: Node = jmespath.compile(source).parsed
        except JMESPathError as error:
            place = caret(source, min(getattr(error, "lex_position", 0), len(source)))
            raise TemplatesError(f"not a JMESPath expression; {_HOW_TO_WRITE}\n{place}") from None
        _check_functions(self._tree)
        for name in _item_fields(self._tree):
            if fields is not None and name not in fields:
                hint = did_you_mean(name, fields) or f"; they have {', '.join(fields)}; {_HOW_TO_WRITE}"
                raise TemplatesError(f'the items have no field "{name}"{hint}')

    def __call__(self, item: Any) -> bool:
        interpreter = _Interpreter()
        result = interpreter.visit(self._tree, _as_json(item))
        passed = not (result is None or result is False or result in ("", [], {}))  # Zero is true.
        if not passed and interpreter.incomparable:
            raise TypeError(interpreter.incomparable)
        return passed


class _Interpreter(TreeInterpreter):
    """Notes a comparison without an answer, which JMESPath would pass off as false."""

    incomparable: str | None = None

    def visit_comparator(self, node: Node, value: Any) -> Any:
        try:
            result = super().visit_comparator(node, value)
        except TypeError:
            result = None
        if result is None:
            left, right = (reprlib.repr(self.visit(child, value)) for child in node["children"])
            self.incomparable = f"cannot compare {left} with {right}"
        return result


def _as_json(value: Any) -> Any:
    if isinstance(value, Enum):
        return _as_json(value.value)
    if isinstance(value, Decimal):
        return float(value)  # As the literal `19.99` is, so that the two are equal.
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, list | tuple | set | frozenset):
        return [_as_json(member) for member in value]
    if isinstance(value, Mapping) or ItemAdapter.is_item(value):
        fields = value if isinstance(value, Mapping) else ItemAdapter(value)
        return {name: _as_json(member) for name, member in fields.items()}
    return value


def _children(node: Node) -> list[Node]:
    return [child for child in node["children"] if isinstance(child, dict)]


def _check_functions(node: Node) -> None:
    """JMESPath itself checks a call only when it makes it, which would be at the first item."""
    if node["type"] == "function_expression":
        _check_call(node["value"], _children(node))
    for child in _children(node):
        _check_functions(child)


def _check_call(name: str, arguments: list[Node]) -> None:
    known = Functions.FUNCTION_TABLE
    if name not in known:
        hint = did_you_mean(name, known) or f"; it has {', '.join(known)}"
        raise TemplatesError(f'JMESPath has no function "{name}"{hint}')
    parameters = known[name]["signature"]
    takes_more = parameters[-1].get("variadic", False)
    if len(arguments) < len(parameters) or (len(arguments) > len(parameters) and not takes_more):
        wanted = ("at least " if takes_more else "") + counted(len(parameters), "argument")
        raise TemplatesError(f"{name}() takes {wanted}, and has {len(arguments)}")
    for number, (parameter, argument) in enumerate(zip(parameters, arguments, strict=False), 1):
        # An array of one type is written "array-number".
        allowed = {each.partition("-")[0] for each in parameter["types"]}
        given = _fixed_type(argument)
        if allowed and (given not in allowed if given else allowed == {"expref"}):
            wanted = " or ".join(sorted(allowed)).replace("expref", "expression, such as &price")
            raise TemplatesError(f"argument {number} of {name}() must be of the type {wanted}")


def _fixed_type(node: Node) -> str | None:
    """The JMESPath type of an argument, if it is the same for every item."""
    if node["type"] == "literal":
        return str(TYPES_MAP[type(node["value"]).__name__])
    return "expref" if node["type"] == "expref" else None


def _item_fields(node: Node) -> Iterator[str]:
    if node["type"] == "field":
        yield node["value"]
    elif node["type"] != "expref":
        for child in _children(node)[: 1 if node["type"] in _STEPS else None]:
            yield from _item_fields(child)
