"""A value's text, with what its tags say about the numbers in it."""

import re
from typing import NamedTuple

from .appearance import BREAK, Look, Run
from .characters import plain_characters

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISE = str.maketrans("0123456789", RAISED_DIGITS)
LOWER = str.maketrans(RAISED_DIGITS, "0123456789")

_ENDS_IN_NUMBER = re.compile(r"\d\s?[.,€$£]?\s?\Z")
_ENDS_IN_CENTS = re.compile(r"\d[.,]\d\d\Z")
_LEADING_DIGITS = re.compile(r" ?\d+(?![.,]?\d| ?%)")
_LEADING_CENTS = re.compile(r" ?\d\d(?![.,]?\d| ?%| ?[^\W\d])")
_TAIL_LENGTH = 8


class MarkedText(NamedTuple):
    """Plain characters, in which raised digits are superscripts and a newline keeps two blocks apart."""

    text: str
    # The places where a tag stood.
    seams: frozenset[int] = frozenset()

    def has_seam(self, first: int, last: int) -> bool:
        return any(place in self.seams for place in range(first, last + 1))


def marked_text(runs: list[Run], unwanted: Look = Look.PLAIN) -> MarkedText:
    """Join the runs that have none of the unwanted looks."""
    texts: list[str] = []
    seams = set()
    length, tail, last_look = 0, "", Look.PLAIN
    for run in runs:
        if run.look & unwanted & Look.UNSEEN:
            continue
        if run.look & unwanted or run.text == BREAK.text:
            text = BREAK.text
        else:
            text = _following(tail, last_look, run)
        if tail[-1:].isspace() and text[:1].isspace():
            if text[0] == BREAK.text:
                texts[-1], tail = texts[-1][:-1] + BREAK.text, tail[:-1] + BREAK.text
            text = text[1:]
        seams.add(length)
        if text:
            texts.append(text)
            length, tail, last_look = length + len(text), (tail + text)[-_TAIL_LENGTH:], run.look
    return MarkedText("".join(texts), frozenset(seams))


def _following(tail: str, last_look: Look, run: Run) -> str:
    """A run's text as it goes after ``tail``: raised, set apart or as it is."""
    text = plain_characters(run.text)
    if run.look & (Look.RAISED | Look.SMALL) and _ENDS_IN_NUMBER.search(tail):
        pattern = _LEADING_DIGITS if run.look & Look.RAISED else _LEADING_CENTS
        if digits := pattern.match(text):
            return digits[0].translate(_RAISE) + text[digits.end() :]
    last, first = tail[-1:], text[:1]
    if last.isalpha() and first.isalpha():
        return " " + text
    if last.isdecimal() and first.isdecimal():
        changes_look = (run.look ^ last_look) & (Look.RAISED | Look.STRUCK | Look.UNSEEN)
        if changes_look or _ENDS_IN_CENTS.search(tail):
            return BREAK.text + text
    return text
