"""A template's source as a flat run of tags and text."""

import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NoReturn

from ...errors import TemplateSyntaxError
from ...filters import Chain, FilterError, UserFilters, compile_chain
from ...markup import decode_attribute, decode_entities
from ...markup.names import RAW_TEXT, SHOWN_TEXT
from ...markup.syntax import fold
from .json_parser import read_json
from .nodes import Attribute, Data, Gap, Given, Parts, Text, join_literals

GROUPS = ("optional", "repeat", "anywhere", "each")
GROUP_TAGS = (*GROUPS, "split")
FIELD_NAME = re.compile(r"\w[\w.-]*")

# "$</b>", "$<br/>" and '$<b class="x">' are a currency sign before a tag.
_SPECIAL = (
    r"(?P<escape>\\(?:\.\.\.|\$))|(?P<skip>\.\.\.\*?)|(?P<capture>\$\{|\$<(?![/!]|[\w:-]+(?:\s+\w|\s*/>)))"
)
# A backslash marks a real tag that has a group's name: <\repeat> and <\/repeat>.
_TAG_START = r"<(?:/\\?|\\/?)?[^\W\d]"
# Each _IN_ pattern finds the next escape, skip or capture or, with no named group, the end of the run.
_IN_TEXT = re.compile(rf"{_SPECIAL}|{_TAG_START}|<[!?]|\Z")
_IN_CDATA = re.compile(rf"{_SPECIAL}|\]\]>|\Z")
_IN_RAW_TEXT = {name: re.compile(rf"{_SPECIAL}|(?i:</{name}\b)|\Z") for name in RAW_TEXT}
_IN_VALUE = {quote: re.compile(rf"{_SPECIAL}|{quote}|\Z") for quote in "\"'"}
_IN_BARE_VALUE = re.compile(rf"{_SPECIAL}|[\s<>]|\Z")
# The tags that a script's text cannot run past.
RAW_TEXT_BOUNDARY = re.compile(rf"(?i)</?(?:script|style|{'|'.join(GROUP_TAGS)})[\s/>]")
_TAG_NAME = re.compile(r"<(?P<marks>[/\\]*)(?P<name>[^\s/<>$]+)")
# The next attribute's name, or the end of the tag. A "..." between attributes means nothing.
_IN_TAG = re.compile(r"""(?:[\s/]|\.\.\.)*(?:(?P<end>>)|(?P<name>[^\s/<>="'$]+)(?P<equals>\s*=\s*)?)?""")
# The rest of a capture, by its opening bracket.
_CAPTURES = {"{": re.compile(r"((?:\\}|[^{}\n])*)\}"), "<": re.compile(r"([^<>\n]*)>")}
_CAPTURE_BODY = re.compile(r"(?P<name>[^|]*)(?P<filters>.*)")
# After "${": a given value up to its "=", and then the rest of it. A string may hold "|" and "}".
_GIVEN_NAME = re.compile(rf"[ \t]*(?P<name>{FIELD_NAME.pattern})[ \t]*=[ \t]*")
_GIVEN_REST = re.compile(
    r"""(?P<value>"(?:\\.|[^"\\\n])*"|[^\s|{}"]+)[ \t]*(?P<filters>\|(?:\\}|[^{}\n])*)?\}"""
)
_GIVEN_FORMS = 'expected url, position, a number, true, false, null or a "text" after "=", and then "}"'
# Comments, doctypes and XML declarations.
_IGNORED = re.compile(r"<!--(?:-?>|.*?-->)|<(?!!--)[!?][^>]*>", re.DOTALL)
_BLANK = re.compile(r"(?:\s+|<!--(?:-?>|.*?-->))*", re.DOTALL)


@dataclass(frozen=True)
class Tag:
    """A tag of the source, not yet paired. An ``escaped`` one is a real tag, whatever its name."""

    offset: int
    name: str
    attributes: tuple[Attribute, ...]
    closing: bool
    self_closed: bool
    escaped: bool


