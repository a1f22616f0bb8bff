"""What a link's URL, beside the page's own, says about where it leads."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

_NUMBER = re.compile(r"([0-9]{1,9})")
_PAGE_WORDS = r"(?:\w*pag\w*|pg|pn|p|seite|sayfa|strona|side|sida|start\w*|\w*offset|skip|from|st)"
_PAGE_MARK = re.compile(
    rf"(?<![a-z]){_PAGE_WORDS}[=/_:,-]?[0-9]{{1,7}}(?![0-9a-z])|cursor=|after=|max-results=", re.I
)
_DATE = re.compile(r"(?<![0-9])(?:19|20)[0-9]{2}[/-]?[01][0-9](?:[/-]?[0-3][0-9])?/?$")
_SHORT_ADDITION = re.compile(r"\W*(?:[a-z]{0,6}\W?[0-9]{1,4})?\?.*")
_SESSION = re.compile(r"(?i)\w*(?:sess\w*|sid)|s|utm_\w+")
_INDEX_OR_EXTENSION = re.compile(r"(?:/index)?(?:\.\w{3,5})?/*$")


class Change(Enum):
    """How a link's URL differs from the URL of the page that it is on."""

    SAME = auto()
    # The same URL with one number one higher, or higher by more, or lower.
    ONE_UP = auto()
    UP = auto()
    DOWN = auto()
    # It adds to this page's URL, or has a page number of some kind.
    NUMBERED = auto()
    OTHER = auto()
    OTHER_SITE = auto()


class _Address(NamedTuple):
    """The parts of a URL that tell one page from another."""

    host: str
    path: str
    query: str


def change_between(current: str, target: str) -> Change:
    """Return how ``target`` differs from ``current``. From ``?p=2`` to ``?p=3`` is ``ONE_UP``."""
    old, new = _address(current), _address(target)
    if old.host and old.host != new.host:
        return Change.OTHER_SITE
    if old.path == new.path and old.query == new.query:
        return Change.SAME
    if _DATE.search(target):
        return Change.OTHER
    rise = _rise(old, new)
    if rise is None:
        is_numbered = _adds_number(old, new) or _PAGE_MARK.search(f"{new.path}?{new.query}")
        return Change.NUMBERED if is_numbered else Change.OTHER
    if rise == 1:
        return Change.ONE_UP
    return Change.UP if rise > 0 else Change.DOWN


def has_page_mark(url: str) -> bool:
    """Whether a URL, or a part of one, holds a page number, an offset or a cursor."""
    return bool(_PAGE_MARK.search(url))


def _rise(old: _Address, new: _Address) -> int | None:
    """If the addresses differ in just one number, return how much higher the new one is."""
    # Splitting gives texts at the even places and numbers at the odd ones.
    before = _NUMBER.split(f"{old.path}?{old.query}")
    after = _NUMBER.split(f"{new.path}?{new.query}")
    if before[::2] != after[::2]:
        return None
    rises = [int(b) - int(a) for a, b in zip(before[1::2], after[1::2], strict=True) if a != b]
    return rises[0] if len(rises) == 1 else None


def _adds_number(old: _Address, new: _Address) -> bool:
    """Whether the new address is the old one with a number added, as ``/shop/page2`` is to ``/shop``."""
    if not new.path.startswith(old.path):
        return False
    added_query = new.query if new.query != old.query else ""
    added = f"{new.path.removeprefix(old.path)}?{added_query}"
    return bool(_SHORT_ADDITION.fullmatch(added) and _NUMBER.search(added))


@lru_cache(maxsize=64)  # Each link is compared with the same page, and the next page is one of them.
def _address(url: str) -> _Address:
    """Drop what does not change the page: ``www.``, ``/index``, an extension, session ids, field order."""
    parts = urlsplit(url)
    fields = []
    for name, value in sorted(parse_qsl(parts.query)):
        is_session_id = len(value) >= 16 and _SESSION.fullmatch(name)
        if not is_session_id:
            fields.append(f"{name}={value}")
    host = parts.netloc.lower().removeprefix("www.")
    path = _INDEX_OR_EXTENSION.sub("", parts.path, 1)
    return _Address(host, path, "&".join(fields))
