"""The ends of elements whose end tag HTML lets a page leave out."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from .document import Document, Span
from .finder import tags_named
from .names import BLOCK, INLINE, ITEMS
from .syntax import Token, name_of


@dataclass(frozen=True, eq=False)
class Family:
    """Items that end one another: an opening tag ends the open items of its level and deeper."""

    # Each item's level, from 1 for the outermost: a row is 2 and its cells are 3.
    levels: dict[str, int]
    # Items inside one of these belong to it, and end no item outside it.
    containers: frozenset[str]
    # An item that has no end tag ends with the one of these that is around it.
    parents: frozenset[str]

    def rival_names(self, name: str) -> list[str]:
        """The tags that can end an item of this name, or nest another in it."""
        items = [item for item, level in self.levels.items() if level <= self.levels[name]]
        return items + sorted(self.containers)

    @cached_property
    def tags(self) -> re.Pattern[str]:
        """A pattern for every tag that bears on where an item of this family ends."""
        return tags_named(*sorted({*self.levels, *self.containers, *self.parents}))


_PARENTS = BLOCK - {"p", "hr"}
_TABLE = {"thead": 1, "tbody": 1, "tfoot": 1, "tr": 2, "td": 3, "th": 3, "caption": 3, "colgroup": 3}
_FAMILIES = [
    Family({"li": 1}, frozenset({"ul", "ol", "menu", "dir", "table"}), _PARENTS),
    Family({"dt": 1, "dd": 1}, frozenset({"dl", "table"}), _PARENTS),
    Family({"optgroup": 1, "option": 2}, frozenset({"select", "datalist"}), _PARENTS),
    Family({"rb": 1, "rt": 1, "rp": 1}, frozenset({"ruby"}), _PARENTS),
    Family(_TABLE, frozenset({"table"}), frozenset({"body", "html"})),
]
# The family of each item, by the item's name.
FAMILIES = {name: family for family in _FAMILIES for name in family.levels}


def rival_names(name: str) -> list[str]:
    """The tags that put in doubt whether an element ends at the next end tag of its name."""
    if name in FAMILIES:
        return FAMILIES[name].rival_names(name)
    return [name, *sorted(ITEMS)] if name in INLINE else [name]


@dataclass(slots=True)
class _OpenItem:
    """An item or a container that has not ended yet. Its content begins at ``start``."""

    name: str
    start: int
    level: int  # 0 for a container
    # How many blocks of each name are open inside it.
    # Not a Counter: the garbage collector skips a plain dict of numbers, and a page may open very many.
    blocks: dict[str, int] = field(default_factory=dict)
    # Where its parent ended. That is its own end too, unless its end tag still comes.
    end_of_parent: Span | None = None

    def meet_parent_tag(self, name: str, tag: Token, is_empty: bool) -> None:
        """Take note of a tag with a parent's name: it is a block inside the item, or ends the item's
        parent.
        """
        if not tag["closing"] and name not in _TABLE:
            self.blocks[name] = self.blocks.get(name, 0) + (not is_empty)
        elif tag["closing"] and self.blocks.get(name):
            self.blocks[name] -= 1
        elif self.end_of_parent is None:
            self.end_of_parent = (tag.start(), tag.start())


def find_implied_end(
    document: Document,
    name: str,
    start: int,
    ends: dict[int, Span | None],
    open_until: dict[int, int],
    is_empty: Callable[[str, Token], bool],
) -> None:
    """Record in ``ends`` where this item ends, and where the items inside it do.

    An item that ends with its parent stays open for longer, in case its end tag comes. ``open_until`` says
    how long, so that an outer item ends in the same place whether or not the inner one was looked up first.
    """
    family = FAMILIES[name]
    stack = [_OpenItem(name, start, family.levels[name])]

    def end_items(from_level: int, at: int) -> None:
        while stack and stack[-1].level >= from_level:
            item = stack.pop()
            ends[item.start] = item.end_of_parent or (at, at)
            if item.end_of_parent:
                open_until[item.start] = at

    while stack and (tag := document.find(family.tags, start, document.size)):
        name, start = name_of(tag), tag.end()
        level = family.levels.get(name)
        if level and tag["closing"]:
            end_items(level + 1, tag.start())
            if stack and stack[-1].name == name:
                ends[stack.pop().start] = tag.span()
        elif level:
            end_items(level, tag.start())
            if stack and start in ends:
                known_end = ends[start]
                start = open_until.get(start, known_end[1]) if known_end else document.size
            elif stack and not is_empty(name, tag):
                stack.append(_OpenItem(name, start, level))
        elif name not in family.containers:
            stack[-1].meet_parent_tag(name, tag, is_empty(name, tag))
        elif tag["closing"]:
            end_items(1, tag.start())
            del stack[-1:]
        elif not is_empty(name, tag):
            stack.append(_OpenItem(name, start, 0))
    for item in stack:
        if item.level:
            ends[item.start] = item.end_of_parent
            if item.end_of_parent:
                open_until[item.start] = document.size
