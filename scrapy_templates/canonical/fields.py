"""A native field and its filters, as in ``salary|price``."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any
from urllib.parse import urljoin, urlsplit

from scrapy_templates.errors import TemplatesError
from scrapy_templates.filters import Chain, FilterError, Refusal, Refusals, UserFilters, compile_chain
from scrapy_templates.filters.registry import BUILT_IN
from scrapy_templates.markup import text_of

# Read as text, the number 1.234 would be a price of 1234.
_OF_NUMBERS: dict[str, Callable[[Any], Any]] = {
    "price": lambda number: Decimal(str(number)),
    "float": float,
    "int": int,
}


@dataclass(frozen=True)
class Origin:
    """The page that an item came from, if that is known."""

    base_url: str | None = None
    text_of = staticmethod(text_of)

    def absolute(self, link: str) -> str:
        if self.base_url is None and not urlsplit(link).scheme:
            raise ValueError("the link is relative, and the item came from no page")
        return urljoin(self.base_url or "", link)


class NativeField:
    """The field of a site that a canonical field is read from, with the filters that convert it."""

    def __init__(self, canonical: str, source: str, filters: UserFilters) -> None:
        name, bar, calls = source.partition("|")
        self.name = name.strip() or canonical
        try:
            self._chain = compile_chain(canonical, bar + calls, filters)
        except FilterError as error:
            raise TemplatesError(str(error)) from None
        if self._chain.reads == "markup":
            first = self._chain.calls[0].name
            raise TemplatesError(f'the filter "{first}" reads markup; use it in the template or frame')
        self.has_default = self._chain.has_default
        self.needs_page = any(call.filter.needs_page for call in self._chain.calls)

    def convert(self, value: Any, origin: Origin, refusals: Refusals) -> Any:
        """Return the value after the filters. It may be text, a list, or already a number or date."""
        whole = self._chain.of_list
        if whole and isinstance(value, list | tuple):
            members = [self._convert(self._chain.of_member, member, origin, refusals) for member in value]
            return whole.apply_value(members, origin, refusals)
        return self._convert(self._chain, value, origin, refusals)

    def _convert(self, chain: Chain, value: Any, origin: Origin, refusals: Refusals) -> Any:
        if not chain.calls:
            return value
        first = chain.calls[0]
        if first.filter is BUILT_IN.get(first.name):
            if first.name == "jmespath":  # It reads a list as a whole.
                return chain.apply_value(value, origin, refusals)
            if isinstance(value, list | tuple):  # As item loaders give.
                return [self._convert(chain, member, origin, refusals) for member in value]
            if isinstance(value, str):
                value = " ".join(value.split()) if chain.reads == "text" else value.strip()
            elif first.name == "int" and isinstance(value, float | Decimal) and value % 1:
                refusals.append(Refusal(chain.field, value, "it is not a whole number"))
                return None
            elif (typed := _already_typed(first.name, value)) is not None:
                value, chain = typed, Chain(chain.field, chain.calls[1:])
        return chain.apply_to_value(value, origin, refusals)


def _already_typed(filter_name: str, value: Any) -> Any:
    """Return what a filter gives for a value that needs no reading, or else ``None``."""
    if isinstance(value, date):
        return value if filter_name == "date" else None
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return None
    return _OF_NUMBERS[filter_name](value) if filter_name in _OF_NUMBERS else None
