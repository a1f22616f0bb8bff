"""Applies a field's filters to each of its values."""

import logging
import re
import reprlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from ..errors import inert
from ..markup import Fragment, Verbatim, collapse
from .appearance import has_several_runs, runs_of
from .lists import as_written
from .numbers import Number
from .registry import BUILT_IN, DEFAULT, Context, Filter, Reads

logger = logging.getLogger("scrapy_templates")

_SHORT = reprlib.Repr()
_SHORT.maxstring = 80

# The forms of a value on its way through a chain: a stretch of the page, a value from JSON or from the
# template, and any other result of a filter.
_SOURCE, _TYPED, _RESULT = "source", "typed", "result"


class Source(Protocol):
    """A captured stretch of the page."""

    def text(self) -> str:
        """Its text, with white space collapsed."""

    def written(self) -> str:
        """Its text, with white space as it is written."""


@dataclass(frozen=True)
class Defaulted:
    """A value that came from ``default`` and not from the page, so its field does not count as filled."""

    value: Any


class Refusal(NamedTuple):
    """A value that a filter could not read, and why."""

    field: str
    value: Any
    cause: str


class Refusals(list[Refusal]):
    """The values of one page that filters could not read."""

    @cached_property
    def seconds_spent(self) -> dict[str, float]:
        """How long each pattern of the ``re`` filter has run on this page."""
        return {}

    def warn(self, url: str | None, already_warned: set[str]) -> None:
        """Log the first refusal of each field that is not in ``already_warned``, and add it there."""
        for field, value, cause in self:
            if field not in already_warned:
                already_warned.add(field)
                where = f" on {url}" if url else ""
                logger.warning('Field "%s" is None%s: %s: %s', field, where, _SHORT.repr(value), cause)


