"""Where an opcode works: as markup for most opcodes, and as a tree for XPath."""

from html import escape
from typing import Any

from ..markup import Page, Span
from ..markup.names import RAW_TEXT
from ..markup.tree import tree_of
from .region import Region

# An lxml element. lxml is imported only by frames that use it.
TreeNode = Any


class Scope:
    """The part of the page that an opcode sees.

    It is made from a region or from a node. The other form is derived when an opcode first needs it.
    """

    __slots__ = ("_node", "_page", "_region", "memory", "reached", "tree_span", "turns")

    def __init__(self, page: Page, region: Region | None = None, node: TreeNode = None) -> None:
        self._page = page
        self._region = region
        self._node = node
        # What opcodes keep from one of their calls in this scope to the next.
        self.memory: dict[object, Any] = {}
        # Counts what was taken here without consuming any markup, such as a tree's nodes.
        self.turns = 0
        # The rows that a path such as "tr[hit()]/td" has come to, even if they gave nothing.
        self.reached: set[TreeNode] = set()
        # The part of the page that the node's tree was parsed from; None if it came from other markup.
        self.tree_span: Span | None = None

    def within(self, start: int, end: int) -> "Scope":
        """Return the scope of a part of this one's region."""
        return Scope(self._page, self.region.part(start, end))

    def at_node(self, node: TreeNode, tree_span: Span | None) -> "Scope":
        """Return the scope of a node, whose tree was parsed from ``tree_span`` of the page."""
        scope = Scope(self._page, node=node)
        scope.tree_span = tree_span
        return scope

    def of_markup(self, markup: str) -> "Scope":
        """Return the scope of markup that is no part of the page. Its links are relative to the page."""
        return Scope(self._page, Region.of(Page(markup, self._page.base)))

    @property
    def progress(self) -> int:
        """A number that grows whenever an opcode takes something here."""
        return self.turns + (self._region.sheet.consumptions if self._region else 0)

    @property
    def region(self) -> Region:
        """The scope as markup."""
        if self._region is None:
            # Links do not nest, so inside a link the link opcodes can only mean that link itself.
            markup = outer_markup(self._node) if self._node.tag == "a" else inner_markup(self._node)
            self._region = Region.of(Page(markup, self._page.base))
        return self._region

    @property
    def node(self) -> TreeNode:
        """The scope as a tree."""
        if self._node is None:
            region = self.region
            is_on_page = region.sheet.page is self._page
            if is_on_page:
                self.tree_span = (region.start, region.end)
            if is_on_page and len(region.markup) == len(self._page.text):
                self._node = parse(region.markup)
            else:
                self._node = parse_excerpt(region.markup)
        return self._node


def parse(markup: str) -> TreeNode:
    """Return the root of a page's tree, as parsel builds it."""
    return tree_of(markup).root


def parse_excerpt(markup: str) -> TreeNode:
    """Return a <body> element that holds a piece of a page."""
    return parse(f"<body>{markup}").find("body")


def is_element(node: Any) -> bool:
    """Whether the result of an XPath is an element, and not a comment, a text or a number."""
    return isinstance(getattr(node, "tag", None), str)


def outer_markup(node: TreeNode, with_tail: bool = False) -> str:
    """Write a node as HTML, with its own tags."""
    from lxml.etree import tostring

    return str(tostring(node, method="html", encoding="unicode", with_tail=with_tail))


def inner_markup(node: TreeNode) -> str:
    """Write what is inside a node as HTML."""
    text = node.text or ""
    if node.tag not in RAW_TEXT:
        text = escape(text, quote=False)
    children = [outer_markup(child, with_tail=True) for child in node]
    return "".join([text, *children])
