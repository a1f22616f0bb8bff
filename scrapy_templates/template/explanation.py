"""Says, in words, how far a template got on a page and what the page has instead."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import Literal

from ..errors import counted, inert, line_and_column
from ..markup import Page, Span, Token, attributes, collapse, decode_entities, name_of, scan, text_of
from .matcher import Stall
from .nodes import Element, Node, Nodes, Text, walk
from .search import Miss
from .tagtest import TagTest

_SHOWN = 160
_MOST_COMPARED = 3000
_LISTED = 5
_WORD = re.compile(r"(?:[^\W\d]|[^\x00-\x7f\s])+")
_MOST_WORDS = 50
_ACCENT_FORMS: dict[Literal["NFC", "NFD"], str] = {
    "NFC": "joined to their letters",
    "NFD": "as separate characters",
}


def shown(text: str) -> str:
    """One line of a page, short, and with nothing in it that a terminal would obey."""
    line = collapse(text[: 8 * _SHOWN])
    line = line if len(line) <= _SHOWN else f"{line[:_SHOWN]}…"
    return "    " + inert(line, invisible_too=True)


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
    def __init__(self, source: str, alternatives: Sequence[Nodes], page: Page) -> None:
        self.source, self.page = source, page
        self.nodes = list(walk([node for nodes in alternatives for node in nodes]))

    def summary(self, records: int, misses: Sequence[Miss]) -> Iterator[str]:
        yield from self._attempts(records, misses)
        yield from accent_hints(self.source, self.page)

    def _attempts(self, records: int, misses: Sequence[Miss]) -> Iterator[str]:
        if not misses:
            yield f"{counted(records, 'record')}, and no near misses." if records else "No match."
            return
        best = max(misses, key=lambda miss: miss.stall[:2] if miss.stall else (False, -1))
        lines = ", ".join(str(self._line(miss.start)) for miss in misses[:_LISTED]) + (
            ", …" * (len(misses) > _LISTED)
        )
        start = (
            f"{counted(records, 'record')}, and {counted(len(misses), 'near miss')}."
            if records
            else "No match."
        )
        attempt = f"{start} The best attempt, at page line {self._line(best.start)},"
        if best.stall is None:
            yield f"{attempt} found an element that never ends."
        else:
            yield from self.stopped(attempt, best.stall, best.start)
        if len(misses) > 1 or not records:
            where = "page line" if len(misses) == 1 else "page lines"
            how_many = counted(len(misses), "near miss")
            yield f"A record began but did not complete ({how_many}) at {where} {lines}."

    def stopped(self, subject: str, stall: Stall, began: int | None = None) -> Iterator[str]:
        yield f"{subject} stopped at template line {line_and_column(self.source, stall.template_offset)[0]}:"
        yield shown(self.source[self.source.rfind("\n", 0, stall.template_offset) + 1 :].partition("\n")[0])
        node = next(node for node in self.nodes if node.offset == stall.template_offset)
        if isinstance(node, Text):
            yield f"The text there, at page line {self._line(stall.start)}, is:"
            yield shown(
                text_of(self.page.text[stall.start : min(stall.end, stall.start + 5000)]) or "(empty)"
            )
        elif isinstance(node, Element):
            yield from self._closest(node, (stall.start, stall.end), stall.start if began is None else began)

    def _closest(self, element: Element, span: Span, began: int) -> Iterator[str]:
        parent = next(
            (each for each in self.nodes if isinstance(each, Element) and element in _own(each)), None
        )
        is_page = span == (0, len(self.page.text))
        where = (
            f"Inside that <{parent.name}>"
            if parent
            else "On the page"
            if is_page
            else "Before the next record"
        )
        tag = self._likest(element, *span)
        if tag is None:
            yield f"{where}, there is no tag like it."
            if found := TagTest(element).find(self.page.document, began + 1, span[0]):
                line = self._line(found[0].start())
                yield f"One fits earlier, at page line {line}; order matters, except in <anywhere>."
            return
        yield f"{where}, the closest tag is at page line {self._line(tag.start())}:"
        yield shown(self._with_text(tag) if _words(element) else tag[0])
        fits = (own := TagTest(element).at(self.page.text, tag.start())) and TagTest(element).read(
            own
        ) is not None
        if fits and element.content is not None and not self.page.elements.end(element.name, tag, span[1]):
            yield "That tag fits, but its element never ends."

    def _likest(self, element: Element, start: int, end: int) -> Token | None:
        wanted = " ".join(word for each in element.attributes for word in [each.name, *each.words])
        words = _words(element)
        best: tuple[float, Token | None] = (0.55, None)
        tags = (
            tag for _, tag in scan(self.page.text, start, end) if tag and tag["name"] and not tag["closing"]
        )
        for tag in islice(
            (each for each in tags if wanted or name_of(each) == element.name), 10 * _MOST_COMPARED
        ):
            found = attributes(tag)
            own = " ".join(
                f"{each.name} {found[each.name][:200]}" for each in element.attributes if each.name in found
            )
            score = 0.6 * (name_of(tag) == element.name) + (_likeness(wanted, own) if own else 0)
            if words and score > 0.55:
                score += 2 * _likeness(
                    words.casefold(), text_of(self._with_text(tag)).casefold()[: 2 * len(words)]
                )
            if score > best[0]:
                best = (score, tag)
        return best[1]

    def _with_text(self, tag: Token) -> str:
        end = self.page.elements.end(name_of(tag), tag, len(self.page.text))
        return self.page.text[tag.start() : min(end[1] if end else tag.end(), tag.end() + 400)]

    def _line(self, place: int) -> int:
        return line_and_column(self.page.text, place)[0]


def _own(element: Element) -> list[Node]:
    """What is in a pair, and not in a pair inside it."""
    nodes = list(element.content or ())
    for node in nodes:
        nodes += (inner for each in getattr(node, "alternatives", ()) for inner in each)
    return nodes


def _words(element: Element) -> str:
    texts = (node for node in element.content or () if isinstance(node, Text))
    return collapse(" ".join(part for text in texts for part in text.parts if isinstance(part, str)))


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()
