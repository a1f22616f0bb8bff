"""The datetime filter: one time of day with its zone, and the day that the rest of the text names."""

import re
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal

from .characters import MINUS, plain_characters
from .dates import LONGEST, read_date
from .relative_dates import read_relative_time
from .time_zones import OFFSET, take_named_zone, zone_of_offset
from .unreadable import Unreadable

_TIMESTAMP = re.compile(r"(?P<seconds>1\d{9})(?:(?P<fraction>\d{3}|\d{6})|\.(?P<decimals>\d+))?")
_COMPACT = re.compile(r"^(\d{8})T?(\d\d)(\d\d)(\d\d)?(?=$|Z|[-+.]\d)")
_NOON = re.compile(r"(?i)(?:\b12(?::00)? ?|\b)noon\b")
_MORNING = r"(?i:a\.? ?m\b\.?)|午前|上午|早上|凌晨|오전|ص\b|صباح\w*|π\.μ\.|SA\b"
_AFTERNOON = r"(?i:p\.? ?m\b\.?)|午後|下午|오후|م\b|مساء\w*|μ\.μ\.|CH\b"
_HALF_DAY = rf" ?(?:{_MORNING}|{_AFTERNOON})"
_BEFORE_A_DOTTED_TIME = "|".join(
    rf"(?<=\b{word} )" for word in ("at", "um", "om", "kl", r"kl\.", "klo", "ore")
)
# Each has the groups "hour", "minute" and "second". An earlier form wins where two overlap.
_FORMS = [
    re.compile(form)
    for form in (
        r"(?:(?<=\d)T|(?<=\d{4}):|(?<![\d:+]))"
        r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+|,\d+(?![ ./-]\w))?))?(?![\d:]\d|\d)",
        r"(?<!\d)(?P<hour>\d\d?) ?[時时点點시](?![間间간])(?: ?(?P<minute>\d\d?) ?[分분])?"
        r"(?: ?(?P<second>\d\d?) ?[秒초])?(?! ?[半반]|\d)",
        r"(?<![\w:.])(?P<hour>\d\d?)(?:h| h (?=\d\d\b))(?P<minute>\d\d)(?:m(?P<second>\d\d)s)?\b",
        rf"(?:{_BEFORE_A_DOTTED_TIME})(?P<hour>\d\d?)\.(?P<minute>\d\d)(?:\.(?P<second>\d\d))?(?!\.?\d)",
        r"(?<![\w:./])(?P<hour>\d\d?)(?:\.(?P<minute>\d\d)(?:\.(?P<second>\d\d))?)?"
        r"(?= ?(?i:[ap]\.? ?m|uhr|uur)\b)",
        r"(?<=\b[àa] )(?P<hour>\d\d?) ?h\b(?P<minute>)(?P<second>)",
    )
]
_HALF_DAY_AFTER = re.compile(_HALF_DAY)
_HALF_DAY_BEFORE = re.compile(r"(午前|上午|早上|凌晨|오전|午後|下午|오후|\b[AP]M) ?\Z")
_CLOCK_WORD = re.compile(r" ?(?:Uhr|uur|hrs|hs|h)\b\.?")
# Words that move an hour to the other half of the day, in ways that are not read.
_PART_OF_THE_DAY = re.compile(
    r"(?i)\b(?:afternoon|evening|(?:to|mid)?night|abends?|nachm\w*|nachts?|soir|après-midi|tarde|noche"
    r"|noite|sera|pomeriggio|вечера|дня|ночи|chiều|tối|sore|malam|p\.? ?m|ös|öğleden|akşam|gece)\b"
    r"|晚|夜|中午|저녁|밤|शाम|रात|दोपहर|अपराह्न"
)
_OFFSET = re.compile(rf"(?P<gap> ?){OFFSET}")
_ZONE_IN_BRACKETS = re.compile(r"\([^()\d]*\)|\[[^\[\]\d]*\]")
_TO = r" ?(?:[-—~]|\b(?:to|until|bis|and|or)\b) ?"
_HOUR_BEFORE = re.compile(rf"(?<![\d/.-])\d\d?(?:\.\d\d)?{_TO}\Z")
_HOUR_AFTER = re.compile(rf"{_TO}\d\d?(?:\.\d\d)?(?!\d)")
_EITHER_HALF = "its words may put the hour in either half of the day"
_SEVERAL = "it may name more than one time"


