"""How one site's records become the item that all sites share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Canonical:
    """``mapping`` gives fields of ``item_class`` a native field, with filters, or a function of the record.

    It is checked when the crawl starts, since the project's own filters come from its settings.
    """

    item_class: type
    mapping: Mapping[str, str | Callable[[dict[str, Any]], Any]] = field(default_factory=dict)


def canonical_of(spider: object) -> Canonical | None:
    """Return the spider's ``CANONICAL``, if it has one."""
    canonical = getattr(spider, "CANONICAL", None)
    return canonical if isinstance(canonical, Canonical) else None
