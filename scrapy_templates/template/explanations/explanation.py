"""Says, in words, how far a template got on a page and what the page has instead."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Literal

from ...errors import counted, inert
from ...markup import Page, Span, Token, decode_entities, text_of
from ..matches import Miss, Stall
from ..syntax.nodes import Element, Group, Node, Text, first_required
from .closest import closest_tag, differences, tag_with_same_id, with_text, words_of
from .fitting import first_fitting_tag, has_other_text
from .places import is_on_long_line, place, places, shown
from .tables import TableExplainer

__all__ = ["Explainer", "accent_hints", "shown"]

_WORD = re.compile(r"(?:[^\W\d]|[^\x00-\x7f\s])+")
_MOST_WORDS = 50
_ACCENT_FORMS: dict[Literal["NFC", "NFD"], str] = {
    "NFC": "joined to their letters",
    "NFD": "as separate characters",
}


def accent_hints(source: str, page: Page) -> Iterator[str]:
    """Names a word that looks the same in the page, but is made of other characters."""
    words = list(dict.fromkeys(word for word in _WORD.findall(source) if not word.isascii()))
    text = decode_entities(page.text).casefold() if words else ""
    for word in (each for each in words[:_MOST_WORDS] if each.casefold() not in text):
        for form, how in _ACCENT_FORMS.items():
            if unicodedata.normalize(form, word).casefold() in text:
                yield f'The page has "{word}" with its accents {how} ({form}); copy the word from the page.'
                return


class Explainer:
    """``nodes`` are all those of the template, at any depth."""

    def __init__(self, source: str, nodes: Sequence[Node], page: Page) -> None:
        self.source, self.nodes, self.page = source, nodes, page
        self._tables = TableExplainer(nodes, page)

    def attempts(self, records: int, misses: Sequence[Miss]) -> Iterator[str]:
        """Counts the records and near misses, and says where the best of those stopped."""
        if not misses:
            yield f"{counted(records, 'record')}, and no near misses." if records else "No match."
            yield from self._tables.absent_columns()
            return
        best = max(misses, key=lambda miss: miss.stall.progress if miss.stall else (False, -1))
        how_many = counted(len(misses), "near miss")
        start = f"{counted(records, 'record')}, and {how_many}." if records else "No match."
        attempt = f"{start} The best attempt, at {self._place(best.start)},"
        if best.stall is None:
            yield f"{attempt} found an element that never ends."
        else:
            yield from self.stopped(attempt, best.stall, best.start)
        if len(misses) > 1 or not records:
            where = places(self.page.text, [miss.start for miss in misses])
            yield f"A record began but did not complete ({how_many}) at page {where}."

    def stopped(self, subject: str, stall: Stall, began: int | None = None) -> Iterator[str]:
        """Shows the part of the template at which a match stopped, and what the page has there."""
        offset = stall.template_offset
        yield f"{subject} stopped at template {place(self.source, offset)}:"
        start = offset if is_on_long_line(self.source, offset) else self.source.rfind("\n", 0, offset) + 1
        yield shown(self.source[start:].partition("\n")[0])
        node = next(node for node in self.nodes if node.offset == offset)
        label = self._pair_of_only(node) if began is None else None
        if about_table := self._tables.stopped(node, stall):
            yield from about_table
        elif label:  # Any tag of its name may have been tried first, so seek the one that was meant.
            yield from self._closest(label, (0, len(self.page.text)), 0, "On the page")
        elif isinstance(node, Text):
            yield f"The text there, at {self._place(stall.start)}, is:"
            text = text_of(self.page.text[stall.start : min(stall.end, stall.start + 5000)])
            yield shown(text or "(empty)")
        elif isinstance(node, Element):
            span, began = (stall.start, stall.end), stall.start if began is None else began
            yield from self._closest(node, span, began, self._searched(node, span))

    def _pair_of_only(self, node: Node) -> Element | None:
        """The pair that holds this text and nothing else, if a group starts with that pair."""
        for group in self.nodes:
            for first in map(first_required, group.alternatives if isinstance(group, Group) else ()):
                if first and isinstance(node, Text) and first.content == (node,):
                    return first
        return None

    def _closest(self, element: Element, span: Span, began: int, where: str) -> Iterator[str]:
        page = self.page
        tag = closest_tag(page, element, span)
        if tag is None:
            yield f"{where}, there is no tag like it."
        else:
            yield f"{where}, the closest tag is at {self._place(tag.start())}:"
            yield shown(with_text(page, tag) if words_of(element) else tag[0])
            if phrases := differences(element, tag):
                yield inert(f"It {', '.join(phrases)}.")
            else:
                yield from self._of_fitting_tag(element, tag, span[1])
                return
        same_id = tag_with_same_id(page, element, (0, len(page.text)))
        if found := first_fitting_tag(element, page, began + 1, span[0]):
            earlier = self._place(found.start())
            yield f"One fits earlier, at {earlier}; order matters, except in <anywhere>."
        elif same_id and not span[0] <= same_id.start() < span[1]:
            yield f"The tag with that id is elsewhere, at {self._place(same_id.start())}."

    def _of_fitting_tag(self, element: Element, tag: Token, limit: int) -> Iterator[str]:
        if element.content is None:
            return
        end = self.page.elements.end(element.name, tag, limit)
        if end is None:
            yield "That tag fits, but its element never ends."
        elif has_other_text(element, self.page.text[tag.end() : end[0]]):
            yield 'That tag fits, but its text does not. A text must fit from end to end; "..." skips a part.'

    def _searched(self, element: Element, span: Span) -> str:
        for node in self.nodes:
            if isinstance(node, Element) and element in _own(node):
                return f"Inside that <{node.name}>"
        return "On the page" if span == (0, len(self.page.text)) else "Before the next record"

    def _place(self, offset: int) -> str:
        return f"page {place(self.page.text, offset)}"


def _own(element: Element) -> list[Node]:
    """What is in a pair, and not in a pair inside it."""
    nodes = list(element.content or ())
    for node in nodes:
        nodes += (inner for each in getattr(node, "alternatives", ()) for inner in each)
    return nodes
