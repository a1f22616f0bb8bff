"""Turns a written year into a Gregorian one, or refuses it."""

import re

from .unreadable import Unreadable

# The year before each era's first: those of Japan, and the calendar of Taiwan.
ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "明治": 1867, "民國": 1911, "民国": 1911}
_BUDDHIST_OFFSET = 543
_BUDDHIST = range(2400, 2700)
_HIJRI_OR_PERSIAN = range(1300, 1500)
_HEBREW = range(5600, 5900)
_NEPALI = range(2050, 2150)
_THAI_SCRIPT = re.compile("[\u0e00-\u0e7f]")
_ARABIC_SCRIPT = re.compile("[\u0600-\u06ff]")
_DEVANAGARI = re.compile("[\u0900-\u097f]")
_OTHER_ERA = re.compile(r"\d ?(?:BCE?|B\.C\.|AH|A\.H\.|BS|B\.S\.|v\. ?Chr)(?!\w)")
OTHER_CALENDAR = "its year may not be Gregorian"


def gregorian_year(year: str, text: str, has_month_name: bool) -> int | None:
    """The year that these digits mean in this text; None if they are no year."""
    number = int(year)
    if len(year) not in (2, 4) or (len(year) == 4 and number < 1000):
        return None
    is_thai, is_arabic = _THAI_SCRIPT.search(text), _ARABIC_SCRIPT.search(text)
    if _OTHER_ERA.search(text) or (len(year) == 2 and (is_thai or (is_arabic and not has_month_name))):
        raise Unreadable(OTHER_CALENDAR)
    if len(year) == 2:
        return number + (1900 if number >= 69 else 2000)
    if number in _BUDDHIST and is_thai:
        return number - _BUDDHIST_OFFSET
    is_hijri = number in _HIJRI_OR_PERSIAN and (is_arabic or not has_month_name)
    is_nepali = number in _NEPALI and _DEVANAGARI.search(text)
    if is_hijri or is_nepali or number in _BUDDHIST or number in _HEBREW:
        raise Unreadable(OTHER_CALENDAR)
    return number
