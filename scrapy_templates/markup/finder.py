"""Patterns that seek straight to one kind of tag."""

import re
from collections.abc import Sequence
from functools import lru_cache
from string import ascii_letters
from typing import Any

from .document import Document
from .syntax import (
    AFTER_NAME,
    ATTRIBUTE,
    CAPTURED_VALUE,
    END_OF_NAME,
    END_OF_TAG,
    FLAGS,
    Token,
    caseless,
)

# In a TagFinder's pattern: an empty group if the attribute is there, then its value in double quotes,
# in single quotes or bare.
GROUPS_PER_ATTRIBUTE = 4
_IN_A_WORD = frozenset(f"{ascii_letters}_-/")


@lru_cache(maxsize=512)
def tags_named(*names: str) -> re.Pattern[str]:
    """A pattern for the opening and closing tags of these names, with the groups of ``syntax.TOKEN``."""
    return _tags("(?P<closing>/)?", names)


@lru_cache(maxsize=64)
def opening_tags_named(*names: str, unless: str = "") -> re.Pattern[str]:
    """Like ``tags_named``, for opening tags only.

    ``unless`` matches, after its "<", a tag to pass over. It must hold no other "<".
    """
    return _tags(f"(?!/|{unless})(?P<closing>)" if unless else "(?P<closing>)", names)


@lru_cache(maxsize=64)
def closing_tags_named(*names: str) -> re.Pattern[str]:
    """Like ``tags_named``, for end tags only."""
    return _tags("(?P<closing>/)", names)


def _tags(slash: str, names: Sequence[str]) -> re.Pattern[str]:
    choices = "|".join(map(caseless, names))
    return re.compile(rf"<{slash}(?P<name>{choices}){END_OF_NAME}{AFTER_NAME}", FLAGS)


class TagFinder:
    """Finds tags of one name, and reads the wanted attributes in the same pass.

    ``needle`` is text that every wanted tag holds: ``str.find`` reaches it sooner than a pattern would.
    With ``is_word``, it is a whole word there. ``unless`` is a pattern from ``tidy.other_text``.
    """

    __slots__ = ("_is_word", "_needle", "_pattern")

    def __init__(
        self,
        name: str,
        wanted: Sequence[str] = (),
        needle: str = "",
        closing: bool = False,
        unless: str = "",
        is_word: bool = False,
    ) -> None:
        self._needle, self._is_word = needle, is_word and bool(needle)
        choices = ""
        for index, attribute in enumerate(wanted):
            whole_name = rf"{caseless(attribute)}(?![^\s/<>=])"
            # Fails if the attribute's first group has matched already: only its first use counts.
            only_once = rf"(?({index * GROUPS_PER_ATTRIBUTE + 1})(?!))()"
            choices += rf"{whole_name}{only_once}(?:\s*{CAPTURED_VALUE})?|"
        opening = f"<{'/' if closing else ''}{caseless(name)}{END_OF_NAME}"
        self._pattern = re.compile(
            rf"{opening}{unless}(?:[\s/]*(?:{choices}{ATTRIBUTE}))*{END_OF_TAG}", FLAGS
        )

    def find_all(self, document: Document, start: int, end: int) -> list[tuple[Token, list[Any]]]:
        """Every tag that ``find`` would give between two places, in page order."""
        # Python searches a long text faster backwards, so the part with no needle is crossed that way.
        last = self._last_needle(document.text, start, end) + len(self._needle)
        tags = []
        while start < last and (found := self.find(document, start, end, last)):
            tags.append(found)
            start = found[0].end()
        return tags

    def find(
        self, document: Document, start: int, end: int, needles_end: int = 0
    ) -> tuple[Token, list[Any]] | None:
        """The first real tag between two places that ``read`` accepts, with what it read.

        ``needles_end``, if given, is a place after which the needle is known not to occur.
        """
        text = document.text
        while True:
            if not self._needle:
                tag = self._pattern.search(text, start, end)
                if tag is None:
                    return None
            elif (hit := self._next_needle(text, start, needles_end or end)) < 0:
                return None
            else:
                at = document.start_of_tag_around(hit, start)
                tag = self._pattern.match(text, at, end) if at >= start else None
                if tag is None or tag.end() < hit:  # The needle is in text, or in another kind of tag.
                    if (start := text.find("<", hit, end)) < 0:
                        return None
                    continue
            at, start = tag.span()
            # Asking whether a tag is real scans the page up to it, so ask last, and only if it matters.
            found = self.read(tag)
            if found is not None or text.find("<", at + 1, start) >= 0:
                if hidden := document.hiding(at):
                    start = hidden[1]
                elif found is not None:
                    # A last tag that a truncated download cut short does not count.
                    return None if start == document.size and text[-1] != ">" else (tag, found)

    def _next_needle(self, text: str, start: int, end: int) -> int:
        """Where the needle next occurs, or -1."""
        needle, hit = self._needle, start - 1
        while (hit := text.find(needle, hit + 1, end)) >= 0 and self._is_word:
            after = hit + len(needle)
            if text[hit - 1] not in _IN_A_WORD and text[after : after + 1] not in _IN_A_WORD:
                break
        return hit

    def _last_needle(self, text: str, start: int, end: int) -> int:
        """Where the needle last occurs, or -1."""
        needle = self._needle
        while (hit := text.rfind(needle, start, end)) >= 0 and self._is_word:
            after = hit + len(needle)
            if text[hit - 1] not in _IN_A_WORD and text[after : after + 1] not in _IN_A_WORD:
                break
            end = after - 1
        return hit

    def read(self, tag: Token) -> list[Any] | None:
        """What is wanted of a tag, or None to pass it over.

        This gives the values of the wanted attributes as they are written. A subclass may test them
        too.
        """
        groups = tag.groups()[:-1]  # The last group is the slash of "/>".
        values = []
        for first in range(0, len(groups), GROUPS_PER_ATTRIBUTE):
            is_there, double_quoted, single_quoted, bare = groups[first : first + GROUPS_PER_ATTRIBUTE]
            if is_there is None:
                return None
            values.append(double_quoted or single_quoted or bare or "")
        return values

    def at(self, text: str, start: int) -> Token | None:
        """The tag at a place where a real tag is known to start, if it has this name."""
        return self._pattern.match(text, start)
