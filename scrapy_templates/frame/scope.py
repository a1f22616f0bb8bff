"""Where an opcode works, as markup for most opcodes and as a tree for XPath."""

from html import escape
from typing import Any

from ..markup import Page
from ..markup.names import RAW_TEXT
from .region import Region

# An lxml element. lxml is imported only by frames that use it.
TreeNode = Any


class Scope:
    """Made from either form; the other is derived when an opcode first needs it."""

    __slots__ = ("_node", "_page", "_region", "memory", "reached", "turns")

    def __init__(self, page: Page, region: Region | None = None, node: TreeNode = None) -> None:
        self._page, self._region, self._node = page, region, node
        self.memory: dict[object, Any] = {}
        # Counts what was taken here without consuming any markup, such as a tree's nodes.
        self.turns = 0
        # The rows that a path such as "tr[hit()]/td" has come to, even if they gave nothing.
        self.reached: set[TreeNode] = set()

    def within(self, start: int, end: int) -> "Scope":
        return Scope(self._page, self.region.part(start, end))

    def at_node(self, node: TreeNode) -> "Scope":
        return Scope(self._page, node=node)

    def of_markup(self, markup: str) -> "Scope":
        return Scope(self._page, Region.of(Page(markup, self._page.base)))

    @property
    def progress(self) -> int:
        return self.turns + (self._region.sheet.consumptions if self._region else 0)

    @property
    def region(self) -> Region:
        if self._region is None:
            # Links do not nest, so the link opcodes can only mean this very one.
            markup = outer_markup(self._node) if self._node.tag == "a" else inner_markup(self._node)
            self._region = Region.of(Page(markup, self._page.base))
        return self._region

    @property
    def node(self) -> TreeNode:
        if self._node is None:
            region = self.region
            is_page = region.sheet.page is self._page and region.end - region.start == len(self._page.text)
            self._node = parse(region.markup) if is_page else parse(f"<body>{region.markup}").find("body")
        return self._node


def parse(markup: str) -> TreeNode:
    from parsel import Selector

    return Selector(text=markup.encode(errors="replace").decode(), type="html").root


def outer_markup(node: TreeNode, with_tail: bool = False) -> str:
    from lxml.etree import tostring

    return str(tostring(node, method="html", encoding="unicode", with_tail=with_tail))


def inner_markup(node: TreeNode) -> str:
    text = node.text or ""
    children = [outer_markup(child, with_tail=True) for child in node]
    return "".join([text if node.tag in RAW_TEXT else escape(text, quote=False), *children])