class Call(NamedTuple):
    """One use of a filter in a chain. It has one argument or none."""

    name: str
    filter: Filter
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Chain:
    """A field's name with its filters, as in ``${sizes|split:,|int}``."""

    field: str
    calls: tuple[Call, ...] = ()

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
        """Whether it makes a list that no later ``first`` or ``join`` makes one value again."""
        return any(
            call.filter.gives_list and self._end_of_list(index) == len(self.calls)
            for index, call in enumerate(self.calls)
        )

    @cached_property
    def has_default(self) -> bool:
        """Whether it has a ``default``. For a capture that took no part, use ``apply_value(None, ...)``."""
        return any(call.filter is DEFAULT for call in self.calls)

    @cached_property
    def of_list(self) -> "Chain | None":
        """The filters for the whole list from a plain repeat or an array; None if it stays a list.

        They start at the first ``first`` or ``join`` that has no list from an earlier filter to work on. Of
        ``|int|join:;|default:none`` they are ``|join:;|default:none``, and ``of_member`` is ``|int``::

            members = [chain.of_member.apply(source, page, refusals) for source in rounds]
            value = chain.of_list.apply_value(members, page, refusals)

        The list may be empty, and its members may be None or ``Defaulted``. A ``default`` with no ``first``
        or ``join`` before it belongs to the members, so a field that holds a list always holds one.
        """
        start = self._end_of_list(-1)
        return Chain(self.field, self.calls[start:]) if start < len(self.calls) else None

    @cached_property
    def of_member(self) -> "Chain":
        """The filters before ``of_list``, for each member of a list from a plain repeat or an array."""
        return Chain(self.field, self.calls[: self._end_of_list(-1)]) if self.of_list else self

    def apply(self, source: Source, page: Context, refusals: Refusals, *, mark_default: bool = False) -> Any:
        """The field's value; None if it is empty or unreadable.

        With ``mark_default``, a value that came from ``default`` is returned inside a ``Defaulted``.
        """
        value = self._apply(source, _SOURCE, page, refusals)
        return value.value if type(value) is Defaulted and not mark_default else value

    def apply_to_text(self, text: str, page: Context, refusals: Refusals) -> Any:
        """Like ``apply`` with ``mark_default``, for a text with no tags, in the form that ``reads`` names.

        Most fields have one simple filter, and that takes a shorter way.
        """
        call = self._simple_call
        if call is None:
            return self._apply(Verbatim(text), _SOURCE, page, refusals)
        text = text.strip()
        if not text:
            return None
        _, filter_, arguments = call
        try:
            if filter_.needs_page:
                value = filter_.convert(text, *arguments, page)
            else:
                value = filter_.convert(text, *arguments)
        except filter_.refuses_with as error:
            refusals.append(self._refusal(call, text, error))
            return None
        return None if isinstance(value, str) and not value else value

    @cached_property
    def _simple_call(self) -> Call | None:
        """The only filter, if that is built in and just turns a text into a value."""
        if len(self.calls) != 1:
            return None
        call = self.calls[0]
        filter_ = call.filter
        is_special = filter_.reads_data or filter_.gives_list or filter_.is_timed or filter_.reads == "markup"
        return None if is_special or filter_ is not BUILT_IN.get(call.name) else call

    def apply_value(
        self, value: Any, page: Context, refusals: Refusals, *, mark_default: bool = False
    ) -> Any:
        """The same for a typed value, from JSON or given in the template.

        With no filter it keeps its type, but None and "" give None. A number may be of a subclass with the
        attribute ``written``: filters read that text, and know that its point is decimal. A filter that
        reads markup takes a string as markup. One that reads text refuses a list or an object.
        """
        if isinstance(value, list) and any(type(member) is Defaulted for member in value):
            value = _gather(value)
        value = self._apply(value, _TYPED, page, refusals)
        return value.value if type(value) is Defaulted and not mark_default else value

    def apply_to_value(
        self, value: Any, page: Context, refusals: Refusals, *, mark_default: bool = False
    ) -> Any:
        """The same for what a user's code gave. A filter that reads text reads any value's ``str``."""
        value = self._apply(value, _RESULT, page, refusals)
        return value.value if type(value) is Defaulted and not mark_default else value

    def _end_of_list(self, start: int) -> int:
        """The number of the ``first`` or ``join`` that takes filter ``start``'s list, or the end."""
        open_lists = 1
        for index in range(start + 1, len(self.calls)):
            filter_ = self.calls[index].filter
            open_lists += filter_.gives_list - filter_.takes_list
            if not open_lists:
                return index
        return len(self.calls)

    def _apply(
        self, value: Any, form: str, page: Context, refusals: Refusals, index: int = 0, end: int | None = None
    ) -> Any:
        """Apply the filters from number ``index`` to before ``end``. The result may be a ``Defaulted``."""
        end = len(self.calls) if end is None else end
        is_default = False
        while True:
            if type(value) is Defaulted:
                value, is_default = value.value, True
            if index == end:
                break
            call = self.calls[index]
            filter_ = call.filter
            if filter_ is DEFAULT:
                if _is_missing(value, form):
                    value, form, is_default = filter_.convert(*call.arguments), _TYPED, True
                index += 1
                continue

            value = self._convert(call, value, form, page, refusals)
            if filter_.gives_list:
                first, index = index + 1, self._end_of_list(index)
                if value is not None:
                    members = [self._apply(each, _RESULT, page, refusals, first, index) for each in value]
                    value = _gather(members)
                form = _RESULT
                continue
            index += 1
            if filter_.gives_markup and value is not None:
                form = _SOURCE
            else:
                form = _TYPED if filter_.gives_typed else _RESULT

        if form is _SOURCE:
            value = value.text()
        elif form is _TYPED and hasattr(value, "written"):
            value = float(value) if isinstance(value, float) else int(value)
        if value is None or value == "":
            return Defaulted(value) if is_default and value is not None else None
        return Defaulted(value) if is_default else value

    def _convert(self, call: Call, value: Any, form: str, page: Context, refusals: Refusals) -> Any:
        """Apply one filter. None if the value is empty, or if the filter refuses it."""
        _, filter_, arguments = call
        convert, given = filter_.convert, value
        if form is _SOURCE and filter_.reads != "markup":
            given = value.text() if filter_.reads == "text" else value.written().strip()
        elif form is _TYPED and isinstance(value, str) and not filter_.reads_data:
            given = collapse(value) if filter_.reads == "text" else value.strip()
        if given is None or given == "":
            return None

        # A refusal quotes ``shown``.
        shown = given
        try:
            # Put the value in the form that the filter reads, and choose its function for that form.
            if form is _SOURCE:
                if filter_.convert_runs and type(value) is Fragment and has_several_runs(value.markup):
                    convert, given = filter_.convert_runs, runs_of(value.markup)
            elif filter_.convert_number and isinstance(given, Number) and not isinstance(given, bool):
                convert, arguments = filter_.convert_number, ()
            elif not filter_.reads_data:
                given = shown = as_written(given) if form is _TYPED else str(given)
                if filter_.reads == "markup":
                    given = Fragment(given)
                elif form is _TYPED and filter_.convert_typed_text:
                    convert = filter_.convert_typed_text

            if filter_.is_timed:
                return convert(given, *arguments, refusals.seconds_spent)
            return convert(given, *arguments, page) if filter_.needs_page else convert(given, *arguments)
        except filter_.refuses_with as error:
            refusals.append(
                self._refusal(call, shown.text() if isinstance(shown, Fragment) else shown, error)
            )
            return None

    def _refusal(self, call: Call, value: Any, error: Exception) -> Refusal:
        cause = f'the filter "{call.name}" cannot read it: {str(error) or type(error).__name__}'
        return Refusal(self.field, value, inert(cause))  # An error may quote the page.


def _is_missing(value: Any, form: str) -> bool:
    if form is _SOURCE:
        return not value.text()
    return value is None or (isinstance(value, str) and not value)


def _gather(members: list[Any]) -> Any:
    """A list of plain values. It is a ``Defaulted`` if it holds defaults and nothing from the page."""
    defaults = sum(type(member) is Defaulted for member in members)
    if not defaults:
        return members
    values = [member.value if type(member) is Defaulted else member for member in members]
    empty = sum(member is None for member in members)
    return Defaulted(values) if defaults + empty == len(members) else values
