"""Reads a plugin's text into tags. No pattern here looks past what it then consumes, or past a "<"."""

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
# ``_past`` repeats these two. With a "*", re would keep a way back to every piece, which is slow for many.
_GAP = re.compile(r"(?:[\s/]+|#.*){1,100}")
_BARE_VALUE = re.compile(r"(?:<[^<>\n]*>|[^\s<>]+){1,100}")


class Value(NamedTuple):
    text: str
    offset: int
    is_cut: bool = False


@dataclass(frozen=True)
class Tag:
    """Its name and those of its attributes are in lower case."""

    name: str
    attributes: dict[str, Value]
    source: str
    offset: int

    def get(self, attribute: str) -> str:
        found = self.attributes.get(attribute.lower())
        if found and "\ufffd" in found.text:  # In a comment or a description, it does no harm.
            self.fail("this value is not UTF-8 text; save the plugin as UTF-8", attribute)
        return found.text if found else ""

    def warn(self, reason: str, attribute: str) -> None:
        line = line_and_column(self.source, self.attributes[attribute.lower()].offset)[0]
        logger.warning("Sherlock plugin, line %d: %s", line, reason)

    def is_on(self, flag: str) -> bool:
        return flag.lower() in self.attributes and self.get(flag).lower() not in ("false", "no", "off", "0")

    def fail(self, reason: str, attribute: str = "") -> NoReturn:
        found = self.attributes.get(attribute.lower())
        raise TemplateSyntaxError(reason, self.source, found.offset if found else self.offset)


def read_tags(source: str) -> Iterator[Tag]:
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
    source = tag.source
    while not source.startswith(">", at := _past(_GAP, source, at)):
        if source[at : at + 1] in ("", "<"):
            tag.fail(f'<{tag.name}> is never closed; end it with ">"')
        if not (found := _ATTRIBUTE.match(source, at)):
            reason = f'expected a name or ">" in <{tag.name}>; is a quote missing before this?'
            raise TemplateSyntaxError(reason, source, at)
        text, end, is_cut = _value(source, found.end()) if found[2] else ("", found.end(), False)
        tag.attributes.setdefault(found[1].lower(), Value(text, at, is_cut))
        at = end
    return at + 1


def _value(source: str, at: int) -> tuple[str, int, bool]:
    """A value's text, the place after it, and whether it was cut at an inner quote."""
    quote = source[at : at + 1]
    if quote in ("“", "”", "„", "\u2018", "\u2019"):
        raise TemplateSyntaxError(
            f'{quote} is a curly quote; put straight ones, ", around a value', source, at
        )
    if quote not in ("'", '"'):
        end = _past(_BARE_VALUE, source, at)
        return source[at:end], end, False
    reason = f"this value is never closed; end it with {quote}"
    end = _closer(quote, source, at, reason)
    text, following = source[at + 1 : end - 1], source[end : end + 1]
    if "\n" in text and following.strip() not in ("", ">", "/"):  # That quote opens a later value.
        raise TemplateSyntaxError(reason, source, at)
    if true_end := end_of_value(source, text, end - 1):
        return text.removesuffix("\\"), true_end, True
    return text, end, False


def _closer(closer: str, source: str, opened: int, reason: str) -> int:
    if (at := source.find(closer, opened + 1)) < 0:
        raise TemplateSyntaxError(reason, source, opened)
    return at + len(closer)


def _past(pattern: re.Pattern[str], source: str, at: int) -> int:
    while found := pattern.match(source, at):
        at = found.end()
    return at
