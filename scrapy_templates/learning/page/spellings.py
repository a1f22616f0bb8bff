"""How a page writes a number or a date, and the filter that reads it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any

from scrapy_templates.filters.appearance import Look, Run
from scrapy_templates.filters.dates import read_date
from scrapy_templates.filters.numbers import read_float, read_int
from scrapy_templates.filters.prices import read_price, read_price_of_runs
from scrapy_templates.filters.unreadable import Unreadable
from scrapy_templates.learning.page.tree import Tree

# A hyphen after a letter or digit, as in "3-5 days", is no minus sign.
_NUMBER = re.compile(r"(?:(?<!\w)-)?\d(?:[\d.,']|\s(?=\d{3}\b))*(?<=\d)")
_RAISED_CENTS = re.compile(r"\d[\d.,']* \d\d\b")


def _read_found_price(text: str, point: str | None = None) -> Decimal:
    """Read a number found on the page. It ends in a space and two digits only where those are raised."""
    if _RAISED_CENTS.fullmatch(text):
        whole, cents = text.split()
        return read_price_of_runs([Run(whole), Run(cents, Look.RAISED)], point)
    return read_price(text, point)


# For each type of value: its filter's name, the filter, and the arguments to try.
_READERS: dict[type, tuple[str, Callable[..., Any], tuple[str, ...]]] = {
    int: ("int", read_int, ()),
    float: ("float", read_float, (".", ",")),
    Decimal: ("price", _read_found_price, (".", ",")),
    date: ("date", read_date, ("dmy", "mdy", "ymd", "pl", "cs", "hr")),
}
_MOST_TEXTS = 40
_LONGEST = 60
_MOST_DATE_WORDS = 5


def spellings(tree: Tree, value: Any) -> list[tuple[str, str]]:
    if isinstance(value, str | bool):
        return [(str(value), "")]
    texts = [*tree.run_texts, *tree.attribute_values]
    if isinstance(value, date):
        dated = [text for text in dict.fromkeys(texts) if _could_be(text, value)]
        # Reading a date is slow, so only some texts get a turn: the short ones first.
        dated.sort(key=lambda text: len(text) >= _LONGEST)
        whole = [found for text in dated[:_MOST_TEXTS] for found in _readings(" ".join(text.split()), value)]
        return list(dict.fromkeys(whole or _dates_among_words(dated[:_MOST_TEXTS], value)))
    written = [number for text in texts for number in _NUMBER.findall(text)]
    raised = (
        node.parent.text for node in tree.nodes if node.name == "sup" and node.size == 2 and node.parent
    )
    written += [number for text in raised for number in _RAISED_CENTS.findall(text)]
    digits = str(abs(value)).replace(".", "").strip("0")
    written = [number for number in dict.fromkeys(written) if re.sub(r"\D", "", number).strip("0") == digits]
    return [found for text in written[:_MOST_TEXTS] for found in _readings(text, value)]


def _could_be(text: str, value: date) -> bool:
    return f"{value.year % 100:02}" in text and str(value.day) in text


def _dates_among_words(texts: list[str], value: date) -> Iterator[tuple[str, str]]:
    """In each text, the fewest words that are the date. A date starts or ends with its year."""
    for words in map(str.split, texts):
        years = [index for index, word in enumerate(words) if f"{value.year % 100:02}" in word][:3]
        runs = (
            " ".join(words[max(0, start) : start + length]).strip(".,;:()[]")
            for length in range(1, _MOST_DATE_WORDS + 1)
            for year in years
            for start in (year + 1 - length, year)
        )
        readings = (_readings(run, value) for run in dict.fromkeys(runs) if _could_be(run, value))
        yield from next(filter(None, readings), ())


def _readings(text: str, value: Any) -> list[tuple[str, str]]:
    name, read, arguments = next(reader for kind, reader in _READERS.items() if isinstance(value, kind))
    found = []
    for argument in ["", *arguments] if len(text) < _LONGEST else ():
        with suppress(Unreadable):
            if (read(text, argument) if argument else read(text)) == value:
                found.append((text, f"|{name}:{argument}".removesuffix(":")))
    return found


def is_mostly_digits(text: str) -> bool:
    """Whether a text is an amount, a date or a code, rather than a name."""
    return sum(map(str.isdigit, text)) > sum(map(str.isalpha, text))
