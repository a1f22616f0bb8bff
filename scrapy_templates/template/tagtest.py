"""Whether a tag of the page fits a tag of the template."""

import re

from ..markup import TagFinder, Token, Verbatim, decode_attribute
from .log import VALUE, Log
from .nodes import Attribute, Element
from .pattern import TextPattern

# Escapers leave these characters alone, and nobody disguises the values of these attributes.
_SAFE_NEEDLE = re.compile(r"[A-Za-z0-9_-]{4,}")
_NAMING_ATTRIBUTE = re.compile(r"class|id|name|property|itemprop|itemtype|type|role|rel|for|data-.*")


class TagTest:
    __slots__ = ("_checks", "finder")

    def __init__(self, element: Element) -> None:
        names = list(dict.fromkeys(attribute.name for attribute in element.attributes))
        self.finder = TagFinder(element.name, names, _needle(element), element.closing)
        self._checks = [
            (names.index(attribute.name), *_check_for(attribute)) for attribute in element.attributes
        ]

    def read(self, tag: Token) -> Log | None:
        """What the tag's attributes give, or None if they do not fit."""
        log: Log = []
        for index, words, pattern, per_word in self._checks:
            value = self.finder.value(tag, index)
            if value is None:
                return None
            if "&" in value:
                value = decode_attribute(value)
            if pattern is None:
                if not words.issubset(value.split()):
                    return None
                continue
            if per_word:
                value = next(filter(pattern.fits, value.split()), None)
                if value is None:
                    return None
            elif not (pattern.fits_anything or pattern.fits(pattern.text_in(Verbatim(value)))):
                return None
            log.append((VALUE, pattern, value))
        return log


def _check_for(attribute: Attribute) -> tuple[frozenset[str], TextPattern | None, bool]:
    if attribute.is_plain:
        return frozenset("".join(map(str, attribute.parts)).split()), None, False
    pattern = TextPattern(attribute.parts, attribute.offset, exact_case=True)
    one_word = not pattern.fits_anything and " " not in "".join(pattern.literals)
    return frozenset(), pattern, attribute.name == "class" and one_word


def _needle(element: Element) -> str:
    """The longest literal that a fitting tag must hold, as the likeliest to be rare."""
    naming = (attribute for attribute in element.attributes if _NAMING_ATTRIBUTE.fullmatch(attribute.name))
    return max(
        (run for each in naming for run in _SAFE_NEEDLE.findall(" ".join(each.words))), key=len, default=""
    )
