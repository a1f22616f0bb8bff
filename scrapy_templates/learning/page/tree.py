"""A page as a tree, whose elements end where the matcher would end them."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any

from scrapy_templates.data import is_json_page
from scrapy_templates.errors import LearnError
from scrapy_templates.markup import Page, PageLike, collapse, decode_attribute, name_of, text_of
from scrapy_templates.markup import attributes as written_attributes
from scrapy_templates.markup.names import RAW_TEXT, VOID
from scrapy_templates.markup.syntax import Token
from scrapy_templates.markup.text import pieces


class Node:
    """An element: ``start`` to ``end`` in the markup, and ``first`` to ``last`` in ``Tree.letters``."""

    def __init__(
        self, tree: "Tree", parent: "Node | None", tag: Token | None, close: tuple[int, int]
    ) -> None:
        self.tree, self.parent, self._tag = tree, parent, tag
        self.name = name_of(tag) if tag else ""
        self.start, self.inside = tag.span() if tag else (0, 0)
        self.close, self.end = close
        self.first = self.last = 0
        self.children: list[Node] = []
        self.depth: int = parent.depth + 1 if parent else 0
        self.index: int = len(parent.children) if parent else 0
        # Whether a pair in a template can fit it.
        self.has_end = True

    @cached_property
    def attributes(self) -> dict[str, str]:
        written = written_attributes(self._tag) if self._tag else {}
        return {name: decode_attribute(value) for name, value in written.items()}

    @cached_property
    def text(self) -> str:
        return "" if self.name in RAW_TEXT else text_of(self.markup)

    @property
    def markup(self) -> str:
        return self.tree.page.text[self.inside : self.close]

    @property
    def size(self) -> int:
        return self.last - self.first

    @property
    def before(self) -> "list[Node]":
        return self.parent.children[: self.index] if self.parent else []

    def ancestors(self) -> "Iterator[Node]":
        node = self.parent
        while node and node.name:
            yield node
            node = node.parent

    def descendants(self) -> "Iterator[Node]":
        waiting = self.children[::-1]
        while waiting:
            yield (node := waiting.pop())
            waiting += node.children[::-1]

    def texts(self, most: int | None = None) -> list[str]:
        """Its first runs of text between tags."""
        first, last = self.tree.run_at(self.first), self.tree.run_at(self.last - 1) + 1
        last = last if most is None else min(last, first + most)
        return [collapse(text) for text in self.tree.run_texts[first:last]] if self.size else []

    def holds(self, other: "Node") -> bool:
        return self.start <= other.start and other.end <= self.end and self.depth <= other.depth


class Tree:
    def __init__(self, page: PageLike, url: str | None = None) -> None:
        self.page = Page(page, url)
        self.root = Node(self, None, None, (len(self.page.text),) * 2)
        self.nodes: list[Node] = []
        # Each run of text between two tags: where it starts in the letters, and the element that it is in.
        self.run_starts: list[int] = []
        self.run_owners: list[Node] = []
        self.run_texts: list[str] = []
        # The page's text without white space, since examples need not have it as the page does.
        # A JSON response has neither text nor elements.
        self.letters = "" if is_json_page(self.page) else self._read()
        # What has been worked out about the page, for as long as the tree is kept.
        self.memory: dict[Hashable, Any] = {}

    def _read(self) -> str:
        letters, length, node = [], 0, self.root
        for piece, token in pieces(self.page.text, dialect=self.page.document.dialect):
            if bare := "".join(piece.split()):
                self.run_starts.append(length)
                self.run_owners.append(node)
                self.run_texts.append(piece)
                letters.append(bare)
                length += len(bare)
            while node.parent and (token is None or node.close <= token.start()):
                node.last, node = length, node.parent
            if token and token["name"] and not token["closing"]:
                child = self._add(node, token, length)
                node = child if child.close > child.inside else node
        self.root.last = length
        return "".join(letters)

    def _add(self, parent: Node, tag: Token, length: int) -> Node:
        end = self.page.elements.end(name_of(tag), tag, parent.close)
        node = Node(self, parent, tag, end or (tag.end(), tag.end()))
        node.has_end = end is not None and not (node.name in VOID and node.close == node.inside)
        node.first = node.last = length
        parent.children.append(node)
        self.nodes.append(node)
        return node

    @cached_property
    def headings(self) -> list[Node]:
        return [node for node in self.nodes if node.name == "h1"][:3]

    @cached_property
    def mains(self) -> list[Node]:
        return [node for node in self.nodes if node.name == "main"][:3]

    @cached_property
    def attribute_values(self) -> dict[str, list[tuple[int, str]]]:
        """Each attribute value of the page, with the nodes, by index, and the attributes that have it."""
        values: dict[str, list[tuple[int, str]]] = {}
        for index, node in enumerate(self.nodes):
            for name, value in node.attributes.items():
                if len(value) < 20_000 and re.fullmatch(r"[a-z][\w:-]*", name):
                    values.setdefault(collapse(value), []).append((index, name))
        return values

    def node_at(self, offset: int) -> Node:
        """The last element whose tag starts at this place in the markup, or before it."""
        count = bisect_right(self.nodes, offset, key=lambda node: node.start)
        return self.nodes[count - 1] if count else self.root

    def run_at(self, letter: int) -> int:
        return bisect_right(self.run_starts, letter) - 1

    def around(self, first: int, last: int) -> Node:
        """The innermost element that holds these letters."""
        node = self.run_owners[self.run_at(first)]
        while node.parent and node.last < last:
            node = node.parent
        return node


def trees_of(pages: Iterable[PageLike]) -> Iterator[Tree]:
    if isinstance(pages, str | bytes) or not isinstance(pages, Iterable):
        raise LearnError("expected a list of pages; put [ ] around a single one")
    return map(Tree, pages)


def common_ancestor(first: Node, *others: Node) -> Node:
    for other in others:
        while first.parent and not first.holds(other):
            first = first.parent
    return first


def bare(text: object) -> str:
    return "" if text is None else "".join(str(text).split())
