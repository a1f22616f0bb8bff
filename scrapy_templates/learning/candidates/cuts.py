"""Patterns that cut a value out of a longer text."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from scrapy_templates.learning.candidates.pieces import GREEDY_SKIP, SKIP, capture
from scrapy_templates.learning.candidates.tags import Traits
from scrapy_templates.template.syntax.nodes import Parts, join_literals

# The mark, the word and the two words that are nearest to a value: before it, and after it.
_ENDINGS = (r"[^\w\s]\s?$", r"\b\w+\b\W*$", r"\b(?:\w+\b\W*){2}$")
_BEGINNINGS = (r"^\s?[^\w\s]", r"^\W*\w+\b", r"^(?:\W*\w+\b){2}")
_LONGEST_BEFORE, _LONGEST_AFTER = 40, 30


class Cut(NamedTuple):
    """A text pattern, or one side of one. Its anchor is "by_bare_tag" if no words come before the value."""

    parts: Parts
    traits: Traits
    anchor: str = "by_bare_tag"


def cuts(text: str, start: int, end: int, field: str, filters: str) -> Iterator[Cut]:
    """The patterns for all of ``text`` that capture what lies between two places in it."""
    for before, after in product(_befores(text[:start]), _afters(text[end:])):
        # A lone mark after the value may also occur within it.
        ends_at_mark = after.parts[-1:] == (SKIP,) and len(str(after.parts[0])) < 3
        for greedy in (False, True) if ends_at_mark else (False,):
            parts = join_literals([*before.parts, capture(field, filters, greedy), *after.parts])
            yield Cut(parts, (*before.traits, *after.traits, ("greedy", greedy)), before.anchor)


def _befores(text: str) -> Iterator[Cut]:
    if len(text) <= _LONGEST_BEFORE:
        yield Cut((text,), (("text_before", bool(text)), _digits(text)), _anchor(text))
    for ending in _edges(text[-_LONGEST_BEFORE:], _ENDINGS):
        skip = "skips_to_words" if _has_word(ending) else "skips_to_mark"
        yield Cut((SKIP, ending), ((skip, 1), _digits(ending)), _anchor(ending))
        if len(ending) < 3:
            yield Cut((GREEDY_SKIP, ending), ((skip, 1), ("greedy", 1), _digits(ending)))
    if text.endswith(" "):
        yield Cut((SKIP, " "), (("skips_to_space", 1),))
        yield Cut((GREEDY_SKIP, " "), (("skips_to_space", 1),))


def _afters(text: str) -> Iterator[Cut]:
    if len(text) <= _LONGEST_AFTER:
        yield Cut((text,), (("text_after", bool(text)), _digits(text)))
    for beginning in _edges(text[:_LONGEST_BEFORE], _BEGINNINGS):
        yield Cut((beginning, SKIP), (("skips_the_rest", 1 + len(beginning) / 30), _digits(beginning)))
    if text.startswith(" "):
        yield Cut((" ", SKIP), (("ends_at_space", 1),))


def _edges(text: str, patterns: tuple[str, ...]) -> list[str]:
    found = (re.search(pattern, text) for pattern in patterns)
    return list(dict.fromkeys(each[0] for each in found if each))


def _has_word(text: str) -> bool:
    return bool(re.search(r"[^\W\d]{3}", text))


def _digits(text: str) -> tuple[str, float]:
    return "needs_digits", any(map(str.isdigit, text))


def _anchor(text: str) -> str:
    if not _has_word(text):
        return "by_bare_tag"
    return (
        "after_words_with_colon" if text.rstrip().endswith(":") and len(text.split()) <= 3 else "after_words"
    )
