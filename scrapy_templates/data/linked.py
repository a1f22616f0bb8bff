"""Resolves JSON-LD's references, such as {"@id": "/#author"}."""

from typing import Any

from ..markup import Page
from .index import data_in
from .values import values_in

_KEYS_OF_A_REFERENCE = frozenset({"@id", "@type"})


class LinkedNodes:
    """The nodes of a page by their ``@id``. The page is read only as far as references need."""

    def __init__(self, page: Page) -> None:
        self._nodes: dict[str, dict[str, Any]] = {}
        self._unread = data_in(page, 0, len(page.text), [{"@id"}])

    def resolve(self, value: Any) -> Any:
        """The node that a reference stands for. Any other value, or a reference to nothing, is returned."""
        if not (isinstance(value, dict) and _is_reference(value)):
            return value
        while value["@id"] not in self._nodes and (source := next(self._unread, None)):
            self._add_nodes_in(source.value)
        return self._nodes.get(value["@id"], value)

    def _add_nodes_in(self, data: Any) -> None:
        for value in values_in(data):
            if isinstance(value, dict) and isinstance(value.get("@id"), str) and not _is_reference(value):
                self._nodes.setdefault(value["@id"], value)


def _is_reference(value: dict[str, Any]) -> bool:
    return isinstance(value.get("@id"), str) and value.keys() <= _KEYS_OF_A_REFERENCE
