"""Reads the whole inside of a small, tidy pair with one regular expression.

It follows only the matcher's first choice at every step, and passes over only what certainly does not fit.
At the least doubt it gives up, and the matcher decides: it can save time, but never change a result.
"""

import re
from collections.abc import Sequence

from ..markup import decode_attribute, text_of, tidy
from ..markup.implied import FAMILIES
from ..markup.names import RAW_TEXT
from ..markup.syntax import caseless
from ..markup.tidy import BOUNDARY, REST_OF_TAG
from .cells import cell_after, is_plain_cell, row_names
from .log import LANDED, TEXT, VALUE, Log
from .nodes import Attribute, Element, Group, Node, Text, is_anywhere, is_bare_tbody, walk
from .pattern import TextPattern
from .tagtest import AttributeTest

# Beyond this size, seeking beats walking over every tag.
LONGEST_CONTENT = 8192
# Compiling costs as much as many matches, and a template may be used only once.
USES_BEFORE_COMPILING = 8
_MOST_NODES = 60
_MOST_TAGS_BETWEEN = 24

_TAG_WITH_ONE_ANGLE = r"""(?=[^<>="']*(?:=(?:"[^">]*"|'[^'>]*'|(?![\s"']))[^<>="']*)*>)"""
_CAPTURED_VALUE = r"""=["']?(?P<%s>(?<=")[^"]*|(?<=')[^']*|[^\s<>"'][^\s<>]*)"""


class _Unsupported(Exception):
    """The content says something that only the matcher can follow."""


class Shortcut:
    """For the content of a pair or, if ``whole``, for the way to the next such pair and all of it."""

    __slots__ = ("_actions", "_pair", "_pattern", "_plain", "_record_names", "_uses", "_whole")

    def __init__(self, pair: Element, record_names: set[str], whole: bool = False) -> None:
        self._pair, self._record_names, self._whole = pair, record_names, whole
        self._uses = 0
        self._pattern: re.Pattern[str] | None = None
        self._actions: list[tuple[int, AttributeTest | TextPattern | None]] = []
        # Where every action is a capture with no pattern and no filter: its group, field and kind.
        self._plain: list[tuple[int, str, bool]] | None = None

    def match(self, text: str, start: int, end: int) -> re.Match[str] | None:
        """None leaves the markup between two places to the matcher, and so does a None from ``log``."""
        if self._pattern is None:
            self._uses += 1
            if self._uses <= USES_BEFORE_COMPILING:
                return None
            self._compile()
            assert self._pattern
        if end - start > LONGEST_CONTENT:
            if not self._whole:
                return None
            end = start + LONGEST_CONTENT
        return self._pattern.match(text, start, end)

    def values(self, found: re.Match[str]) -> dict[str, str | None] | None:
        """The fields, if they need no log to be built from."""
        if self._plain is None:
            return None
        values = {}
        for group, field, is_attribute in self._plain:
            value = found[group] or ""
            if "&" in value or "<" in value:
                value = decode_attribute(value) if is_attribute else text_of(value)
            values[field] = " ".join(value.split()) or None
        return values

    def log(self, found: re.Match[str]) -> Log | None:
        log: Log = []
        for group, action in self._actions:
            if (value := found[group]) is None:
                continue
            if type(action) is AttributeTest:
                if action.takes_all and "&" not in value:
                    log.append((VALUE, action.takes_all, value))
                elif not action.take(value, log):
                    return None
            elif not isinstance(action, TextPattern):
                log.append((LANDED, found.start(group)))
            elif action.fits_anything or action.fits_markup(value):
                log.append((TEXT, action, *found.span(group), None))
            else:
                return None
        return log

    def _compile(self) -> None:
        writer, content = _Writer(self._record_names), self._pair.content or ()
        try:
            if sum(1 for _ in walk(content)) > _MOST_NODES:
                raise _Unsupported
            source = writer.whole(self._pair) if self._whole else writer.inside(self._pair)
        except _Unsupported:
            source, writer.actions = "(?!)", []
        pattern = re.compile(source, re.ASCII)
        self._actions = [(pattern.groupindex[f"g{index}"], each) for index, each in enumerate(writer.actions)]
        patterns = [each.takes_all if isinstance(each, AttributeTest) else each for each in writer.actions]
        fields = [each.plain_field for each in patterns if each and each.plain_field]
        if len(set(fields)) == len(patterns):
            kinds = (isinstance(each, AttributeTest) for each in writer.actions)
            self._plain = list(zip((group for group, _ in self._actions), fields, kinds, strict=True))
        self._pattern = pattern


