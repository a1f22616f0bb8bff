"""Finds and sets one key of a JSON text, and leaves every other character as it was sent."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}\[\]]|[^\s{}\[\]:,"]+')

# The keys and array indexes that lead to a value.
Path = tuple[str, ...]


class Member(NamedTuple):
    """A value, and its place in the text."""

    path: Path
    start: int
    end: int


@dataclass
class _OpenContainer:
    path: Path
    start: int
    is_object: bool
    # In an object, the key whose value comes next. In an array, the number of members so far.
    key: str | None = None
    count: int = 0

    def next_path(self) -> Path:
        """Return the path of the value that comes next."""
        step = str(self.count) if self.key is None else self.key
        self.key, self.count = None, self.count + 1
        return (*self.path, step)


def is_json(text: str) -> bool:
    """Whether a text is a JSON object or array."""
    if not text.lstrip().startswith(("{", "[")):
        return False
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def members_of(text: str) -> Iterator[Member]:
    """Yield every value of a valid JSON text. An object or array comes after its members."""
    stack: list[_OpenContainer] = []
    for token in _TOKEN.finditer(text):
        if token[0] in ("}", "]"):
            closed = stack.pop()
            yield Member(closed.path, closed.start, token.end())
        elif stack and stack[-1].is_object and stack[-1].key is None:
            stack[-1].key = json.loads(token[0])
        else:
            path = stack[-1].next_path() if stack else ()
            if token[0] in ("{", "["):
                stack.append(_OpenContainer(path, token.start(), is_object=token[0] == "{"))
            else:
                yield Member(path, token.start(), token.end())


def members_named(text: str, name: str) -> list[Member]:
    """Return the values that a key, or the end of a dotted path, names.

    For "page", the number in ``{"page": {"page": 2}}`` counts, and not the object around it.
    """
    named = [member for member in members_of(text) if f".{'.'.join(member.path)}".endswith(f".{name}")]
    scalars = [member for member in named if text[member.start] not in "{["]
    return scalars or named


def with_value(text: str, member: Member, value: Any) -> str:
    """Return the text with a member replaced."""
    return text[: member.start] + _written(value) + text[member.end :]


def with_new_key(text: str, path: Path, value: Any) -> str:
    """Return the text with a value at a path that it lacks. Missing objects on the way are added.

    Raise ``ValueError`` if something other than an object is in the way.
    """
    by_path = {member.path: member for member in members_of(text)}
    while path[:-1] not in by_path:
        path, value = path[:-1], {path[-1]: value}
    parent = by_path[path[:-1]]
    written = text[parent.start : parent.end]
    if written == "null":
        return with_value(text, parent, {path[-1]: value})
    if not written.startswith("{"):
        raise ValueError(f'the request\'s JSON has no object to put "{path[-1]}" in')
    comma = "," if written[1:-1].strip() else ""
    closer = parent.end - 1
    return f"{text[:closer]}{comma}{_written(path[-1])}:{_written(value)}{text[closer:]}"


def _written(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), default=str)
