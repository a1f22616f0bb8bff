"""One row of a list."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from scrapy_templates.learning.candidates.columns import cells_from_above
from scrapy_templates.learning.lists.kinship import (
    class_words,
)
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node, Tree
from scrapy_templates.learning.scoring.samples import Stretch


@dataclass(frozen=True)
class Row:
    """The part of a page that holds one record: an element, or siblings with the text after each."""

    tops: tuple[Node, ...]
    is_run: bool = False

    @property
    def first(self) -> Node:
        return self.tops[0]

    @property
    def tree(self) -> Tree:
        return self.first.tree

    @property
    def start(self) -> int:
        return self.first.start

    @cached_property
    def end(self) -> int:
        if not (self.is_run and self.first.parent):
            return self.first.end
        return self._following.start if self._following else self.first.parent.close

    @cached_property
    def last_letter(self) -> int:
        if not (self.is_run and self.first.parent):
            return self.first.last
        return self._following.first if self._following else self.first.parent.last

    @property
    def _following(self) -> Node | None:
        last = self.tops[-1]
        siblings = last.parent.children if last.parent else []
        return siblings[last.index + 1] if last.index + 1 < len(siblings) else None

    @property
    def stretch(self) -> Stretch:
        return Stretch(self.first, self.tops[-1], self.start, self.end)

    @cached_property
    def letters(self) -> str:
        return self.tree.letters[self.first.first : self.last_letter]

    @cached_property
    def attribute_values(self) -> str:
        """All of them, one to a line."""
        return "\n".join(value for node in self.nodes() for value in node.attributes.values())

    @cached_property
    def classes(self) -> frozenset[str]:
        return frozenset(word for node in self.nodes() for word in class_words(node))

    @cached_property
    def shared_cells(self) -> list[Node]:
        """The cells of earlier rows of its table that reach down into it."""
        return [] if self.is_run else cells_from_above(self.first)

    def nodes(self) -> Iterator[Node]:
        for top in self.tops:
            yield top
            yield from top.descendants()

    def has(self, node: Node) -> bool:
        return node.tree is self.tree and self.start <= node.start and node.end <= self.end

    def holds(self, spot: Spot) -> bool:
        if self.has(spot.node):
            return True
        if self.is_run and spot.node is self.first.parent and not spot.attribute:
            return self.first.first <= spot.first and spot.last <= self.last_letter
        return spot.node.tree is self.tree and any(cell.holds(spot.node) for cell in self.shared_cells)

    def route_to(self, node: Node) -> list[Node]:
        """The elements from one of its tops down to a node. For loose text, only its first top."""
        route = [each for each in [node, *node.ancestors()] if self.has(each)]
        return route[::-1] or [self.first]