def read_datetime(text: str, argument: str | None = None) -> datetime:
    """The one moment that a text names. It is aware if the text has a zone."""
    if len(text) > LONGEST:
        raise Unreadable("it is too long to be a date")
    text = plain_characters(text).replace(MINUS, "-").strip()
    if timestamp := _TIMESTAMP.fullmatch(text):
        moment = datetime.fromtimestamp(int(timestamp["seconds"]), timezone.utc)
        return moment + _seconds(f"0.{timestamp['fraction'] or timestamp['decimals'] or 0}")
    text = _COMPACT.sub(lambda parts: f"{parts[1]}T{parts[2]}:{parts[3]}:{parts[4] or '00'}", text)
    text = _NOON.sub("12:00 pm", text)

    clock = _find_time(text)
    if clock is None:
        if relative := read_relative_time(text):
            return relative
        raise Unreadable('it has no time; for a day alone, use "date"')
    before, after = text[: clock.start()], text[clock.end() :]
    hour, before, after = _take_half_day(int(clock["hour"]), before, after)
    zone, after = _take_offset(clock, after)
    _check_is_no_range(before, after, argument)
    if zone is None:
        zone, rest = take_named_zone(before, after)
    else:
        rest = f"{before} {after}"
    if _find_time(rest):
        raise Unreadable(_SEVERAL)

    minute, seconds = int(clock["minute"] or 0), _seconds(clock["second"] or "0")
    is_end_of_day = hour == 24 and not minute and not seconds
    if (hour > 23 and not is_end_of_day) or minute > 59 or seconds.seconds > 59:
        raise Unreadable("there is no such time")
    start_of_day = datetime.combine(_read_day(rest, argument), time(), zone)
    try:
        return start_of_day + timedelta(hours=hour, minutes=minute) + seconds
    except OverflowError:
        raise Unreadable("there is no such day") from None


def _find_time(text: str) -> re.Match[str] | None:
    for form in _FORMS:
        if clock := form.search(text):
            return clock
    return None


def _seconds(digits: str) -> timedelta:
    return timedelta(microseconds=int(Decimal(digits.replace(",", ".")[:12]) * 1_000_000))


def _take_half_day(hour: int, before: str, after: str) -> tuple[int, str, str]:
    """The hour from 0 to 24, and the texts around the time without "pm" or the like."""
    half_day = ""
    if word := _CLOCK_WORD.match(after):
        after = after[word.end() :]
    elif word := _HALF_DAY_BEFORE.search(before):
        half_day, before = word[1], before[: word.start()]
    elif re.match(r" am \d\d?\.", after):  # This "am" may be German for "on".
        if hour == 12:
            raise Unreadable(_EITHER_HALF)
    elif word := _HALF_DAY_AFTER.match(after):
        half_day, after = word[0].strip(), after[word.end() :]

    if not half_day:
        if 0 < hour <= 12 and _PART_OF_THE_DAY.search(f"{before} {after}"):
            raise Unreadable(_EITHER_HALF)
        return hour, before, after
    is_morning = re.fullmatch(_MORNING, half_day)
    if is_morning and hour > 12:
        raise Unreadable("there is no such time")
    if hour == 12 and half_day in ("午前", "午後", "上午"):  # Each is written for both noon and midnight.
        raise Unreadable(_EITHER_HALF)
    if hour <= 12:
        hour = hour % 12 + (0 if is_morning else 12)
    return hour, before, after


def _take_offset(clock: re.Match[str], after: str) -> tuple[tzinfo | None, str]:
    """The zone of an offset that follows the time, and the text after that."""
    offset = _OFFSET.match(after)
    if offset is None:
        return None, after
    is_by_machine = clock[0].startswith("T") or clock["second"]
    stands_apart = offset["gap"] and offset["minutes"]
    if offset["sign"] == "-" and not (is_by_machine or stands_apart):
        return None, after  # "10:30-11:30" is a range.
    return zone_of_offset(offset), _ZONE_IN_BRACKETS.sub("", after[offset.end() :])


def _check_is_no_range(before: str, after: str, argument: str | None) -> None:
    """Refuse "10-11 am" and "10:30 to 12". The number beside the dash may also be a part of the date."""
    for hour, rest in (
        (_HOUR_BEFORE.search(before), f"{_HOUR_BEFORE.sub('', before)} {after}"),
        (_HOUR_AFTER.match(after), f"{before} {_HOUR_AFTER.sub('', after, count=1)}"),
    ):
        if hour and _names_a_day(rest, argument):
            raise Unreadable(_SEVERAL)


def _names_a_day(text: str, argument: str | None) -> bool:
    try:
        _read_day(text, argument)
    except Unreadable:
        return False
    return True


def _read_day(text: str, argument: str | None) -> date:
    try:
        return read_date(" ".join(text.split()).strip(" ,-|@"), argument)
    except Unreadable as error:
        raise Unreadable(str(error).replace('"date:', '"datetime:')) from None