class _Writer:
    """Writes the expression. ``stops`` names the tags that could end an open element."""

    def __init__(self, record_names: set[str]) -> None:
        self.record_names = record_names
        self.actions: list[AttributeTest | TextPattern | None] = []

    def whole(self, pair: Element) -> str:
        # An inner tag of the same name might start a record of its own.
        if any(isinstance(node, Element) and node.name == pair.name for node in walk(pair.content or ())):
            raise _Unsupported
        way = tidy.skip(frozenset(), _might_fit(pair), f"{{0,{_MOST_TAGS_BETWEEN}}}")
        return f"{way}(?P<start>){self._element(pair, frozenset())}"

    def inside(self, pair: Element) -> str:
        return self._content(pair.content or (), pair.name, frozenset(), r"\Z")

    def _content(self, nodes: Sequence[Node], parent: str, stops: frozenset[str], end: str) -> str:
        anywheres: list[str] = []
        in_order = self._sequence(nodes, "tr" if parent == "tr" else None, stops, end, anywheres)
        if nodes and isinstance(last := nodes[-1], Text):
            in_order += f"(?P<{self._group(TextPattern(last.parts, last.offset))}>{tidy.skip(stops)}){end}"
        elif stops:
            in_order += tidy.skip(stops) + end
        return "".join(anywheres) + in_order

    def _sequence(
        self,
        nodes: Sequence[Node],
        cell: str | None,
        stops: frozenset[str],
        end: str,
        anywheres: list[str] | None,
    ) -> str:
        source, text = "", None
        for before, node in zip([None, *nodes], nodes, strict=False):
            if isinstance(node, Text):
                if isinstance(before, Group | Text) or (anywheres is None and node is nodes[-1]):
                    raise _Unsupported
                text = node
            elif isinstance(node, Element):
                way = self._way_to(node, cell, stops)
                source += f"(?P<{self._group(TextPattern(text.parts, text.offset))}>{way})" if text else way
                source, text = source + self._element(node, stops), None
            elif text or node.kind == "repeat" or (is_anywhere(node) and anywheres is None):
                raise _Unsupported
            elif is_anywhere(node) and anywheres is not None:
                anywheres.append(f"(?={self._if_present(node, None, stops, end)})")
            else:
                source += self._if_present(node, cell, stops, end)
            cell = cell_after(node, cell)
        return source

    def _if_present(self, group: Group, cell: str | None, stops: frozenset[str], end: str) -> str:
        nodes, *others = group.alternatives
        if others or not isinstance(nodes[0], Element) or any(map(is_bare_tbody, walk(nodes))):
            raise _Unsupported
        present = self._sequence(nodes, cell, stops, end, None)
        return f"(?:{present}|(?={self._way_to(nodes[0], cell, stops)}{end}))"

    def _way_to(self, element: Element, cell: str | None, stops: frozenset[str]) -> str:
        """Passes over everything up to the first tag that might fit the element."""
        if cell and is_plain_cell(element):
            return tidy.skip(stops | set(row_names(element.name)))
        return tidy.skip(stops, _might_fit(element))

    def _element(self, element: Element, stops: frozenset[str]) -> str:
        name, content = element.name, element.content
        family = FAMILIES.get(name)
        counted_pair = content is not None and not family and name != "p"
        if element.closing or name in RAW_TEXT or (name in stops and not counted_pair):
            raise _Unsupported
        source = f"(?P<{self._group(None)}>)" if name in self.record_names else ""
        source += f"<{caseless(name)}{BOUNDARY}"
        for attribute in element.attributes:
            wanted = caseless(attribute.name)
            others = rf"(?:\s+(?!{wanted}[\s/>=])[^\s/<>=]+(?:{tidy.VALUE})?)*"
            source += rf"(?={others}\s+{wanted}{self._value(attribute)})"
        source += REST_OF_TAG
        if content is None:
            return source
        inside = stops | {name, *(family.rival_names(name) if family else ())}
        closing = f"</{caseless(name)}>"
        return f"{source}(?<!/>){self._content(content, name, inside, f'(?={closing})')}{closing}"

    def _value(self, attribute: Attribute) -> str:
        words = "".join(map(str, attribute.parts)).split() if attribute.is_plain else []
        if not words or not all(re.fullmatch(r"[\w:./-]+", word) for word in words):
            return _CAPTURED_VALUE % self._group(AttributeTest(attribute))
        quoted = (
            mark + "".join(rf"(?=(?:[^{mark}]*\s)?{re.escape(word)}[\s{mark}])" for word in words)
            for mark in "\"'"
        )
        bare = [rf"{re.escape(words[0])}[\s>]"] if len(words) == 1 else []
        return f"=(?:{'|'.join([*quoted, *bare])})"

    def _group(self, action: AttributeTest | TextPattern | None) -> str:
        self.actions.append(action)
        return f"g{len(self.actions) - 1}"


def _might_fit(element: Element) -> str:
    """Matches after the "<" of every tag that fits the element, and of few others."""
    marks = [word for attribute in element.attributes for word in AttributeTest(attribute).sure_words]
    has_all = "".join(rf"(?=[^>]*{re.escape(mark)}(?![\w-]))" for mark in marks)
    return caseless(element.name) + BOUNDARY + (f"(?:{has_all}|(?!{_TAG_WITH_ONE_ANGLE}))" if marks else "")
