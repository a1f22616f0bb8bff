"""What the points of a program mean. An engine only reports that a match has reached one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..filters import Refusals
from ..markup import Page, Verbatim
from .json.layout import needs_a_round
from .syntax.nodes import Data, Element, Given, Group, Node, givens_of, is_anywhere, is_each


class Point(NamedTuple):
    """The end of one alternative of the template or of a group."""

    givens: tuple[Given, ...]
    # The alternative has an <each>, and gives nothing unless that has a round.
    needs_a_round: bool


def point_after(nodes: Sequence[Node], is_record: bool) -> Point | None:
    """Return what must be reported once an alternative has matched, if anything.

    ``is_record`` is true for an alternative of the template itself, or of a round.
    """
    point = Point(givens_of(nodes), is_record and _has_required_each(nodes))
    return point if point.givens or point.needs_a_round else None


def _has_required_each(nodes: Sequence[Node]) -> bool:
    for node in nodes:
        if is_each(node) or (isinstance(node, Element) and _has_required_each(node.content or ())):
            return True
        if isinstance(node, Data) and needs_a_round(node.value):
            return True
        if isinstance(node, Group) and is_anywhere(node) and all(map(_has_required_each, node.alternatives)):
            return True
    return False


def value_of(given: Given, page: Page, position: int, refusals: Refusals, in_list: bool = False) -> Any:
    """Return a given value, filtered, for the record at this position. It may be a ``Defaulted``."""
    chain = given.chain.of_member if in_list else given.chain
    value = {"url": page.url, "position": position, "constant": given.constant}[given.kind]
    if isinstance(value, str) and chain.calls:
        return chain.apply(Verbatim(value), page, refusals, mark_default=True)
    return chain.apply_value(value, page, refusals, mark_default=True)
