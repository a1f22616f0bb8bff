"""Whether two elements are of one kind, as the rows of a list and their parts are."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice

from scrapy_templates.learning.page.likeness import likeness
from scrapy_templates.learning.page.tree import Node

# An element's build is judged by its first parts, down to this depth. Deeper ones are mostly content.
_MOST_PARTS = 60
_DEEPEST_PART = 5
# The least shares of classes, and of parts, that make two elements alike: alone, or with the other's help.
_SAME_CLASSES = 0.5
_SAME_BUILD, _SIMILAR_BUILD = 0.7, 0.35
_DIGITS = re.compile(r"\d+")


def class_words(node: Node) -> frozenset[str]:
    """All of its classes, without their numbers. Within one page, even a generated class tells a kind."""
    return _words(node.attributes.get("class", ""))


@lru_cache(maxsize=4096)
def _words(classes: str) -> frozenset[str]:
    return frozenset(_DIGITS.sub("", classes).split())


def build_of(node: Node) -> frozenset[str]:
    """The kinds of element that it is made of."""
    builds: dict[Node, frozenset[str]] = node.tree.memory.setdefault("builds", {})
    if node not in builds:
        parts: list[Node] = []
        level = node.children
        for _ in range(_DEEPEST_PART):
            parts += level[: _MOST_PARTS - len(parts)]
            level = [child for part in level[:_MOST_PARTS] for child in part.children[:_MOST_PARTS]]
        builds[node] = frozenset(f"{part.name}.{min(class_words(part), default='')}" for part in parts)
    return builds[node]


def class_likeness(one: Node, other: Node) -> float:
    return likeness(class_words(one), class_words(other))


def is_built_like(one: Node, other: Node) -> bool:
    """Whether both have the same parts, and enough of them to be known by."""
    return len(build_of(one)) > 1 and likeness(build_of(one), build_of(other)) >= _SAME_BUILD


def has_same_classes(one: Node, other: Node) -> bool:
    return class_likeness(one, other) >= _SAME_CLASSES


def are_kin(one: Node, other: Node) -> bool:
    """Whether they could be two rows of one list."""
    if one.name != other.name:
        return False
    if has_same_classes(one, other) or is_built_like(one, other):
        return True
    may_differ_by_state = is_compatible(one, other) or one.name in ("tr", "li")
    return may_differ_by_state and likeness(build_of(one), build_of(other)) >= _SIMILAR_BUILD


def is_compatible(one: Node, other: Node) -> bool:
    """Whether nothing in their tags says that they are different things."""
    own, others = class_words(one), class_words(other)
    return one.name == other.name and (bool(own & others) or not (own and others))


def is_reply(node: Node) -> bool:
    """Whether it is inside one of its own kind and after that one's first part, as a reply is."""
    for outer in node.ancestors() if node.children else ():
        first = outer.children[0]
        is_alike = (
            outer.name == node.name and has_same_classes(outer, node) and first.name == node.children[0].name
        )
        if is_alike and not first.holds(node) and has_same_classes(first, node.children[0]):
            return True
    return False


def stands_as(node: Node, model: Node) -> bool:
    """Whether it has the model's place in the layout, on the model's page or on another."""
    if (node.name, node.depth) != (model.name, model.depth):
        return False
    for own, other in zip([node, *node.ancestors()], [model, *model.ancestors()], strict=True):
        if own is other or own.name == other.name == "body":
            break
        is_stripe = own.name == other.name and (own.name in ("tr", "li") or is_built_like(own, other))
        if not (is_compatible(own, other) or (is_stripe and own.parent is other.parent)):
            return False
    return True


def has_counterpart(tops: Sequence[Node], route: Sequence[Node]) -> bool:
    """Whether some elements hold one like the route's last. The route starts at the counterpart of a top."""
    if _can_follow(tops, route, is_compatible):
        return True
    # A wrapper may have come or gone.
    wanted = route[-1]
    if not class_words(wanted) and wanted.name in ("div", "span"):
        return False
    for top in tops:
        for node in islice(top.descendants(), 3 * _MOST_PARTS):
            if node.name == wanted.name and has_same_classes(node, wanted):
                return True
    return False


def has_same_tags(tops: Sequence[Node], route: Sequence[Node]) -> bool:
    """Whether the route can be followed from one of the elements, whatever the classes on the way."""
    return _can_follow(tops, route, lambda one, other: one.name == other.name)


def _can_follow(tops: Sequence[Node], route: Sequence[Node], is_like: Callable[[Node, Node], bool]) -> bool:
    reached = [top for top in tops if top.name == route[0].name]
    for step in route[1:]:
        reached = [child for node in reached for child in node.children if is_like(child, step)]
    return bool(reached)
