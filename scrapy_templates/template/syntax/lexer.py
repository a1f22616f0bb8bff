"""A template's source as a flat run of tags and text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NoReturn

from ...errors import TemplateSyntaxError
from ...filters import FilterError, UserFilters, compile_chain
from ...markup import decode_attribute, decode_entities
from ...markup.names import RAW_TEXT, SHOWN_TEXT
from ...markup.syntax import fold
from .nodes import Attribute, Gap, Parts, Text

GROUPS = ("optional", "repeat", "anywhere", "each")
FIELD_NAME = re.compile(r"\w[\w.-]*")

# "$</b>", "$<br/>" and '$<b class="x">' are a currency sign before a tag.
_SPECIAL = (
    r"(?P<escape>\\(?:\.\.\.|\$))|(?P<skip>\.\.\.\*?)|(?P<capture>\$\{|\$<(?![/!]|[\w:-]+(?:\s+\w|\s*/>)))"
)
_TAG_START = r"<(?:/\\?|\\/?)?[^\W\d]"
_IN_TEXT = re.compile(rf"{_SPECIAL}|{_TAG_START}|<[!?]|\Z")
_IN_CDATA = re.compile(rf"{_SPECIAL}|\]\]>|\Z")
_IN_RAW_TEXT = {name: re.compile(rf"{_SPECIAL}|(?i:</{name}\b)|\Z") for name in RAW_TEXT}
_IN_VALUE = {quote: re.compile(rf"{_SPECIAL}|{quote}|\Z") for quote in "\"'"}
_IN_BARE_VALUE = re.compile(rf"{_SPECIAL}|[\s<>]|\Z")
_RAW_TEXT_BOUNDARY = re.compile(rf"(?i)</?(?:script|style|split|{'|'.join(GROUPS)})[\s/>]")
_TAG_NAME = re.compile(r"<(?P<marks>[/\\]*)(?P<name>[^\s/<>$]+)")
_IN_TAG = re.compile(r"""(?:[\s/]|\.\.\.)*(?:(?P<end>>)|(?P<name>[^\s/<>="'$]+)(?P<equals>\s*=\s*)?)?""")
_CAPTURES = {"{": re.compile(r"((?:\\}|[^{}\n])*)\}"), "<": re.compile(r"([^<>\n]*)>")}
_CAPTURE_BODY = re.compile(r"(?P<name>[^|]*)(?P<filters>.*)")
_IGNORED = re.compile(r"<!--(?:-?>|.*?-->)|<(?!!--)[!?][^>]*>", re.DOTALL)


@dataclass(frozen=True)
class Tag:
    offset: int
    name: str
    attributes: tuple[Attribute, ...]
    closing: bool
    self_closed: bool
    escaped: bool


class Lexer:
    def __init__(self, source: str, filters: UserFilters | None) -> None:
        self.source, self.filters = source, filters
        self.at = int(source.startswith("\ufeff"))

    def fail(self, reason: str, offset: int) -> NoReturn:
        raise TemplateSyntaxError(reason, self.source, offset)

    def tokens(self) -> Iterator[Tag | Text]:
        holder = ""
        while self.at < len(self.source):
            yield from self._as_text(self.at, self._text(), holder)
            if self.at < len(self.source):
                yield (tag := self._tag())
                opens = not (tag.closing or tag.self_closed)
                holder = tag.name if opens and tag.name in SHOWN_TEXT else ""
                if opens and tag.name in RAW_TEXT:
                    yield from self._raw_text(tag)

    def _as_text(self, start: int, parts: list[str | Gap], holder: str) -> Iterator[Text]:
        if any(isinstance(part, Gap) or part.strip() for part in parts):
            written = self.source[start : self.at]
            yield Text(self.at - len(written.lstrip()), self._checked(parts), holder in RAW_TEXT, holder)

    def _text(self) -> list[str | Gap]:
        parts = self._parts(_IN_TEXT, decode_entities)
        while self.source.startswith(("<!", "<?"), self.at):
            if self.source.startswith("<![CDATA[", self.at):
                start, self.at = self.at, self.at + len("<![CDATA[")
                parts += self._parts(_IN_CDATA, str)
                self._pass("]]>", 'unclosed CDATA; expected "]]>"', start)
            elif ignored := _IGNORED.match(self.source, self.at):
                self.at = ignored.end()
            else:
                end = "-->" if self.source.startswith("<!--", self.at) else ">"
                self.fail(f'unclosed comment; expected "{end}"', self.at)
            parts += self._parts(_IN_TEXT, decode_entities)
        return parts

    def _raw_text(self, tag: Tag) -> Iterator[Tag | Text]:
        start, boundary = self.at, _RAW_TEXT_BOUNDARY.search(self.source, self.at)
        if boundary and boundary[0].lower().startswith(f"</{tag.name}"):
            yield from self._as_text(start, self._parts(_IN_RAW_TEXT[tag.name], str), tag.name)
        elif text := list(self._as_text(start, self._parts(_IN_TEXT, str), tag.name)):
            # A script's text ends with the script, so the end tag goes without saying.
            yield from text
            yield Tag(self.at, tag.name, (), closing=True, self_closed=False, escaped=False)

    def _tag(self) -> Tag:
        start, head = self.at, _TAG_NAME.match(self.source, self.at)
        assert head
        name, attributes, self.at = fold(head["name"]), [], head.end()
        while (piece := _IN_TAG.match(self.source, self.at)) and piece["name"]:
            self.at = piece.end()
            attribute = Attribute(
                piece.start("name"), fold(piece["name"]), self._value() if piece["equals"] else ()
            )
            attributes.append(attribute)
        assert piece
        self.at = piece.end()
        if self.source.startswith("$", self.at) and not piece["end"]:
            self.fail("a capture inside a tag must be in an attribute's value", self.at)
        if not piece["end"]:
            self.fail(f'unclosed tag <{name}>; expected an attribute or ">"', start)
        closing = "/" in head["marks"]
        if closing and attributes:
            self.fail(f"the end tag </{name}> cannot have attributes", attributes[0].offset)
        return Tag(start, name, tuple(attributes), closing, piece[0].endswith("/>"), "\\" in head["marks"])

    def _value(self) -> Parts:
        start, quote = self.at, self.source[self.at : self.at + 1]
        if quote not in _IN_VALUE:
            return self._checked(self._parts(_IN_BARE_VALUE, decode_attribute))
        self.at += 1
        parts = self._parts(_IN_VALUE[quote], decode_attribute)
        self._pass(quote, f"unclosed attribute value; expected {quote}", start)
        return self._checked(parts)

    def _pass(self, expected: str, reason: str, offset: int) -> None:
        if not self.source.startswith(expected, self.at):
            self.fail(reason, offset)
        self.at += len(expected)

    def _parts(self, until: re.Pattern[str], decode: Callable[[str], str]) -> list[str | Gap]:
        parts: list[str | Gap] = []
        while found := until.search(self.source, self.at):
            parts.append(decode(self.source[self.at : found.start()]))
            if not found.lastgroup:
                self.at = found.start()
                break
            self.at = found.end()
            if found["escape"]:
                parts.append(found[0][1:])
            else:
                skip = Gap(found.start(), greedy=found[0].endswith("*"))
                parts.append(skip if found["skip"] else self._capture(found.start()))
        return parts

    def _checked(self, parts: list[str | Gap]) -> Parts:
        """Drop empty literals, and refuse two captures that touch."""
        kept: list[str | Gap] = []
        for part in filter(None, parts):
            if kept and isinstance(part, Gap) and part.chain and getattr(kept[-1], "chain", None):
                self.fail(f"two captures with nothing between them{self._dollar_hint(kept[-1])}", part.offset)
            kept.append(part)
        return tuple(kept)

    def _dollar_hint(self, previous: str | Gap) -> str:
        if isinstance(previous, Gap) and self.source.startswith("$<", previous.offset):
            return '; for a dollar sign before a tag, write "\\$"'
        return "; put the text or tag that separates them"

    def _capture(self, start: int) -> Gap:
        bracket = self.source[start + 1]
        whole = _CAPTURES[bracket].match(self.source, self.at)
        if not whole:
            closer = "}" if bracket == "{" else ">"
            self.fail(f'unclosed capture; expected "{closer}"', start)
        body = _CAPTURE_BODY.match(self.source, self.at, whole.end(1))
        assert body
        written, self.at = body["name"].strip(), whole.end()
        name = written.removesuffix("*").rstrip()
        if not name:
            self.fail("empty capture; expected a field's name, as in ${title}", start)
        if not FIELD_NAME.fullmatch(name):
            self.fail(f'"{name}" cannot name a field; use letters, digits and "_"', body.start())
        try:
            return Gap(start, compile_chain(name, body["filters"], self.filters), written.endswith("*"))
        except FilterError as error:
            reason, offset = str(error), body.start("filters") + error.offset
        self.fail(reason, offset)
