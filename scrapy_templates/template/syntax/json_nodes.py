"""What the JSON in a template is made of. ``offset`` is always a place in its source."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from .gaps import Gap, Parts


@dataclass(frozen=True, eq=False)
class JsonLiteral:
    """A string, number, ``true``, ``false`` or ``null`` that the data must have."""

    offset: int
    value: str | int | float | bool | None


@dataclass(frozen=True, eq=False)
class JsonText:
    """A string with gaps, such as ``"Only ${left} left"``."""

    offset: int
    parts: Parts


@dataclass(frozen=True, eq=False)
class JsonMember:
    """One key of an object, with its value. An ``optional`` one is written ``"key"?: value``."""

    offset: int
    key: str
    value: "JsonValue"
    optional: bool = False


@dataclass(frozen=True, eq=False)
class JsonObject:
    """An object that must have these keys, and may have others."""

    offset: int
    members: tuple[JsonMember, ...] = ()


@dataclass(frozen=True, eq=False)
class JsonArray:
    """An array, with the one pattern for its members.

    ``group`` is the tag around that pattern, if it has one. ``field`` is the name in ``<repeat as="name">``.
    """

    offset: int
    member: "JsonValue"
    group: Literal["repeat", "each"] | None = None
    field: str | None = None


@dataclass(frozen=True, eq=False)
class JsonChoice:
    """Values with ``<split>`` between them, of which the first that fits is taken."""

    offset: int
    alternatives: "tuple[JsonValue, ...]"


# A gap stands for a whole value: a capture takes it, and a skip passes over it.
JsonValue = JsonObject | JsonArray | JsonChoice | JsonText | JsonLiteral | Gap


def inner_values(value: JsonValue) -> tuple[JsonValue, ...]:
    """The values directly inside a value. Those of a text are its gaps."""
    if isinstance(value, JsonObject):
        return tuple(member.value for member in value.members)
    if isinstance(value, JsonArray):
        return (value.member,)
    if isinstance(value, JsonChoice):
        return value.alternatives
    if isinstance(value, JsonText):
        return tuple(part for part in value.parts if isinstance(part, Gap))
    return ()


def walk_values(value: JsonValue) -> Iterator[JsonValue]:
    """A value and all those inside it, in template order."""
    waiting = [value]
    while waiting:
        value = waiting.pop()
        yield value
        waiting.extend(reversed(inner_values(value)))


def has_captures(value: JsonValue) -> bool:
    """Whether a value has a capture at any depth."""
    return any(isinstance(inner, Gap) and inner.chain for inner in walk_values(value))


def first_each(value: JsonValue) -> JsonArray | None:
    """The first array at any depth whose members are records."""
    for inner in walk_values(value):
        if isinstance(inner, JsonArray) and inner.group == "each":
            return inner
    return None
