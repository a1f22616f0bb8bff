"""The tags that may stand for an element in an inferred template."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.candidates.tags import tags_of
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Element, Gap

# These may change with a site's next build, and no field is worth depending on them.
_UNSTEADY_KINDS = ("utility_class", "generated_name")


@dataclass(frozen=True, slots=True)
class Tag:
    """An element's name, with at most one attribute. It is equal for all the elements that it fits."""

    name: str
    doubt: float = field(compare=False)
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
    return Tag(node.name, tuning.DOUBT_OF_LABEL, label=node.text)


def tags_for(node: Node) -> list[Tag]:
    """The best first, and last the name alone. None has a generated, utility or state class."""
    known: dict[object, list[Tag]] = node.tree.memory.setdefault(tags_for, {})
    written = node.tree.page.text[node.start : node.inside]
    if written not in known:
        known[written] = list(_steady_tags(node))
    return known[written]


def _steady_tags(node: Node) -> Iterator[Tag]:
    for way in tags_of(node, most=tuning.MOST_TAGS_KNOWN):
        if not way.attributes:
            yield Tag(node.name, way.doubt)
        elif len(way.attributes) == 1 and way.kind not in _UNSTEADY_KINDS:
            ((attribute, (value, *rest)),) = way.attributes
            is_several_classes = attribute == "class" and " " in str(value)
            if attribute != "style" and not is_several_classes:
                yield Tag(node.name, way.doubt, attribute, str(value), is_start=bool(rest))
