"""What a user can show the learner of a list."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node, Tree


@dataclass(frozen=True, eq=False)
class ShownRecord:
    """One record of a list, by its values. A field that is left out may have any value, and None is none."""

    tree: Tree
    values: Mapping[str, Any]


@dataclass(frozen=True)
class Mark:
    """One value that the user has pointed at, in any row. A list's member stands for its like there."""

    field: str
    spot: Spot
    value: Any
    is_member: bool = False


@dataclass(frozen=True)
class Rejection:
    """Something that the user has called wrong.

    With no field, the row around the node is no record. With ``has_none``, that row lacks the field.
    Otherwise the node's value is a wrong one for the field.
    """

    field: str | None
    node: Node
    has_none: bool = False
