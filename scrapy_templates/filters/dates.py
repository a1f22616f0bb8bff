"""Dates as pages write them, with no guessing between day and month."""

import re
from datetime import date

ORDERS = ("dmy", "mdy", "ymd")
_LONGEST = 200
_DIGITS = re.compile(r"(?<![\d:.])(\d{1,4}) ?([-/.]) ?(\d\d?) ?\2 ?(\d{1,4})(?![\d:])")


def read_date(text: str, order: str | None = None) -> date:
    if len(text) > _LONGEST:
        raise ValueError("it is too long to be a date")
    if digits := _DIGITS.search(text):
        return _from_digits(digits.group(1, 3, 4), order)
    import dateparser

    moment = dateparser.parse(text, settings={"STRICT_PARSING": True})
    if moment is None:
        raise ValueError("it is not a whole date")
    found: date = moment.date()
    return found


def _from_digits(parts: tuple[str, ...], order: str | None) -> date:
    orders = ["ymd"] if len(parts[0]) == 4 else [order] if order else ["dmy", "mdy"]
    days = {day for each in orders if (day := _day(dict(zip(each, parts, strict=True))))}
    if len(days) > 1:
        raise ValueError('it is ambiguous; name the order with "date:dmy" or "date:mdy"')
    if not days:
        raise ValueError(f"there is no such day in the order {' or '.join(orders)}")
    return days.pop()


def _day(parts: dict[str, str]) -> date | None:
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year += 1900 if year >= 69 else 2000
    try:
        return date(year, int(parts["m"]), int(parts["d"])) if year >= 1000 else None
    except ValueError:
        return None
