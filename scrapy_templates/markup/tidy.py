"""Patterns that walk over well-formed markup, and fail on anything else.

Each can match a text in one way only, so a failure costs no more than a success.
"""

import re
import sys
from collections.abc import Iterable
from functools import lru_cache

from .names import RAW_TEXT
from .syntax import caseless

# Where Python has it, a loop that never gives back saves keeping its state.
_FOR_GOOD = "+" if sys.version_info >= (3, 11, 5) else ""
BOUNDARY = r"(?=[\s/>])"
VALUE = r"""=(?:"[^"]*"|'[^']*'|[^\s<>"'][^\s<>]*(?![^\s<>]))"""
REST_OF_TAG = rf"[^<>=]*{_FOR_GOOD}(?:{VALUE}[^<>=]*{_FOR_GOOD})*{_FOR_GOOD}>"

_TEXT = rf"[^<]*{_FOR_GOOD}"
_ANY_TAG = rf"/?[a-zA-Z][\w:-]*{_FOR_GOOD}(?:>|[\s/]{REST_OF_TAG})"
_COMMENT = r"!--(?!-?>)[^-]*(?:-[^-]+)*-->"
_DEEPEST = 10


def skip(names: Iterable[str], halt: str = "", times: str = "*") -> str:
    """Text, comments and tags, up to a tag of these names, a script, or what ``halt`` matches after a "<"."""
    named = rf"/?(?:{'|'.join(map(caseless, sorted({*names, *RAW_TEXT})))}){BOUNDARY}"
    ahead = f"{named}|{halt}" if halt else named
    return rf"{_TEXT}(?:<(?:(?!{ahead}){_ANY_TAG}|{_COMMENT}){_TEXT}){times}{_FOR_GOOD}"


@lru_cache(maxsize=64)
def content_and_end_tag(name: str) -> re.Pattern[str]:
    """An element's content, with whole elements of its name inside, and as group 1 its end tag."""
    others, tag = skip([name]), caseless(name)
    content = others
    for _ in range(_DEEPEST):
        content = rf"{others}(?:<{tag}{BOUNDARY}{REST_OF_TAG}(?<!/>){content}</{tag}>{others})*{_FOR_GOOD}"
    return re.compile(f"{content}(</{tag}>)", re.ASCII)


def other_text(words: str, halts: Iterable[str]) -> str:
    """Refuses a tag whose text plainly starts otherwise. It looks past inner tags, but for ``halts``."""
    start = re.match(r"[!-%'-;=-~]{1,5}", words)
    if start is None:
        return ""
    perhaps = ""
    for character in reversed(start[0].lower()):
        perhaps = rf"(?:[^!-~]|[<&]|{caseless(character)}{perhaps})"
    names = "|".join(map(caseless, sorted({*halts, *RAW_TEXT})))
    inner_tags = rf"(?:\s*<(?:(?!(?:{names}){BOUNDARY}){_ANY_TAG}|{_COMMENT})){{0,12}}"
    return rf"(?!{REST_OF_TAG}{inner_tags}\s*(?!{perhaps})[!-~])"
