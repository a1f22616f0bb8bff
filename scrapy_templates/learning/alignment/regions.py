"""The things that are compared with each other: whole pages, or the rows of a list."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any

from scrapy_templates.errors import TemplateSyntaxError
from scrapy_templates.filters import Refusals
from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.alignment.elements import content_of, letters_of
from scrapy_templates.learning.alignment.tags import Tag, tags_for
from scrapy_templates.learning.page.tree import Node, Tree, bare
from scrapy_templates.template import Template
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Node as TemplateNode
from scrapy_templates.template.syntax.nodes import Nodes
from scrapy_templates.template.syntax.printer import to_source

_start_of = attrgetter("start")


class Region:
    """A page's root or a row's element, with what is inside it indexed by tag."""

    def __init__(self, node: Node) -> None:
        self.node, self.tree = node, node.tree
        self.content = list(content_of(node))
        self.tags: dict[Node, list[Tag]] = {}
        # A number that is equal for elements whose ancestors have the same names.
        self.paths: dict[Node, int] = {node: 0}
        self._by_tag: dict[Tag, list[Node]] = {}
        for inner in node.descendants():
            self.tags[inner] = tags_for(inner)
            self.paths[inner] = hash((self.paths[inner.parent or node], *map(ord, inner.name)))
            for tag in self.tags[inner]:
                self._by_tag.setdefault(tag, []).append(inner)

    @property
    def runs(self) -> range:
        """The numbers of its runs of text, in its tree."""
        if not self.node.size:
            return range(0)
        return range(self.tree.run_at(self.node.first), self.tree.run_at(self.node.last - 1) + 1)

    def find(self, tag: Tag, start: int, end: int) -> list[Node]:
        """The elements that a tag fits, and that start between two places in the page."""
        nodes = self._fitting(tag)
        return nodes[bisect_left(nodes, start, key=_start_of) : bisect_left(nodes, end, key=_start_of)]

    def first(self, tag: Tag, start: int, end: int) -> Node | None:
        nodes = self._fitting(tag)
        index = bisect_left(nodes, start, key=_start_of)
        return nodes[index] if index < len(nodes) and nodes[index].start < end else None

    def count(self, tag: Tag) -> int:
        return len(self._fitting(tag))

    def _fitting(self, tag: Tag) -> list[Node]:
        if tag.label and tag not in self._by_tag:
            wanted = bare(tag.label)
            self._by_tag[tag] = [
                node
                for node in self.content
                if node.name == tag.name and node.size == len(wanted) and letters_of(node) == wanted
            ]
        return self._by_tag.get(tag, [])


class Regions:
    """Regions of one kind. Text that all of them have is layout, and text that differs is data."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._regions = [Region(node) for node in nodes]
        self.are_pages = nodes[0].parent is None
        self._counts: Counter[str] = Counter()
        # Each run of text as its letters and its path, since a value may stand in every page's menu too.
        self._placed_texts: dict[tuple[Tree, int], tuple[str, int]] = {}
        self._placed_counts: Counter[tuple[str, int]] = Counter()
        for region in self._regions:
            tree = region.tree
            placed = {
                (tree, run): (bare(tree.run_texts[run]), region.paths.get(tree.run_owners[run], 0))
                for run in region.runs
            }
            self._placed_texts.update(placed)
            self._placed_counts.update(set(placed.values()))
            self._counts.update({letters for letters, _ in placed.values()})

    def __len__(self) -> int:
        return len(self._regions)

    def __iter__(self) -> Iterator[Region]:
        return iter(self._regions)

    def __getitem__(self, number: int) -> Region:
        return self._regions[number]

    def is_usual(self, letters: str) -> bool:
        """Whether most of the regions have a run of text with just these letters."""
        return self._counts[letters] >= tuning.USUAL_SHARE * len(self)

    def is_constant(self, node: Node, first: int | None = None, last: int | None = None) -> bool:
        """Whether every region has an element's text, or these letters of it, in the same kind of place."""
        tree = node.tree
        first, last = (node.first, node.last) if first is None or last is None else (first, last)
        runs = range(tree.run_at(first), tree.run_at(last - 1) + 1) if first < last else ()
        return all(self._placed_counts[self._placed_texts[tree, run]] == len(self) for run in runs)

    def read(self, rule: Nodes) -> list[dict[str, Any]]:
        """What the real matcher gives for a rule in each region; an empty record where it finds nothing."""
        template = compile_nodes([build.anywhere(*rule)])
        records: list[dict[str, Any]] = []
        for region in self._regions:
            node = region.node
            matches = (
                template.find(node.tree.page, node.inside, node.close, shortcuts=False) if template else ()
            )
            match = next(iter(matches), None)
            records.append(match.record(Refusals()) if match else {})
        return records


def compile_nodes(nodes: Sequence[TemplateNode]) -> Template | None:
    """None if no template can say this, as where a page's tag has a name that a template's cannot."""
    try:
        return Template(to_source(nodes))
    except (TemplateSyntaxError, ValueError):
        return None
