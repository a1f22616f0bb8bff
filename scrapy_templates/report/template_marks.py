"""Finds where a template's captures are, from the logs of its matches."""

from ..markup import Page, Verbatim
from ..template import Template
from ..template.log import TEXT, VALUE
from ..template.pattern import TextPattern
from ..template.reader import source_of
from ..template.scope import Holes
from ..template.search import Match, Miss
from ..template.syntax.nodes import Element, walk
from ..template.syntax.parser import parse
from ..template.tagtest import TagTest
from .marks import Marks, unspaced, visible


def template_marks(template: Template, page: Page) -> Marks:
    marker, misses = _Marker(template, page), list[Miss]()
    for match in template.matches(page, 0, len(page.text), misses):
        marker.add(match)
    marker.marks.misses.update(miss.start for miss in misses)
    return marker.marks


class _Marker:
    def __init__(self, template: Template, page: Page) -> None:
        self.page, self.marks = page, Marks()
        nodes = walk([node for nodes in parse(str(template), template.filters) for node in nodes])
        elements = [node for node in nodes if isinstance(node, Element)]
        self._tests = {each.offset: TagTest(element) for element in elements for each in element.attributes}
        # A top-level <anywhere> gives every record the same entries.
        self._texts_done: set[tuple[TextPattern, int, int]] = set()
        self._elsewhere: dict[tuple[int, str], int | None] = {}

    def add(self, match: Match) -> None:
        if not match.whole_page:
            self.marks.records.add(match.start)
        cursor, after = match.start, dict[int, int]()
        for kind, pattern, *rest in match.log:
            if kind == TEXT and pattern.chains:
                self._text(pattern, *rest)
                cursor = rest[1] if match.start <= rest[1] <= match.end else cursor
            elif kind == VALUE and pattern.chains:
                start = max(cursor, after.get(pattern.offset, 0))
                place = self._attribute(pattern, rest[0], start, match)
                if place is not None and match.start <= place < match.end:
                    cursor, after[pattern.offset] = place, place + 1

    def _text(self, pattern: TextPattern, start: int, end: int, holes: Holes | None) -> None:
        if (pattern, start, end) in self._texts_done:
            return
        self._texts_done.add((pattern, start, end))
        markup = self.page.text
        source = source_of(markup, pattern, start, end, holes)
        if pattern.raw:
            for chain, part in pattern.captures(source):
                self.marks.label(markup.rfind("<", 0, start), chain.field, part.text())
            return
        stretches = list(holes.gaps(start, end)) if holes else [(start, end)]
        text, places = pattern.text_in(source), visible(markup, stretches)[1]
        spans = [(0, len(text))] if pattern.lone else pattern.spans(text) or ()
        for gap, (first, last) in zip(pattern.gaps, spans, strict=False):
            if gap.chain:
                characters = places[len(unspaced(text[:first])) : len(unspaced(text[:last]))]
                self.marks.highlight(characters, gap.chain.field, stretches)

    def _attribute(self, pattern: TextPattern, value: str, start: int, match: Match) -> int | None:
        """The log keeps no place for an attribute, so seek the next tag that gives the same value."""
        key = (pattern.offset, value)
        place = self._tag(*key, start, match.end)
        if place is None:
            place = self._tag(*key, match.start, match.end)
        if place is None:
            if key not in self._elsewhere:
                self._elsewhere[key] = self._tag(*key, 0, len(self.page.text))
            place = self._elsewhere[key]
        if place is not None:
            for chain, part in pattern.captures(Verbatim(value)):
                self.marks.label(place, chain.field, part.text())
        return place

    def _tag(self, offset: int, value: str, start: int, end: int) -> int | None:
        while found := self._tests[offset].find(self.page.document, start, end):
            if any((entry[1].offset, entry[2]) == (offset, value) for entry in found[1]):
                return found[0].start()
            start = found[0].end()
        return None
