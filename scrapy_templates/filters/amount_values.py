"""What a written amount is worth."""

from decimal import Decimal

from .amounts import Amount
from .money_words import FINELY_DIVIDED
from .numbers import value_with
from .unreadable import Unreadable

# With a scale word's zeros left aside, this fits the 28 digits of Decimal's arithmetic.
_LONGEST = 28
# Prices in these have both 3.499 for three and a half and, in other countries, for thousands.
_POINT_IS_DOUBTFUL = frozenset(["$", "US$", "USD", "USD$", "£", "GBP"])


def value_of(amount: Amount, point: str | None, filter_name: str) -> Decimal:
    """The amount's value, with ``point`` as its decimal mark if the user named one."""
    if len(amount.digits) > _LONGEST:
        raise Unreadable("it has too many digits")
    if amount.doubt:
        raise Unreadable(amount.doubt)
    value = _unscaled(amount, point, filter_name)
    if amount.power:
        value = Decimal(format(value.scaleb(amount.power), "f"))
        if amount.power > 0 and value == int(value):
            value = Decimal(int(value))
    for part in amount.parts:
        value += value_of(part, point, filter_name)
    return -value if amount.negative else value


def _unscaled(amount: Amount, point: str | None, filter_name: str) -> Decimal:
    with_point, with_comma = value_with(".", amount.digits), value_with(",", amount.digits)
    if amount.cents:
        wholes = [value for value in (with_point, with_comma) if value is not None]
        if not wholes or max(wholes) != int(max(wholes)):
            raise Unreadable(f'"{amount.digits}" is not a number')
        return Decimal(f"{int(max(wholes))}.{amount.cents}")
    if point is None:
        if with_point is None or with_comma is None or with_point == with_comma:
            point = "," if with_point is None else "."
        else:
            point = _usual_decimal_mark(amount)
    if point is None:
        hint = f'name the decimal mark with "{filter_name}:." or "{filter_name}:,"'
        raise Unreadable(f"it is ambiguous; {hint}")
    value = with_point if point == "." else with_comma
    if value is None:
        known = with_point is not None or with_comma is not None
        suffix = f' with the decimal mark "{point}"' if known else ""
        raise Unreadable(f'"{amount.digits}" is not a number{suffix}')
    return value


def _usual_decimal_mark(amount: Amount) -> str | None:
    """The decimal mark meant by a number with one mark and three digits after it; None if in doubt."""
    has_point = "." in amount.digits
    currency = amount.currency.upper().replace(" ", "").rstrip(".")
    if currency in FINELY_DIVIDED:
        return "." if has_point else None
    if amount.is_per_fuel_unit:
        return None
    if amount.power:
        # 3,980万 and $1,250k have thousands, but 1,250 Mio. and 1.250 million may have decimals.
        is_east_asian = amount.scale_word >= "\u3000"
        return "." if is_east_asian or (currency in _POINT_IS_DOUBTFUL and not has_point) else None
    if has_point:
        return None if currency in _POINT_IS_DOUBTFUL else ","
    return "."
