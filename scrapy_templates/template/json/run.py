"""What the readers share while they work on one page."""

import math
from functools import cached_property
from typing import Any

from ...data import LinkedNodes, Source
from ...errors import LimitError
from ...filters import Defaulted, Refusals
from ...markup import Page
from ...markup.halves import whole_characters
from ..syntax.json_parser import MAX_JSON_DEPTH
from .places import Place, Places

# Feed exporters, pickle and deepcopy all recurse, and fail on a value that is much deeper.
MAX_VALUE_DEPTH = 100
# A step is one member of an array or object, or so many characters of a string. Data without references
# needs a few steps for each of its members. With references, a small page can stand for a vast value.
CHARACTERS_IN_A_STEP = 64
_FREE_STEPS = 1_000_000
_STEPS_FOR_EACH_CHARACTER = 2


class DataRun:
    """One search of one page. With ``traces``, readers note where each value came from."""

    def __init__(self, page: Page, traces: bool) -> None:
        self.page, self.traces = page, traces
        # Filters add to this list, and the reader that called them empties it again.
        self.refusals = Refusals()
        # The ids of the arrays whose members have been read as the records of an <each>.
        self.arrays_of_records: set[int] = set()
        self._steps_left = _FREE_STEPS + _STEPS_FOR_EACH_CHARACTER * len(page.text)

    # The source that is being searched.
    source: Source

    @cached_property
    def places(self) -> Places:
        return Places(self.page, self.spend)

    @cached_property
    def _linked(self) -> LinkedNodes:
        return LinkedNodes(self.page)

    def place(self, holder: Any, key: str | int | None = None) -> Place:
        """Return the place of ``holder[key]`` in the source that is being searched."""
        return Place(self.places, self.source, holder, key)

    def resolve(self, value: Any) -> Any:
        """Return the node that a reference such as ``{"@id": "#a"}`` stands for, or else the same value."""
        if type(value) is dict and "@id" in value:
            return self._linked.resolve(value)
        return value

    def spend(self, steps: int) -> None:
        """Count work that references could multiply. Raises LimitError once it is out of all proportion."""
        self._steps_left -= steps
        if self._steps_left < 0:
            raise LimitError(
                "the page's data repeats its values so often that the records would be far larger than "
                "the page; capture smaller parts of it"
            )

    def copy_of(self, value: Any, field: str) -> Any:
        """Return a field's value for one more record. A template's own lists may have made it deeper."""
        return self.exported(value, field, depth=-MAX_JSON_DEPTH * 2)

    def exported(self, value: Any, field: str, keeps_digits: bool = False, depth: int = 0) -> Any:
        """Return a copy of a value that shares nothing with the page's data, and that a feed can hold.

        With ``keeps_digits``, numbers still know how they were written, for filters to read.
        """
        if isinstance(value, str):
            if len(value) >= CHARACTERS_IN_A_STEP:
                self.spend(len(value) // CHARACTERS_IN_A_STEP)
            return value if value.isascii() else whole_characters(value)
        if isinstance(value, float):
            if keeps_digits:
                return value
            return float(value) if math.isfinite(value) else None
        if type(value) is Defaulted:
            return Defaulted(self.exported(value.value, field, keeps_digits, depth))
        if type(value) is not list and type(value) is not dict:
            return value

        if depth >= MAX_VALUE_DEPTH:
            raise LimitError(
                f'the value of "{field}" contains itself, or is nested more than {MAX_VALUE_DEPTH} deep; '
                "capture the parts of it that you need"
            )
        self.spend(len(value))
        if isinstance(value, list):
            return [self.exported(member, field, keeps_digits, depth + 1) for member in value]
        return {
            self.exported(key, field): self.exported(member, field, keeps_digits, depth + 1)
            for key, member in value.items()
        }
