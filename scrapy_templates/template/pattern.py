"""Literal words with gaps between them, matched against a text in linear time."""

import json
import re
from bisect import bisect_left
from dataclasses import replace
from functools import cached_property

from ..filters import Chain
from ..markup import Fragment, Span, Verbatim
from .syntax.nodes import Element, Gap, Parts, Text

_JSON = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")
# A failed try costs a pass over the text, to word its error.
_JSON_TRIES = 100


class TextPattern:
    """``literals[0] gaps[0] literals[1] ... literals[-1]``, for a whole text."""

    def __init__(
        self, parts: Parts, offset: int, raw: bool = False, exact_case: bool = False, holder: str = ""
    ) -> None:
        self.parts, self.offset, self.raw = parts, offset, raw
        self.holder = holder
        self.gaps = [part for part in parts if isinstance(part, Gap)]
        self.chains = [gap.chain for gap in self.gaps if gap.chain]
        self.literals = _literals(parts)
        self.fits_anything = not any(self.literals)
        # The capture that is the whole pattern, which needs no matching at all.
        self.lone = self.gaps[0].chain if self.fits_anything and len(self.gaps) == 1 else None
        self.plain_field = self.lone.field if self.lone and not (self.lone.calls or raw) else None
        self.is_label = not (self.fits_anything or self.chains)
        self.flags = 0 if exact_case else re.IGNORECASE
        self._keeps_spaces = any(chain.reads_json for chain in self.chains)
        self._followers: dict[TextPattern, TextPattern] = {}

    @cached_property
    def _seekers(self) -> list[re.Pattern[str]]:
        sources = [_literal_regex(literal) for literal in self.literals]
        sources[-1] += r"\Z"
        return [re.compile(source, self.flags) for source in sources]

    @cached_property
    def head(self) -> re.Pattern[str]:
        return re.compile(_literal_regex(self.literals[0]), self.flags)

    @cached_property
    def for_text(self) -> "TextPattern":
        """This pattern, for an element in which no "<" starts a tag."""
        return TextPattern(self.parts, self.offset, raw=True, holder=self.holder)

    @cached_property
    def for_markup(self) -> "TextPattern":
        """This pattern, for an element that holds tags and entities like any other."""
        return TextPattern(self.parts, self.offset)

    def then(self, following: "TextPattern") -> "TextPattern":
        """One pattern for two texts that meet, because the group between them was absent."""
        if following not in self._followers:
            left, right = _trimmed(self.parts, -1), _trimmed(following.parts, 0)
            if isinstance(last := left[-1], Gap) and last.chain and isinstance(right[0], Gap):
                parts = (*left[:-1], replace(last, greedy=True), *right)
            else:
                parts = (*self.parts, *following.parts)
            self._followers[following] = TextPattern(parts, self.offset)
        return self._followers[following]

    def text_in(self, source: Fragment) -> str:
        return source.written().strip() if self._keeps_spaces else source.text()

    def fits(self, text: str) -> bool:
        return self.fits_anything or self.spans(text) is not None

    def fits_markup(self, markup: str) -> bool:
        return self.fits(self.text_in(Fragment(markup)))

    def captures(self, source: Fragment) -> list[tuple[Chain, Fragment]]:
        """What each capture takes from a source that fits."""
        if self.lone:
            return [(self.lone, source)]
        text = self.text_in(source)
        found: list[tuple[Chain, Fragment]] = []
        for gap, (start, end) in zip(self.gaps, self.spans(text) or (), strict=True):
            if gap.chain and gap.chain.reads == "markup" and not isinstance(source, Verbatim):
                found.append((gap.chain, source.part(_visible(text[:start]), _visible(text[start:end]))))
            elif gap.chain:
                found.append((gap.chain, Verbatim(text[start:end])))
        return found

    def spans(self, text: str) -> list[Span] | None:
        head = self._seekers[0].match(text)
        spans = self._place(text, 0, head.end()) if head else None
        # In "... ${x}", the space may be the very start of the text.
        if self.literals[:2] == ["", " "] and (
            spans is None or not (self.gaps[0].chain or _length(spans[1]))
        ):
            from_start = self._place(text, 1, 0)
            return spans if from_start is None else [(0, 0), *from_start]
        return spans

    def _place(self, text: str, first: int, at: int, lazily: bool = False) -> list[Span] | None:
        """Give each gap from ``first`` on its span. The nearest literal always leaves most for the rest."""
        spans: list[Span] = []
        for index in range(first, len(self.gaps)):
            gap, seeker, after = self.gaps[index], self._seekers[index + 1], at
            if self._keeps_spaces and gap.chain and gap.chain.reads_json:
                at, after = self._json_value(text, index, at, spans)
            if gap.greedy and not lazily:
                literal = self._last_that_leaves_enough(text, index + 1, after)
            else:
                literal = (
                    seeker.search(text, after) if seeker.pattern != r"\Z" else seeker.match(text, len(text))
                )
            if literal is None:
                return None
            spans.append((at, literal.start()))
            at = literal.end()
        return spans

    def _last_that_leaves_enough(self, text: str, index: int, at: int) -> re.Match[str] | None:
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
        """The JSON value here or, moving the literal before it, at a later place."""
        start, before = at, None
        for _ in range(_JSON_TRIES):
            try:
                end = _JSON.raw_decode(text, _SPACE.match(text, start).end())[1]  # type: ignore[union-attr]
            except (ValueError, RecursionError):
                before = self._seekers[index].search(text, start) if spans and self.literals[index] else None
                if before is None:
                    break
                start = before.end()
            else:
                if self._place(text, index + 1, end, lazily=True) is None:
                    break
                if before:
                    spans[-1] = (spans[-1][0], before.start())
                return start, end
        return at, at


def pattern_of(text: Text) -> TextPattern:
    return TextPattern(text.parts, text.offset, text.raw, holder=text.holder)


def only_text(element: Element) -> TextPattern | None:
    """The pattern of a pair that holds a text and nothing else."""
    content = element.content or ()
    return pattern_of(content[0]) if len(content) == 1 and isinstance(content[0], Text) else None


def _literals(parts: Parts) -> list[str]:
    runs: list[list[str]] = [[]]
    for part in parts:
        if isinstance(part, Gap):
            runs.append([])
        else:
            runs[-1].append(part)
    literals = [re.sub(r"\s+", " ", "".join(run)) for run in runs]
    literals[0] = literals[0].lstrip()
    literals[-1] = literals[-1].rstrip()
    return literals


def _literal_regex(literal: str) -> str:
    if literal == " ":
        return r"(?:(?<=\S)\s+|\Z)"
    *words, last = literal.lstrip().split(" ")
    spaced = (re.escape(word) + (r"\s*" if word.endswith(":") else r"(?:\s+|\Z)") for word in words)
    return "".join([r"(?<!\S)" if literal.startswith(" ") else "", *spaced, re.escape(last)])


def _trimmed(parts: Parts, edge: int) -> Parts:
    kept = list(parts)
    while isinstance(part := kept[edge], str) and part.isspace():
        del kept[edge]
    return tuple(kept)


def _visible(text: str) -> int:
    return sum(map(len, text.split()))


def _length(span: Span) -> int:
    return span[1] - span[0]
