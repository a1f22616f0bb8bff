"""Writes the regular expression of a shortcut."""

import re
from collections.abc import Callable, Container, Sequence
from functools import partial
from typing import NamedTuple

from ..markup import tidy
from ..markup.implied import FAMILIES, rival_names
from ..markup.names import RAW_TEXT, TEXT_ONLY
from ..markup.syntax import caseless
from ..markup.tidy import BOUNDARY, REST_OF_TAG
from .cells import cell_after, is_plain_cell, row_names, stays_in_row
from .pattern import TextPattern, only_text, pattern_of
from .syntax.nodes import Attribute, Element, Group, Node, Text, is_anywhere, is_bare_tbody, walk
from .tagtest import AttributeTest

_MOST_NODES = 60
_FEW_TAGS = "{0,24}"
_TAG_WITH_ONE_ANGLE = r"""(?=[^<>="']*(?:=(?:"[^">]*"|'[^'>]*'|(?![\s"']))[^<>="']*)*>)"""
_CAPTURED_VALUE = r"""=["']?(?P<%s>(?<=")[^"]*|(?<=')[^']*|[^\s<>"'][^\s<>]*)"""


class Unsupported(Exception):
    """The content says something that only the matcher can follow."""


class Rounds(NamedTuple):
    """A repeat whose rounds are all in one group of the expression, to be read one by one."""

    group: Group
    write: "Callable[[Writer], str]"


class Inside(NamedTuple):
    """A pair's content that is all in one group of the expression, to be read by another."""

    write: "Callable[[Writer], str]"


Action = AttributeTest | TextPattern | Rounds | Inside | None


