"""Dates as pages write them, with no guessing between day and month."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .characters import plain_characters
from .month_names import Months, is_language, months_named, words_of
from .relative_dates import read_relative
from .unreadable import Unreadable
from .years import ERAS, OTHER_CALENDAR, gregorian_year

ORDERS = ("dmy", "mdy", "ymd")
LONGEST = 200
_ISO = re.compile(r"(?:19|20)[0-9]{2}-[0-9]{2}-[0-9]{2}(?=(?:T[0-9:.]{5,18}(?:Z|[-+][0-9:]{2,5})?)?\Z)")
_TIMESTAMP = re.compile(r"(1\d{9})(?:\d{3}|\d{6}|\.\d+)?")
_COMPACT = re.compile(r"(\d{8})(?:T?\d{4}(?:\d\d)?(?:Z|[-+]\d{4})?)?")
_HALF_DAY = r" ?(?i:[ap]\.?m\b\.?)"
_TIME = re.compile(
    rf"(?:(?<=\d)T|(?<=\d{{4}}):|(?<![\d:]))"
    rf"(?:\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?!\d)(?:{_HALF_DAY})?"
    rf"|(?<![./-])\d\d?(?:\.\d\d)?(?:{_HALF_DAY}| Uhr)"
    r"|\d\d?h\d\d\b|(?<=\bat )\d\d?\.\d\d(?:\.\d\d)?(?![.\d]))"
    r"(?: ?(?:Z|UTC|GMT|[A-Z]{1,3}[SDE]T)\b)?(?: ?[-+]\d\d:?\d\d\b(?!:))?"
)
_IN_DIGITS = re.compile(r"(?<!\d)(?<!\d[.:])(\d{1,4}) ?([-/.]) ?(\d\d?) ?\2 ?(\d{1,4})(?!\d|\.\d)")
_SPACED_DIGITS = re.compile(r"\D*?(\d{1,4})( )(\d\d?) (\d{1,4})\D*")
_EAST_ASIAN = re.compile(
    rf"(?P<era>{'|'.join(ERAS)})? ?(?<!\d)(?P<y>\d{{1,4}}|元) ?[年년] ?"
    r"(?P<m>\d\d?) ?[月월] ?(?P<d>\d\d?)(?!\d) ?[日号號일]?"
)
_VIETNAMESE = re.compile(
    r"(?<!\d)(?P<d>\d\d?),? (?:tháng|thg) ?(?P<m>\d\d?),? (?:năm )?(?P<y>\d{4})(?!\d)", re.I
)
_ERA_BEFORE = re.compile(rf"(?:\b[RHS]|{'|'.join(ERAS)})\.? ?\Z")
_NUMBER = re.compile(r"\d+")
# Endings of ordinals, and words such as "of" and "year", that stand between the parts of a date.
_FILLERS = frozenset(
    words_of("st nd rd th of the day de del d di er re e o º ° ste den го е ого г m gada ж թ พ ค ศ")
)
_LONGEST_MONTH_NAME = 3
_TO = r"(?:[-—~/&]|\b(?:to|and|or|until|bis|und|au|et|al|a|y|по|до)\b|至|到)"
_RANGE_BEFORE = re.compile(rf"(?<!\d)\d\d?[./]? ?{_TO} ?\Z")
_RANGE_AFTER = re.compile(rf"\.? ?{_TO} ?(?P<before>\D*)\d\d?(?!\d)(?P<after>\D*)")
_DAY_BEFORE = re.compile(r"(?<!\d)\d\d?(?!\d)\D{0,18}\Z")
_WORD_AFTER = re.compile(r" ?(?!at\b)[^\W\d]{2}|[.,]\d")


class _Written(NamedTuple):
    """A date's place in the text, and its digits by "d", "m" and "y" in each order that it may have."""

    start: int
    end: int
    readings: dict[str, dict[str, str]]
    has_month_name: bool = False


class Hints(NamedTuple):
    """What the filter's argument says about the site's dates."""

    order: str | None = None
    language: str | None = None


@lru_cache(maxsize=64)
def read_hints(argument: str) -> Hints:
    """Read an argument such as "dmy", "pl" or "dmy,pl"."""
    hints = Hints()
    for word in argument.replace(",", " ").split() or [""]:
        if word in ORDERS and not hints.order:
            hints = hints._replace(order=word)
        elif is_language(word) and not hints.language:
            hints = hints._replace(language=word)
        else:
            raise ValueError(
                'expected "dmy" or "mdy" or "ymd", a language such as "pl", or both, as in "dmy,pl"'
            )
    return hints


