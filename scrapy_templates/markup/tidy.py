"""Patterns that walk over well-formed markup, and fail on anything else.

Each can match a text in one way only, so a failure costs no more than a success.
"""

import re
import sys
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from .implied import FAMILIES, rival_names
from .names import TEXT_ONLY, VOID
from .syntax import caseless

# A possessive quantifier never backtracks, so it keeps no state. It is used from Python 3.11.5 on.
_POSSESSIVE = "+" if sys.version_info >= (3, 11, 5) else ""
BOUNDARY = r"(?=[\s/>])"
VALUE = r"""=(?:"[^"]*"|'[^']*'|[^\s<>"'][^\s<>]*(?![^\s<>]))"""
REST_OF_TAG = rf"[^<>=]*{_POSSESSIVE}(?:{VALUE}[^<>=]*{_POSSESSIVE})*{_POSSESSIVE}>"

_TEXT = rf"[^<]*{_POSSESSIVE}"
_NAME = rf"[a-zA-Z][a-zA-Z0-9:_-]*{_POSSESSIVE}"
_OPENING = rf"{_NAME}(?:>|[\s/]{REST_OF_TAG})"
_CLOSING = rf"{_NAME}(?:>|\s+>)"
_COMMENT = r"!--(?!-?>)[^-]*(?:-[^-]+)*-->"
# A title that holds no "<" reads the same in HTML, SVG and XML, and so can be passed over.
_UNLESS_PLAIN_TITLE = r"(?!(?<=<title)>[^<]*</title>)"
# Each level makes a pattern longer, and only div nests deeply.
_DEEPEST_DIV, _DEEPEST = 10, 3
_NESTED_LISTS = ("dl", "ol", "table", "ul")


def skip(names: Iterable[str], halt: str = "", times: str = "*", whole: str = "") -> str:
    """Text, comments and tags, up to a tag of these names or an element that holds only text.

    ``halt`` matches, after its "<", another tag to stop at.
    ``whole`` matches, after its "<", an element of such a name that is passed over all the same.
    """
    names = frozenset(names)
    closing = f"/(?!{_any_of(names)}){_CLOSING}" if names else f"/{_CLOSING}"
    unless_plain = "" if "title" in names else _UNLESS_PLAIN_TITLE
    opening = f"(?!{_any_of(names | TEXT_ONLY)}{unless_plain}){_OPENING}"
    if whole:
        opening = f"(?:{opening}|{whole})"
    if halt:
        opening = f"(?!{halt}){opening}"
    return rf"{_TEXT}(?:<(?:{closing}|{opening}|{_COMMENT}){_TEXT}){times}{_POSSESSIVE}"


def content(name: str, halt: str = "") -> str:
    """A pattern for all that is in an element of this name, up to its end tag. Others of its name may nest
    in it.
    """
    if family := FAMILIES.get(name):
        # An item may hold whole lists or tables, whose own items do not end it.
        nested_lists = []
        for list_name in _NESTED_LISTS:
            if list_name in family.containers:
                nested_lists.append(_whole(list_name, _counted(list_name, family.containers, halt, 1)))
        return skip(family.rival_names(name), halt, whole="|".join(nested_lists))
    if name == "p" or name in VOID:
        depth = 0
    elif name == "div":
        depth = _DEEPEST_DIV
    else:
        depth = _DEEPEST
    return _counted(name, rival_names(name), halt, depth)


@lru_cache(maxsize=64)
def content_and_end_tag(name: str) -> re.Pattern[str]:
    """An element's content, and as group 1 its end tag."""
    return re.compile(f"{content(name)}(</{caseless(name)}>)", re.ASCII)


def _counted(name: str, stops: Iterable[str], halt: str, depth: int) -> str:
    """Like ``skip``, but it passes over whole elements of this name, nested up to ``depth`` deep."""
    inner = _whole(name, _counted(name, stops, halt, depth - 1)) if depth else ""
    return skip(stops, halt, whole=inner)


def _whole(name: str, inside: str) -> str:
    """A pattern for a whole element after its first "<", given the pattern for its content."""
    return f"{caseless(name)}{BOUNDARY}{REST_OF_TAG}(?<!/>){inside}</{caseless(name)}>"


def _any_of(names: Iterable[str]) -> str:
    """A pattern for any of these names. They are grouped by first letter, to rule most tags out sooner."""
    choices = []
    for first, group in groupby(sorted(names), key=itemgetter(0)):
        rests = "|".join(caseless(name[1:]) for name in group)
        choices.append(f"{caseless(first)}(?:{rests})")
    return f"(?:{'|'.join(choices)}){BOUNDARY}"


def other_text(words: str, halts: Iterable[str]) -> str:
    """A lookahead, to follow a tag's name, that fails if the element's text surely does not start with
    ``words``.

    It looks past inner tags, except those named in ``halts``. It is empty if the words allow no such
    test.
    """
    # Up to 12 ASCII characters, none of them a space, "&" or "<".
    start = re.match(r"[!-%'-;=-~]{1,12}", words)
    if start is None:
        return ""
    # Matches text that may be these characters: each in turn, until a space, entity or tag leaves doubt.
    perhaps = ""
    for character in reversed(start[0].lower()):
        perhaps = rf"(?:[^!-~]|[<&]|{caseless(character)}{perhaps})"
    opening = f"(?!{_any_of({*halts, *TEXT_ONLY})}){_OPENING}"
    inner_tags = rf"(?:\s*(?:<(?:{opening}|/{_CLOSING}|{_COMMENT})|&nbsp;)){{0,12}}"
    return rf"(?!{REST_OF_TAG}{inner_tags}\s*(?!{perhaps})[!-~])"
