"""The number and currency filters, which find their value among words as the price filter does."""

import re
from decimal import Decimal
from itertools import islice

from .amount_values import value_of
from .amounts import Amount, find_amounts
from .appearance import Look, Run
from .marked_text import RAISED_DIGITS, MarkedText, marked_text
from .money_words import CURRENCY
from .numbers import whole_or_float
from .price_choice import choose_price
from .unreadable import Unreadable

_LONGEST = 100_000
_MOST_NUMBERS = 1000
_SPACED_THOUSANDS = re.compile(r"(?<![\w.,])[1-9]\d{0,2}(?: \d{3})+(?!\d)")
# The 2 of "120 m2" belongs to the unit.
_SQUARE_OR_CUBE = re.compile(r"(?i)(\d ?(?:[ckm]?m|ft|м))[23]\b(?![.,]\d)")
_FRACTION_OR_POWER = re.compile(rf"[¼-¾⅐-⅞]|\d\s?[{RAISED_DIGITS}⁻]")
_COUNTED = "views|followers|likes|subscribers|users|people|downloads|plays|members|copies|visitors"
# What follows a number that may or may not be scaled, such as metres or millions.
_MAY_SCALE = re.compile(
    rf"(?i)(?:m|b|(?-i:T)|tn|tr|mn)\b(?![²³/])| ?(?:m|b|mn|mi|l|cr) (?:de|{_COUNTED})\b"
    r"| ?(?:hundreds?|dozens?|thousands|cr|mil{1,2}ions?)\b"
)
# Chinese writes "kilogram" and "kilometre" with the character for a thousand.
_KILO_UNIT = re.compile("千[克米瓦卡焦]")
_THREE_DIGITS_AFTER_A_POINT = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_CURRENCY_ALONE = re.compile(CURRENCY)


def number_of(runs: list[Run], point: str | None = None) -> int | float:
    """The one number in a value."""
    marked = _readable_text(runs)
    # Each of these keeps the text's length, and so the places of its tags.
    text = _SQUARE_OR_CUBE.sub(r"\1²", marked.text)
    text = _SPACED_THOUSANDS.sub(lambda number: number[0].replace(" ", "'"), text)
    text = _KILO_UNIT.sub("公斤", text)
    amounts = list(islice(find_amounts(MarkedText(text, marked.seams)), 2))
    if len(amounts) != 1:
        raise Unreadable("it holds several numbers" if amounts else "it holds no number")
    [amount] = amounts
    if "\N{ARABIC DECIMAL SEPARATOR}" in "".join(run.text for run in runs):
        point = "."
    return whole_or_float(_value(amount, text, point))


def _value(amount: Amount, text: str, point: str | None) -> Decimal:
    if amount.power < 0:  # The number in "50 cents" is 50.
        amount.power = 0
    has_raised_cents = amount.cents and amount.currency
    if not has_raised_cents and _FRACTION_OR_POWER.search(text):
        raise Unreadable("it has a fraction or raised digits")
    if not amount.power and (word := _MAY_SCALE.match(text, amount.end)):
        raise Unreadable(f'"{word[0].split()[0]}" may or may not scale it')
    # A price seldom has three decimals, but a weight or a rating may.
    if point is None and not amount.currency and _THREE_DIGITS_AFTER_A_POINT.fullmatch(amount.digits):
        raise Unreadable('it is ambiguous; name the decimal mark with "number:." or "number:,"')
    return value_of(amount, point, "number")


def currency_of(runs: list[Run]) -> str:
    """The currency of the amount that the price filter takes, or one that stands with no amount."""
    marked = _readable_text(runs)
    amounts = list(islice(find_amounts(marked), _MOST_NUMBERS))
    currencies = {amount.currency for amount in amounts} - {"", "ft"}
    if len(currencies) > 1:
        currencies = {choose_price(runs).currency} - {""}
    elif not currencies:
        # Away from an amount, "TOP" and "real" are words. A symbol is not.
        text = marked.text.strip(" \n.()")
        for found in _CURRENCY_ALONE.findall(text):
            if found == text or not found[-1].isalpha():
                currencies.add(found)
    if len(currencies) != 1:
        raise Unreadable("it holds several currencies" if currencies else "it holds no currency")
    return currencies.pop()


def _readable_text(runs: list[Run]) -> MarkedText:
    """The text that is neither hidden nor struck out or, if that has no digit, all of it."""
    if sum(len(run.text) for run in runs) > _LONGEST:
        raise Unreadable(f"it is longer than {_LONGEST:,} characters")
    marked = marked_text(runs, Look.UNSEEN | Look.STRUCK)
    return marked if re.search(r"\d", marked.text) else marked_text(runs)