def read_date(text: str, argument: str | None = None) -> date:
    """The one day that a text names."""
    if iso := _ISO.match(text):
        with suppress(ValueError):  # the rules below name the cause
            return date.fromisoformat(iso[0])
    if len(text) > LONGEST:
        raise Unreadable("it is too long to be a date")
    plain = plain_characters(text).strip()
    if timestamp := _TIMESTAMP.fullmatch(plain):
        return date.fromtimestamp(int(timestamp[1]))
    without_time = " ".join(_TIME.sub(" ", plain).split())
    if written := _find_dates(without_time, read_hints(argument) if argument else Hints()):
        return _only_day(written, without_time, text)
    if moment := read_relative(plain):
        return moment.date()
    raise Unreadable("it is not a whole date")


def _find_dates(text: str, hints: Hints) -> list[_Written]:
    order = hints.order
    if compact := _COMPACT.fullmatch(text):
        return [_compact(compact[1], order)]
    found = list(_with_labelled_parts(text))
    in_digits = list(_in_digits(text, order))
    blanked = _IN_DIGITS.sub(lambda digits: "#" * len(digits[0]), text)
    found = found or list(_with_month_names(blanked, hints))
    # Beside a date with a whole year, 10.10.30 is a time.
    if any(map(_has_full_year, found + in_digits)):
        return found + [written for written in in_digits if not _could_be_time(written, text)]
    return found + in_digits


def _has_full_year(written: _Written) -> bool:
    return any(len(parts["y"]) == 4 for parts in written.readings.values())


def _could_be_time(written: _Written, text: str) -> bool:
    return not _has_full_year(written) and "." in text[written.start : written.end]


def _compact(digits: str, order: str | None) -> _Written:
    if digits[:2] in ("19", "20") and digits[4:6] <= "12":
        return _Written(0, 0, _by_order((digits[:4], digits[4:6], digits[6:]), order))
    if order not in ("dmy", "mdy"):
        raise Unreadable("it is not a whole date")
    return _Written(0, 0, _by_order((digits[:2], digits[2:4], digits[4:]), order))


def _by_order(parts: tuple[str, ...], order: str | None) -> dict[str, dict[str, str]]:
    orders = ["ymd"] if len(parts[0]) == 4 else [order] if order else ["dmy", "mdy"]
    return {each: dict(zip(each, parts, strict=True)) for each in orders}


def _in_digits(text: str, order: str | None) -> Iterator[_Written]:
    matches = list(_IN_DIGITS.finditer(text))
    spaced = _SPACED_DIGITS.fullmatch(text)
    if spaced and (order or 4 in (len(spaced[1]), len(spaced[4]))):
        matches.append(spaced)
    for digits in matches:
        if len(digits[1]) < 4 and len(digits[4]) < 4 and _ERA_BEFORE.search(text, 0, digits.start(1)):
            raise Unreadable(OTHER_CALENDAR)
        yield _Written(digits.start(1), digits.end(4), _by_order(digits.group(1, 3, 4), order))


def _with_labelled_parts(text: str) -> Iterator[_Written]:
    """Dates in which a word says what each number is, as in 2020年3月4日."""
    for found in _EAST_ASIAN.finditer(text):
        year = found["y"].replace("元", "1")
        if found["era"]:
            year = str(ERAS[found["era"]] + int(year))
        elif len(year) < 4:
            raise Unreadable(OTHER_CALENDAR)
        yield _Written(*found.span(), {"ymd": {"y": year, "m": found["m"], "d": found["d"]}})
    for found in _VIETNAMESE.finditer(text):
        yield _Written(*found.span(), {"dmy": found.groupdict()})