class Lexer:
    """Reads a source from start to end. ``at`` is how far it has come."""

    def __init__(self, source: str, filters: UserFilters | None) -> None:
        self.source, self.filters = source, filters
        self.at = int(source.startswith("\ufeff"))
        # The given values in the text that is being read.
        self._givens: list[Given] = []
        # The parser sets this. After an alternative's first tag, a bracket is ordinary text.
        self.may_start_json = True

    def fail(self, reason: str, offset: int) -> NoReturn:
        raise TemplateSyntaxError(reason, self.source, offset)

    def tokens(self) -> Iterator[Tag | Text | Given | Data]:
        """The tags and texts in order. Comments, and texts that are only white space, are left out."""
        holder = ""
        while self.at < len(self.source):
            if self.may_start_json:
                yield from self._json()
            start = self.at
            if text := self._text_node(start, self._text(), holder):
                yield text
            yield from self._take_givens()
            if self.at >= len(self.source):
                break
            tag = self._tag()
            yield tag
            opens = not (tag.closing or tag.self_closed)
            holder = tag.name if opens and tag.name in SHOWN_TEXT else ""
            if opens and tag.name in RAW_TEXT:
                yield from self._raw_text(tag)
                yield from self._take_givens()

    def _json(self) -> Iterator[Given | Data]:
        """Read a piece of JSON and the given values before it, if that is what comes next."""
        start = self.at
        givens = []
        while True:
            blank = _BLANK.match(self.source, self.at)
            assert blank
            self.at = blank.end()
            if not (given := self.given(self.at)):
                break
            givens.append(given)
        if self.source.startswith(("{", "["), self.at):
            yield from givens
            yield Data(self.at, read_json(self))
        else:
            self.at = start

    def json_capture(self, start: int) -> Gap:
        """Read the rest of the capture whose "$" is at ``start``, inside JSON."""
        if self.given(start):
            self.fail("a given value must stand before or after the JSON, not in it", start)
        return self._capture(start)

    def _take_givens(self) -> list[Given]:
        givens, self._givens = self._givens, []
        return givens

    def _text_node(self, start: int, parts: list[str | Gap], holder: str) -> Text | None:
        """The parts that were just read from ``start`` on, as a node; None if they are only white space."""
        if not any(isinstance(part, Gap) or part.strip() for part in parts):
            return None
        offset = self.at - len(self.source[start : self.at].lstrip())
        return Text(offset, self.checked(parts), raw=holder in RAW_TEXT, holder=holder)

    def _text(self) -> list[str | Gap]:
        """Read up to the next tag, through comments and CDATA."""
        parts = self._parts(_IN_TEXT, decode_entities)
        while self.source.startswith(("<!", "<?"), self.at):
            if self.source.startswith("<![CDATA[", self.at):
                start, self.at = self.at, self.at + len("<![CDATA[")
                parts += self._parts(_IN_CDATA, str)
                self._expect("]]>", 'unclosed CDATA; expected "]]>"', start)
            elif ignored := _IGNORED.match(self.source, self.at):
                self.at = ignored.end()
            else:
                end = "-->" if self.source.startswith("<!--", self.at) else ">"
                self.fail(f'unclosed comment; expected "{end}"', self.at)
            parts += self._parts(_IN_TEXT, decode_entities)
        return parts

    def _raw_text(self, tag: Tag) -> Iterator[Tag | Text]:
        """Read the content of a script or style, whose opening tag was just read."""
        start = self.at
        boundary = RAW_TEXT_BOUNDARY.search(self.source, start)
        has_end_tag = boundary is not None and boundary[0].lower().startswith(f"</{tag.name}")
        parts = self._parts(_IN_RAW_TEXT[tag.name] if has_end_tag else _IN_TEXT, str)
        if text := self._text_node(start, parts, tag.name):
            yield text
            if not has_end_tag:
                # A script's text ends with the script, so the template may leave the end tag out.
                yield Tag(self.at, tag.name, (), closing=True, self_closed=False, escaped=False)

    def _tag(self) -> Tag:
        start = self.at
        head = _TAG_NAME.match(self.source, start)
        assert head
        name = fold(head["name"])
        self.at = head.end()
        attributes = []
        while True:
            piece = _IN_TAG.match(self.source, self.at)
            assert piece
            self.at = piece.end()
            if not piece["name"]:
                break
            value = self._value() if piece["equals"] else ()
            attributes.append(Attribute(piece.start("name"), fold(piece["name"]), value))
        if self._givens:
            self.fail("a given value must stand between tags, not in one", self._givens[0].offset)
        if not piece["end"]:
            if self.source.startswith("$", self.at):
                self.fail("a capture inside a tag must be in an attribute's value", self.at)
            self.fail(f'unclosed tag <{name}>; expected an attribute or ">"', start)
        closing = "/" in head["marks"]
        if closing and attributes:
            self.fail(f"the end tag </{name}> cannot have attributes", attributes[0].offset)
        self_closed = piece[0].endswith("/>")
        return Tag(start, name, tuple(attributes), closing, self_closed, escaped="\\" in head["marks"])

    def _value(self) -> Parts:
        """Read an attribute's value, quoted or not."""
        start, quote = self.at, self.source[self.at : self.at + 1]
        if quote not in _IN_VALUE:
            return self.checked(self._parts(_IN_BARE_VALUE, decode_attribute))
        self.at += 1
        parts = self._parts(_IN_VALUE[quote], decode_attribute)
        self._expect(quote, f"unclosed attribute value; expected {quote}", start)
        return self.checked(parts)

    def _expect(self, expected: str, reason: str, offset: int) -> None:
        """Step over the expected text, or fail for this reason."""
        if not self.source.startswith(expected, self.at):
            self.fail(reason, offset)
        self.at += len(expected)

    def _parts(self, until: re.Pattern[str], decode: Callable[[str], str]) -> list[str | Gap]:
        """Read literals and gaps up to the end that ``until`` finds, decoding each literal."""
        parts: list[str | Gap] = []
        while found := until.search(self.source, self.at):
            parts.append(decode(self.source[self.at : found.start()]))
            if not found.lastgroup:
                self.at = found.start()
                break
            self.at = found.end()
            if found["escape"]:
                parts.append(found[0][1:])
            elif found["skip"]:
                parts.append(Gap(found.start(), greedy=found[0].endswith("*")))
            elif given := self.given(found.start()):
                self._givens.append(given)
            else:
                parts.append(self._capture(found.start()))
        return parts

    def checked(self, parts: list[str | Gap]) -> Parts:
        """Join the literals, and refuse two captures that touch."""
        joined = join_literals(parts)
        for left, right in pairwise(joined):
            if isinstance(left, Gap) and left.chain and isinstance(right, Gap) and right.chain:
                self.fail(f"two captures with nothing between them{self._dollar_hint(left)}", right.offset)
        return joined

    def _dollar_hint(self, previous: Gap) -> str:
        if self.source.startswith("$<", previous.offset):
            return '; for a dollar sign before a tag, write "\\$"'
        return "; put the text or tag that separates them"

    def _capture(self, start: int) -> Gap:
        """Read the rest of the capture whose "$" is at ``start``."""
        bracket = self.source[start + 1]
        whole = _CAPTURES[bracket].match(self.source, self.at)
        if not whole:
            closer = "}" if bracket == "{" else ">"
            self.fail(f'unclosed capture; expected "{closer}"', start)
        body = _CAPTURE_BODY.match(self.source, self.at, whole.end(1))
        assert body
        self.at = whole.end()
        written = body["name"].strip()
        name = written.removesuffix("*").rstrip()
        if not name:
            self.fail("empty capture; expected a field's name, as in ${title}", start)
        if not FIELD_NAME.fullmatch(name):
            self.fail(f'"{name}" cannot name a field; use letters, digits and "_"', body.start())
        return Gap(start, self._chain(name, body["filters"], body.start("filters")), written.endswith("*"))

    def given(self, start: int) -> Given | None:
        """Read the given value whose "$" is at ``start``. Return None, and stay, if none is there."""
        head = self.source.startswith("${", start) and _GIVEN_NAME.match(self.source, start + 2)
        if not head:
            return None
        rest = _GIVEN_REST.match(self.source, head.end())
        if not rest:
            self.fail(_GIVEN_FORMS, head.end())
        self.at = rest.end()
        chain = self._chain(head["name"], rest["filters"] or "", rest.start("filters"))
        if chain.reads == "markup":
            self.fail("this filter reads markup, and a given value has none", rest.start("filters") + 1)
        if rest["value"] == "url":
            return Given(start, chain, "url")
        if rest["value"] == "position":
            return Given(start, chain, "position")
        try:
            constant = json.loads(rest["value"], strict=False) if rest["value"][0] != "[" else math.nan
        except ValueError:
            constant = math.nan
        if isinstance(constant, float) and not math.isfinite(constant):
            self.fail(_GIVEN_FORMS, head.end())
        return Given(start, chain, "constant", constant)

    def _chain(self, field: str, filters: str, start: int) -> Chain:
        """Compile the filters that are written at ``start``."""
        try:
            return compile_chain(field, filters, self.filters)
        except FilterError as error:
            reason, offset = str(error), start + error.offset
        self.fail(reason, offset)
