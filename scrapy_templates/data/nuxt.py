"""Nuxt 3's data, in devalue's format: a flat array whose members refer to each other by index.

A member is a plain value, an object or array of indexes, or a typed array such as ["Date", "2024-05-01"].
A negative index stands for a value that JSON lacks, such as undefined.
"""

from typing import Any

from .values import read_json

_MINUS_ZERO, _SPARSE_ARRAY = -6, -7
_WRITTEN_OUT = ("Date", "RegExp", "URL", "URLSearchParams", "Object")
_EMPTY_REFS = ("EmptyRef", "EmptyShallowRef")
_EMPTY_VALUES = {"0": 0, "0n": 0, "false": False, '""': ""}
_COLLECTIONS = ("Set", "Map", "null")


def read_nuxt(text: str) -> Any:
    """The value that the array's first member stands for. Raises ValueError."""
    members = read_json(text)
    if not isinstance(members, list) or not members:
        return members
    return _Table(members).root()


class _Table:
    """Makes every dict and list empty first and fills them afterwards, so that cycles need no recursion."""

    def __init__(self, members: list[Any]) -> None:
        self._members = members
        self._values: list[Any] = []
        # For a wrapper such as ["Reactive", 4], the index of what it wraps.
        self._wrapped: dict[int, Any] = {}
        for index, member in enumerate(members):
            self._values.append(self._unfilled(index, member))

    def root(self) -> Any:
        for member, value in zip(self._members, self._values.copy(), strict=True):
            if isinstance(value, dict):
                value.update(self._pairs(member))
            elif isinstance(value, list):
                value.extend(map(self._at, _indexes(member)))
        return self._at(0)

    def _unfilled(self, index: int, member: Any) -> Any:
        kind = _kind_of(member)
        if kind is None:
            return type(member)() if isinstance(member, dict | list) else member
        if kind in _COLLECTIONS:
            return [] if kind == "Set" else {}
        content = member[1] if len(member) > 1 else None
        if kind == "BigInt" and isinstance(content, str):
            return int(content)
        if kind in _WRITTEN_OUT and not isinstance(content, dict | list):
            return content
        if kind in _EMPTY_REFS:
            is_index = type(content) is int and 0 <= content < len(self._members)
            written = self._members[member[1]] if is_index else None
            return _EMPTY_VALUES.get(written) if isinstance(written, str) else None
        if type(content) is int:
            self._wrapped[index] = content
        return None

    def _pairs(self, member: Any) -> list[tuple[str, Any]]:
        if isinstance(member, dict):
            return [(key, self._at(index)) for key, index in member.items()]
        pairs = []
        for key, index in zip(member[1::2], member[2::2], strict=False):
            name = self._at(key) if member[0] == "Map" else key
            if isinstance(name, str | int | float):
                pairs.append((str(name), self._at(index)))
        return pairs

    def _at(self, index: Any) -> Any:
        """The value at an index, through any wrappers."""
        wrappers = []
        while True:
            if type(index) is not int or index >= len(self._values):
                raise ValueError("it refers to a member that it does not have")
            if index not in self._wrapped:
                break
            wrappers.append(index)
            index = self._wrapped.pop(index)
        value = self._values[index] if index >= 0 else None
        if index == _MINUS_ZERO:
            value = 0
        for wrapper in wrappers:
            self._values[wrapper] = value
        return value


def _kind_of(member: Any) -> str | None:
    return member[0] if isinstance(member, list) and member and isinstance(member[0], str) else None


def _indexes(member: list[Any]) -> list[Any]:
    """The indexes in an array or a set. A sparse array has its length, and then places with indexes."""
    if member and member[0] == _SPARSE_ARRAY:
        return member[3::2]
    return member[1:] if _kind_of(member) else member
