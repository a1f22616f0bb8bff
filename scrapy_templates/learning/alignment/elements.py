"""Questions about one element of a page: what text it has, and how it is built."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from itertools import islice
from typing import TypeVar

from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.candidates.labels import could_label
from scrapy_templates.learning.page.likeness import likeness
from scrapy_templates.learning.page.names import classes
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.markup.names import BLOCK, HEADINGS

_Answer = TypeVar("_Answer")
COLONS = (":", "：")
LABELLING = ("th", "dt", "label")
# Elements whose content is no part of what a page says.
_SILENT = frozenset(
    ["script", "style", "noscript", "svg", "select", "template", "textarea", "iframe", "button", "title"]
)
_PARTS_OF_PROSE = frozenset(["p", "br", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "blockquote", "figure"])


def _remembered(question: Callable[[Node], _Answer]) -> Callable[[Node], _Answer]:
    """Keep the answers with the page. A long list's parent is asked about once for each of its members."""

    @wraps(question)
    def answer(node: Node) -> _Answer:
        answers: dict[Node, _Answer] = node.tree.memory.setdefault(question, {})
        if node not in answers:
            answers[node] = question(node)
        return answers[node]

    return answer


def letters_of(node: Node) -> str:
    return node.tree.letters[node.first : node.last]


def content_of(region: Node) -> Iterator[Node]:
    """The elements inside a region in page order, without scripts, controls and drawings."""
    waiting = region.children[::-1]
    while waiting:
        node = waiting.pop()
        if node.name not in _SILENT:
            yield node
            waiting += node.children[::-1]


def lineage(node: Node, region: Node | None = None) -> Iterator[Node]:
    """The element and its ancestors, up to the region but without it."""
    current: Node | None = node
    while current and current.name and current is not region:
        yield current
        current = current.parent


def wrappers_of(node: Node, region: Node | None = None) -> list[Node]:
    """The element, and the ancestors that have no other text."""
    wrappers = []
    for each in lineage(node, region):
        if each.size != node.size:
            break
        wrappers.append(each)
    return wrappers


@_remembered
def children_with_text(node: Node) -> list[Node]:
    return [child for child in node.children if child.size]


@_remembered
def loose_size(node: Node) -> int:
    """How many of an element's letters are in none of its children."""
    return node.size - sum(child.size for child in node.children)


def size_without_headings(node: Node) -> int:
    return node.size - sum(child.size for child in node.children if child.name in HEADINGS)


def core_of(node: Node) -> Node:
    """The innermost element that has all of an element's text."""
    while len(parts := children_with_text(node)) == 1 and parts[0].size == node.size:
        node = parts[0]
    return node


@_remembered
def is_one_line(node: Node) -> bool:
    """Whether no block or line break divides an element's text."""
    core = core_of(node)
    for inner in core.descendants():
        if inner.name in BLOCK and inner.size:
            return False
        if inner.name == "br" and core.first < inner.first < core.last:
            return False
    return True


def is_label(node: Node) -> bool:
    """Whether an element is marked as a label, by its tag or by a colon at its end."""
    if not node.size:
        return False
    return node.name in LABELLING or (node.tree.letters[node.last - 1] in COLONS and could_label(node.text))


@_remembered
def is_prose(node: Node) -> bool:
    """Whether an element is running text, whose inner tags come and go with its wording."""
    if node.size < tuning.SHORTEST_PROSE:
        return False
    parts = children_with_text(node)
    if any(part.name in BLOCK and part.name not in _PARTS_OF_PROSE for part in parts):
        return False
    paragraphs = [
        part for part in parts if part.name == "p" and not classes(part) and core_of(part).name != "a"
    ]
    running = loose_size(node) + sum(paragraph.size for paragraph in paragraphs)
    # Many colons are the labels of a list of facts.
    colons = node.tree.letters.count(":", node.first, node.last)
    return running > tuning.ALIKE_SHARE * node.size and running > tuning.SHORTEST_PROSE * colons


@_remembered
def is_article(node: Node) -> bool:
    """Whether an author filled an element freely, with paragraphs and whatever else came to hand."""
    paragraphs = [
        child for child in node.children if child.name == "p" and child.size >= tuning.LONGEST_COMPOUND
    ]
    return len(paragraphs) >= tuning.PARAGRAPHS_OF_AN_ARTICLE


def is_in_article(node: Node) -> bool:
    """Whether an element is in an article's own text, where its position means nothing."""
    return any(
        each.name in _PARTS_OF_PROSE and each.parent and is_article(each.parent) for each in lineage(node)
    )


def shape_of(node: Node) -> frozenset[str]:
    """The kinds of element that stand first inside an element."""
    inner = islice(node.descendants(), tuning.SHAPE_SIZE)
    return frozenset(".".join([each.name, *classes(each)[:1]]) for each in inner)


def alike_among(nodes: Sequence[Node]) -> list[Node]:
    """Those of the elements that are built like most of them."""
    shapes = [shape_of(node) for node in nodes]
    counts = Counter(part for shape in shapes for part in shape)
    usual = {part for part, count in counts.items() if 2 * count >= len(nodes)}
    return [node for node, shape in zip(nodes, shapes, strict=True) if _is_like(shape, usual)]


def _is_like(shape: frozenset[str], usual: set[str]) -> bool:
    return usual <= shape or likeness(shape, usual) >= tuning.ALIKE
