"""Literal words with gaps between them, matched against a text in linear time."""

import json
import re
from bisect import bisect_left
from functools import cached_property

from ....data.literals import LiteralReader
from ....markup import Fragment, Span
from ...matches import Reading
from ...program import GapSpec, PartSpecs, TextSpec, literals_of

_JSON = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")
# A failed try costs a pass over the text, to word its error.
_JSON_TRIES = 100


class TextPattern:
    """``literals[0] gaps[0] literals[1] ... literals[-1]``, for a whole text."""

    def __init__(self, text: TextSpec, exact_case: bool = False) -> None:
        self.offset, self.parts, self.raw, self.holder = text.offset, text.parts, text.raw, text.holder
        self.gaps = [part for part in text.parts if isinstance(part, GapSpec)]
        self.literals = literals_of(text.parts)
        self.fits_anything = not any(self.literals)
        captures = [gap.capture for gap in self.gaps if gap.capture]
        self.has_captures = bool(captures)
        # The capture that is the whole pattern, which needs no matching at all.
        self.lone = self.gaps[0].capture if self.fits_anything and len(self.gaps) == 1 else None
        # Its field, if the value is just the text of the markup.
        self.plain_field = self.lone.field if self.lone and not (self.lone.has_filters or self.raw) else None
        # A label is known by its words, and captures nothing.
        self.is_label = not (self.fits_anything or captures)
        self.reading: Reading = "markup"
        if self.raw:
            self.reading = "title" if self.holder in ("title", "textarea") else "script"
        self.flags = 0 if exact_case else re.IGNORECASE
        # A gap takes a JSON value, so the text keeps its white space.
        self.reads_json = any(capture.reads_json for capture in captures)
        self._joined: dict[TextPattern, TextPattern] = {}

    @cached_property
    def _seekers(self) -> list[re.Pattern[str]]:
        """An expression for each literal. The last must end the text."""
        sources = [_literal_regex(literal) for literal in self.literals]
        sources[-1] += r"\Z"
        return [re.compile(source, self.flags) for source in sources]

    @cached_property
    def head(self) -> re.Pattern[str]:
        """An expression for the words before the first gap."""
        return re.compile(_literal_regex(self.literals[0]), self.flags)

    @cached_property
    def for_text(self) -> "TextPattern":
        """This pattern, for an element in which no "<" starts a tag."""
        return TextPattern(TextSpec(self.offset, self.parts, raw=True, holder=self.holder))

    @cached_property
    def for_markup(self) -> "TextPattern":
        """This pattern, for an element that holds tags and entities like any other."""
        return TextPattern(TextSpec(self.offset, self.parts))

    def then(self, following: "TextPattern") -> "TextPattern":
        """One pattern for two texts that meet, because the group between them was absent."""
        if following not in self._joined:
            left, right = _trimmed(self.parts, -1), _trimmed(following.parts, 0)
            if isinstance(last := left[-1], GapSpec) and last.capture and isinstance(right[0], GapSpec):
                # Nothing parts the two gaps, so the first takes the text.
                parts = (*left[:-1], last._replace(greedy=True), *right)
            else:
                parts = (*self.parts, *following.parts)
            self._joined[following] = TextPattern(TextSpec(self.offset, parts))
        return self._joined[following]

    def text_in(self, source: Fragment) -> str:
        """Return the text that the pattern is compared with."""
        return source.written().strip() if self.reads_json else source.text()

    def fits(self, text: str) -> bool:
        return self.fits_anything or self.spans(text) is not None

    def fits_markup(self, markup: str) -> bool:
        return self.fits(self.text_in(Fragment(markup)))

    def spans(self, text: str) -> list[Span] | None:
        """Return what each gap takes of a text, or None if the text does not fit."""
        head = self._seekers[0].match(text)
        spans = self._place(text, 0, head.end()) if head else None
        # Where two gaps with a space between them come first, that space may be the start of the text.
        if self.literals[:2] == ["", " "] and (
            spans is None or not (self.gaps[0].capture or _length(spans[1]))
        ):
            from_start = self._place(text, 1, 0)
            return spans if from_start is None else [(0, 0), *from_start]
        return spans

    def _place(self, text: str, first: int, at: int, lazily: bool = False) -> list[Span] | None:
        """Give each gap from ``first`` on its span. The nearest literal always leaves most for the rest."""
        spans: list[Span] = []
        for index in range(first, len(self.gaps)):
            gap, seeker, after = self.gaps[index], self._seekers[index + 1], at
            if gap.capture and gap.capture.reads_json:
                at, after = self._json_value(text, index, at, spans)
            if gap.greedy and not lazily:
                literal = self._last_that_leaves_enough(text, index + 1, after)
            elif seeker.pattern == r"\Z":
                literal = seeker.match(text, len(text))
            else:
                literal = seeker.search(text, after)
            if literal is None:
                return None
            spans.append((at, literal.start()))
            at = literal.end()
        return spans

    def _last_that_leaves_enough(self, text: str, index: int, at: int) -> re.Match[str] | None:
        """Return the last place of a literal after which the rest of the pattern still fits."""
        places = []
        while at <= len(text) and (literal := self._seekers[index].search(text, at)):
            places.append(literal)
            at = literal.start() + 1
        if self.literals[index] == " " and len(places) > 1:
            places.pop()  # a real space beats the end of the text
        too_late = bisect_left(
            places, True, key=lambda place: self._place(text, index, place.end(), True) is None
        )
        return places[too_late - 1] if too_late else None

    def _json_value(self, text: str, index: int, at: int, spans: list[Span]) -> Span:
        """Return the span of the JSON value at ``at``, or an empty one if there is none.

        If the literal before the gap occurs again, the value may follow that; ``spans`` is then corrected.
        Strict JSON at any of these places beats a literal as JavaScript writes it.
        """
        for is_strict in (True, False):
            start, before = at, None
            for _ in range(_JSON_TRIES):
                first = _SPACE.match(text, start).end()  # type: ignore[union-attr]
                try:
                    end = (_JSON.raw_decode(text, first) if is_strict else LiteralReader(text).read(first))[1]
                except (ValueError, RecursionError):
                    if not is_strict and text.startswith(("{", "["), first):
                        break  # Reading a broken literal is slow, so that happens only once.
                else:
                    if self._place(text, index + 1, end, lazily=True) is None:
                        break
                    if before:
                        spans[-1] = (spans[-1][0], before.start())
                    return start, end
                before = self._seekers[index].search(text, start) if spans and self.literals[index] else None
                if before is None:
                    break
                start = before.end()
        return at, at


def _literal_regex(literal: str) -> str:
    """A space stands for any white space or the end of the text. After a colon it may be absent."""
    if literal == " ":
        return r"(?:(?<=\S)\s+|\Z)"
    *words, last = literal.lstrip().split(" ")
    spaced = (re.escape(word) + (r"\s*" if word.endswith(":") else r"(?:\s+|\Z)") for word in words)
    return "".join([r"(?<!\S)" if literal.startswith(" ") else "", *spaced, re.escape(last)])


def _trimmed(parts: PartSpecs, edge: int) -> PartSpecs:
    """Return the parts without white space at their start (``edge`` 0) or their end (-1)."""
    kept = list(parts)
    while isinstance(part := kept[edge], str) and part.isspace():
        del kept[edge]
    return tuple(kept)


def _length(span: Span) -> int:
    return span[1] - span[0]
