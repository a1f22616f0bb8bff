"""Tells a calendar's "next month" from a list's next page. A calendar never ends."""

import re
from urllib.parse import parse_qsl, urlsplit

from ..anchors import Anchor
from .urls import has_page_mark
from .words import Meaning, meaning_of

_NEXT_PERIOD = re.compile(
    r"(?:next|following|nächste[rsn]?|volgende|próxim[oa]|prossim[oa]|siguiente|następny|nästa|следующ\w+)"
    r"[\s_-]*(?:month|week|year|monat|woche|jahr|maand|jaar|m[eê]se?|semana|año|miesiąc|månad|месяц|год)\b"
    r"|\b(?:mois|semaine|année|m[eê]se?|semana|año)\s+(?:suivant|prochain|siguiente|seguinte|successiv)"
    r"|[次翌来]の?月|下个?個?月|다음\s?달",
    re.IGNORECASE,
)
_CALENDAR = re.compile(r"[ck]alend[ae]r|date-?picker", re.IGNORECASE)
_MONTH_KEY = re.compile(r"(?:\w*[_\[-]|cal)?(?:month|monat|mois|mese?|maand|ym|week)\]?", re.IGNORECASE)
_MONTH = r"(?:19|20)[0-9]{2}[/-](?:0?[1-9]|1[0-2])"
_MONTH_VALUE = re.compile(rf"{_MONTH}|(?:19|20)[0-9]{{2}}-[01][0-9]-01")
_PACKED_MONTH = re.compile(r"(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])")
_MONTH_AT_END = re.compile(rf"/{_MONTH}/?$")


def turns_a_calendar(anchor: Anchor, url: str | None) -> bool:
    """Whether a link or button that looks like a pager's leads to another month, week or year."""
    if _NEXT_PERIOD.search(f"{anchor.text} {' '.join(anchor.captions)}"):
        return True
    if url and has_page_mark(url) and not _changes_month_only(anchor.page.url or "", url):
        return False
    for tag in (anchor.attributes, *anchor.wrappers):
        names = f"{tag.get('class', '')} {tag.get('id', '')}"
        if _CALENDAR.search(names) or _NEXT_PERIOD.search(names):
            return True
    # A blog's "Older posts" may lead to the month before.
    is_older = meaning_of(anchor.text) is Meaning.OLDER
    return url is not None and not is_older and _changes_month_only(anchor.page.url or "", url)


def _changes_month_only(current: str, target: str) -> bool:
    """Whether the target names another month than the current URL does, and no other page number."""
    old, new = urlsplit(current), urlsplit(target)
    changed = set(parse_qsl(new.query)) - set(parse_qsl(old.query)) if new.query else set()
    if any(has_page_mark(f"{key}={value}") and not _MONTH_VALUE.fullmatch(value) for key, value in changed):
        return False
    for key, value in changed:
        is_packed = key.lower() in ("m", "date", "cal") and _PACKED_MONTH.fullmatch(value)
        if is_packed or _MONTH_KEY.fullmatch(key) or _MONTH_VALUE.fullmatch(value):
            return True
    return old.path.rstrip("/") != new.path.rstrip("/") and bool(_MONTH_AT_END.search(new.path))
