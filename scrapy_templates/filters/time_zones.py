"""The time zone that a text names, by its offset, its abbreviation or its place."""

import re
from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from .unreadable import Unreadable

_ABBREVIATIONS = {
    -10: "HST",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "MDT",
    -5: "EST CDT",
    -4: "EDT",
    -3: "BRT",
    0: "Z UT UTC GMT WET",
    1: "CET MEZ BST WEST WAT",
    2: "CEST MESZ EET SAST",
    3: "EEST MSK МСК EAT",
    5: "PKT",
    7: "WIB ICT",
    8: "HKT SGT AWST PHT",
    9: "JST KST",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_HOURS = {name: hours for hours, names in _ABBREVIATIONS.items() for name in names.split()}
# These follow the clocks through summer time.
_PLACES = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}
_AREAS = "Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific"
_PLACE = rf"(?:{_AREAS})(?:/[A-Za-z_-]+)+"

OFFSET = r"(?P<sign>[-+])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?(?![\d:])"
_IN_ANY_CASE = "(?i:utc|gmt|z|[ecmp][sd]t|ces?t|[bij]st|msk|мск)"
_NAME_AT_START = re.compile(rf",? ?[(\[]?(?P<name>{_PLACE}|[A-ZМСК]{{1,5}}|{_IN_ANY_CASE})(?![^\W\d])[)\]]?")
# Away from the time, only names that are no everyday words count.
_NAME_ANYWHERE = re.compile(
    rf"[(\[]?\b(?P<name>{_PLACE}|UTC|GMT|MSK|CET|EET|MES?Z|[A-Z]{{1,2}}[SD]T)(?![^\W\d])[)\]]?"
)
_OFFSET_AFTER_A_NAME = re.compile(rf" ?{OFFSET}\)?")
_IN_WORDS = re.compile(r"\b(?:Eastern|Central|Mountain|Pacific)\b|(?<=\w)(?<![Ll]ocal) [Tt]ime\b")
_NO_ZONES = frozenset(
    "JAN FEB MAR APR MAY JUN JUL AUG SEP SEPT OCT NOV DEC MARCH APRIL JUNE JULY "  # noqa: SIM905
    "MON TUE WED THU FRI SAT SUN ON BY H HRS".split()
)


def zone_of_offset(offset: re.Match[str]) -> tzinfo:
    """The zone of a match of ``OFFSET``."""
    hours, minutes = int(offset["hours"]), int(offset["minutes"] or 0)
    if hours > 14 or minutes not in (0, 30, 45):
        raise Unreadable("its offset is that of no time zone")
    length = timedelta(hours=hours, minutes=minutes)
    return timezone(-length if offset["sign"] == "-" else length)


def take_named_zone(before: str, after: str) -> tuple[tzinfo | None, str]:
    """The zone that is named in the texts before and after a time, and those texts without it."""
    named = _NAME_AT_START.match(after)
    if named and named["name"] not in _NO_ZONES:
        text = after
    else:
        text, before = f"{before} {after}", ""
        named = _NAME_ANYWHERE.search(text)
    if named is None:
        if _IN_WORDS.search(after):
            raise Unreadable("its time zone is written in words")
        return None, text

    name, end = named["name"], named.end()
    offset = _OFFSET_AFTER_A_NAME.match(text, end) if name.upper() in ("UTC", "GMT") else None
    zone = zone_of_offset(offset) if offset else _zone_named(name)
    return zone, f"{before} {text[: named.start()]} {text[offset.end() if offset else end :]}"


def _zone_named(name: str) -> tzinfo:
    if name.upper() in _HOURS:
        return timezone(timedelta(hours=_HOURS[name.upper()]))
    if name not in _PLACES and "/" not in name:
        raise Unreadable(f'"{name}" names no one time zone')
    try:
        return ZoneInfo(_PLACES.get(name, name))
    except (KeyError, ValueError, OSError):
        raise Unreadable(f'this machine does not know the time zone "{name}"') from None
