"""Tests whether a tag of the page fits a tag of the template."""

import re

from ....markup import TagFinder, Token, Verbatim, decode_attribute
from ....markup.finder import GROUPS_PER_ATTRIBUTE
from ...program import AttributeSpec, TagSpec, TextSpec
from .log import VALUE, Log
from .pattern import TextPattern

# Escapers leave these characters alone, and nobody disguises the values of these attributes.
_NEVER_ESCAPED = re.compile(r"[A-Za-z0-9_-]+")
_NAMING_ATTRIBUTE = re.compile(r"class|id|name|property|itemprop|itemtype|type|role|rel|for|data-.*")
_SHORTEST_NEEDLE = 4


class AttributeTest:
    """Tests the value of one attribute."""

    __slots__ = ("_per_word", "_words", "needles", "pattern", "sure_words")

    def __init__(self, attribute: AttributeSpec) -> None:
        # An attribute with gaps has a pattern. One without has words, which the value must all have.
        self.pattern: TextPattern | None = None
        self._words: frozenset[str] = frozenset()
        self._per_word = False
        if attribute.is_plain:
            self._words = frozenset("".join(map(str, attribute.parts)).split())
        else:
            self.pattern = TextPattern(TextSpec(attribute.offset, attribute.parts), exact_case=True)
            is_one_word = not self.pattern.fits_anything and " " not in "".join(self.pattern.literals)
            self._per_word = attribute.name == "class" and is_one_word
        # Text that every fitting tag holds as written, and those parts of it that are whole words.
        is_naming = _NAMING_ATTRIBUTE.fullmatch(attribute.name)
        self.needles: list[str] = _NEVER_ESCAPED.findall(" ".join(attribute.words)) if is_naming else []
        self.sure_words = sorted(self._words.intersection(self.needles))

    def take(self, found: re.Match[str], group: int, log: Log) -> bool:
        """Whether the value in a group of ``found`` fits. If so, what it gives is added to the log."""
        pattern, word = self.pattern, None
        if pattern is None or not pattern.fits_anything:
            value = found[group]
            if "&" in value:
                value = decode_attribute(value)
            if pattern is None:
                return self._words.issubset(value.split())
            if self._per_word:
                word = next(filter(pattern.fits, value.split()), None)
                if word is None:
                    return False
            elif not pattern.fits(pattern.text_in(Verbatim(value))):
                return False
        start, end = found.span(group)
        log.append((VALUE, pattern, start, end, word))
        return True


class TagTest(TagFinder):
    """Finds the tags that fit. ``unless`` is as for ``TagFinder``."""

    __slots__ = ("_tests",)

    def __init__(self, tag: TagSpec, unless: str = "") -> None:
        names = list(dict.fromkeys(attribute.name for attribute in tag.attributes))
        # Each test, with the number of its attribute's first group in the finder's expression.
        self._tests: list[tuple[int, AttributeTest]] = []
        needles, sure_words = [], []
        for attribute in tag.attributes:
            test = AttributeTest(attribute)
            self._tests.append((names.index(attribute.name) * GROUPS_PER_ATTRIBUTE + 1, test))
            needles += test.needles
            sure_words += test.sure_words
        # The longest literal is the likeliest to be rare.
        longest = max(needles, key=len, default="")
        needle = longest if len(longest) >= _SHORTEST_NEEDLE else ""
        super().__init__(tag.name, names, needle, tag.closing, unless, longest in sure_words)

    def read(self, tag: Token) -> Log | None:
        """Return what the tag's attributes give, or None if they do not fit."""
        log: Log = []
        for present, test in self._tests:
            # The groups: an empty one if the attribute is present, then its value in "", in '' or bare.
            if tag[present + 1] is not None:
                group = present + 1
            elif tag[present] is None:
                return None
            elif tag[present + 2] is not None:
                group = present + 2
            else:
                group = present if tag[present + 3] is None else present + 3
            if not test.take(tag, group, log):
                return None
        return log
