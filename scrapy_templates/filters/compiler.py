"""Reads the filters after a field's name, and checks them before any page is read."""

import inspect
import re
from collections.abc import Callable
from typing import Any

from ..errors import did_you_mean
from .chain import Call, Chain
from .registry import BUILT_IN, Filter, UserFilters

# An argument may begin with a bar, so that "split:|" needs no escape.
_CALL = re.compile(r"\|\s*(?P<name>[^|:]*)(?::(?P<argument>\|?(?:\\[|}]|[^|])*))?")


class FilterError(ValueError):
    """A mistake at ``offset`` in a chain's source."""

    def __init__(self, reason: str, offset: int) -> None:
        super().__init__(reason)
        self.offset = offset


def compile_chain(field: str, source: str, user_filters: UserFilters | None = None) -> Chain:
    """Check and compile a source such as ``|split:,|int``."""
    calls: list[Call] = []
    for found in _CALL.finditer(source):
        try:
            call = _compile_call(found["name"].strip(), found["argument"], user_filters or {})
        except ValueError as error:
            may_be_a_pattern = calls and calls[-1].name == "re" and found["name"].strip() not in BUILT_IN
            hint = r'; for "or" in a pattern, write "\|"' if may_be_a_pattern else ""
            raise FilterError(f"{error}{hint}", found.start("name")) from None
        if call.filter.reads == "markup" and calls and not calls[-1].filter.gives_markup:
            reason = f'"{call.name}" reads the markup, so it must come before "{calls[-1].name}"'
            raise FilterError(reason, found.start("name"))
        calls.append(call)
    return Chain(field, tuple(calls))


def _compile_call(name: str, argument: str | None, user_filters: UserFilters) -> Call:
    """Look a filter up, the user's own first, and check its argument. Raises ValueError for a mistake."""
    arguments: tuple[str, ...] = ()
    if argument:
        # The spaces of a separator are part of it, as in "join:, ".
        keeps_spaces = name == "join" and name not in user_filters and not argument.endswith(("\\ ", '" '))
        unescaped = re.sub(r"\\([|}])", r"\1", argument if keeps_spaces else argument.strip())
        # An argument of white space alone, as in "split: ", is one space.
        arguments = (unescaped or " ",)
    if name in user_filters:
        _check_user_filter(name, user_filters[name], arguments)
        return Call(name, Filter(user_filters[name], reads_data=True, refuses_with=Exception), arguments)
    if not name:
        raise ValueError('expected the name of a filter after "|"')
    if name not in BUILT_IN:
        known = [*BUILT_IN, *user_filters]
        hint = did_you_mean(name, known) or f"; the filters are {', '.join(sorted(known))}"
        raise ValueError(f'unknown filter "{name}"{hint}')
    _check_arguments(name, BUILT_IN[name], arguments)
    return Call(name, BUILT_IN[name], arguments)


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
