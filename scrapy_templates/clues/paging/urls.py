"""What a link's URL, beside the page's own, says about where it leads."""

import re
from enum import Enum, auto
from urllib.parse import parse_qsl, urlsplit

_NUMBER = re.compile(r"([0-9]{1,9})")
_PAGE_WORDS = r"(?:\w*pag\w*|pg|pn|p|seite|sayfa|strona|side|sida|start\w*|\w*offset|skip|from|st)"
_PAGE_MARK = re.compile(
    rf"(?<![a-z]){_PAGE_WORDS}[=/_:,-]?[0-9]{{1,7}}(?![0-9a-z])|cursor=|after=|max-results=", re.I
)
_DATE = re.compile(r"(?<![0-9])(?:19|20)[0-9]{2}[/-]?[01][0-9](?:[/-]?[0-3][0-9])?/?$")
_SESSION = re.compile(r"(?i)\w*(?:sess\w*|sid)|s|utm_\w+")
_INDEX_OR_EXTENSION = re.compile(r"(?:/index)?(?:\.\w{3,5})?/*$")


class Step(Enum):
    SAME = auto()
    # The same URL with one number one higher, or higher by more, or lower.
    ONE_UP = auto()
    UP = auto()
    DOWN = auto()
    # It adds to this page's URL, or has a page number of some kind.
    NUMBERED = auto()
    OTHER = auto()
    OTHER_SITE = auto()


def step_between(current: str, target: str) -> Step:
    (host, path, query), (new_host, new_path, new_query) = _parts(current), _parts(target)
    if host and host != new_host:
        return Step.OTHER_SITE
    if (path, query) == (new_path, new_query):
        return Step.SAME
    if _DATE.search(target):
        return Step.OTHER
    old, new = _NUMBER.split(f"{path}?{query}"), _NUMBER.split(f"{new_path}?{new_query}")
    changes = [(a, b) for a, b in zip(old[1::2], new[1::2], strict=False) if a != b]
    if old[::2] == new[::2] and len(changes) == 1:
        rise = int(changes[0][1]) - int(changes[0][0])
        return Step.ONE_UP if rise == 1 else Step.UP if rise > 0 else Step.DOWN
    added = f"{new_path.removeprefix(path)}?{new_query if new_query != query else ''}"
    if (
        new_path.startswith(path)
        and re.fullmatch(r"\W*(?:[a-z]{0,6}\W?[0-9]{1,4})?\?.*", added)
        and _NUMBER.search(added)
    ):
        return Step.NUMBERED
    return Step.NUMBERED if _PAGE_MARK.search(f"{new_path}?{new_query}") else Step.OTHER


def _parts(url: str) -> tuple[str, str, str]:
    parts = urlsplit(url)
    fields = [
        f"{name}={value}"
        for name, value in sorted(parse_qsl(parts.query))
        if not (len(value) >= 16 and _SESSION.fullmatch(name))
    ]
    return (
        parts.netloc.lower().removeprefix("www."),
        _INDEX_OR_EXTENSION.sub("", parts.path, 1),
        "&".join(fields),
    )
