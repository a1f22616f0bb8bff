"""A field's filters, checked once and then applied to each value."""

import inspect
import logging
import re
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from ..errors import did_you_mean
from ..markup import Fragment
from .appearance import has_several_runs, runs_of
from .numbers import Number
from .registry import BUILT_IN, Context, Filter, Reads, UserFilters

logger = logging.getLogger("scrapy_templates")

# An argument may begin with a bar, so that "split:|" needs no escape.
_CALL = re.compile(r"\|\s*(?P<name>[^|:]*)(?::(?P<argument>\|?(?:\\[|}]|[^|])*))?")
_SHORT = reprlib.Repr()
_SHORT.maxstring = 80


class Source(Protocol):
    """A captured stretch of the page."""

    def text(self) -> str:
        """Its text, with white space collapsed."""

    def written(self) -> str:
        """Its text, with white space as it is written."""


class FilterError(ValueError):
    """A mistake at ``offset`` in a chain's source."""

    def __init__(self, reason: str, offset: int) -> None:
        super().__init__(reason)
        self.offset = offset


class Refusal(NamedTuple):
    """A value that a filter could not read, and why."""

    field: str
    value: Any
    cause: str


class Refusals(list[Refusal]):
    """The values of one page that filters could not read."""

    def warn(self, url: str | None, already_warned: set[str]) -> None:
        """Log the first refusal of each field that is not in ``already_warned``, and add it there."""
        for field, value, cause in self:
            if field not in already_warned:
                already_warned.add(field)
                where = f" on {url}" if url else ""
                logger.warning('Field "%s" is None%s: %s: %s', field, where, _SHORT.repr(value), cause)


class _Call(NamedTuple):
    """One use of a filter in a chain. It has one argument or none."""

    name: str
    filter: Filter
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Chain:
    """A field's name with its filters, as in ``${sizes|split:,|int}``."""

    field: str
    calls: tuple[_Call, ...] = ()

    @property
    def source(self) -> str:
        """The filters as ``compile_chain`` reads them, such as ``|split:,|int``."""
        source = ""
        for call in self.calls:
            source += f"|{call.name}"
            for argument in call.arguments:
                source += ":" + re.sub(r"[|}]", r"\\\g<0>", argument)
                # A last backslash would escape the "|" or "}" that follows. The space is stripped again.
                source += " " if argument.endswith("\\") else ""
        return source

    @property
    def reads(self) -> Reads:
        """What the first filter is given."""
        return self.calls[0].filter.reads if self.calls else "text"

    @property
    def reads_json(self) -> bool:
        return bool(self.calls) and self.calls[0].filter is BUILT_IN["json"]

    @property
    def reads_looks(self) -> bool:
        """Whether the first filter minds which text is hidden, struck out or raised."""
        return bool(self.calls) and self.calls[0].filter.convert_runs is not None

    @property
    def gives_list(self) -> bool:
        return any(call.filter.gives_list for call in self.calls)

    def apply(self, source: Source, page: Context, refusals: Refusals) -> Any:
        """The field's value; None if it is empty or unreadable."""
        return self._apply_from(0, source, True, page, refusals)

    def apply_to_value(self, value: Any, page: Context, refusals: Refusals) -> Any:
        """The same for a value that is no longer a stretch of the page."""
        return self._apply_from(0, value, False, page, refusals)

    def _apply_from(self, first: int, value: Any, is_source: bool, page: Context, refusals: Refusals) -> Any:
        """Apply the filters from number ``first`` on. ``is_source`` says that the value is a ``Source``.

        This runs for every filtered value of every page, so its steps are not separate functions.
        """
        for index, (name, filter_, arguments) in enumerate(self.calls[first:], first):
            # Put the value in the form that the filter reads.
            convert, given = filter_.convert, value
            if is_source and filter_.reads != "markup":
                given = value.text() if filter_.reads == "text" else value.written().strip()
            if given is None or given == "":
                return None

            # Choose the filter's function for this kind of value. A refusal quotes ``shown``.
            shown = given
            if is_source:
                if filter_.convert_runs and type(value) is Fragment and has_several_runs(value.markup):
                    convert, given = filter_.convert_runs, runs_of(value.markup)
            elif filter_.convert_number and isinstance(given, Number) and not isinstance(given, bool):
                convert, arguments = filter_.convert_number, ()
            elif not filter_.reads_data and not isinstance(given, str):
                given = shown = str(given)

            try:
                value = convert(given, *arguments, page) if filter_.needs_page else convert(given, *arguments)
            except filter_.refuses_with as error:
                cause = f'the filter "{name}" cannot read it: {str(error) or type(error).__name__}'
                shown = shown.text() if filter_.reads == "markup" else shown
                refusals.append(Refusal(self.field, shown, cause))
                return None

            if filter_.gives_list:
                return [self._apply_from(index + 1, member, False, page, refusals) for member in value]
            is_source = filter_.gives_markup
        value = value.text() if is_source else value
        return None if value == "" else value


def compile_chain(field: str, source: str, user_filters: UserFilters | None = None) -> Chain:
    """Check and compile a source such as ``|split:,|int``."""
    calls: list[_Call] = []
    for found in _CALL.finditer(source):
        try:
            call = _compile_call(found["name"].strip(), found["argument"], user_filters or {})
        except ValueError as error:
            raise FilterError(str(error), found.start("name")) from None
        if call.filter.reads == "markup" and calls and not calls[-1].filter.gives_markup:
            reason = f'"{call.name}" reads the markup, so it must come before "{calls[-1].name}"'
            raise FilterError(reason, found.start("name"))
        calls.append(call)
    return Chain(field, tuple(calls))


def _compile_call(name: str, argument: str | None, user_filters: UserFilters) -> _Call:
    """Look a filter up, the user's own first, and check its argument. Raises ValueError for a mistake."""
    arguments: tuple[str, ...] = ()
    if argument:
        unescaped = re.sub(r"\\([|}])", r"\1", argument.strip())
        # An argument of white space alone, as in "split: ", is one space.
        arguments = (unescaped or " ",)
    if name in user_filters:
        _check_user_filter(name, user_filters[name], arguments)
        return _Call(name, Filter(user_filters[name], reads_data=True, refuses_with=Exception), arguments)
    if not name:
        raise ValueError('expected the name of a filter after "|"')
    if name not in BUILT_IN:
        known = [*BUILT_IN, *user_filters]
        hint = did_you_mean(name, known) or f"; the filters are {', '.join(sorted(known))}"
        raise ValueError(f'unknown filter "{name}"{hint}')
    _check_arguments(name, BUILT_IN[name], arguments)
    return _Call(name, BUILT_IN[name], arguments)


def _check_arguments(name: str, filter_: Filter, arguments: tuple[str, ...]) -> None:
    if not arguments:
        if filter_.usage:
            raise ValueError(f'the filter "{name}" needs an argument, as in "{filter_.usage}"')
    elif filter_.argument is None:
        raise ValueError(f'the filter "{name}" takes no argument')
    else:
        try:
            filter_.argument(*arguments)
        except ValueError as error:
            raise ValueError(f'wrong argument for the filter "{name}": {error}') from None


def _check_user_filter(name: str, function: Callable[..., Any], arguments: tuple[str, ...]) -> None:
    if not callable(function):
        raise ValueError(f'the filter "{name}" is not a function')
    try:
        inspect.signature(function).bind("value", *arguments)
    except TypeError:
        problem = "takes no argument" if arguments else "needs an argument"
        raise ValueError(f'the filter "{name}" {problem}') from None
    except ValueError:
        pass  # some built-in functions publish no signature
