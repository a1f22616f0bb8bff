"""What the points of a program mean. An engine only reports that a match has reached one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..filters import Refusals
from ..markup import Page, Verbatim
from .syntax.nodes import Element, Given, Group, Node, givens_of, is_anywhere, is_each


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
        if isinstance(node, Group) and is_anywhere(node) and all(map(_has_required_each, node.alternatives)):
            return True
    return False


def value_of(given: Given, page: Page, position: int, refusals: Refusals) -> Any:
    """Return a given value, filtered, for the record at this position."""
    value = {"url": page.url, "position": position, "constant": given.constant}[given.kind]
    if isinstance(value, str) and given.chain.calls:
        return given.chain.apply(Verbatim(value), page, refusals)
    return given.chain.apply_to_value(value, page, refusals)
