"""A rule is one way to say where a value is, with the features that make it more or less trustworthy."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from scrapy_templates.learning.candidates.pieces import Piece, closing, nodes_of, opening
from scrapy_templates.learning.candidates.tags import Tag, Traits
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.learning.scoring.weights import REASONED, doubt_of
from scrapy_templates.markup import Span
from scrapy_templates.template.syntax.nodes import Nodes

# The anchor that each kind of tag gives as an ancestor.
_ANCESTOR_ANCHORS = {
    "itemprop": "in_named",
    "property": "in_named",
    "id": "in_named",
    "naming_attribute": "in_named",
    "class": "in_class",
    "stem": "in_common_name",
    "common_name": "in_common_name",
    "main_heading": "in_main_heading",
}


@dataclass(frozen=True, eq=False)
class Rule:
    """Some tags and texts of one page. ``anchor`` and ``traits`` name lines of the table of weights."""

    pieces: tuple[Piece, ...]
    # The outermost element that the rule has to do with.
    node: Node
    anchor: str
    traits: Traits = ()
    # Whether the rule itself names that element.
    is_enclosed: bool = True
    # The markup that a page without this value would lack.
    value_span: Span | None = None

    @cached_property
    def key(self) -> Hashable:
        """Equal for rules that say the same, whichever pages they come from."""
        return tuple([piece.key for piece in self.pieces])

    @property
    def nodes(self) -> Nodes:
        return nodes_of(self.pieces)

    @cached_property
    def features(self) -> dict[str, float]:
        features = {self.anchor: 1.0}
        for trait, amount in self.traits:
            if amount:
                features[trait] = features.get(trait, 0.0) + amount
        return features

    @cached_property
    def doubt(self) -> float:
        return doubt_of(self.features)

    def with_traits(self, *traits: tuple[str, float]) -> "Rule":
        return replace(self, traits=self.traits + traits)

    def inside(self, ancestor: Node, tag: Tag, traits: Traits = ()) -> "Rule":
        """This rule in a pair for one of its ancestors."""
        pieces = (opening(ancestor, tag.attributes), *self.pieces)
        # The end tag may be there already, as a landmark.
        if self.pieces[-1].node is not ancestor:
            pieces += (closing(ancestor),)
        is_news = tag.tells_of_field and not any(name.endswith("tells_of_field") for name in self.features)
        traits += (*tag.traits, ("needs_tag", 1), ("outer_name_tells_of_field", is_news))
        anchor = surest(
            self.anchor,
            _ANCESTOR_ANCHORS.get(tag.kind, "in_vague") if tag.kind != "bare_tag" else self.anchor,
        )
        return Rule(pieces, ancestor, anchor, self.traits + traits, True, self.value_span)

    def after(self, pieces: Iterable[Piece], parent: Node, anchor: str, traits: Traits = ()) -> "Rule":
        """This rule after something that stands before it in ``parent``."""
        anchor = surest(self.anchor, anchor)
        return Rule((*pieces, *self.pieces), parent, anchor, self.traits + traits, False, self.value_span)


def surest(*anchors: str) -> str:
    return min(anchors, key=REASONED.__getitem__)
