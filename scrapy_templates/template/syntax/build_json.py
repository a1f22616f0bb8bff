"""Makes a template's JSON by hand, for ``to_source`` to print. See also ``build``.

    product = {"@type": "Product", "name": build.capture("name"), "gtin": optional(build.capture("gtin"))}
    to_source([build.anywhere(piece(product))])

A dict is an object, a list of one pattern is an array, and a string, number, bool or None is that value.
``build.capture`` and ``build.skip`` stand for a whole value.
"""

from dataclasses import dataclass
from typing import Any

from .json_nodes import JsonArray, JsonChoice, JsonLiteral, JsonMember, JsonObject, JsonText, JsonValue
from .nodes import Data, Gap, join_literals


@dataclass(frozen=True)
class _Optional:
    value: JsonValue


def piece(pattern: Any) -> Data:
    """An object or an array, as an alternative of a template or of an ``<anywhere>``."""
    node = value(pattern)
    if not isinstance(node, JsonObject | JsonArray):
        raise ValueError("a piece of JSON is an object or an array")
    return Data(0, node)


def value(pattern: Any) -> JsonValue:
    """The node for a pattern. A node is returned as it is."""
    if isinstance(pattern, JsonValue):
        return pattern
    if isinstance(pattern, dict):
        return JsonObject(0, tuple(_member(key, inner) for key, inner in pattern.items()))
    if isinstance(pattern, list) and len(pattern) == 1:
        return JsonArray(0, value(pattern[0]))
    if pattern is None or isinstance(pattern, str | int | float):
        return JsonLiteral(0, pattern)
    raise ValueError(f"not a pattern for a JSON value: {pattern!r}")


def optional(pattern: Any) -> _Optional:
    """The value of a key that may be absent: ``"key"?: pattern``."""
    return _Optional(value(pattern))


def text(*parts: str | Gap) -> JsonText:
    """A string with gaps, such as ``text("Only ", build.capture("left"))``."""
    return JsonText(0, join_literals(parts))


def choice(*patterns: Any) -> JsonChoice:
    """Values with ``<split>`` between them."""
    return JsonChoice(0, tuple(map(value, patterns)))


def repeat(pattern: Any, field: str | None = None) -> JsonArray:
    """``[<repeat as="field">pattern</repeat>]``."""
    return JsonArray(0, value(pattern), "repeat", field)


def each(pattern: Any) -> JsonArray:
    """``[<each>pattern</each>]``."""
    return JsonArray(0, value(pattern), "each")


def _member(key: str, pattern: Any) -> JsonMember:
    if isinstance(pattern, _Optional):
        return JsonMember(0, key, pattern.value, optional=True)
    return JsonMember(0, key, value(pattern))
