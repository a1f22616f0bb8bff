"""Walks through a source's data, to the objects and arrays that a pattern may fit."""

import re
import sys
from collections.abc import Iterator
from typing import Any

from ...data import Number, Source

# The kinds of source whose values refer to each other, so that one may be reached twice or hold itself.
_WITH_REFERENCES = ("flight", "nuxt")
_SCALARS = frozenset({str, int, float, Number, bool, type(None)})
_ANY_NUMBER = sys.maxsize
_PLAIN_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# Any escape but those that cannot stand for a character of a plain key.
_MAY_SPELL_A_KEY = re.compile(r'\\(?![\\"/bfnrt]|u(?!003[0-9]|00[4-7])[0-9a-fA-F])')


def most_objects_with(key: str | None, source: Source, text: str) -> int:
    """Return a number that the count of objects with this key cannot exceed. ``text`` is the page's.

    In a JSON response, each of them has to spell the key out.
    """
    if source.kind != "body" or key is None or not _PLAIN_KEY.fullmatch(key):
        return _ANY_NUMBER
    first_escape = text.find("\\", *source.span)
    if first_escape >= 0 and _MAY_SPELL_A_KEY.search(text, first_escape, source.span[1]):
        return _ANY_NUMBER
    return text.count(key, *source.span)


def containers_in(
    source: Source, key: str | None, arrays_taken: set[int] | None = None, most: int = _ANY_NUMBER
) -> Iterator[tuple[Any, Any]]:
    """Yield each object that has ``key``, in the order written, with the object or array that holds it.

    With ``arrays_taken``, arrays are yielded too, and one whose id the caller puts there is not entered.
    A shared value is entered once, but an object comes again for each array that it is a member of.
    The walk ends once it has found the ``most`` objects that there can be.
    """
    seen: set[int] | None = set() if source.kind in _WITH_REFERENCES else None
    holder: Any = None
    members: Iterator[Any] = iter([source.value])
    outer_levels = []
    # This loop sees every value of the data, so it calls no function of its own.
    while most:
        for value in members:
            if type(value) in _SCALARS:
                continue
            if seen is not None:
                if id(value) in seen:
                    if type(holder) is list and type(value) is dict and (key in value or key is None):
                        yield value, holder
                    continue
                seen.add(id(value))
            if type(value) is dict:
                if key in value or key is None:
                    most -= 1
                    yield value, holder
                inner = iter(value.values())
            elif type(value) is list:
                if arrays_taken is not None:
                    yield value, holder
                    if id(value) in arrays_taken:
                        continue
                elif len(value) >= most:
                    with_key = [(each, value) for each in value if type(each) is dict and key in each]
                    # They are all here, so there is no need to look inside them.
                    if len(with_key) == most:
                        yield from with_key
                        return
                inner = iter(value)
            else:
                continue
            outer_levels.append((holder, members))
            holder, members = value, inner
            break
        else:
            if not outer_levels:
                return
            holder, members = outer_levels.pop()
