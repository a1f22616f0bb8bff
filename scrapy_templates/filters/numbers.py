"""Numbers and prices as pages write them."""

import math
import re
from decimal import Decimal

_SIGNS = str.maketrans({"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{RIGHT SINGLE QUOTATION MARK}": "'"})
# Threes, or the twos and then a three of South Asia, with one mark throughout.
_GROUPED = r"(?!0)\d{1,3}(?P<mark>[%s' ])(?:(?:\d{3}(?P=mark))*|(?:\d\d(?P=mark))*)\d{3}"
_NUMBERS = {
    point: re.compile(
        rf"(?P<whole>[-+]?(?:\d*|{_GROUPED % mark}))(?:[{point}](?P<fraction>\d*))?(?P<power>[eE][-+]?\d+)?"
    )
    for point, mark in (".,", ",.")
}
_RAISED_CENTS = re.compile(r"(\D*\d+(?:[., ]\d{3})*) (\d\d)(\D*)")
# The commonest form, which price-parser reads the same way but far more slowly.
_PLAIN_PRICE = re.compile(r"[$£€]?((?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]{1,9})\.[0-9]{2})")
_NEGATIVE_PRICE = re.compile(r"-[^\d\s]{0,3}\d|[^\d\s-]{1,3} ?-\d")


def _readings(text: str, points: str) -> set[Decimal]:
    """What the text is worth with each possible decimal mark."""
    found = set()
    for point in points:
        number = _NUMBERS[point].fullmatch(text.translate(_SIGNS))
        if number and (number["whole"].strip("+-") or number["fraction"]):
            whole = number["whole"].replace(number["mark"] or " ", "")
            found.add(Decimal(f"{whole}.{number['fraction'] or ''}{number['power'] or ''}"))
    if not found:
        raise ValueError("it is not a number")
    return found


def read_int(text: str) -> int:
    if text.isdecimal():
        return int(text)
    number = max(_readings(text, ".,"), key=abs)
    if "e" in text.lower() or number != number.to_integral_value():
        raise ValueError("it is not a whole number")
    return int(format(number.to_integral_value(), "f"))


def read_float(text: str, point: str = ".,") -> float:
    number, *others = _readings(text, point)
    if others:
        raise ValueError('it is ambiguous; name the decimal mark with "float:." or "float:,"')
    if math.isinf(number):
        raise ValueError("it is too large")
    return float(number)


def read_price(text: str, point: str | None = None) -> Decimal:
    if point != "," and (plain := _PLAIN_PRICE.fullmatch(text)):
        return Decimal(plain[1].replace(",", ""))
    from price_parser import Price

    text = text.translate(_SIGNS)
    # price-parser would read 19<sup>99</sup> as 1999, and drops a minus sign.
    if raised := _RAISED_CENTS.fullmatch(text):
        text, point = f"{re.sub('[., ]', '', raised[1])}.{raised[2]}{raised[3]}", "."
    amount: Decimal | None = Price.fromstring(text, decimal_separator=point).amount
    if amount is None:
        raise ValueError("it holds no price")
    return -amount if _NEGATIVE_PRICE.match(text) else amount
