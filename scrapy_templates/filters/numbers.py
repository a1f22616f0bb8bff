"""A number as pages write it, with nothing around it."""

import math
import re
from decimal import Decimal

from .characters import MINUS, plain_characters
from .unreadable import Unreadable

Number = int | float | Decimal

# Below the lowest limit that Python can be given for turning text into an int.
_LONGEST = 600
# Threes, or the twos and then a three of South Asia, with one mark throughout.
_GROUPED = r"(?!0)\d{1,3}(?P<mark>[%s' ])(?:(?:\d{3}(?P=mark))*|(?:\d\d(?P=mark))*)\d{3}"
_NUMBERS = {
    point: re.compile(
        rf"(?P<whole>[-+]?(?:\d*|{_GROUPED % mark}))(?:[{point}](?P<fraction>\d*))?"
        rf"(?P<power>[eE][-+]?\d{{1,6}})?"
    )
    for point, mark in (".,", ",.")
}
_PLAIN_FLOAT = re.compile(r"[0-9]{1,15}(?:\.[0-9]{1,2})?")


def value_with(point: str, text: str) -> Decimal | None:
    """What a text of plain characters is worth with this decimal mark; None if it is then no number."""
    number = _NUMBERS[point].fullmatch(text)
    if number is None or not (number["whole"].strip("+-") or number["fraction"]):
        return None
    whole = number["whole"].replace(number["mark"] or " ", "")
    return Decimal(f"{whole}.{number['fraction'] or ''}{number['power'] or ''}")


def _readings(text: str, points: str) -> set[Decimal]:
    """What the text is worth with each possible decimal mark."""
    if len(text) > _LONGEST:
        raise Unreadable("it is too long to be a number")
    if "\N{ARABIC DECIMAL SEPARATOR}" in text:
        points = "."
    text = plain_characters(text).replace(MINUS, "-").strip()
    found = {value for point in points if (value := value_with(point, text)) is not None}
    if not found:
        raise Unreadable("it is not a number")
    return found


def read_int(text: str) -> int:
    if text.isdecimal() and len(text) <= _LONGEST:
        return int(text)
    number = max(_readings(text, ".,"), key=Decimal.copy_abs)
    if "e" in text.lower():
        raise Unreadable("it is not a whole number")
    return int_of_number(number)


def read_float(text: str, point: str = ".,") -> float:
    if point != "," and _PLAIN_FLOAT.fullmatch(text):
        return float(text)
    number, *others = _readings(text, point)
    if others:
        raise Unreadable('it is ambiguous; name the decimal mark with "float:." or "float:,"')
    return float_of_number(number)


def decimal_of_number(number: Number) -> Decimal:
    """A number that needs no reading, such as one from JSON."""
    value = Decimal(str(getattr(number, "written", number)))
    if not value.is_finite():
        raise Unreadable("it is not a number")
    return value


def int_of_number(number: Number) -> int:
    value = decimal_of_number(number)
    if value != value.to_integral_value():
        raise Unreadable("it is not a whole number")
    return int(value)


def float_of_number(number: Number) -> float:
    value = float(decimal_of_number(number))
    if math.isinf(value):
        raise Unreadable("it is too large")
    return value


def whole_or_float(number: Number) -> int | float:
    value = decimal_of_number(number)
    as_float = float_of_number(value)  # This refuses 1e999999, whose int would be slow to make.
    return int(value) if value == value.to_integral_value() else as_float
