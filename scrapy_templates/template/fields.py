"""Turns the values that were read into a record's fields: lists of rounds, and defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..extractor import Record
from ..filters import Chain, Defaulted, Refusals
from ..markup import Page

# Field names in template order, each with whether it holds a list.
Shape = dict[str, bool]


@dataclass(frozen=True)
class Layout:
    """The fields of a record, or of one round of a repeat or an array."""

    shape: Shape
    # The filters of the fields that have a default, for when no capture gives them a value.
    defaults: Mapping[str, Chain] = field(default_factory=dict)
    # The name in <repeat as="name">, whose rounds become one list of records.
    name: str | None = None
    # The rounds become a list for each field. Some of those lists then go to filters, such as ``join``.
    in_list: bool = False
    list_filters: Mapping[str, Chain] = field(default_factory=dict)
    # It is an <each>: a round is no member of a list, but joins the fields around it in a record of its own.
    is_each: bool = False

    @cached_property
    def blank(self) -> Record:
        """A record in which every field is None. Copy it before changing it."""
        return dict.fromkeys(self.shape)

    @cached_property
    def list_fields(self) -> tuple[str, ...]:
        return tuple(name for name, is_list in self.shape.items() if is_list)

    @cached_property
    def _fields_with_fallbacks(self) -> tuple[str, ...]:
        return (*self.defaults, *self.list_fields)

    def completed(self, values: Record, page: Page, refusals: Refusals) -> Record:
        """Return a record with every field, in template order."""
        record = self.blank | values
        for name in self._fields_with_fallbacks:
            if record[name] is None:
                self.fill_in(record, page, refusals)
                break
        return record

    def fill_in(self, record: Record, page: Page, refusals: Refusals) -> None:
        """Give the fields that are None their default, as a ``Defaulted``, or an empty list."""
        for name, chain in self.defaults.items():
            if record[name] is None:
                record[name] = chain.apply_value(None, page, refusals, mark_default=True)
        for name in self.list_fields:
            if record[name] is None:
                record[name] = []

    def add_rounds(self, outer: Record, rounds: list[Record], page: Page, refusals: Refusals) -> None:
        """Fill a repeat's fields: one list of records if it has a name, or else a list for each field."""
        if self.name:
            if is_empty(outer.get(self.name)):
                for record in rounds:
                    unwrap_defaults(record)
                outer[self.name] = rounds
            return
        # Several lists keep their empty values, so that they stay in step with each other.
        keeps_empty = len(self.shape) > 1
        for name in self.shape:
            if not is_empty(outer.get(name)):
                continue
            members = [each[name] for each in rounds]
            if not keeps_empty:
                members = [each for each in members if type(each) is Defaulted or not is_empty(each)]
            if name in self.list_filters or Defaulted in map(type, members):
                # A chain with no filters still takes the members out of their ``Defaulted``.
                chain = self.list_filters.get(name) or Chain(name)
                outer[name] = chain.apply_value(members, page, refusals, mark_default=True)
            else:
                outer[name] = members


def unwrap_defaults(record: Record) -> set[str]:
    """Put each default's plain value in its place, and return the names of those fields."""
    names = {name for name, value in record.items() if type(value) is Defaulted}
    for name in names:
        record[name] = record[name].value
    return names


def is_empty(value: Any) -> bool:
    """Whether a later capture of the same field may still replace this value."""
    return value is None or type(value) is Defaulted or (isinstance(value, list) and not value)
