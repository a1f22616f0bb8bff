"""The tags that may stand for an element in an inferred template."""

import html
from functools import lru_cache
from typing import NamedTuple

from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.page.selectors import BARE, selectors
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Element, Gap


class Tag(NamedTuple):
    """An element's name, with at most one attribute. It is equal for all the elements that it fits."""

    name: str
    doubt: float
    attribute: str = ""
    value: str = ""
    # The value is only the start of the page's, which goes on with a generated part.
    is_start: bool = False
    # The element's whole text, if it is a label.
    label: str = ""

    @property
    def is_named(self) -> bool:
        return self.doubt <= tuning.NAMED and bool(self.attribute)

    def pair(self, *content: build.Piece, captures: build.Attributes | None = None) -> Element:
        return build.pair(self.name, self.label, *content, attributes=self._attributes(captures))

    def landmark(self, captures: build.Attributes | None = None) -> Element:
        return build.landmark(self.name, attributes=self._attributes(captures))

    def _attributes(self, captures: build.Attributes | None) -> build.Attributes:
        value: list[str | Gap] = [self.value, build.skip()] if self.is_start else [self.value]
        own = {self.attribute: value} if self.attribute else {}
        return {**own, **(captures or {})}


def bare_tag(node: Node) -> Tag:
    return tags_for(node)[-1]


def shared_tags(nodes: list[Node]) -> list[Tag]:
    """The tags that fit all the elements, the best first. The last is the first element's name alone."""
    *with_attribute, plain = tags_for(nodes[0])
    named = [tag for tag in with_attribute if tag.is_named]
    return [*(tag for tag in named if all(tag in tags_for(node) for node in nodes)), plain]


def label_tag(node: Node) -> Tag:
    return Tag(node.name, 1.0, label=node.text)


@lru_cache(maxsize=100000)
def tags_for(node: Node) -> list[Tag]:
    """The best first, and last the name alone. None has a generated, utility or state class."""
    tags = []
    for each in selectors(node, most=9):
        if not each.attributes:
            tags.append(Tag(node.name, each.doubt))
        elif len(each.attributes) == 1 and " " not in each.attributes[0][1]:
            name, value = each.attributes[0]
            if name in ("class", "id") and each.doubt > 2 or name == "style":
                continue
            tags.append(Tag(node.name, each.doubt, name, html.unescape(value.removesuffix("...")), value.endswith("...")))
    return tags
