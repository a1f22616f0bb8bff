"""Reads a plugin's text into tags.

No pattern here looks past what it consumes, or past a "<", so the time grows in step with the text.
"""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from scrapy_templates.errors import TemplateSyntaxError, line_and_column

from .inner_quotes import end_of_value

logger = logging.getLogger("scrapy_templates")

_COMMENT_LINE = r"^[ \t]*#.*"
_NEXT = re.compile(
    rf"{_COMMENT_LINE}|<(?:(?P<comment>!--)|(?P<name>/?[a-z][\w:-]*))", re.MULTILINE | re.IGNORECASE
)
_ATTRIBUTE = re.compile(r"""([^\s<>="'/]+)(\s*=\s*)?""")
# These two match at most 100 pieces, and ``_past`` repeats them. With a "*", re would keep
# a backtracking point for every piece, which is slow for a long run.
_GAP = re.compile(r"(?:[\s/]+|#.*){1,100}")
_BARE_VALUE = re.compile(r"(?:<[^<>\n]*>|[^\s<>]+){1,100}")


class Value(NamedTuple):
    """An attribute's value, the offset of its name, and whether it was cut at an inner quote."""

    text: str
    offset: int
    is_cut: bool = False


class _ReadValue(NamedTuple):
    text: str
    # The offset after its last character or quote.
    end: int
    is_cut: bool = False


@dataclass(frozen=True)
class Tag:
    """A tag of a plugin. Its name and those of its attributes are in lower case."""

    name: str
    attributes: dict[str, Value]
    source: str
    offset: int

    def get(self, attribute: str) -> str:
        """Return an attribute's value, or "" if the tag lacks it."""
        found = self.attributes.get(attribute.lower())
        if found and "\ufffd" in found.text:  # In a comment or a description, it does no harm.
            self.fail("this value is not UTF-8 text; save the plugin as UTF-8", attribute)
        return found.text if found else ""

    def warn(self, reason: str, attribute: str) -> None:
        """Log a warning with the line of an attribute."""
        line = line_and_column(self.source, self.attributes[attribute.lower()].offset)[0]
        logger.warning("Sherlock plugin, line %d: %s", line, reason)

    def is_on(self, flag: str) -> bool:
        """Whether an attribute is there and does not say no."""
        return flag.lower() in self.attributes and self.get(flag).lower() not in ("false", "no", "off", "0")

    def fail(self, reason: str, attribute: str = "") -> NoReturn:
        """Raise a syntax error at an attribute or, if the tag lacks it, at the tag."""
        found = self.attributes.get(attribute.lower())
        raise TemplateSyntaxError(reason, self.source, found.offset if found else self.offset)


def read_tags(source: str) -> Iterator[Tag]:
    """Yield a plugin's tags, skipping its comments."""
    at = 0
    while found := _NEXT.search(source, at):
        at = found.end()
        if found["comment"]:
            at = _closer("-->", source, found.start(), 'this comment is never closed; end it with "-->"')
        elif found["name"]:
            tag = Tag(found["name"].lower(), {}, source, found.start())
            at = _read_attributes(tag, at)
            yield tag


def _read_attributes(tag: Tag, at: int) -> int:
    """Fill in a tag's attributes from the offset ``at``, and return the offset after its ">"."""
    source = tag.source
    while True:
        at = _past(_GAP, source, at)
        if source.startswith(">", at):
            return at + 1
        if source[at : at + 1] in ("", "<"):
            tag.fail(f'<{tag.name}> is never closed; end it with ">"')
        if not (found := _ATTRIBUTE.match(source, at)):
            reason = f'expected a name or ">" in <{tag.name}>; is a quote missing before this?'
            raise TemplateSyntaxError(reason, source, at)
        name, equals_sign = found.groups()
        value = _value(source, found.end()) if equals_sign else _ReadValue("", found.end())
        tag.attributes.setdefault(name.lower(), Value(value.text, at, value.is_cut))
        at = value.end


def _value(source: str, at: int) -> _ReadValue:
    """Read the value that starts at an offset, in quotes or bare."""
    quote = source[at : at + 1]
    if quote in ("“", "”", "„", "\u2018", "\u2019"):
        raise TemplateSyntaxError(
            f'{quote} is a curly quote; put straight ones, ", around a value', source, at
        )
    if quote not in ("'", '"'):
        end = _past(_BARE_VALUE, source, at)
        return _ReadValue(source[at:end], end)
    reason = f"this value is never closed; end it with {quote}"
    end = _closer(quote, source, at, reason)
    text, following = source[at + 1 : end - 1], source[end : end + 1]
    if "\n" in text and following.strip() not in ("", ">", "/"):  # That quote opens a later value.
        raise TemplateSyntaxError(reason, source, at)
    if true_end := end_of_value(source, text, end - 1):
        return _ReadValue(text.removesuffix("\\"), true_end, is_cut=True)
    return _ReadValue(text, end)


def _closer(closer: str, source: str, opened: int, reason: str) -> int:
    """Return the offset after the next ``closer``, or fail for the ``reason`` given."""
    if (at := source.find(closer, opened + 1)) < 0:
        raise TemplateSyntaxError(reason, source, opened)
    return at + len(closer)


def _past(pattern: re.Pattern[str], source: str, at: int) -> int:
    """Return the offset after as many matches of a pattern as follow each other."""
    while found := pattern.match(source, at):
        at = found.end()
    return at
