"""A captured stretch of the page, in each form that a filter may ask for."""

import re
from collections.abc import Iterator

from .document import Document, Span
from .ends import Elements
from .names import INLINE
from .syntax import TOKEN, name_of, scan
from .text import ENTITY, collapse, decode_entities, lines_of, text_of, written_text
from .tree import tree_of

# An attribute that is added to each tag, to learn where the elements that parsel picks are written.
_PLACE = "data-place-in-fragment"
_CHARACTER = re.compile(rf"{ENTITY.pattern}|\S")
_LEADING_END_TAGS = re.compile(r"(?:\s*</[^<>]*>)*")


class Fragment:
    """A piece of markup that a capture took."""

    __slots__ = ("markup",)

    def __init__(self, markup: str) -> None:
        self.markup = markup

    def text(self) -> str:
        """Its text, with white space collapsed."""
        return text_of(self.markup)

    def written(self) -> str:
        """Its text, with white space as it is written."""
        return written_text(self.markup)

    def lines(self) -> list[str]:
        """Its text as lines, which end at each ``<br>`` and block tag."""
        return lines_of(self.markup)

    def without(self, selector: str) -> "Fragment":
        """Leave out the elements that a CSS selector picks; the rest stays as it is written."""
        markup, elements = self.markup, Elements(Document(self.markup))
        kept, start = [], 0
        for place in self._places_of(selector):
            if place >= start and (tag := TOKEN.match(markup, place)):
                name = name_of(tag)
                kept.append(markup[start:place])
                # A space keeps the words on either side of a removed block apart.
                if name not in INLINE and not markup[place - 1 : place].isspace():
                    kept.append(" ")
                end = elements.end(name, tag, len(markup))
                start = end[1] if end else len(markup)
        return Fragment("".join([*kept, markup[start:]]))

    def _places_of(self, selector: str) -> list[int]:
        """Where the opening tags of the elements that a CSS selector picks start, in order."""
        marked, start = [], 0
        for _, tag in scan(self.markup):
            if tag and tag["name"] and not tag["closing"]:
                marked += [self.markup[start : tag.end("name")], f' {_PLACE}="{tag.start()}" ']
                start = tag.end("name")
        tree = tree_of("".join(["<div>", *marked, self.markup[start:]]))
        return sorted(map(int, tree.css(selector).xpath(f"@{_PLACE}").getall()))

    def part(self, before: int, length: int) -> "Fragment":
        """The markup of a part of the text, which is counted in characters other than white space.

        The part is ``length`` characters long and has ``before`` characters before it.
        """
        start, end = self._span_of_part(before, length)
        return Fragment(self.markup[start:end])

    def part_in_its_tags(self, before: int, length: int) -> "Fragment":
        """Like ``part``, with all the earlier tags put in front, since they may hide the part or strike it
        out.
        """
        start, end = self._span_of_part(before, length)
        tags = [token[0] for _, token in scan(self.markup, 0, start) if token and token["name"]]
        return Fragment("".join([*tags, self.markup[start:end]]))

    def _span_of_part(self, before: int, length: int) -> Span:
        start, end = 0, len(self.markup)
        for number, (first, last) in enumerate(self._characters(), 1):
            if number == before:
                start = _LEADING_END_TAGS.match(self.markup, last).end()  # type: ignore[union-attr]
            elif number > before + length:
                end = first
                break
        return start, end

    def _characters(self) -> Iterator[Span]:
        """Where each visible character of the text is written."""
        for run, token in scan(self.markup):
            end = token.start() if token else len(self.markup)
            for written in _CHARACTER.finditer(self.markup, end - len(run), end):
                yield from [written.span()] * _count_visible(decode_entities(written[0]))
            if token and token["cdata"]:
                yield from [token.span()] * _count_visible(token["cdata"])


def _count_visible(text: str) -> int:
    return len("".join(text.split()))


class Verbatim(Fragment):
    """Text in which nothing is a tag or an entity: a script's, or a decoded attribute value."""

    __slots__ = ()

    def text(self) -> str:
        return collapse(self.markup)

    def written(self) -> str:
        return self.markup
