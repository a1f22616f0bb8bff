"""How alike two pages, or two elements, are built."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from itertools import combinations, islice
from statistics import fmean

from scrapy_templates.learning.page.names import classes, stable
from scrapy_templates.learning.page.tree import Node, Tree, trees_of
from scrapy_templates.markup import PageLike

_SURELY_SAME, _SAME = 0.75, 0.45
# A few pages stand for their group, so that the time grows with pages times groups.
_REPRESENTATIVES = 6


def signature(node: Node) -> str:
    return ".".join([node.name, *classes(node)[:1]]) + (
        f"#{name}" if (name := stable(node.attributes.get("id", ""))) else ""
    )


def features(tree: Tree) -> frozenset[str]:
    """Each kind of element with its parent and grandparent; how often it occurs does not matter."""
    names = {node: signature(node) for node in tree.nodes}
    return frozenset(
        " ".join(names[each] for each in [node, *islice(node.ancestors(), 2)]) for node in tree.nodes
    )


def likeness(one: Set[str], other: Set[str]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared) if one or other else 1.0


@dataclass(eq=False)
class _Group:
    indexes: list[int]
    shapes: list[frozenset[str]]

    def likeness(self, other: "_Group") -> float:
        """The mean, so that one page that is a little like two kinds does not join them."""
        return fmean(likeness(own, theirs) for own in self.shapes for theirs in other.shapes)

    def is_like(self, other: "_Group") -> bool:
        """Large pages of one kind differ more, since they have more parts that come and go."""
        size = min(len(self.shapes[0]), len(other.shapes[0]))
        return self.likeness(other) >= _SAME - 0.1 * min(1, size / 1000)

    def absorb(self, other: "_Group") -> None:
        self.indexes += other.indexes
        self.shapes = [*self.shapes, *other.shapes][:_REPRESENTATIVES]


def classify(pages: Iterable[PageLike]) -> list[list[int]]:
    """The pages' indexes, grouped by how the pages are built, in order of first appearance."""
    groups: list[_Group] = []
    for index, tree in enumerate(trees_of(pages)):
        new = _Group([index], [features(tree)])
        nearest = max(groups, key=new.likeness, default=None)
        if nearest and new.likeness(nearest) >= _SURELY_SAME:
            nearest.absorb(new)
        else:
            groups.append(new)
    near = [pair for pair in combinations(groups, 2) if pair[0].is_like(pair[1])]
    while near := [pair for pair in near if pair[0].is_like(pair[1])]:
        kept, gone = max(near, key=lambda pair: pair[0].likeness(pair[1]))
        kept.absorb(gone)
        groups.remove(gone)
        moved = ((kept if a is gone else a, kept if b is gone else b) for a, b in near)
        near = [(a, b) for a, b in dict.fromkeys(moved) if a is not b]
    return sorted(sorted(group.indexes) for group in groups)