class Writer:
    """Writes the expression. ``stops`` names the tags that could end an open element.

    A flat expression reads a pair's content on the way to its end, and so cannot pass a tag of the pair's
    name. One that ``nests`` can, as it only finds the end, and leaves the content to another expression.
    """

    def __init__(self, nests: bool) -> None:
        self.nests = nests
        # Landing on a tag of these names is noted, since it might start a record.
        self.record_names: Container[str] = ()
        self.most_tags = "*"
        self.actions: list[Action] = []

    def whole(self, pair: Element) -> str:
        """The way to the next such pair, and all of it."""
        _check_size([pair])
        # An inner tag of the same name might start a record of its own.
        if not self.nests and any(_is_named(node, pair.name) for node in walk(pair.content or ())):
            raise Unsupported
        start = self._might_fit(pair)
        return f"{tidy.skip((), start, _FEW_TAGS)}(?P<start>){self._element(pair, frozenset(), start)}"

    def after(self, first: Element, nodes: Sequence[Node]) -> str:
        """What closely follows a record's first element, where no other record does."""
        _check_size(nodes)
        self.most_tags = _FEW_TAGS
        # Nothing marks the end of such a record, so no optional part can be proved absent.
        return self._sequence(nodes, cell_after(first, None), frozenset(), "(?!)", None)

    def inside(self, pair: Element, record_names: Container[str]) -> str:
        _check_size([pair])
        self.record_names = record_names
        return self._content(pair.content or (), pair.name, frozenset(), r"\Z")

    def _content(self, nodes: Sequence[Node], parent: str, stops: frozenset[str], end: str) -> str:
        anywheres: list[str] = []
        in_order = self._sequence(nodes, "tr" if parent == "tr" else None, stops, end, anywheres)
        if nodes and isinstance(last := nodes[-1], Text):
            in_order += f"(?P<{self._group(pattern_of(last))}>{tidy.skip(stops)}){end}"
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
        for before, node, following in zip([None, *nodes], nodes, [*nodes[1:], None], strict=False):
            if isinstance(node, Text):
                if isinstance(before, Group | Text) or (anywheres is None and node is nodes[-1]):
                    raise Unsupported
                text = node
            elif isinstance(node, Element):
                way = self._way_to(node, cell, stops)
                source += f"(?P<{self._group(pattern_of(text))}>{way})" if text else way
                source, text = source + self._element(node, stops), None
            elif node.kind == "repeat" and not text and anywheres is not None:
                source += self._rounds(node, following, stops, end)
            elif text or node.kind == "repeat" or (is_anywhere(node) and anywheres is None):
                raise Unsupported
            elif is_anywhere(node) and anywheres is not None:
                anywheres.append(f"(?={self._if_present(node, None, stops, end)})")
            else:
                source += self._if_present(node, cell, stops, end)
            cell = cell_after(node, cell)
        return source

    def _rounds(self, repeat: Group, following: Node | None, stops: frozenset[str], end: str) -> str:
        """A repeat of one element, which goes on to the end of the pair or up to the following element."""
        (element, *rest), *others = repeat.alternatives
        if rest or others or not isinstance(element, Element) or element.name == "dd":
            raise Unsupported
        if is_bare_tbody(element) or isinstance(following, Group | Text):
            raise Unsupported

        def one_round(writer: Writer) -> str:
            writer.record_names = self.record_names
            return writer._way_to(element, None, stops) + writer._element(element, stops)

        uncaptured = re.sub(r"(?<!\\)\(\?P<g\d+>", "(?:", one_round(Writer(self.nests)))
        group = self._group(Rounds(repeat, one_round))
        if following is None:
            return f"(?P<{group}>(?:{uncaptured})*)(?={self._way_to(element, None, stops)}{end})"
        # Where one tag could fit both, only the matcher knows which of them it is left to.
        if following.name == element.name or is_plain_cell(following):
            raise Unsupported
        stopper = self._halt_at(following)
        is_over = f"{tidy.skip(stops, f'{self._halt_at(element)}|{stopper}')}<{stopper}"
        return f"(?P<{group}>(?:(?!{is_over}){uncaptured})*)(?={is_over})"

    def _if_present(self, group: Group, cell: str | None, stops: frozenset[str], end: str) -> str:
        nodes, *others = group.alternatives
        if others or not isinstance(nodes[0], Element) or any(map(is_bare_tbody, walk(nodes))):
            raise Unsupported
        present = self._sequence(nodes, cell, stops, end, None)
        return f"(?:{present}|(?={self._way_to(nodes[0], cell, stops)}{end}))"

    def _way_to(self, element: Element, cell: str | None, stops: frozenset[str]) -> str:
        """Passes over everything up to the first tag that might fit the element."""
        if (cell and is_plain_cell(element)) or stays_in_row(element):
            return tidy.skip(stops | set(row_names(element.name)))
        return tidy.skip(stops, self._halt_at(element), self.most_tags)

    def _halt_at(self, element: Element) -> str:
        text = only_text(element)
        return self._might_fit(element) + (
            tidy.other_text(text.literals[0], ()) if text and not text.holder else ""
        )

    def _element(self, element: Element, stops: frozenset[str], halt: str = "") -> str:
        name, content = element.name, element.content
        family = FAMILIES.get(name)
        counted_pair = content is not None and not family and name != "p"
        if element.closing or name in RAW_TEXT or name == "xmp" or (name in stops and not counted_pair):
            raise Unsupported
        source = f"(?P<{self._group(None)}>)" if name in self.record_names else ""
        source += f"<{caseless(name)}{BOUNDARY}"
        for attribute in element.attributes:
            wanted = caseless(attribute.name)
            others = rf"(?:\s+(?!{wanted}[\s/>=])[^\s/<>=]+(?:{tidy.VALUE})?)*"
            source += rf"(?={others}\s+{wanted}{self._value(attribute)})"
        source += REST_OF_TAG
        if name in TEXT_ONLY:  # Whether a "<" in it starts a tag depends on the page.
            source += f"(?=[^<]*</{caseless(name)}>)"
        if content is None:
            return source
        closing = f"</{caseless(name)}>"
        # A label may have to give way to one inside it, which only the matcher knows.
        if self.nests and not ((text := only_text(element)) and text.is_label):
            return f"{source}(?<!/>){self._set_aside(element, tidy.content(name, halt))}{closing}"
        inside = stops.union(rival_names(name))
        return f"{source}(?<!/>){self._content(content, name, inside, f'(?={closing})')}{closing}"

    def _set_aside(self, pair: Element, content: str) -> str:
        if not pair.content:
            return content
        write = partial(Writer.inside, pair=pair, record_names=self.record_names)
        return f"(?P<{self._group(only_text(pair) or Inside(write))}>{content})"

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

    def _might_fit(self, element: Element) -> str:
        """Matches after the "<" of every tag that fits the element, and of few others."""
        tests = [f"(?=[^>]*{mark})" for attribute in element.attributes for mark in _marks(attribute)]
        if self.nests:  # This costs more than it saves, where the first tag is the right one.
            tests += [f"(?=[^>]*?{caseless(each.name)})" for each in element.attributes if not each.words]
        has_all = f"(?:{''.join(tests)}|(?!{_TAG_WITH_ONE_ANGLE}))" if tests else ""
        return caseless(element.name) + BOUNDARY + has_all

    def _group(self, action: Action) -> str:
        self.actions.append(action)
        return f"g{len(self.actions) - 1}"


def _check_size(nodes: Sequence[Node]) -> None:
    if sum(1 for _ in walk(nodes)) > _MOST_NODES:
        raise Unsupported


def _is_named(node: Node, name: str) -> bool:
    return isinstance(node, Element) and node.name == name


def _marks(attribute: Attribute) -> list[str]:
    """Patterns for what a tag holds if this attribute fits."""
    test = AttributeTest(attribute)
    if test.sure_words:
        return [rf"{word}(?<![a-zA-Z_-]{word})(?![\w-])" for word in test.sure_words]
    # Any other value may be disguised with entities.
    literal = max(re.findall(r"[A-Za-z0-9_]+", " ".join(attribute.words)), key=len, default="")
    return test.needles or ([f"(?:{literal}|&)"] if literal else [])
