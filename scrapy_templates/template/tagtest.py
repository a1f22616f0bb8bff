"""Whether a tag of the page fits a tag of the template."""

import re

from ..markup import TagFinder, Token, Verbatim, decode_attribute
from ..markup.finder import GROUPS_PER_ATTRIBUTE
from .log import VALUE, Log
from .pattern import TextPattern
from .syntax.nodes import Attribute, Element

# Escapers leave these characters alone, and nobody disguises the values of these attributes.
_NEVER_ESCAPED = re.compile(r"[A-Za-z0-9_-]+")
_NAMING_ATTRIBUTE = re.compile(r"class|id|name|property|itemprop|itemtype|type|role|rel|for|data-.*")
_SHORTEST_NEEDLE = 4


class AttributeTest:
    __slots__ = ("_pattern", "_per_word", "_words", "needles", "sure_words", "takes_all")

    def __init__(self, attribute: Attribute) -> None:
        self._words = frozenset("".join(map(str, attribute.parts)).split() if attribute.is_plain else ())
        self._pattern = pattern = (
            None if attribute.is_plain else TextPattern(attribute.parts, attribute.offset, exact_case=True)
        )
        self.takes_all = pattern if pattern and pattern.fits_anything else None
        one_word = pattern and not pattern.fits_anything and " " not in "".join(pattern.literals)
        self._per_word = attribute.name == "class" and one_word
        naming = _NAMING_ATTRIBUTE.fullmatch(attribute.name)
        # Text, and whole words, that every fitting tag holds as written.
        self.needles = _NEVER_ESCAPED.findall(" ".join(attribute.words)) if naming else []
        self.sure_words = sorted(self._words.intersection(self.needles))

    def take(self, tag: Token, group: int, log: Log) -> bool:
        """Whether a value, as written, fits; if so, what it gives is added to the log."""
        value = tag[group]
        if "&" in value:
            value = decode_attribute(value)
        pattern = self._pattern
        if pattern is None:
            return self._words.issubset(value.split())
        if self._per_word:
            if not (value := next(filter(pattern.fits, value.split()), "")):
                return False
        elif not (pattern.fits_anything or pattern.fits(pattern.text_in(Verbatim(value)))):
            return False
        log.append((VALUE, pattern, value, *tag.span(group)))
        return True


class TagTest(TagFinder):
    __slots__ = ("_tests",)

    def __init__(self, element: Element, unless: str = "") -> None:
        names = list(dict.fromkeys(attribute.name for attribute in element.attributes))
        self._tests = [
            (names.index(each.name) * GROUPS_PER_ATTRIBUTE, AttributeTest(each))
            for each in element.attributes
        ]
        # The longest literal is the likeliest to be rare.
        needle = max((needle for _, test in self._tests for needle in test.needles), key=len, default="")
        is_word = any(needle in test.sure_words for _, test in self._tests)
        needle = needle if len(needle) >= _SHORTEST_NEEDLE else ""
        super().__init__(element.name, names, needle, element.closing, unless, is_word)

    def read(self, tag: Token) -> Log | None:
        """What the tag's attributes give, or None if they do not fit."""
        log: Log = []
        groups = tag.groups()
        for index, test in self._tests:
            there, double, single, bare = groups[index : index + GROUPS_PER_ATTRIBUTE]
            group = index + (2 if double is not None else 3 if single is not None else 4 if bare else 1)
            if there is None or not test.take(tag, group, log):
                return None
        return log
