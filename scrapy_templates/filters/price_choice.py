"""Chooses the price among the amounts in a value. docs/filters.md states the rule."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import islice, pairwise

from .amount_values import value_of
from .amounts import Amount, find_amounts, word_follows
from .appearance import Look, Run
from .characters import plain_characters
from .marked_text import MarkedText, marked_text
from .money_words import ALSO_WORDS, FREE, LETTER, MEASURES, whole_word
from .unreadable import Unreadable

_MOST_NUMBERS = 1000
_REACH = 24

_RANGE_WORDS = whole_word(["to", "and", "bis", "à", "a", "al", "tot", "till", "do", "до", "至", "到"])
_RANGE = re.compile(rf"\s?(?:[-—~]|{_RANGE_WORDS})\s?")
_FROM = whole_word(["from", "between", "price", "von", "ab", "de", "da", "desde", "van", "od", "от"])
_RANGE_MAY_START = re.compile(rf"(?:^|[:(\n]|{_FROM})\s?\Z")
_FORMER_WORDS = "was|rrp|msrp|list price|regular price|original price|old price|uvp|statt|antes|avant|save"
_FORMER_LABEL = re.compile(rf"{whole_word(_FORMER_WORDS.split('|'))}[:.]?\s?\Z")
_OFF = re.compile(rf"\s?{whole_word(['off', 'rabatt'])}")
_CURRENT_WORDS = "now|now only|sale|sale price|our price|jetzt|nur|ahora|agora|maintenant"
_CURRENT_LABEL = re.compile(rf"{whole_word(_CURRENT_WORDS.split('|'))}:?\s?\Z")
_MEASURE = re.compile(rf"\s?(?i:{MEASURES}|stars?|out of)\b|[\"°″]")
# What makes a bare number a part of a name, a time, a date or a fraction.
_JOINED_BEFORE = re.compile(rf"(?:{LETTER}-?|#|\d[:/-])\Z")
_JOINED_AFTER = re.compile(rf"[:/-]\d|{LETTER}")
# The word may be a currency that is not listed.
_SIGN_AND_WORD = re.compile(r"(?<!\S)[-\N{MINUS SIGN}][^\s\d]{1,6}\s?\Z")
_CONVERSION = re.compile(r"[(/=≈~|]\s?\Z")
_WITH_CENTS = re.compile(r"[.,]\d\d\Z")


def price_of(runs: list[Run], point: str | None) -> Decimal:
    """The value of the amount that is the price."""
    price = choose_price(runs)
    if price.with_cents:
        return _confirmed_cents(price, runs, point)
    return value_of(price, point, "price")


def choose_price(runs: list[Run]) -> Amount:
    """The amount that is the price: one that is plain to see or, failing that, any."""
    for unwanted in (Look.UNSEEN | Look.STRUCK, Look.PLAIN):
        marked = marked_text(runs, unwanted)
        if plain_characters(marked.text).strip(" !.*").casefold() in FREE:
            return Amount("0", 0, 0)
        if price := _price_in(marked):
            return price
    raise Unreadable("it holds no price")


def _price_in(marked: MarkedText) -> Amount | None:
    text = marked.text
    found = list(islice(find_amounts(marked), _MOST_NUMBERS + 1))
    if len(found) > _MOST_NUMBERS:
        raise Unreadable(f"it holds more than {_MOST_NUMBERS:,} numbers")
    amounts = [amount for amount in _join_ranges(found, text) if not amount.is_percentage]
    if with_currency := [amount for amount in amounts if amount.currency]:
        with_currency = _without_everyday_words(with_currency, text)
        price = _first_current(with_currency, text)
        _add_spelled_cents(price, with_currency, text)
        return price
    bare = [amount for amount in amounts if _could_be_price(amount, text)]
    if not bare:
        return None
    price = _first_current(bare, text)
    if _stands_after(_SIGN_AND_WORD, price, text):
        raise Unreadable("its dash may or may not be a minus sign")
    is_alike = [_has_two_decimals(amount) == _has_two_decimals(price) for amount in bare]
    if not _has_two_decimals(price) and not all(is_alike):
        raise Unreadable("it holds several numbers, and none has a currency")
    return price


def _without_everyday_words(amounts: list[Amount], text: str) -> list[Amount]:
    """Leave out the 10 of "TOP 10 $5", but not the 100 of "TRY 100 ($3)"."""
    surely_money = [amount for amount in amounts if amount.currency not in ALSO_WORDS]
    if not surely_money or _stands_after(_CONVERSION, surely_money[0], text):
        return amounts
    return surely_money


def _join_ranges(amounts: list[Amount], text: str) -> list[Amount]:
    """Make one amount of each range: its start, with the currency and scale that only its end may name."""
    joined = amounts[:1]
    for low, high in pairwise(amounts):
        between = text[low.end : high.start] + ("-" if high.negative else "")
        if joined[-1] is low and _RANGE.fullmatch(between) and (whole := _as_range(low, high, text)):
            joined[-1] = whole
        else:
            joined.append(high)
    return joined


def _as_range(low: Amount, high: Amount, text: str) -> Amount | None:
    if low.is_percentage or (high.is_percentage and (low.currency or _has_two_decimals(low))):
        return None
    if low.currency and high.power < 0:  # "5 dollars and 20 cents"
        return None
    if high.currency_is_before and not low.currency:  # "Pack of 2 - $5"
        return None
    if high.is_percentage and high.negative:  # "15 -20%"
        return None
    whole = replace(low, end=high.end, currency=low.currency or high.currency)
    whole.is_percentage = high.is_percentage
    low_size, high_size = _count_whole_digits(low), _count_whole_digits(high)
    if not low.currency:
        if low_size > high_size and not high.power:  # "Model 2020 - 15 €", or a telephone number
            return None
        if not _stands_after(_RANGE_MAY_START, low, text):
            whole.doubt = "it may be a range, or a number and then a price"
    if high.power and not low.power and low_size <= high_size:
        whole.power, whole.scale_word = high.power, high.scale_word
        if high_size - low_size > 1:
            whole.doubt = "the scale word of its range may or may not hold for both ends"
    return whole


def _count_whole_digits(amount: Amount) -> int:
    return sum(map(str.isdigit, re.sub(r"[.,]\d\d?\Z", "", amount.digits)))


def _has_two_decimals(amount: Amount) -> bool:
    return bool(amount.cents or _WITH_CENTS.search(amount.digits))


def _stands_after(label: re.Pattern[str], amount: Amount, text: str) -> bool:
    return bool(label.search(text, max(0, amount.start - _REACH), amount.start))


def _could_be_price(amount: Amount, text: str) -> bool:
    """Whether a number with no currency is free of signs that it counts, measures or names something."""
    if _stands_after(_JOINED_BEFORE, amount, text) or _MEASURE.match(text, amount.end):
        return False
    if _has_two_decimals(amount):
        return True
    return not (_JOINED_AFTER.match(text, amount.end) or word_follows(text, amount.end))


def _first_current(amounts: list[Amount], text: str) -> Amount:
    """The first amount, unless its label says that it is a former price or a saving."""
    unlabelled = [
        amount
        for amount in amounts
        if not (_stands_after(_FORMER_LABEL, amount, text) or _OFF.match(text, amount.end))
    ]
    if not unlabelled or unlabelled[0] is amounts[0]:
        return amounts[0]
    if _stands_after(_CURRENT_LABEL, unlabelled[0], text):
        return unlabelled[0]
    raise Unreadable("its first amount is a former price or a saving, and no other is named as the price")


def _add_spelled_cents(price: Amount, amounts: list[Amount], text: str) -> None:
    """Take in the second amount of "5 dollars and 20 cents"."""
    following = next((amount for amount in amounts if amount.start >= price.end), None)
    if following is None or following.power >= 0 or len(following.currency) == 1:
        return
    if not price.power and text[price.end : following.start].strip(" .,") in ("", "and", "et", "y", "e"):
        price.parts.append(following)


def _confirmed_cents(price: Amount, runs: list[Run], point: str | None) -> Decimal:
    """The value of digits such as "$19 99", if a copy for screen readers spells out the same amount."""
    wanted = re.sub(r"\D", "", price.with_cents)
    for amount in find_amounts(marked_text(runs, Look.STRUCK)):
        has_same_digits = re.sub(r"\D", "", amount.digits + amount.cents) == wanted
        if has_same_digits and _has_two_decimals(amount) and not amount.doubt:
            return value_of(amount, point, "price")
    raise Unreadable(price.doubt)
