"""The report's copy of a page: with its marks, and without anything that runs or loads."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from html import escape
from itertools import pairwise

from ..markup import Token, name_of
from ..markup.names import BLOCK, INLINE, VOID
from .marks import MarkedText, Marks
from .rebuilding import RebuiltPage, decoded_attributes, inert_name, opening_tag

_HARMLESS = (BLOCK | INLINE | {"br", "button"}) - {"html", "head", "body", "dialog", "details", "mark"}
_KEPT_ATTRIBUTES = ("class", "id", "style", "colspan", "rowspan", "dir")
# What could load something, end the style element, or hide a captured value.
_UNWANTED_CSS = re.compile(r"[\\<]|@import|(?:url|src|image|image-set)\(|display\s*:\s*none", re.IGNORECASE)
_LONGEST_LABEL = 120


class PageCopy(RebuiltPage):
    """``str()`` of it is the copy's markup. ``colours`` gives each field the number of its colour."""

    def __init__(self, markup: str, marks: Marks, colours: Mapping[str, int]) -> None:
        super().__init__(markup)
        self._marks = marks
        self._colours = colours
        self._edges, self._fields = _innermost(marks)
        # The tags whose labels are not written yet, the next one last.
        self._labelled = sorted(marks.labels, reverse=True)
        # The copy opens at the first record; with none, at the first value or else the first near miss.
        has_values = bool(marks.texts or marks.labels)
        self._opening_tag = min(marks.records, default=None)
        if self._opening_tag is None and not has_values:
            self._opening_tag = min(marks.misses, default=None)
        self._opens_at_next_mark = self._opening_tag is None

    def _text(self, start: int, end: int, is_cdata: bool = False) -> Iterator[str]:
        """Yield a text in pieces, cut wherever its highlight changes, after any labels that are due."""
        yield from self._labels(end)
        cuts = self._edges[bisect_right(self._edges, start) : bisect_left(self._edges, end)]
        for first, last in pairwise([start, *cuts, end]):
            yield self._highlighted(self._decoded(first, last, is_cdata), first)

    def _highlighted(self, text: str, place: int) -> str:
        name = self._fields[bisect_right(self._edges, place) - 1]
        return self._mark(name, escape(text)) if name and text.strip() else escape(text)

    def _mark(self, name: str, content: str, attributes: str = "") -> str:
        colour = self._colours.get(name, 0)
        if self._opens_at_next_mark:
            attributes += " data-first"
            self._opens_at_next_mark = False
        return f'<mark data-colour="{colour}" title="{escape(name)}"{attributes}>{content}</mark>'

    def _labels(self, before: int) -> Iterator[str]:
        """Yield the labels, not yet written, of the tags that start before an offset."""
        while self._labelled and self._labelled[-1] < before:
            for name, value in self._marks.labels[self._labelled.pop()].items():
                short = value if len(value) <= _LONGEST_LABEL else f"{value[:_LONGEST_LABEL]}…"
                yield self._mark(name, escape(f"{name}: {short}"), " data-label")

    def _tag(self, tag: Token) -> Iterator[str]:
        """Yield a harmless form of a tag, with its labels."""
        name = name_of(tag)
        own = name if name in _HARMLESS else inert_name(name)
        if tag["closing"]:
            yield f"</{own}>"
            return
        found = decoded_attributes(tag)
        kept = {key: found[key] for key in _KEPT_ATTRIBUTES if key in found}
        if "style" in kept:
            kept["style"] = _css(kept["style"])
        yield opening_tag(own, kept, self._flags(tag.start()))
        if name == "style":
            yield f"<style>{_css(self._text_inside(tag))}</style>"
        elif name == "img":
            yield escape(found.get("alt") or "image")
        if name not in ("table", "tbody", "tr"):  # A browser would move a label out of these.
            yield from self._labels(tag.end())
        if own != name and (name in VOID or tag["empty"]):
            yield f"</{own}>"

    def _flags(self, place: int) -> Iterator[str]:
        if place in self._marks.records:
            yield "data-record"
        elif place in self._marks.misses:
            yield "data-miss"
        if place == self._opening_tag:
            yield "data-first"


def _css(text: str) -> str:
    """Spoil whatever in a style could load something or hide a value."""
    return _UNWANTED_CSS.sub(lambda found: " unknown(" if found[0].endswith("(") else " unknown ", text)


def _innermost(marks: Marks) -> tuple[list[int], list[str | None]]:
    """Return the offsets at which the highlight changes, and the field from each on.

    Where one value lies inside another, the inner one is shown.
    """
    waiting = sorted(marks.texts, key=lambda text: (-text.start, text.end, text.field))
    edges = sorted({0} | {text.start for text in waiting} | {text.end for text in waiting})
    begun: list[MarkedText] = []
    fields: list[str | None] = []
    for edge in edges:
        while waiting and waiting[-1].start <= edge:
            begun.append(waiting.pop())
        while begun and begun[-1].end <= edge:
            begun.pop()
        fields.append(begun[-1].field if begun else None)
    return edges, fields
