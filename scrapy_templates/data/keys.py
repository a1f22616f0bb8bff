"""Tells, without decoding it, whether a text can hold some keys."""

import re
from collections.abc import Collection
from functools import lru_cache

from ..markup import Span

# Alternatives, each of which is a set of key names.
Keys = Collection[Collection[str]]
# The same alternatives, each as the words that stand for its keys.
Words = tuple[tuple[str, ...], ...]

# The characters of a word are letters, digits and "@".
_WORD = re.compile(r"[@A-Za-z0-9]+")
_HEX_CODE = r"(?:3[0-9]|4[0-9a-fA-F]|6[1-9a-fA-F]|[57][0-9aA])"
_DECIMAL_CODE = r"(?:4[89]|5[0-7]|6[4-9]|[78][0-9]|9[07-9]|1[01][0-9]|12[0-2])(?![0-9])"
_ESCAPED_LETTER = re.compile(rf"\\(?:(?:u00|x|u\{{0*){_HEX_CODE}|100)")
_LETTER_AS_ENTITY = re.compile(rf"&(?:#[xX]0*{_HEX_CODE}|#0*{_DECIMAL_CODE}|commat)")


class KeyTest:
    """Looks for keys in a span of a text. It may say yes wrongly, but not no.

    Pages escape marks such as "/" in many ways, so only a key's letters, digits and "@" are sought. The "@"
    tells JSON-LD's "@type" from the "type" in every script. A text that escapes even those can hold any key.
    """

    __slots__ = ("_end", "_escapes_letters", "_start", "_text")

    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._start, self._end = text, start, end
        self._escapes_letters: bool | None = None

    def can_hold(self, keys: Keys) -> bool:
        """Whether all the keys of one alternative may be there. With no alternatives, any text will do."""
        if not keys or any(self.has_words_of(names) for names in keys):
            return True
        if self._escapes_letters is None:
            self._escapes_letters = self._has("\\", _ESCAPED_LETTER) or self._has("&", _LETTER_AS_ENTITY)
        return self._escapes_letters

    def _has(self, mark: str, pattern: re.Pattern[str]) -> bool:
        """Whether a pattern that starts with this mark is found. ``str.find`` reaches the first sooner."""
        first = self._text.find(mark, self._start, self._end)
        return first >= 0 and pattern.search(self._text, first, self._end) is not None

    def has_words_of(self, names: Collection[str]) -> bool:
        """Whether the words of all these keys are there."""
        words = _words_of(frozenset(names))
        return all(self._text.find(word, self._start, self._end) >= 0 for word in words)


def spells_keys(text: str, span: Span, keys: Keys) -> bool:
    """Whether a span has the words of all the keys of one alternative, with no letter escaped."""
    return any(names and KeyTest(text, *span).has_words_of(names) for names in keys)


def words_of(keys: Keys) -> Words:
    """What ``KeyTest`` looks for."""
    return tuple(_words_of(frozenset(names)) for names in keys)


@lru_cache(maxsize=256)
def _words_of(names: frozenset[str]) -> tuple[str, ...]:
    """The words in some names. The longest are first, as the likeliest to be absent."""
    return tuple(sorted(set(_WORD.findall(" ".join(names))), key=len, reverse=True))
