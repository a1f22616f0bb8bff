"""Follows which elements of an HTML page are open, to say where one without a clear end tag ends.

This reads every tag from the top of the page, so only a sloppy element asks for it. The reading stops as soon
as that element has ended, and goes on from there for the next lookup.
"""

from collections import defaultdict
from typing import NamedTuple

from .document import Document, Span
from .finder import tags_named
from .implied import FAMILIES
from .names import BLOCK, HEADINGS, INLINE, TEXT_ONLY, VOID
from .syntax import Token, name_of, scan

_FOREIGN = ("svg", "math")
# Inside these parts of an SVG picture or a formula, HTML's rules hold again.
_HTML_IN_FOREIGN = ("foreignobject", "desc", "mtext")
# A tag inside one of these ends nothing outside it.
_WALLS = ("table", "td", "th", "caption", "template")
_TABLE_PARTS = frozenset(FAMILIES["td"].levels)
# These never nest: the next of their kind ends them. So the slash of <a/> or <li/> is always ignored.
_NEVER_NESTED = frozenset({"a", "p", *HEADINGS, *FAMILIES})


class _Open(NamedTuple):
    name: str
    start: int


class Outline:
    """The stack of open elements, kept as a browser would keep it.

    An element is known by the place where its content starts. Its depth is its index in the stack.
    """

    def __init__(self, document: Document) -> None:
        self._document = document
        self._tokens = scan(document.text, dialect=document.dialect)
        # Where the last token that was read ends.
        self._reached = 0
        self._stack: list[_Open] = []
        # For each name, where its open elements are in the stack.
        self._depths: defaultdict[str, list[int]] = defaultdict(list)
        self._ends: dict[int, Span] = {}
        self._self_closed: set[int] = set()
        self._spare_end_tags: dict[str, int] = {}

    def end(self, start: int) -> Span | None:
        """The element's end tag, or an empty span where something else ends it; None if nothing does."""
        while start not in self._ends and self._read_token():
            pass
        return self._ends.get(start)

    def is_self_closed(self, start: int) -> bool:
        """Whether the slash of a tag such as ``<div/>`` ends its element."""
        while self._reached < start and self._read_token():
            pass
        return start in self._self_closed

    def _read_token(self) -> bool:
        """Read one more token; False at the end of the page."""
        _, token = next(self._tokens, ("", None))
        if token is None:
            return False
        self._reached = token.end()
        name = name_of(token)
        if name and name not in VOID and token["closing"]:
            self._meet_end_tag(name, token)
        elif name and not token["closing"]:
            self._meet_opening_tag(name, token)
        return True

    def _meet_opening_tag(self, name: str, tag: Token) -> None:
        self._end_what_gives_way_to(name, tag.start())
        if name in VOID:
            return
        if tag["empty"] and self._slash_closes(name, tag):
            self._self_closed.add(tag.end())
            return
        self._depths[name].append(len(self._stack))
        self._stack.append(_Open(name, tag.end()))

    def _end_what_gives_way_to(self, name: str, at: int) -> None:
        """End the open elements that an opening tag of this name ends, as ``<li>`` ends the last item."""
        if family := FAMILIES.get(name):
            container = self._innermost(*family.containers)
            for item, level in family.levels.items():
                if level >= family.levels[name] and (depth := self._innermost(item)) > container:
                    self._end_from(depth, at)
        if name in BLOCK and self._innermost("p") >= 0 and not self._is_wrapped(name):
            self._end_within_walls("p", at)
        if name == "a":
            self._end_within_walls("a", at)
        elif name == "body":
            self._end_within_walls("head", at)
        elif name in HEADINGS and self._stack and self._stack[-1].name in HEADINGS:
            self._end_from(len(self._stack) - 1, at)

    def _is_wrapped(self, name: str) -> bool:
        """Whether a block stays in its paragraph, as the list is meant to in ``<p><font><ul>…</font>``."""
        first_inside = self._innermost("p") + 1
        if name == "p" or first_inside == len(self._stack):
            return False
        wrapper = self._stack[first_inside].name
        return wrapper in INLINE and self.count_spare_end_tags(wrapper) >= 0

    def _meet_end_tag(self, name: str, tag: Token) -> None:
        """End the innermost element of this name, unless a cell or table that is still open lies between."""
        depth = self._innermost(*HEADINGS) if name in HEADINGS else self._innermost(name)
        if name in ("table", "template", "body", "html"):
            wall = 0
        else:
            wall = self._innermost("table") if name in _TABLE_PARTS else self._innermost(*_WALLS)
        if depth >= max(wall, 0):
            start = self._stack[depth].start
            self._end_from(depth, tag.start())
            self._ends[start] = tag.span()

    def _slash_closes(self, name: str, tag: Token) -> bool:
        """Whether a tag such as ``<div/>`` is a whole element.

        HTML ignores the slash. We obey it where the page has no end tag for the element.
        """
        if name in _FOREIGN or self._innermost(*_FOREIGN) > self._innermost(*_HTML_IN_FOREIGN):
            return True
        if name in _NEVER_NESTED:
            return False
        if self._depths[name]:
            return self.count_spare_end_tags(name) <= 0
        following = self._document.find(tags_named(name), tag.end(), self._document.size)
        if following is None or following["closing"]:
            return following is None
        return name in TEXT_ONLY or self.count_spare_end_tags(name) <= 0

    def count_spare_end_tags(self, name: str) -> int:
        """How many more end tags of this name the page has than opening tags without a slash."""
        if name not in self._spare_end_tags:
            document, pattern = self._document, tags_named(name)
            spare = start = 0
            while tag := document.find(pattern, start, document.size):
                start = tag.end()
                if tag["closing"]:
                    spare += 1
                elif not tag["empty"]:
                    spare -= 1
            self._spare_end_tags[name] = spare
        return self._spare_end_tags[name]

    def _innermost(self, *names: str) -> int:
        """The depth of the innermost open element that has one of these names, or -1."""
        innermost = -1
        for name in names:
            if depths := self._depths.get(name):
                innermost = max(innermost, depths[-1])
        return innermost

    def _end_within_walls(self, name: str, at: int) -> None:
        """End the innermost element of this name, unless one of ``_WALLS`` is open inside it."""
        depth = self._innermost(name)
        if depth >= 0 and depth > self._innermost(*_WALLS):
            self._end_from(depth, at)

    def _end_from(self, depth: int, at: int) -> None:
        """End the element at this depth, and all that are open inside it."""
        while len(self._stack) > depth:
            element = self._stack.pop()
            self._depths[element.name].pop()
            self._ends[element.start] = (at, at)
