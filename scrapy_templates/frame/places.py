"""Says where on the page a value stands. Only a run with ``spans=True`` uses this."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from ..extractor import Capture
from ..markup import Page, Span, Token, collapse, name_of, scan, text_of
from ..markup.names import RAW_TEXT
from ..markup.syntax import CAPTURED_VALUE, FLAGS, TOKEN, VALUE, fold, resume_after
from .region import Region
from .scope import TreeNode, is_element, parse, parse_excerpt

_ATTRIBUTE = re.compile(rf"([^\s/<>=]+)(?:\s*{CAPTURED_VALUE})?|{VALUE}", FLAGS)
_START_ATTRIBUTE = "data-scrapy-templates-start"


class Place(NamedTuple):
    """Where a value stands. The fields mean what they do in a ``Capture``."""

    span: Span
    holes: tuple[Span, ...] = ()
    tag_start: int | None = None

    def capture(self, field: str, text: str) -> Capture:
        """Return the capture of a field's text at this place."""
        return Capture(field, text, self.span, self.holes, self.tag_start)


class Places:
    """Finds the places on one page. Markup that is no part of the page has none."""

    def __init__(self, page: Page) -> None:
        self.page = page
        # The spans that opcodes have taken, in the order in which they took them.
        self.taken: list[Span] = []
        self._tags_by_tree: dict[TreeNode, dict[TreeNode, Token]] = {}

    def extent(self, first: int) -> Span | None:
        """Return the span that covers ``taken`` from the index ``first`` on."""
        spans = self.taken[first:]
        if not spans:
            return None
        return min(start for start, _ in spans), max(end for _, end in spans)

    def between(self, region: Region, start: int, end: int) -> Place | None:
        """Return the place of a region's unconsumed markup between two offsets."""
        if region.sheet.page is not self.page:
            return None
        return self.of_parts(region.sheet.consumed.gaps(start, end))

    def of_parts(self, parts: Iterable[Span]) -> Place | None:
        """Return the place of a value that was joined from these spans of the page, in page order."""
        parts = list(parts)
        if not parts:
            return None
        start, end = parts[0][0], parts[-1][1]
        holes = tuple((before[1], after[0]) for before, after in pairwise(parts))
        return Place((start, end), holes, self._hidden_by(start, end))

    def of_attribute(self, tag: Token, name: str) -> Place | None:
        """Return the place of an attribute's value, without its quotes."""
        for found in _ATTRIBUTE.finditer(tag.string, tag.end("name"), tag.end()):
            if found[1] and fold(found[1]) == name:
                has_value = found.lastindex != 1
                span = found.span(found.lastindex or 0) if has_value else (found.end(), found.end())
                return Place(span, tag_start=tag.start())
        return None

    def take_node(self, node: Any, tree_span: Span) -> None:
        """Add the element that an XPath's result is, or belongs to, to ``taken``."""
        if tag := self._tag_of(node, tree_span):
            _, end = self._end_tag(tag, tree_span)
            self.taken.append((tag.start(), end))

    def of_node(self, node: Any, tree_span: Span, text: str) -> Place | None:
        """Return the place of an element's inside, an attribute or a text node, whose text is ``text``."""
        tag = self._tag_of(node, tree_span)
        if tag is None:
            return None
        if getattr(node, "is_attribute", False):
            return self.of_attribute(tag, node.attrname)
        inner_end, outer_end = self._end_tag(tag, tree_span)
        start = outer_end if getattr(node, "is_tail", False) else tag.end()
        if is_element(node) or (name_of(tag) in RAW_TEXT and not node.is_tail):
            end = inner_end
        else:
            next_tag = TOKEN.search(self.page.text, start, tree_span[1])
            end = next_tag.start() if next_tag else tree_span[1]
        # lxml may have repaired broken markup in another way, and no place is better than a wrong one.
        written = self.page.text[start:end]
        if collapse(text) not in (collapse(text_of(written)), collapse(written)):
            return None
        return self.of_parts([(start, end)])

    def _end_tag(self, tag: Token, tree_span: Span) -> Span:
        _, limit = tree_span
        return self.page.elements.end(name_of(tag), tag, limit) or (limit, limit)

    def _tag_of(self, node: Any, tree_span: Span) -> Token | None:
        """Return the opening tag of an element, or of the element that an attribute or a text hangs on."""
        element = node
        if not hasattr(node, "tag"):
            element = node.getparent() if hasattr(node, "getparent") else None
        if element is None:
            return None
        root = element.getroottree().getroot()
        if root not in self._tags_by_tree:
            self._tags_by_tree[root] = self._tags_of_tree(root, *tree_span)
        return self._tags_by_tree[root].get(element)

    def _tags_of_tree(self, root: TreeNode, start: int, end: int) -> dict[TreeNode, Token]:
        """lxml keeps no offsets, so parse a twin of the tree in which each tag carries its own."""
        text = self.page.text
        tags: dict[str, Token] = {}
        pieces = []
        copied_to = start
        for _, tag in scan(text, start, end):
            if tag and tag["name"] and not tag["closing"]:
                tags[str(tag.start())] = tag
                pieces += [text[copied_to : tag.end("name")], f' {_START_ATTRIBUTE}="{tag.start()}"']
                copied_to = tag.end("name")
        markup = "".join([*pieces, text[copied_to:end]])
        twin = parse(markup) if end - start == len(text) else parse_excerpt(markup)

        found = {}
        for node, twin_node in zip(root.iter(), twin.getroottree().iter(), strict=False):
            if node.tag != twin_node.tag:
                return {}
            if is_element(node) and twin_node.get(_START_ATTRIBUTE) in tags:
                found[node] = tags[twin_node.get(_START_ATTRIBUTE)]
        return found

    def _hidden_by(self, start: int, end: int) -> int | None:
        """Return the start of the tag, comment or script that holds all of a span, if one does."""
        index = bisect_right(self._hidden_spans, start, key=lambda span: span[0]) - 1
        if index < 0:
            return None
        hidden_start, hidden_end = self._hidden_spans[index]
        return hidden_start if start < hidden_end and end <= hidden_end else None

    @cached_property
    def _hidden_spans(self) -> list[Span]:
        """The parts of the page that a browser does not show as text."""
        text, dialect = self.page.text, self.page.document.dialect
        spans = []
        for _, token in scan(text, dialect=dialect):
            if token and not token["cdata"]:
                is_script = name_of(token) in RAW_TEXT
                spans.append(
                    (token.start(), resume_after(token, len(text), dialect) if is_script else token.end())
                )
        return spans
