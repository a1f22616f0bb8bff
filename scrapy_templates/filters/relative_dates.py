"""Days that are named by their distance from the present, such as "yesterday"."""

import re
from datetime import datetime
from functools import cache
from typing import Any

from .unreadable import Unreadable

_ANY_MOMENT = datetime(2020, 6, 15, 12)
# "30+ days ago" and "2-3 days ago" name no one day, and dateparser may take a year for a count.
_BOUND = re.compile(r"\d ?\+|[<>]|\d ?[-~/] ?\d|\d{4}")
_PART_OF_A_DATE = re.compile(r"[^\W\d][./-]\d|\d[./-]\w+[./-]")


def read_relative(text: str) -> datetime | None:
    """The moment that a text names by this machine's clock; None if it is no such text."""
    # dateparser is slow to fail, as it tries every language.
    if _BOUND.search(text) or _PART_OF_A_DATE.search(text) or not any(map(str.isalpha, text)):
        return None
    # Zero is the same in both directions, so "0 min" is tried as "1 min".
    trial = re.sub(r"^0+\b(?!:)", "1", text)
    past = _parse(trial, "past")
    if past is None:
        return None
    # With no "ago" or "in", dateparser goes whichever way it is told to prefer.
    future = _parse(trial, "future")
    if future is None or future.date_obj != past.date_obj:
        raise Unreadable("it is a length of time, not a day")
    if past.period not in ("day", "time", "week"):  # "2 weeks ago" is 14 days ago.
        raise Unreadable(f"it names a {past.period}, not a day")
    present = _parse(text, None)
    return present.date_obj if present else None


def read_relative_time(text: str) -> datetime | None:
    """The same for a text such as "2 hours ago"; None for "2 days ago", which names no time."""
    moment = read_relative(text)
    from_noon = _parse(text, "past") if moment else None
    if moment is None or from_noon is None or from_noon.date_obj.time() == _ANY_MOMENT.time():
        return None
    return moment.replace(microsecond=0)


def _parse(text: str, direction: str | None) -> Any:
    try:
        found = _parser(direction).get_date_data(text)
    except (ValueError, OverflowError):  # how dateparser refuses a moment that cannot be
        return None
    return found if found.date_obj else None


@cache
def _parser(direction: str | None) -> Any:
    """A parser that goes by the clock or, given a direction, one with a clock that stands still."""
    from dateparser.date import DateDataParser

    settings: Any = {"PARSERS": ["relative-time"]}
    if direction:
        settings |= {"PREFER_DATES_FROM": direction, "RELATIVE_BASE": _ANY_MOMENT}
    return DateDataParser(settings=settings, try_previous_locales=False)