def _with_month_names(text: str, hints: Hints) -> Iterator[_Written]:
    """Dates made of two numbers and a month's name, which is between, before or after them."""
    order, taken_up_to = hints.order, 0
    for first, second in pairwise(_NUMBER.finditer(text)):
        lengths = sorted([len(first[0]), len(second[0])])
        if first.start() < taken_up_to or lengths[0] > 2 or lengths[1] not in (2, 4):
            continue
        between = text[first.end() : second.start()]
        year_is_first = len(first[0]) == 4
        if months := _months_between(words_of(between)):
            year_is_first = year_is_first or (order == "ymd" and lengths[1] == 2)
            is_year = lengths[1] == 4 or _short_year_stands_alone(text, between, second.end())
        elif _FILLERS.issuperset(words_of(between)):
            beside = text[second.end() :] if year_is_first else text[: first.start()]
            months = _months_beside(beside, is_after=year_is_first)
            is_year = lengths[1] == 4 or _is_short_year_after_day(text, first, second, order)
        else:
            continue
        if months and is_year:
            year, day = (first[0], second[0]) if year_is_first else (second[0], first[0])
            parts = {"y": year, "m": str(_one_month(months, hints.language)), "d": day}
            taken_up_to = second.end()
            yield _Written(first.start(), second.end(), {"": parts}, has_month_name=True)


def _one_month(months: Months, language: str | None) -> int:
    if language in months:
        return months[language]
    if len(set(months.values())) > 1:
        choices = " or ".join(f'"date:{code}"' for code in months)
        raise Unreadable(f"languages disagree on which month it names; name the language with {choices}")
    return min(months.values())


def _months_between(words: list[str]) -> Months:
    """The months named by these words, leaving out fillers at either end."""
    for start in range(len(words)):
        for end in range(len(words), start, -1):
            name, rest = words[start:end], words[:start] + words[end:]
            if not _FILLERS.issuperset(rest) or (len(name) == 1 and name[0] in _FILLERS):
                continue
            if months := months_named(name, may_be_roman=True):
                return months
    return {}


def _months_beside(text: str, is_after: bool) -> Months:
    """The months named by the words that start a text after a date, or end one before it."""
    stretches = _NUMBER.split(text)
    words = words_of(stretches[0] if is_after else stretches[-1].removesuffix("the "))
    for length in range(_LONGEST_MONTH_NAME, 0, -1):
        if months := months_named(words[:length] if is_after else words[-length:]):
            return months
    return {}


def _short_year_stands_alone(text: str, between: str, end: int) -> bool:
    """False for the 14 of "12 May - 14" and of "12 May, 14 comments"."""
    ends_in_dash = between.rstrip()[-1:] in "-—~" and not between.startswith("-")
    return "'" in between or not (ends_in_dash or _WORD_AFTER.match(text, end))


def _is_short_year_after_day(text: str, day: re.Match[str], year: re.Match[str], order: str | None) -> bool:
    """True for "May 12 '14", "May-12-14" and "May 12, 98", but not for "May 12-14"."""
    between = text[day.end() : year.start()]
    if "'" in between or (between in "-/." and text[: day.start()].endswith(between)):
        return True
    is_likely_year = order == "mdy" or int(year[0]) > 31
    return is_likely_year and between.endswith(" ") and _short_year_stands_alone(text, between, year.end())


def _only_day(dates: list[_Written], text: str, original: str) -> date:
    days = {_day_of(written, original) for written in dates}
    first, last = min(written.start for written in dates), max(written.end for written in dates)
    before = _DAY_BEFORE if dates[0].has_month_name else _RANGE_BEFORE
    if len(days) > 1 or before.search(text, 0, first) or _starts_range(text, last):
        raise Unreadable("it may name more than one day")
    return days.pop()


def _starts_range(text: str, end: int) -> bool:
    """Whether a date goes on with "-14" or "to 14 May", and not with "- 14 comments"."""
    rest = _RANGE_AFTER.match(text, end)
    if rest is None:
        return False
    if rest["before"]:
        return bool(months_named(words_of(rest["before"])))
    return not re.match(r" [^\W\d]{2}", rest["after"]) or bool(_months_beside(rest["after"], is_after=True))


def _day_of(written: _Written, text: str) -> date:
    days = set()
    for parts in written.readings.values():
        year = gregorian_year(parts["y"], text, written.has_month_name)
        if year is not None:
            with suppress(ValueError):  # there is no such day
                days.add(date(year, int(parts["m"]), int(parts["d"])))
    if len(days) > 1:
        raise Unreadable('it is ambiguous; name the order with "date:dmy" or "date:mdy"')
    if not days:
        orders = " or ".join(written.readings)
        raise Unreadable(f"there is no such day in the order {orders}" if orders else "there is no such day")
    return days.pop()
