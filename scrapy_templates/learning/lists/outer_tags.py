"""The tags that say where a list is: the first tag of a row, and an element around all the rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from scrapy_templates.learning.candidates.labels import could_label
from scrapy_templates.learning.candidates.pieces import element, nodes_of
from scrapy_templates.learning.candidates.tags import Tag, bare_tag, tags_of
from scrapy_templates.learning.lists.roster import Roster
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.markup.names import HEADINGS
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Nodes

_MOST_ROW_TAGS = 4
_MOST_NAMED_HOLDERS, _MOST_VAGUE_HOLDERS = 4, 2
# Tags of these kinds say how an element looks, if anything, and not what it is.
_VAGUE_KINDS = ("bare_tag", "telling_tag", "utility_class", "looks")
# Elements that may end the top of a page.
_DIVIDERS = ("hr", "header", "nav", "form", "center", "table")
_PLAIN_NAME = re.compile(r"[a-z][\w-]*")


@dataclass(frozen=True)
class Holder:
    """An element around the list, which keeps look-alikes elsewhere on the page out."""

    node: Node
    tag: Tag
    # A heading or a divider in it that comes before the rows, and after such look-alikes as a menu.
    title: Node | None = None

    def around(self, *alternatives: Nodes) -> Nodes:
        before: Nodes = ()
        if self.title:
            # A page has one h1, whatever it says, and a divider is known by its tag.
            words = [self.title.text] if self.title.name in HEADINGS - {"h1"} else []
            before = nodes_of(element(self.title, (), *words))
        rows = build.group("each", *alternatives)
        return (build.pair(self.node.name, *before, rows, attributes=dict(self.tag.attributes)),)

    def holds(self, node: Node) -> bool:
        """Whether the node is in an element that the holder fits, and after the title on the title's page."""
        if self.title and node.tree is self.title.tree and node.start < self.title.start:
            return False
        return any(each.name == self.node.name and fits(each, self.tag) for each in node.ancestors())


def is_vague(tag: Tag) -> bool:
    return tag.kind in _VAGUE_KINDS


def fits(node: Node, tag: Tag) -> bool:
    """Whether an element has a tag's attributes, whose values are whole words, the start of one, or any."""
    for name, parts in tag.attributes:
        if not parts:
            if name not in node.attributes:
                return False
            continue
        value, wanted = node.attributes.get(name, ""), str(parts[0])
        if len(parts) > 1:
            words = value.split() if name == "class" else [value.strip()]
            if not any(word.startswith(wanted) for word in words):
                return False
        elif not set(wanted.split()) <= set(value.split()):
            return False
    return True


def row_tags(model: Row, rows: Sequence[Row]) -> list[tuple[Tag, ...]]:
    """The ways to write a row's first tag, with one that fits every row first.

    Where the rows are of two kinds, as a thread's first post and its replies are, a way has a tag for each.
    """
    *named, alone = tags_of(model.first, most=12)
    named.sort(key=lambda tag: sum(not fits(row.first, tag) for row in rows))
    ways: list[tuple[Tag, ...]] = [(tag,) for tag in named[:_MOST_ROW_TAGS]]
    rest = [row.first for row in rows if named and not fits(row.first, named[0])]
    if named and not rest:
        return [*ways, (alone,)]
    seconds = [tag for node in rest[:1] for tag in tags_of(node)[:-1] if not fits(model.first, tag)]
    pairs = [(named[0], tag) for tag in seconds if all(fits(node, tag) for node in rest)]
    return [*pairs[:2], (alone,), *ways]


def without_rejected(tags: Sequence[Tag], roster: Roster) -> list[tuple[Tag, ...]]:
    """The tags with one more attribute, of any value, that most rows have and the rejected ones lack."""
    rejected = [row.first for row in roster.rejected if any(fits(row.first, tag) for tag in tags)]
    if not rejected:
        return []
    rows = [row for each in roster.rows.values() for row in each]
    counts = Counter(name for row in rows for name in row.first.attributes)
    for name, count in counts.most_common():
        is_usual = 2 * count > len(rows) and all(name in row.first.attributes for row in roster.shown)
        if is_usual and _PLAIN_NAME.fullmatch(name) and not any(name in node.attributes for node in rejected):
            return [tuple(tag._replace(attributes=(*tag.attributes, (name, ()))) for tag in tags)]
    return []


def holders_of(model: Row, rows: Sequence[Row]) -> list[Holder]:
    """The nearest holders of each kind that hold all of the rows."""
    around = [node for node in model.first.ancestors() if node.has_end and node.name != "html"]
    tagged = [
        Holder(node, tag) for node in around if node.name != "body" for tag in tags_of(node, most=2)[:-1]
    ]
    plain = [node for node in around if node.name not in ("div", "span", "tbody")]

    def nearest(holders: Iterator[Holder], most: int) -> list[Holder]:
        return list(islice((each for each in holders if all(each.holds(row.first) for row in rows)), most))

    holders = [
        *nearest((each for each in tagged if not is_vague(each.tag)), _MOST_NAMED_HOLDERS),
        *nearest((each for each in tagged if is_vague(each.tag)), _MOST_VAGUE_HOLDERS),
        *nearest((Holder(node, bare_tag(node)) for node in plain), _MOST_VAGUE_HOLDERS),
        *nearest(_with_titles(model, around), 1),
        *nearest(_with_dividers(model), 1),
    ]
    # Also the nearest of all, even if it leaves out some rows: the user may have rejected their like.
    return list(dict.fromkeys([*holders, *tagged[:1]]))


def _with_titles(model: Row, around: Sequence[Node]) -> Iterator[Holder]:
    for node in around:
        tag = tags_of(node, most=1)[0]
        if is_vague(tag):
            tag = bare_tag(node)
        for title in reversed(node.children):
            is_steady = title.name == "h1" or (title.name in HEADINGS and could_label(title.text))
            if (
                is_steady
                and title.has_end
                and title.end <= model.start
                and (tag.attributes or node.name != "div")
            ):
                yield Holder(node, tag, title)


def _with_dividers(model: Row) -> Iterator[Holder]:
    """For a list with no element of its own: an earlier sibling, such as an ``<hr>``, told by its name."""
    parent = model.first.parent
    if parent is None or not parent.has_end or parent.name in ("html", "div", "span"):
        return
    seen = {node.name for node in model.nodes()} | HEADINGS
    dividers = []
    for sibling in parent.children[: model.first.index]:
        if sibling.name not in seen and sibling.name in _DIVIDERS:
            dividers.append(sibling)
        seen |= {sibling.name, *(node.name for node in sibling.descendants())}
    for divider in reversed(dividers):
        yield Holder(parent, bare_tag(parent), divider)
