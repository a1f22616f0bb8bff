"""The price filter: plain prices at once, and all others by the rules."""

import re
from decimal import Decimal

from .appearance import Run
from .unreadable import Unreadable

_LONGEST = 100_000
# The commonest forms, which need none of the rules.
_PLAIN_PRICE = re.compile(r"[$£€]?((?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]{1,9})\.[0-9]{2}|[0-9]{1,9})")
_PLAIN_COMMA_PRICE = re.compile(r"([0-9]{1,9}),([0-9]{2})(?: ?€)?")
_THREE_DECIMALS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")


def read_price(text: str, point: str | None = None) -> Decimal:
    """The price in a text that has no tags."""
    if point != "," and (plain := _PLAIN_PRICE.fullmatch(text)):
        return Decimal(plain[1].replace(",", ""))
    if point != "." and (plain := _PLAIN_COMMA_PRICE.fullmatch(text)):
        return Decimal(f"{plain[1]}.{plain[2]}")
    return read_price_of_runs([Run(text)], point)


def read_price_in_data(text: str, point: str | None = None) -> Decimal:
    """The price in a string from JSON. There "19.990" is as often 19.99 as it is 19990."""
    if point is None and _THREE_DECIMALS.fullmatch(text):
        raise Unreadable('it is ambiguous; name the decimal mark with "price:." or "price:,"')
    return read_price(text, point)


def read_price_of_runs(runs: list[Run], point: str | None = None) -> Decimal:
    """The price in a value whose tags may hide, strike out or raise parts of it."""
    if sum(len(run.text) for run in runs) > _LONGEST:
        raise Unreadable(f"it is longer than {_LONGEST:,} characters")
    if any("\N{ARABIC DECIMAL SEPARATOR}" in run.text for run in runs):
        point = "."
    # The rules' patterns are slow to compile, and many crawls meet only plain prices.
    from .price_choice import price_of

    return price_of(runs, point)
