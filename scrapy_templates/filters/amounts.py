"""Finds each number in a text, with its sign, cents, scale word and currency.

Only a few characters on each side of a number are looked at, so time grows in step with the text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from .characters import MINUS
from .marked_text import LOWER, RAISED_DIGITS, MarkedText
from .money_words import (
    AFTER_A_PRICE,
    CURRENCY,
    CURRENCY_BEFORE,
    LETTER,
    MEASURES,
    RUPEES,
    SCALES,
    whole_word,
)

_REACH = 14
_NUMBER = re.compile(
    # Groups with spaces. Cents in an element of their own make the last group five digits long.
    rf"[1-9]\d{{0,2}}(?: \d{{3}}(?:\d\d)?(?!\d| ?%|(?i:{MEASURES})\b))+(?:[.,]\d+)*"
    r"|(?:(?<![\w.,)])[.,])?\d+(?:[.,']\d+)*"
)
_BEFORE = re.compile(
    rf"(?P<outer_sign>(?<![\w%-])-|{MINUS}\s?)?"
    rf"(?:(?P<currency>{CURRENCY_BEFORE})(?P<gap>:?\s?)(?P<inner_sign>[-{MINUS}]\s?)?)?\Z"
)
_CURRENCY_AFTER = re.compile(
    rf"(?:[.,:]-{{1,2}}|[.,]—|/-)?(?P<gap>\s?)(?:(?:de|di|of) |d')?(?P<currency>{CURRENCY})"
)
_SCALE = re.compile(rf"(?P<gap>\s?)(?P<word>{whole_word(SCALES)})(?![²³]|-{LETTER})(?:\.(?=\s))?")
_RAISED = re.compile(rf"\s?[.,]?\s?(?P<digits>[{RAISED_DIGITS}]+)")
_CENTS_AFTER_CURRENCY = re.compile(rf"\s?(?P<cents>[{RAISED_DIGITS}]{{2}})(?![{RAISED_DIGITS}])")
_CENTS_AT_CURRENCY = re.compile(r"(?P<cents>\d\d)(?![.,]?\d|\s?[%€$£]|\w)")
_DETACHED_CENTS = re.compile(r"(?P<gap>\s?[.,]\s|\s[.,]|\s)(?P<cents>\d\d)(?![.,:/-]?\d|\s?%)")
_HUNDREDTHS = re.compile(
    rf"\s?[¢￠]|\s?{whole_word(['cent', 'cents', 'centavos', 'centimes', 'pence', 'коп'])}"
)
_PENCE = re.compile(r"[pc]\b")
_PERCENT = re.compile(rf"\s?(?:[%‰]|{whole_word(['percent', 'per cent', 'prozent', 'pct', '折', '割'])})")
_WORD = re.compile(r"[ -]?[^\W\d_⁰¹²³⁴-⁹]")
_WORD_AFTER_A_PRICE = re.compile(rf" ?{whole_word(AFTER_A_PRICE.split())}")
_PER_FUEL_UNIT = re.compile(r"\s?(?:/|per |pro |je )\s?(?i:l|liter|litre|kwh|gal|gallon)\b")
_NEXT_NUMBER = re.compile(r"\s?-?(?=\d)")
_SCALES_OF_RUPEES = ("l", "cr")


@dataclass
class Amount:
    """A number as it is written. ``start`` and ``end`` take in its sign, currency and scale word."""

    digits: str
    start: int
    end: int
    negative: bool = False
    # Cents that are written apart from the digits.
    cents: str = ""
    scale_word: str = ""
    # The power of ten by which the number is multiplied.
    power: int = 0
    currency: str = ""
    currency_is_before: bool = False
    is_percentage: bool = False
    # Fuel and power are priced to three decimals.
    is_per_fuel_unit: bool = False
    # The smaller parts that follow in an amount such as 1億2000万.
    parts: list["Amount"] = field(default_factory=list)
    # Why its value is uncertain, if it is.
    doubt: str = ""
    # What it is if the last two digits, which stand apart, are cents. Another amount may confirm that.
    with_cents: str = ""


def find_amounts(marked: MarkedText) -> Iterator[Amount]:
    """Each amount, from left to right."""
    position = 0
    while number := _NUMBER.search(marked.text, position):
        amount = Amount(number[0], number.start(), number.end())
        _read_before(amount, marked.text, position)
        _check_digits_belong_together(amount, marked, number)
        _read_cents(amount, marked)
        _read_scale(amount, marked)
        _read_after(amount, marked.text)
        if amount.power > 0:
            _read_smaller_parts(amount, marked)
        position = amount.end
        yield amount


def word_follows(text: str, position: int) -> bool:
    """Whether the number that ends here goes on to a word such as "reviews", which makes it a count."""
    if not _WORD.match(text, position):
        return False
    return not any(each.match(text, position) for each in (_CURRENCY_AFTER, _WORD_AFTER_A_PRICE, _SCALE))


def _read_before(amount: Amount, text: str, earliest: int) -> None:
    if text[max(earliest, amount.start - 1) : amount.start] == "%":  # as Turkish writes it
        amount.is_percentage = True
        return
    before = _BEFORE.search(text, max(earliest, amount.start - _REACH), amount.start)
    assert before, "the pattern also matches nothing"
    amount.start = before.start()
    amount.currency = before["currency"] or ""
    amount.currency_is_before = bool(amount.currency)
    amount.negative = bool(before["outer_sign"] or before["inner_sign"])
    may_be_a_dash = before["inner_sign"] == "- " or (before["inner_sign"] and is_in_rupees(amount))
    if may_be_a_dash or (amount.start <= 3 and text[: amount.start].split() == ["-"]):
        amount.doubt = "its dash may or may not be a minus sign"


def is_in_rupees(amount: Amount) -> bool:
    return amount.currency.upper().rstrip(".") in RUPEES


def _check_digits_belong_together(amount: Amount, marked: MarkedText, number: re.Match[str]) -> None:
    text, digits = marked.text, number[0]
    starts_a_count = word_follows(text, number.end())
    if amount.currency and " " in digits and digits[-4] == " " and starts_a_count:
        amount.doubt = "a space in its digits may group them or part two numbers"
    for index in range(1, len(digits)):
        if number.start() + index not in marked.seams or not digits[index - 1 : index + 1].isdigit():
            continue
        rest = digits[index : index + 4]
        starts_thousands = len(rest.rstrip("., ")) == 3 and rest[:3].isdigit() and not starts_a_count
        if not starts_thousands:
            amount.doubt = "a tag splits its digits, and nothing says that the last are cents"
            if len(rest) == 2:
                amount.with_cents = digits


def _has_cents(amount: Amount) -> bool:
    return bool(amount.cents) or any(mark in amount.digits[-3:] for mark in ".,")


def _read_cents(amount: Amount, marked: MarkedText) -> None:
    text = marked.text
    if raised := _RAISED.match(text, amount.end):
        amount.end = raised.end()
        # One raised digit, or any after the cents, is the mark of a footnote.
        if len(raised["digits"]) == 2 and not _has_cents(amount):
            amount.cents = raised["digits"].translate(LOWER)
        elif len(raised["digits"]) > 2:
            amount.doubt = "its raised digits are not cents"
        return
    detached = _DETACHED_CENTS.match(text, amount.end)
    if detached is None or _has_cents(amount):
        return
    is_own_element = detached.end() in marked.seams
    if word_follows(text, detached.end()) and not is_own_element:
        return
    if detached["gap"].strip() and marked.has_seam(amount.end, detached.start("cents")):
        amount.cents = detached["cents"]
    else:
        amount.doubt = "two digits stand apart, and nothing says that they are cents"
        amount.with_cents = amount.digits + detached["cents"]
    amount.end = detached.end()


def _read_scale(amount: Amount, marked: MarkedText) -> None:
    text = marked.text
    scale = _SCALE.match(text, amount.end)
    if scale is None:
        return
    word = scale["word"].casefold()
    if word not in SCALES or (word in _SCALES_OF_RUPEES and not is_in_rupees(amount)):
        return
    currency_follows = bool(_CURRENCY_AFTER.match(text, scale.end())) and not amount.currency
    is_short = word.isascii() and len(word) <= 2 and word not in ("bn", "mn", "cr", "jt", "rb")
    if is_short and not currency_follows:
        if not amount.currency and scale["word"] not in ("k", "K", "M", "B"):
            return  # "5m" is a length
        if scale["gap"] or amount.end in marked.seams:
            amount.doubt = f'"{scale["word"]}" may or may not scale it'
    if word == "mil" and amount.currency != "R$" and not currency_follows:
        amount.doubt = '"mil" may be a thousand or a million'
    amount.scale_word, amount.power, amount.end = word, SCALES[word], scale.end()
    if _SCALE.match(text, amount.end):
        amount.doubt = "it has two scale words"


def _read_after(amount: Amount, text: str) -> None:
    if percent := _PERCENT.match(text, amount.end):
        amount.is_percentage, amount.end = True, percent.end()
    elif not amount.currency:
        _read_currency_after(amount, text)
    amount.is_per_fuel_unit = bool(_PER_FUEL_UNIT.match(text, amount.end))
    if _has_cents(amount) and text[amount.end : amount.end + 3].strip() in ("-", MINUS):
        amount.doubt = "its dash may or may not be a minus sign"


def _read_currency_after(amount: Amount, text: str) -> None:
    hundredths = _HUNDREDTHS.match(text, amount.end)
    if hundredths is None and len(amount.digits.partition(".")[0]) <= 2:
        hundredths = _PENCE.match(text, amount.end)
    if hundredths:
        amount.currency, amount.power, amount.end = hundredths[0].strip(), -2, hundredths.end()
        return
    after = _CURRENCY_AFTER.match(text, amount.end)
    if after is None:
        return
    cents = _CENTS_AFTER_CURRENCY.match(text, after.end())
    if cents is None and not after["gap"]:
        cents = _CENTS_AT_CURRENCY.match(text, after.end())
    if cents and not _has_cents(amount):
        amount.currency, amount.cents = after["currency"], cents["cents"].translate(LOWER)
        amount.end = cents.end()
    elif _takes_currency(amount, after, text):
        amount.currency, amount.end = after["currency"], after.end()


def _takes_currency(amount: Amount, after: re.Match[str], text: str) -> bool:
    """Whether a currency is this amount's, and not that of a number after it, as in "Qty 2 $5"."""
    gap = _NEXT_NUMBER.match(text, after.end() + text.startswith(".", after.end()))
    following = _NUMBER.match(text, gap.end()) if gap else None
    if gap is None or following is None:
        return True
    if _CURRENCY_AFTER.match(text, following.end()) or _PERCENT.match(text, following.end()):
        return True
    if after["gap"] and not gap[0]:
        return False
    if gap[0] and (not after["gap"] or _has_cents(amount)):
        if len(following[0]) == 2 and not _has_cents(amount) and not word_follows(text, following.end()):
            amount.doubt = "two digits stand apart, and nothing says that they are cents"
        return True
    if not (gap[0] and word_follows(text, following.end()) and following[0].isdigit()):
        amount.doubt = "its currency stands between two numbers"
    return True


def _read_smaller_parts(amount: Amount, marked: MarkedText) -> None:
    """Take in the rest of an amount such as 1億2000万円 or 2 tỷ 500 triệu."""
    text, power = marked.text, amount.power
    if amount.currency and not amount.currency_is_before:
        return
    while power and (number := _NUMBER.match(text, amount.end + text.startswith(" ", amount.end))):
        part = Amount(number[0], number.start(), number.end(), currency=amount.currency)
        _read_scale(part, marked)
        if not part.currency:
            _read_currency_after(part, text)
        is_attached = number.start() == amount.end
        has_own_currency = part.currency != amount.currency
        if part.power >= power or not (part.power or is_attached or has_own_currency):
            return
        size = part.power + len(part.digits.replace(",", ""))
        # In speech, 1万5 is 15,000 and 1억 5천 is 150,000,000.
        if not power - 3 < size <= power or part.doubt:
            amount.doubt = "its parts do not add up to one amount"
        amount.parts.append(part)
        amount.currency, amount.end, power = part.currency, part.end, part.power
