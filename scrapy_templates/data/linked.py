"""Resolves JSON-LD's references, such as {"@id": "/#author"}."""

from functools import cached_property
from typing import Any

from ..markup import Page
from .index import data_in
from .values import values_in

_KEYS_OF_A_REFERENCE = frozenset({"@id", "@type"})


class LinkedNodes:
    """The nodes of a page by their ``@id``. The page is read when the first reference is resolved."""

    def __init__(self, page: Page) -> None:
        self._page = page

    def resolve(self, value: Any) -> Any:
        """The node that a reference stands for. Any other value, or a reference to nothing, is returned."""
        if isinstance(value, dict) and _is_reference(value):
            return self._nodes.get(value["@id"], value)
        return value

    @cached_property
    def _nodes(self) -> dict[str, dict[str, Any]]:
        nodes: dict[str, dict[str, Any]] = {}
        for source in data_in(self._page, 0, len(self._page.text), [{"@id"}]):
            for value in values_in(source.value):
                if isinstance(value, dict) and isinstance(value.get("@id"), str) and not _is_reference(value):
                    nodes.setdefault(value["@id"], value)
        return nodes


def _is_reference(value: dict[str, Any]) -> bool:
    return isinstance(value.get("@id"), str) and value.keys() <= _KEYS_OF_A_REFERENCE
