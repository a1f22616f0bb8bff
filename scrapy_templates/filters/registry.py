"""The built-in filters: what each reads, gives and takes as its argument."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, Literal, Protocol

from ..markup.tree import tree_of
from .appearance import Run, seen_text, without_hidden
from .dates import read_date, read_hints
from .images import largest_image
from .json_values import check_path, follow_path, read_json
from .lists import first, join, read_scalar
from .numbers import decimal_of_number, float_of_number, int_of_number, read_float, read_int, whole_or_float
from .patterns import compile_pattern, search
from .prices import read_price, read_price_in_data, read_price_of_runs
from .unreadable import Unreadable

UserFilters = Mapping[str, Callable[..., Any]]
# What a filter is given: the text with white space collapsed, the text as it is written, or the markup.
Reads = Literal["text", "written", "markup"]


class Context(Protocol):
    """What a filter may ask of the page."""

    def absolute(self, link: str) -> str: ...

    def text_of(self, markup: str) -> str: ...


@dataclass(frozen=True)
class Filter:
    """One filter. ``convert`` gets the value, then the argument if there is one, then the page if needed."""

    convert: Callable[..., Any]
    reads: Reads = "text"
    # Checks an argument; None where the filter takes none.
    argument: Callable[[str], object] | None = None
    # An example of its use, where it cannot do without an argument.
    usage: str | None = None
    # The filters after it are applied to each member of its result.
    gives_list: bool = False
    # It makes one value of a list, which ends the part of the chain that is applied to each member.
    takes_list: bool = False
    # Its result may be a list or an object, which a filter that reads text then refuses.
    gives_typed: bool = False
    # ``convert`` takes the seconds that patterns have spent on this page as its last argument.
    is_timed: bool = False
    # Its result is still a stretch of the page, so a filter that reads markup may follow.
    gives_markup: bool = False
    # ``convert`` takes a ``Context`` as its last argument.
    needs_page: bool = False
    # It takes any value, such as decoded JSON. Other filters get such a value as a str.
    reads_data: bool = False
    # Takes the place of ``convert`` for a value with tags, and gets its runs of text.
    convert_runs: Callable[..., Any] | None = None
    # Takes the place of ``convert`` for a number, as from JSON. As text, 1.299 could be 1299.
    convert_number: Callable[..., Any] | None = None
    # Takes the place of ``convert`` for a string in JSON, which a program may have written.
    convert_typed_text: Callable[..., Any] | None = None
    # The exception that means "cannot read it". Any other is a bug, and surfaces.
    refuses_with: type[Exception] = Unreadable


def _of_seen_text(read: Callable[..., Any]) -> Callable[..., Any]:
    """Make a reader of text into a ``convert_runs`` that reads the text which a visitor sees."""
    return partial(_read_seen_text, read)


def _read_seen_text(read: Callable[..., Any], runs: list[Run], *arguments: str) -> Any:
    return read(seen_text(runs), *arguments)


def _read_url(link: str, page: Context) -> str:
    try:
        return page.absolute(link)
    except ValueError as error:  # how urllib refuses a malformed link
        raise Unreadable(str(error)) from None


def _read_number(value: str | list[Run], point: str | None = None) -> int | float:
    # Its patterns are slow to compile, so only a crawl that needs them pays for that.
    from .quantities import number_of

    return number_of([Run(value)] if isinstance(value, str) else value, point)


def _read_currency(value: str | list[Run]) -> str:
    from .quantities import currency_of

    return currency_of([Run(value)] if isinstance(value, str) else value)


def _read_datetime(text: str, argument: str | None = None) -> datetime:
    from .times import read_datetime

    return read_datetime(text, argument)


def _one_of(*choices: str) -> Callable[[str], None]:
    """A check that an argument is one of these."""

    def check(argument: str) -> None:
        if argument not in choices:
            raise ValueError("expected " + " or ".join(f'"{choice}"' for choice in choices))

    return check


def _check_selector(selector: str) -> None:
    try:
        tree_of("").css(selector)
    except Exception as error:
        raise ValueError(f"expected a CSS selector ({error})") from None
    if "::" in selector:
        raise ValueError("expected a CSS selector that picks elements")


def _split(text: str, separator: str) -> list[str]:
    members = [part.strip() for part in text.split(separator)]
    return [member for member in members if member]


def picked(data: Any, key: str = "") -> list[Any]:
    """A JSON list's members or, with a key, its values in the outermost objects that have it."""
    found, waiting = [], [data]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += reversed(value)
        elif not key:
            found.append(value)
        elif isinstance(value, dict) and key in value:
            found += picked(value[key])
        elif isinstance(value, dict):
            waiting += reversed(value.values())
    return found


# The only filter that is applied to a missing value. ``convert`` gets just the argument.
DEFAULT = Filter(read_scalar, argument=str, usage="default:0", reads_data=True)

BUILT_IN = {
    "int": Filter(read_int, convert_runs=_of_seen_text(read_int), convert_number=int_of_number),
    "float": Filter(
        read_float,
        argument=_one_of(".", ","),
        convert_runs=_of_seen_text(read_float),
        convert_number=float_of_number,
    ),
    "price": Filter(
        read_price,
        argument=_one_of(".", ","),
        convert_runs=read_price_of_runs,
        convert_number=decimal_of_number,
        convert_typed_text=read_price_in_data,
    ),
    "date": Filter(read_date, argument=read_hints, convert_runs=_of_seen_text(read_date)),
    "number": Filter(
        _read_number, argument=_one_of(".", ","), convert_runs=_read_number, convert_number=whole_or_float
    ),
    "currency": Filter(_read_currency, convert_runs=_read_currency),
    "datetime": Filter(_read_datetime, argument=read_hints, convert_runs=_of_seen_text(_read_datetime)),
    "srcset": Filter(largest_image),
    "url": Filter(_read_url, reads="written", needs_page=True),
    "split": Filter(_split, argument=str, usage="split:,", gives_list=True),
    "lines": Filter(lambda source: source.lines(), reads="markup", gives_list=True),
    "without": Filter(
        lambda source, selector: source.without(selector),
        reads="markup",
        argument=_check_selector,
        usage="without:blockquote",
        gives_markup=True,
    ),
    "visible": Filter(without_hidden, reads="markup", gives_markup=True),
    "html": Filter(lambda source: source.markup.strip(), reads="markup"),
    "text": Filter(lambda markup, page: page.text_of(markup), needs_page=True),
    "pick": Filter(picked, argument=str, gives_list=True, reads_data=True),
    "json": Filter(read_json, reads="written"),
    "jmespath": Filter(
        follow_path, argument=check_path, usage="jmespath:offers[0].price", reads_data=True, gives_typed=True
    ),
    "re": Filter(search, argument=compile_pattern, usage=r"re:\d+", is_timed=True),
    "default": DEFAULT,
    "first": Filter(first, takes_list=True, reads_data=True, gives_typed=True),
    "join": Filter(join, argument=str, takes_list=True, reads_data=True),
}
