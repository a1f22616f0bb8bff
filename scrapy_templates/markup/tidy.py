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

# Where Python has it, a loop that never gives back saves keeping its state.
_FOR_GOOD = "+" if sys.version_info >= (3, 11, 5) else ""
BOUNDARY = r"(?=[\s/>])"
VALUE = r"""=(?:"[^"]*"|'[^']*'|[^\s<>"'][^\s<>]*(?![^\s<>]))"""
REST_OF_TAG = rf"[^<>=]*{_FOR_GOOD}(?:{VALUE}[^<>=]*{_FOR_GOOD})*{_FOR_GOOD}>"

_TEXT = rf"[^<]*{_FOR_GOOD}"
_NAME = rf"[a-zA-Z][a-zA-Z0-9:_-]*{_FOR_GOOD}"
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
    return rf"{_TEXT}(?:<(?:{closing}|{opening}|{_COMMENT}){_TEXT}){times}{_FOR_GOOD}"


def content(name: str, halt: str = "") -> str:
    """All that is in an element of this name, if its own end tag comes next. It may hold its like."""
    if family := FAMILIES.get(name):
        lists = (each for each in _NESTED_LISTS if each in family.containers)
        whole = "|".join(_whole(each, _counted(each, family.containers, halt, 1)) for each in lists)
        return skip(family.rival_names(name), halt, whole=whole)
    depth = 0 if name == "p" or name in VOID else _DEEPEST_DIV if name == "div" else _DEEPEST
    return _counted(name, rival_names(name), halt, depth)


@lru_cache(maxsize=64)
def content_and_end_tag(name: str) -> re.Pattern[str]:
    """An element's content, and as group 1 its end tag."""
    return re.compile(f"{content(name)}(</{caseless(name)}>)", re.ASCII)


def _counted(name: str, stops: Iterable[str], halt: str, depth: int) -> str:
    inner = _whole(name, _counted(name, stops, halt, depth - 1)) if depth else ""
    return skip(stops, halt, whole=inner)


def _whole(name: str, inside: str) -> str:
    return f"{caseless(name)}{BOUNDARY}{REST_OF_TAG}(?<!/>){inside}</{caseless(name)}>"


def _any_of(names: Iterable[str]) -> str:
    """Grouped by first letter, so that most tags are ruled out in a few tests."""
    choices = []
    for first, group in groupby(sorted(names), key=itemgetter(0)):
        rests = "|".join(caseless(name[1:]) for name in group)
        choices.append(f"{caseless(first)}(?:{rests})")
    return f"(?:{'|'.join(choices)}){BOUNDARY}"


def other_text(words: str, halts: Iterable[str]) -> str:
    """Refuses a tag whose text plainly starts otherwise. It looks past inner tags, but for ``halts``."""
    start = re.match(r"[!-%'-;=-~]{1,12}", words)
    if start is None:
        return ""
    perhaps = ""
    for character in reversed(start[0].lower()):
        perhaps = rf"(?:[^!-~]|[<&]|{caseless(character)}{perhaps})"
    opening = f"(?!{_any_of({*halts, *TEXT_ONLY})}){_OPENING}"
    inner_tags = rf"(?:\s*(?:<(?:{opening}|/{_CLOSING}|{_COMMENT})|&nbsp;)){{0,12}}"
    return rf"(?!{REST_OF_TAG}{inner_tags}\s*(?!{perhaps})[!-~])"
