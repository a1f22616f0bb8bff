"""Patterns that seek straight to one kind of tag."""

import re
from collections.abc import Sequence
from functools import lru_cache

from .document import Document
from .syntax import AFTER_NAME, ATTRIBUTE, CAPTURED_VALUE, END_OF_NAME, END_OF_TAG, FLAGS, Token

_GROUPS_PER_ATTRIBUTE = 4


@lru_cache(maxsize=512)
def tags_named(*names: str) -> re.Pattern[str]:
    """A pattern for the opening and closing tags of these names, with the groups of ``syntax.TOKEN``."""
    choices = "|".join(map(re.escape, names))
    return re.compile(rf"<(?P<closing>/)?(?P<name>{choices}){END_OF_NAME}{AFTER_NAME}", FLAGS)


class TagFinder:
    """Finds tags of one name, and reads the wanted attributes in the same pass.

    ``needle`` is text that every wanted tag holds: ``str.find`` reaches it sooner than a pattern would.
    """

    __slots__ = ("_needle", "_pattern")

    def __init__(
        self, name: str, wanted: Sequence[str] = (), needle: str = "", closing: bool = False
    ) -> None:
        self._needle = needle
        # The groups: the attribute is there (only its first use counts), then its value by kind of quote.
        choices = "".join(
            rf"{re.escape(attribute)}(?![^\s/<>=])(?({index * _GROUPS_PER_ATTRIBUTE + 1})(?!))()"
            rf"(?:\s*{CAPTURED_VALUE})?|"
            for index, attribute in enumerate(wanted)
        )
        opening = f"<{'/' if closing else ''}{re.escape(name)}{END_OF_NAME}"
        self._pattern = re.compile(rf"{opening}(?:[\s/]*(?:{choices}{ATTRIBUTE}))*{END_OF_TAG}", FLAGS)

    def find(self, document: Document, start: int, end: int) -> Token | None:
        if not self._needle:
            return document.find(self._pattern, start, end)
        text = document.text
        while (hit := text.find(self._needle, start, end)) >= 0:
            at, resume = text.rfind("<", start, hit), hit
            if at >= 0:
                if hidden := document.hiding(at):
                    at, resume = hidden[0] - 1, max(hit, hidden[1])
                if at >= start and (tag := self._pattern.match(text, at, end)):
                    return None if tag.end() == document.size and text[-1] != ">" else tag
            if (start := text.find("<", resume, end)) < 0:
                break
        return None

    def at(self, text: str, start: int) -> Token | None:
        """The tag at a place where a real tag is known to start, if it has this name."""
        return self._pattern.match(text, start)

    @staticmethod
    def value(tag: Token, index: int) -> str | None:
        """The value, as written, of the wanted attribute with that index; None if the tag lacks it."""
        first = index * _GROUPS_PER_ATTRIBUTE
        there, double, single, bare = tag.group(first + 1, first + 2, first + 3, first + 4)
        return None if there is None else double or single or bare or ""
