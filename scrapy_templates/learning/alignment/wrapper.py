"""Matches pages against each other, in the manner of RoadRunner.

The first page's elements are the wrapper, and each further page generalises it. Text that differs is a
field. Siblings that are alike are a repeat, whose members are matched against each other in turn. An element
with no partner is optional. Partners go by likeness and labels, so an irregular region spoils only itself.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from scrapy_templates.learning.alignment.partners import Owners, Partners
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node, bare
from scrapy_templates.markup import collapse, text_of
from scrapy_templates.markup.names import BLOCK

_IGNORED = (
    "script",
    "style",
    "noscript",
    "svg",
    "select",
    "option",
    "link",
    "iframe",
    "template",
    "textarea",
)
_VALUE_ATTRIBUTES = {"a": ("href", "title"), "img": ("src",), "meta": ("content",), "time": ("datetime",)}
_LABEL = re.compile(r"[^:]{0,40}:(?!//|\d)\s*")


@dataclass
class Column:
    """A field: for each owner (a page, or a member of a repeat) that has it, its value and where that is."""

    values: dict[int, str]
    spots: dict[int, Spot]
    label: str = ""

    @property
    def spot(self) -> Spot:
        return next(iter(self.spots.values()))


@dataclass
class Repeat:
    members: dict[int, list[Node]]

    @property
    def nodes(self) -> list[Node]:
        return [node for each in self.members.values() for node in each]


@dataclass
class Wrapper:
    columns: list[Column] = field(default_factory=list)
    repeats: list[Repeat] = field(default_factory=list)


def match(owners: Sequence[Node]) -> Wrapper:
    wrapper, partners = Wrapper(), Partners(owners)
    waiting: list[Owners] = [dict(enumerate(owners))]
    while waiting:
        group = waiting.pop()
        if next(iter(group.values())).name in _IGNORED or _is_constant(group):
            continue
        singles, repeated = partners.among_children(group)
        wrapper.repeats += map(Repeat, repeated)
        wrapper.columns += filter(_varies, _columns(group, singles, bool(repeated)))
        if not _is_prose(group):
            waiting += reversed(singles)
    return wrapper


def _is_constant(group: Owners) -> bool:
    return (
        len(group) > 1 and len({node.tree.page.text[node.start : node.end] for node in group.values()}) == 1
    )


def _varies(column: Column) -> bool:
    return len({bare(value) for value in column.values.values()}) > 1


def _is_prose(group: Owners) -> bool:
    """Running text, whose tags come and go with its wording."""
    nodes = list(group.values())
    return len({len(node.children) for node in nodes}) > 2 and sum(
        _loose_letters(node) for node in nodes
    ) > max(150 * len(nodes), 0.7 * sum(node.size for node in nodes))


def _loose_letters(node: Node) -> int:
    return node.size - sum(child.size for child in node.children)


def _columns(group: Owners, singles: list[Owners], has_repeat: bool) -> Iterator[Column]:
    nodes = list(group.values())
    for name in _VALUE_ATTRIBUTES.get(nodes[0].name, ()):
        values = {
            owner: text for owner, node in group.items() if (text := collapse(node.attributes.get(name, "")))
        }
        yield Column(
            values, {owner: Spot(group[owner], 0, len(text), name) for owner, text in values.items()}
        )
    if not any(map(_loose_letters, nodes)):
        return
    has_label = any(
        len({node.text for node in each.values()}) == 1 and next(iter(each.values())).size for each in singles
    )
    is_one_line = not any(
        child.name in BLOCK or child.name == "br" for node in nodes for child in node.children
    )
    if _is_prose(group) or (
        is_one_line and not has_label and not (has_repeat and len(set(map(_first_words, nodes))) == 1)
    ):
        yield _text_column({owner: (node, None, None) for owner, node in group.items()})
    if any(node.children for node in nodes) and not _is_prose(group):
        yield _text_column(
            {owner: (node, None, next(iter(node.children), None)) for owner, node in group.items()}
        )
        for each in singles:
            yield _text_column({owner: (group[owner], node, _next(node)) for owner, node in each.items()})


def _first_words(node: Node) -> str:
    return node.tree.letters[node.first : node.children[0].first if node.children else node.last]


def _next(node: Node) -> Node | None:
    return next(iter(node.parent.children[node.index + 1 : node.index + 2]), None) if node.parent else None


def _text_column(places: dict[int, tuple[Node, Node | None, Node | None]]) -> Column:
    """The text of elements between two of their children, less a label that it always starts with."""
    texts = {
        owner: text
        for owner, (node, left, right) in places.items()
        if (
            text := text_of(
                node.tree.page.text[left.end if left else node.inside : right.start if right else node.close]
            )
        )
    }
    labels = Counter(found[0].strip() for text in texts.values() if (found := _LABEL.match(text)))
    label = next((label for label, count in labels.items() if count == len(texts)), "")
    column = Column({}, {}, label)
    for owner, text in texts.items():
        node, left, right = places[owner]
        if re.search(r"\w", value := text[len(label) :].strip()):
            last = right.first if right else node.last
            column.values[owner], column.spots[owner] = value, Spot(node, last - len(bare(value)), last)
    return column
