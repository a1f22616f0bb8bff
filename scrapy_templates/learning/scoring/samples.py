"""One example of one field, and how well a template gives it back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from scrapy_templates.errors import TemplateSyntaxError
from scrapy_templates.filters import Refusals
from scrapy_templates.learning.candidates.rule import Rule
from scrapy_templates.learning.page.spots import Spot, find_spots, is_link_to
from scrapy_templates.learning.page.tree import Node, Tree, bare
from scrapy_templates.markup import text_of
from scrapy_templates.template import Template

# The value of an example that may have any value.
UNKNOWN = object()


@dataclass(frozen=True)
class Stretch:
    """A page, a record's element, or the run of siblings that a record is."""

    first: Node
    last: Node
    start: int
    end: int

    @classmethod
    def of(cls, node: Node) -> "Stretch":
        return cls(node, node, node.start, node.end)

    @classmethod
    def inside(cls, node: Node) -> "Stretch":
        return cls(node, node, node.inside, node.close)

    @property
    def tree(self) -> Tree:
        return self.first.tree

    @property
    def is_page(self) -> bool:
        return self.first.parent is None

    @property
    def letters(self) -> str:
        """Its text without white space."""
        if self.is_one_element:
            return self.tree.letters[self.first.first : self.first.last]
        return bare(text_of(self.tree.page.text[self.start : self.end]))

    @property
    def is_one_element(self) -> bool:
        return self.first is self.last and self.end == self.first.end

    def has(self, node: Node) -> bool:
        return node.tree is self.tree and self.start <= node.start and node.end <= self.end

    def records(self, template: Template, most: int = 1) -> list[dict[str, Any]]:
        """The first ``most`` records, or with 0 all of them."""
        page, found = self.tree.page, []
        for match in template.find(page, self.start, self.end):
            found.append(match.record(Refusals()))
            if len(found) == most:
                break
        return found


@dataclass
class Sample:
    stretch: Stretch
    value: Any
    known_spots: list[list[Spot]] | None = None
    # The smallest rules for it, if the caller has worked them out.
    known_rules: Sequence[Rule] = ()
    # The values of the record's other fields, which must not be taken for labels.
    beside: Sequence[Any] = ()
    # Places that the field must not be read from.
    rejected: Sequence[Spot] = ()

    @property
    def values(self) -> list[Any]:
        return members(self.value)

    @cached_property
    def spots(self) -> list[list[Spot]]:
        """The places of each of its values."""
        if self.known_spots is not None:
            return self.known_spots
        stretch = self.stretch
        if stretch.is_one_element:
            return [find_spots(stretch.tree, value, stretch.first) for value in self.values]
        # Text after the last sibling is in their parent.
        parent = stretch.first.parent
        following = (
            next((each for each in parent.children if each.start >= stretch.end), None) if parent else None
        )
        last = following.first if following else parent.last if parent else 0
        return [
            [
                spot
                for spot in find_spots(stretch.tree, value, parent)
                if (
                    stretch.first.start <= spot.node.start < stretch.end
                    if spot.attribute
                    else stretch.first.first <= spot.first and spot.last <= last
                )
            ]
            for value in self.values
        ]


@lru_cache(maxsize=512)
def compiled(source: str) -> Template | None:
    try:
        return Template(source)
    except TemplateSyntaxError:
        return None


def members(value: Any) -> list[Any]:
    return [
        each for each in (value if isinstance(value, list) else [value]) if each is not UNKNOWN and bare(each)
    ]


def agreement(given: Any, wanted: Any) -> float:
    """1 for the same value, 0 for another; for lists, the share of members in common."""
    if wanted is UNKNOWN:
        return 1.0
    ours, theirs = members(given), members(wanted)
    if not (ours and theirs):
        return float(not ours and not theirs)
    if not isinstance(wanted, list):
        return float(not isinstance(given, list) and _is_same(given, wanted))
    if len(ours) == len(theirs) and all(map(_is_same, ours, theirs)):
        return 1.0
    ours_bare, theirs_bare = set(map(bare, ours)), set(map(bare, theirs))
    return 0.98 * 2 * len(ours_bare & theirs_bare) / (len(ours_bare) + len(theirs_bare))


def _is_same(given: Any, wanted: Any) -> bool:
    if not isinstance(wanted, str | bool):
        return bool(given == wanted)
    return bare(given) == bare(wanted) or is_link_to(str(given), str(wanted).strip())
