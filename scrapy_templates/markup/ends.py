"""Where an element ends."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from .document import Document, Span
from .finder import closing_tags_named, tags_named
from .implied import FAMILIES, find_implied_end, rival_names
from .names import BLOCK, INLINE, VOID
from .outline import Outline
from .stretches import Stretches
from .syntax import Token, name_of, scan
from .tidy import content_and_end_tag

# The end of an element that is shorter than this is found again each time, and not stored.
_WORTH_REMEMBERING = 512
# How far one pattern may read to find an end tag, before tags are counted one by one.
_LONGEST_WALK = 65536
_CONTAINERS = frozenset().union(*(family.containers for family in FAMILIES.values()))
_BLOCKS = tuple(sorted(BLOCK))


@lru_cache(maxsize=512)
def _rivals(name: str) -> re.Pattern[str]:
    """A pattern for the tags that may end an element of this name, or nest another in it."""
    return tags_named(*rival_names(name))


class _Nesting(NamedTuple):
    """Where each tag of one name ends, in page order, and how many such elements are open after it."""

    places: list[int]
    depths: list[int]


class Elements:
    """The ends of a document's elements, each known by the place where its content starts.

    An end is the span of the end tag; it is empty where the page left that tag out.
    """

    __slots__ = (
        "_ends",
        "_implied_in_xml",
        "_nestings",
        "_open_until",
        "_outline",
        "_without_end_tags",
        "document",
    )

    def __init__(self, document: Document) -> None:
        self.document = document
        # What ``_own_end`` has found, by the place where the element's content starts.
        self._ends: dict[int, Span | None] = {}
        # What ``find_implied_end`` has found. In XML its ends are kept apart, since they hold only for the
        # names that are not balanced.
        self._implied_in_xml: dict[int, Span | None] = {}
        self._open_until: dict[int, int] = {}
        # For each name, the stretches that are known to hold no end tag of that name.
        self._without_end_tags: dict[str, Stretches] = {}
        self._nestings: dict[str, _Nesting] = {}
        self._outline: Outline | None = None

    @property
    def outline(self) -> Outline:
        """The page's outline. It is costly, so it is made only when a sloppy element needs it."""
        if self._outline is None:
            self._outline = Outline(self.document)
        return self._outline

    def end(self, name: str, opening: Token, limit: int) -> Span | None:
        """The end of the element that ``opening`` starts, inside a parent that ends at ``limit``.

        None if it has no end, as on a truncated page.
        """
        start = opening.end()
        if opening["empty"] and self.is_empty(name, opening):
            return start, start
        end = self._own_end(name, start)
        if end and end[1] <= limit:
            return end
        end = self._end_without_end_tag(name, start, limit)
        return (start, start) if end is None and opening["empty"] else end

    def is_empty(self, name: str, tag: Token) -> bool:
        """Whether a tag is its whole element. ``<a/>`` is in XML, but in HTML its text follows."""
        if not tag["empty"] or tag.string.startswith("</", tag.start()):
            return False
        return name in VOID or self.document.dialect.is_xml or self.outline.is_self_closed(tag.end())

    def _end_without_end_tag(self, name: str, start: int, limit: int) -> Span | None:
        """The end of an element that has no end tag of its own before ``limit``."""
        end_of_parent = (limit, limit) if limit < self.document.size else None
        if name in VOID:
            return start, start
        if name in FAMILIES:
            return end_of_parent
        if name == "p":
            return self._next_block(start, limit) or end_of_parent
        first = self._first_end_tag(name, start)
        if first and first[1] > limit:
            first = None
        if self.document.dialect.is_xml:
            return first
        implied = self.outline.end(start)
        if implied and implied[1] <= limit:
            return implied if name in INLINE or first is None else min(first, implied)
        if name in ("html", "body"):
            return first or (limit, limit)
        return first or (end_of_parent if name in INLINE else None)

    def _own_end(self, name: str, start: int) -> Span | None:
        """Where the element whose content begins at ``start`` ends by its own rules, whatever its parent
        does.
        """
        if start in self._ends:
            return self._ends[start]
        document, family = self.document, FAMILIES.get(name)
        tag = document.find(_rivals(name), start, document.size)
        # The usual case: the first tag that could matter is the element's end tag.
        if tag and tag["closing"] and (tag["name"] == name or name_of(tag) == name):
            if tag.start() - start < _WORTH_REMEMBERING:
                return tag.span()
            self._ends[start] = tag.span()
        elif name in VOID or (tag is None and not family and name != "p"):
            self._ends[start] = None
        elif document.dialect.is_xml and (family or name == "p") and self._is_balanced(name):
            self._count_to_end(name, start, tags_named(name))
        elif family:
            ends = self._implied_in_xml if document.dialect.is_xml else self._ends
            if start not in ends:
                find_implied_end(document, name, start, ends, self._open_until, self.is_empty)
            self._ends[start] = ends[start]
        elif name == "p":
            self._ends[start] = self._next_block(start, document.size)
        elif whole := content_and_end_tag(name).match(document.text, start, start + _LONGEST_WALK):
            self._ends[start] = whole.span(1)
        else:
            self._count_to_end(name, start, tags_named(name) if document.dialect.is_xml else _rivals(name))
        return self._ends[start]

    def _is_balanced(self, name: str) -> bool:
        """Whether the page closes every element of this name. A feed may quote HTML that does not."""
        return self.outline.count_spare_end_tags(name) == 0

    def _first_end_tag(self, name: str, start: int) -> Span | None:
        """The next end tag of this name, whichever element it closes.

        Only a malformed page needs this, and then many elements in a row have the same answer, so no
        stretch is searched twice.
        """
        document, pattern = self.document, closing_tags_named(name)
        searched = self._without_end_tags.setdefault(name, Stretches())
        for gap in searched.gaps(start, document.size):
            tag = document.find(pattern, *gap)
            searched.add(gap[0], tag.start() if tag else gap[1])
            if tag:
                return tag.span()
        return None

    def _next_block(self, start: int, limit: int) -> Span | None:
        """An empty span just before the next block tag, which is where an unclosed paragraph ends."""
        block = self.document.find(tags_named(*_BLOCKS), start, limit)
        return (block.start(), block.start()) if block else None

    def _count_to_end(self, name: str, start: int, rivals: re.Pattern[str]) -> None:
        """Record the end of this element, and of those of its name inside it.

        A rival of another name stops the count, and leaves the open elements without an end.
        """
        document = self.document
        unclosed = [start]
        while unclosed and (tag := document.find(rivals, start, document.size)) and name_of(tag) == name:
            start = tag.end()
            if tag["closing"]:
                self._ends[unclosed.pop()] = tag.span()
            elif start in self._ends:
                known_end = self._ends[start]
                start = known_end[1] if known_end else document.size
            elif not self.is_empty(name, tag):
                unclosed.append(start)
        self._ends.update(dict.fromkeys(unclosed))

    def end_of_text(self, start: int, limit: int, stops: Callable[[str, Token], bool]) -> int:
        """Where the element around ``start`` ends, or sooner an opening tag that ``stops`` accepts."""
        opened: Counter[str] = Counter()
        for _, tag in scan(self.document.text, start, limit, self.document.dialect):
            if tag is None or not (name := name_of(tag)):
                continue
            if not tag["closing"]:
                if stops(name, tag) or self._implies_end(name, tag, start, opened):
                    return tag.start()
                if name not in VOID and not self.is_empty(name, tag):
                    opened[name] += 1
            elif opened[name]:
                opened[name] -= 1
            elif name in BLOCK or (name not in VOID and self._last_open(name, start)):
                return tag.start()
        return limit

    def _implies_end(self, name: str, opening: Token, start: int, opened: Counter[str]) -> bool:
        """Whether an opening tag ends the item or paragraph around ``start``.

        ``opened`` counts the elements that were opened since ``start`` and are still open.
        """
        if name in FAMILIES and not any(opened[container] for container in _CONTAINERS):
            return True
        if name not in BLOCK:
            return False
        paragraph = self._last_open("p", start)
        end = self._own_end("p", paragraph) if paragraph else None
        return end is not None and end[0] == opening.start()

    def _last_open(self, name: str, at: int) -> int:
        """Where the last tag of this name before ``at`` ends, if such an element is open there; else 0."""
        if name not in self._nestings:
            self._nestings[name] = _Nesting([0], [0])
        places, depths = self._nestings[name]
        while places[-1] <= at:
            tag = self.document.find(tags_named(name), places[-1], self.document.size)
            if tag is None:
                places.append(self.document.size + 1)
                break
            # Paragraphs do not nest, so any tag of theirs ends the open one.
            depth = 0 if name == "p" else depths[-1]
            if tag["closing"]:
                depth = max(0, depth - 1)
            elif not self.is_empty(name, tag):
                depth += 1
            places.append(tag.end())
            depths.append(depth)
        last = bisect_right(places, at) - 1
        return places[last] if depths[last] else 0
