"""Finds the elements that repeat a clicked one: in other rows, or as further members of a list."""

import re
from collections.abc import Sequence

from scrapy_templates.learning.interactive.places import Target
from scrapy_templates.learning.page.names import classes
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node, bare, common_ancestor

# Rows make a list if there are so many of them, and they have this share of the page's text.
_ROWS_AND_SHARES = ((2, 0.5), (3, 0.2), (8, 0.1), (20, 0.0))
_AROUND_THE_CONTENT = ("nav", "aside", "footer")
# How many elements further out than its own a member of a list may find the others.
_MEMBER_DEPTH = 3
_SEPARATORS = ",;/|·•"


def counterparts(node: Node, within: Node | None = None) -> list[Node]:
    """The elements that are reached from ``within``, or from the page, by the same steps as this one."""
    within = within or node.tree.root
    steps = [each for each in [node, *node.ancestors()] if each.depth > within.depth]
    found = [within]
    for step in reversed(steps):
        found = [child for parent in found for child in parent.children if _is_same_step(child, step)]
    return found


def _is_same_step(node: Node, step: Node) -> bool:
    if node.name != step.name:
        return False
    if node.name == "td" and len(step.children) < 2:
        return node.index == step.index
    own, wanted = set(classes(node)), set(classes(step))
    return bool(own & wanted) or not (own or wanted) or node.name in ("tr", "li")


def are_counterparts(one: Target, other: Target) -> bool:
    if one.spot and other.spot:
        first, second = one.spot.node, other.spot.node
        # The first row may stand apart from the others, and sloppy markup puts each row inside the last.
        are_like = (first.name != "td" and _way_to(first) == _way_to(second)) or second in counterparts(first)
        return are_like and one.spot.attribute == other.spot.attribute
    keys = [[step for step in each.place.path or () if isinstance(step, str)] for each in (one, other)]
    return not (one.spot or other.spot) and keys[0] == keys[1]


def _way_to(node: Node) -> list[tuple[str, list[str]]]:
    """The last few steps that lead to an element."""
    return [(each.name, classes(each)) for each in [node, *node.ancestors()][:2]]


def looks_like_list(examples: Sequence[Sequence[Target]]) -> bool:
    """Guess from the examples of each field that holds one value, in the order in which they were picked."""
    for first, *others in examples:
        if any(each.place.page == first.place.page and are_counterparts(first, each) for each in others):
            return True
    firsts = [targets[0] for targets in examples]
    # Fields in like elements of different rows are the lines of one record's table of facts.
    for index, first in enumerate(firsts):
        if any(_are_lines_of_one_table(first, other) for other in firsts[:index]):
            return False
    repeated = [_is_repeated(first) for first in firsts]
    return bool(repeated) and repeated[0] and 2 * sum(repeated) >= len(repeated)


def _are_lines_of_one_table(one: Target, other: Target) -> bool:
    if not (one.spot and other.spot and one.spot.is_whole and other.spot.is_whole):
        return False
    if one.spot.attribute or other.spot.attribute:
        return False
    nodes = one.spot.node, other.spot.node
    lines = counterparts(nodes[0])
    if nodes[0].parent is nodes[1].parent or nodes[1] not in lines:
        return False
    # The table of a single record has each label once, and the page has no second such table.
    labels = [line.before[-1].text for line in lines if line.index]
    is_only_table = len(counterparts(nodes[0], common_ancestor(*nodes))) == len(lines)
    return is_only_table and 2 * len(set(labels)) >= len(labels)


def _is_repeated(target: Target) -> bool:
    if target.spot is None:
        return target.is_in_line or _is_in_records(target)
    node = target.spot.node
    if node.name == "meta":
        return False
    found = counterparts(node)
    if not target.spot.is_whole and len(found) == 1:
        # Rows with no element of their own, whose texts lie between the children of one.
        return sum(child.name == "br" for child in node.children) >= _ROWS_AND_SHARES[-1][0]
    if len(found) < 2 or _are_facts(found):
        return False
    holder = common_ancestor(*found)
    if any(each.name in _AROUND_THE_CONTENT for each in [holder, *holder.ancestors()]):
        return False
    share = holder.size / max(1, len(node.tree.letters))
    return any(len(found) >= rows and share >= least for rows, least in _ROWS_AND_SHARES)


def _is_in_records(target: Target) -> bool:
    """An index after ``@graph``, or as the last step, does not count through records."""
    path = target.place.path or ()
    return any(
        isinstance(step, int) and path[index - 1 : index] != ("@graph",)
        for index, step in enumerate(path[:-1])
    )


def _are_facts(values: Sequence[Node]) -> bool:
    """Whether most of them follow a label, and the labels differ."""
    labels = set()
    for node in values:
        while node.parent and node.parent.size == node.size:
            node = node.parent
        label = node.before[-1] if node.index else None
        is_pair = node.parent is not None and (len(node.parent.children) == 2 or node.name == "dd")
        if label and is_pair and (label.name in ("th", "dt") or label.text.endswith(":")):
            # A title that is a link heads a record, and is no label.
            labels |= set() if any(each.name == "a" for each in label.descendants()) else {label.text}
    return 2 * len(labels) > len(values)


def members_like(examples: Sequence[Spot]) -> list[Spot]:
    """The members of the list that has these ones, which are on one page, in page order."""
    holder = common_ancestor(*(spot.node for spot in examples))
    found = list(examples)
    for spot in examples:
        if not (spot.is_whole or spot.attribute):
            found += _between_separators(spot)
        elif spot.is_whole:
            found += (_like(spot, node) for node in _near_counterparts(spot.node, holder))
    members = {spot for spot in found if spot.last > spot.first}
    return sorted(members, key=lambda spot: (spot.node.start, spot.first))


def _near_counterparts(node: Node, holder: Node) -> list[Node]:
    """Those in the nearest element that has several. The items of a list may go on in further lists."""
    lineage = [node, *node.ancestors()][:_MEMBER_DEPTH]
    item = next((each for each in lineage if each.name == "li" and each.size == node.size), None)
    if item and item.depth < holder.depth:
        holder = item
    found = [counterparts(node, around) for around in [holder, *holder.ancestors()][: _MEMBER_DEPTH + 1]]
    several = [nodes for nodes in found if len(nodes) > 1]
    if item and classes(item) and several:
        return several[-1]
    return next(iter(several), [])


def _like(spot: Spot, node: Node) -> Spot:
    if spot.attribute:
        return Spot(node, 0, len(" ".join(node.attributes.get(spot.attribute, "").split())), spot.attribute)
    return Spot(node, node.first, node.last)


def _between_separators(spot: Spot) -> list[Spot]:
    """The parts of an element's text, if a separator cuts it so that this spot is one of them."""
    node = spot.node
    for separator in _SEPARATORS:
        parts = [
            Spot(node, node.first + part.start(), node.first + part.end())
            for part in re.finditer(f"[^{separator}]+", bare(node.text))
        ]
        if spot in parts:
            return parts
    return []
