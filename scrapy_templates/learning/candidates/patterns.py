"""Patterns that cut a value out of a longer text."""

import re
from collections.abc import Iterator
from itertools import product

from scrapy_templates.learning.candidates.rules import Capture
from scrapy_templates.learning.page.selectors import BARE, literal

# The mark, the word and the two words that are nearest to a value: before it, and after it.
_TAILS = (r"[^\w\s]\s?$", r"\b\w+\b\W*$", r"\b(?:\w+\b\W*){2}$")
_HEADS = (r"^\s?[^\w\s]", r"^\W*\w+\b", r"^(?:\W*\w+\b){2}")


def patterns(
    text: str, start: int, end: int, field: str, filters: str
) -> Iterator[tuple[Capture, float, float]]:
    """Each comes with its burden and the doubt of the words in it."""
    for (before, left, anchor), (after, right) in product(_befores(text[:start]), _afters(text[end:])):
        greedy = ["", "*"] if after.endswith("...") and len(after) < 6 else [""]
        for star in greedy:
            capture = Capture(text, start, end, before, f"${{{field}{star}{filters}}}", after)
            yield capture, left + right + 0.2 * bool(star), anchor


def _befores(text: str) -> Iterator[tuple[str, float, float]]:
    if len(text) <= 40:
        is_label = bool(re.search(r"[^\W\d]{3}", text))
        doubt = (0.3 if text.rstrip().endswith(":") else 1.2) if is_label else BARE
        yield literal(text), 0.2 * bool(text) + 2 * bool(re.search(r"\d", text)), doubt
    for tail in _edges(text[-40:], _TAILS):
        is_label = bool(re.search(r"[^\W\d]{3}", tail))
        doubt = (0.5 if tail.rstrip().endswith(":") else 1.6) if is_label else BARE
        yield f"...{literal(tail)}", (0.6 if is_label else 1.0) + 2 * bool(re.search(r"\d", tail)), doubt
        if len(tail) < 3:
            yield f"...*{literal(tail)}", 1.1, BARE
    if text.endswith(" "):
        yield from [("... ", 1.4, BARE), ("...* ", 1.4, BARE)]


def _afters(text: str) -> Iterator[tuple[str, float]]:
    if len(text) <= 30:
        yield literal(text), 0.3 * bool(text) + 2 * bool(re.search(r"\d", text))
    for head in _edges(text[:40], _HEADS):
        yield f"{literal(head)}...", 0.6 + 0.02 * len(head) + 2 * bool(re.search(r"\d", head))
    if text.startswith(" "):
        yield " ...", 1.2


def _edges(near: str, edges: tuple[str, ...]) -> list[str]:
    found = (re.search(edge, near) for edge in edges)
    return list(dict.fromkeys(each[0] for each in found if each))
