"""The ways to divide a page into rows: by elements, or by runs of siblings."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from typing import Protocol

from scrapy_templates.learning.lists.kinship import (
    are_kin,
    class_words,
    has_same_classes,
    is_built_like,
    is_reply,
    stands_as,
)
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.names import classes
from scrapy_templates.learning.page.tree import Node, Tree, common_ancestor

# So many siblings on each side of a row are asked whether it is one of several.
_NEIGHBOURS = 15


class Partition(Protocol):
    """A way to divide a page into rows, modelled on one of them."""

    model: Row

    def rows_around(self, node: Node) -> list[Row]:
        """The rows that a node could be in, innermost first."""

    def neighbours(self) -> list[Row]:
        """Some other rows with the same parent as the model."""

    def rows_on(self, tree: Tree, shown: Sequence[Row]) -> list[Row]:
        """All the rows of a page that stand as the shown ones do, in page order."""


class ByElements:
    """Each row is one element."""

    def __init__(self, element: Node) -> None:
        self.model = Row((element,))

    def rows_around(self, node: Node) -> list[Row]:
        return [Row((each,)) for each in [node, *node.ancestors()] if each.name == self.model.first.name]

    def neighbours(self) -> list[Row]:
        own = self.model.first
        namesakes = [each for each in own.parent.children if each.name == own.name] if own.parent else [own]
        at = namesakes.index(own)
        near = namesakes[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]
        return [Row((each,)) for each in near if each is not own and are_kin(own, each)]

    def rows_on(self, tree: Tree, shown: Sequence[Row]) -> list[Row]:
        models = list({(row.first.parent, class_words(row.first)): row.first for row in shown}.values())[:8]
        namesakes = [node for node in tree.nodes if node.name == self.model.first.name]
        parents = {node.parent for node in namesakes if node.parent}
        lists = {each for each in parents if any(m.parent and stands_as(each, m.parent) for m in models)}
        found = [node for node in namesakes if node.parent in lists and any(are_kin(node, m) for m in models)]
        if not found:
            return []
        # Replies stand deeper than the comments that they answer, and a grid's last row may be wrapped.
        holder, known = common_ancestor(found[0].parent or found[0], found[-1]), set(found)
        for node in namesakes:
            is_inside = node not in known and node is not holder and holder.holds(node)
            if is_inside and any(_is_twin(node, m) for m in models) and not any(map(node.holds, models)):
                known.add(node)
        return [Row((node,)) for node in namesakes if node in known]


class ByLookAlikes(ByElements):
    """The model stands apart, as a thread's first post does. The later rows are built like it."""

    def neighbours(self) -> list[Row]:
        own = self.model.first
        return [row for row in self.rows_on(own.tree, ()) if row.start >= own.end][:_NEIGHBOURS]

    def rows_on(self, tree: Tree, shown: Sequence[Row]) -> list[Row]:
        own = self.model.first
        rows: list[Row] = []
        for node in tree.nodes:
            is_other = node.name == own.name and not (node.holds(own) or own.holds(node))
            is_free = not rows or node.start >= rows[-1].end
            if node is own or (is_other and is_free and _is_look_alike(node, own)):
                rows.append(Row((node,)))
        return rows


def _is_look_alike(node: Node, model: Node) -> bool:
    """A mere wrapper has the same parts too, but one level further down."""
    return is_built_like(node, model) and any(
        own.name == other.name and has_same_classes(own, other)
        for own in node.children[:3]
        for other in model.children[:3]
    )


def _is_twin(node: Node, model: Node) -> bool:
    if not has_same_classes(node, model):
        return False
    starts_alike = [each.name for each in node.children[:2]] == [each.name for each in model.children[:2]]
    return starts_alike and (is_built_like(node, model) or is_reply(node))


def _by_name(node: Node) -> Hashable:
    return node.name


def _by_class(node: Node) -> Hashable:
    return node.name, tuple(classes(node)[:1])


def _by_first_parts(node: Node) -> Hashable:
    child = node.children[0] if node.children else None
    grandchild = child.children[0] if child and child.children else None
    return _by_class(node), child and _by_class(child), grandchild and grandchild.name


def _by_attributes(node: Node) -> Hashable:
    of_first_child = [tuple(child.attributes)[:1] for child in node.children[:1]]
    return _by_first_parts(node), tuple(node.attributes), *of_first_child


# The ways to know the first element of a run, from loose to strict.
STARTER_KEYS = (_by_name, _by_class, _by_first_parts, _by_attributes)


class ByRuns:
    """Each row runs from one starting element to the next. With a period, every nth of them starts one."""

    def __init__(self, starter: Node, key: Callable[[Node], Hashable], period: int = 1) -> None:
        assert starter.parent
        self.period = period
        self._parent, self._key, self._wanted = starter.parent, key, key(starter)
        self._phase = self._like_starter(self._parent).index(starter) % period
        self._runs: dict[Node, list[Row]] = {}
        self.model = self.rows_around(starter)[0]

    def rows_around(self, node: Node) -> list[Row]:
        rows = []
        for top in [node, *node.ancestors()]:
            if top.parent and stands_as(top.parent, self._parent):
                runs = self._runs_in(top.parent)
                count = bisect_right(runs, top.start, key=lambda run: run.start)
                rows += runs[max(0, count - 1) : count]
        return rows

    def neighbours(self) -> list[Row]:
        runs = self._runs_in(self._parent)
        at = runs.index(self.model)
        return runs[max(0, at - _NEIGHBOURS) : at] + runs[at + 1 : at + _NEIGHBOURS]

    def rows_on(self, tree: Tree, shown: Sequence[Row]) -> list[Row]:
        parents = [node for node in [tree.root, *tree.nodes] if stands_as(node, self._parent)]
        return [run for parent in parents for run in self._runs_in(parent)]

    def _like_starter(self, parent: Node) -> list[Node]:
        return [child for child in parent.children if self._key(child) == self._wanted]

    def _runs_in(self, parent: Node) -> list[Row]:
        if parent not in self._runs:
            starts = [each.index for each in self._like_starter(parent)[self._phase :: self.period]]
            ends = [*starts[1:], len(parent.children)]
            self._runs[parent] = [
                Row(tuple(parent.children[start:end]), is_run=True)
                for start, end in zip(starts, ends, strict=False)
            ]
        return self._runs[parent]
