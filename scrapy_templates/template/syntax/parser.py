"""Tokens to nodes: pairs the tags, nests the groups, and refuses what could not be matched."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...errors import TemplateSyntaxError, line_and_column
from ...filters import UserFilters
from ..cells import is_label
from .json_nodes import first_each
from .lexer import FIELD_NAME, GROUP_TAGS, Lexer, Tag
from .nodes import (
    Data,
    Element,
    Given,
    Group,
    Node,
    Nodes,
    Text,
    data_of,
    first_required,
    givens_of,
    has_fields,
    is_anywhere,
    own_captures,
    walk,
    without_givens,
)

MAX_SIZE = 1024 * 1024
MAX_GROUP_DEPTH = 50
MAX_PAIR_DEPTH = 100


@dataclass
class _OpenGroup:
    """A group being read; the template itself is the one with no tag."""

    tag: Tag | None = None
    # The alternatives that have ended, and the nodes of the one being read.
    alternatives: list[Nodes] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    # For each of the nodes, how many pairs deep it goes.
    depths: list[int] = field(default_factory=list)
    deepest: int = 0
    # The alternative being read has a tag of its own.
    has_tag: bool = False
    # The given values of the alternative being read. They are kept apart, so that no pair holds one.
    givens: list[Given] = field(default_factory=list)
    # For each name, where in ``nodes`` the opening tags are that an end tag may still close.
    unpaired: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    # The offset of the group's latest <split>.
    last_split: int | None = None
    # It is an <optional> that comes directly after a label's cell.
    follows_label: bool = False

    def add(self, node: Node, depth: int = 0) -> None:
        self.nodes.append(node)
        self.depths.append(depth)
        self.deepest = max(self.deepest, depth)

    def add_tag(self, tag: Tag) -> None:
        """Add a tag as a landmark or, if it closes an earlier one, make the two a pair."""
        self.has_tag = True
        if tag.closing and self.unpaired[tag.name]:
            self._pair(self.unpaired[tag.name][-1])
            return
        if not (tag.closing or tag.self_closed):
            self.unpaired[tag.name].append(len(self.nodes))
        follows_label = self.ends_in_label()
        self.add(Element(tag.offset, tag.name, tag.attributes, tag.closing, follows_label=follows_label))

    def ends_in_label(self) -> bool:
        return is_label(self.nodes[-1]) if self.nodes else self.follows_label

    def _pair(self, index: int) -> None:
        """Make the opening tag at ``index`` a pair that holds all the nodes after it."""
        opening, *content = self.nodes[index:]
        assert isinstance(opening, Element)
        # The tags that are still open inside the pair stay landmarks.
        for node in self.nodes[index:]:
            if isinstance(node, Element):
                places = self.unpaired[node.name]
                if places and places[-1] >= index:
                    places.pop()
        depth = max(self.depths[index:]) + 1
        del self.nodes[index:], self.depths[index:]
        self.add(replace(opening, content=tuple(content)), depth)


class Peeled(NamedTuple):
    """The pairs around an ``<each>``, outermost first, and the template inside it."""

    holders: list[Element]
    alternatives: tuple[Nodes, ...]


def peel(alternatives: tuple[Nodes, ...], source: str) -> Peeled:
    """Take apart a template that is only pairs around an ``<each>``; any other has no holders.

    Every ``<each>`` that remains matches as a repeat does. A misplaced one is refused.
    """
    holders: list[Element] = []
    inner = _only_node(without_givens(alternatives[0])) if len(alternatives) == 1 else None
    while isinstance(inner, Element) and not any(own_captures(inner)):
        holders.append(inner)
        inner = _only_node(inner.content or ())
    if holders and isinstance(inner, Group) and inner.kind == "each":
        outer_givens = givens_of(alternatives[0])
        alternatives = tuple(nodes + outer_givens for nodes in inner.alternatives)
    else:
        holders = []
    for nodes in alternatives:
        _only_each(nodes, source)
    return Peeled(holders, alternatives)


def _only_node(nodes: Nodes) -> Node | None:
    return nodes[0] if len(nodes) == 1 else None


def _only_each(nodes: Nodes, source: str) -> Node | None:
    """Return the ``<each>`` that makes several records of these nodes, if any. Refuse a second one."""
    found = None
    for node in nodes:
        each = None
        if isinstance(node, Element):
            each = _only_each(node.content or (), source)
        elif isinstance(node, Data) and first_each(node.value):
            each = node
        elif isinstance(node, Group):
            inner = [_only_each(alternative, source) for alternative in node.alternatives]
            if node.kind == "each":
                _check_rounds(node, source)
                each = node
            elif node.kind != "repeat":
                each = next(filter(None, inner), None)
        if each and found:
            reason = 'two <each> cannot stand side by side; nest them, or make one a <repeat as="name">'
            raise TemplateSyntaxError(reason, source, each.offset)
        found = found or each
    return found


def _check_rounds(each: Group, source: str) -> None:
    if not all(map(first_required, each.alternatives)):
        reason = "<each> has no required tag; start with the element that wraps the record"
        raise TemplateSyntaxError(reason, source, each.offset)


def parse(source: str, filters: UserFilters | None = None) -> tuple[Nodes, ...]:
    """The template's top-level alternatives. Raises TemplateSyntaxError for a mistake."""
    if len(source) > MAX_SIZE:
        raise TemplateSyntaxError(
            f"the template is longer than the limit of {MAX_SIZE >> 20} MB", source[:80], 0
        )
    alternatives = _Parser(Lexer(source, filters)).parse()
    for nodes in alternatives:
        _check_starts(nodes, source)
    if not any(map(has_fields, alternatives)):
        raise TemplateSyntaxError("the template captures nothing; mark a field, as in ${title}", source, 0)
    return alternatives


class PlacedToken(NamedTuple):
    """A token, and where it ends in the source."""

    token: Tag | Text | Given | Data
    end: int


def placed_tokens(source: str, filters: UserFilters | None = None) -> list[PlacedToken]:
    """Return a template's tokens. A lexer alone cannot tell a bracket that starts JSON from one in text."""
    parser = _Parser(Lexer(source, filters))
    parser.parse()
    return parser.tokens


class _Parser:
    """``open`` is the stack of groups being read, with the template itself at the bottom."""

    def __init__(self, lexer: Lexer) -> None:
        self.lexer, self.fail = lexer, lexer.fail
        self.open = [_OpenGroup()]
        self.tokens: list[PlacedToken] = []

    def parse(self) -> tuple[Nodes, ...]:
        for token in self.lexer.tokens():
            self.tokens.append(PlacedToken(token, self.lexer.at))
            if isinstance(token, Text | Data):
                self.open[-1].add(token)
            elif isinstance(token, Given):
                self.open[-1].givens.append(token)
            elif token.escaped or token.name not in GROUP_TAGS:
                self.open[-1].add_tag(token)
            else:
                self._group_tag(token)
            group = self.open[-1]
            self.lexer.may_start_json = not group.has_tag
            if group.deepest > MAX_PAIR_DEPTH:
                self.fail(f"elements are nested more than {MAX_PAIR_DEPTH} deep", group.nodes[-1].offset)
        if tag := self.open[-1].tag:
            self.fail(f"unclosed <{tag.name}>; expected </{tag.name}>", tag.offset)
        self._end_alternative()
        return tuple(self.open[0].alternatives)

    def _group_tag(self, tag: Tag) -> None:
        if tag.closing:
            self._close_group(tag)
            return
        for attribute in tag.attributes:
            if (tag.name, attribute.name) != ("repeat", "as"):
                real = f"for a real tag of that name, write <\\{tag.name}>"
                self.fail(f'<{tag.name}> takes no attribute "{attribute.name}"; {real}', attribute.offset)
            if not (attribute.is_plain and FIELD_NAME.fullmatch(" ".join(attribute.words))):
                self.fail('expected a field\'s name, as in <repeat as="offers">', attribute.offset)
        if tag.name == "split":
            self.open[-1].last_split = tag.offset
            self._end_alternative()
        elif len(self.open) > MAX_GROUP_DEPTH:
            self.fail(f"groups are nested more than {MAX_GROUP_DEPTH} deep", tag.offset)
        else:
            follows_label = tag.name == "optional" and self.open[-1].ends_in_label()
            self.open.append(_OpenGroup(tag, follows_label=follows_label))

    def _close_group(self, closing: Tag) -> None:
        group = self.open[-1]
        if not (tag := group.tag) or closing.name == "split":
            self.fail(f"stray </{closing.name}>; no such group is open", closing.offset)
        if tag.name != closing.name:
            line = line_and_column(self.lexer.source, tag.offset)[0]
            self.fail(
                f"stray </{closing.name}>; the <{tag.name}> of line {line} is still open", closing.offset
            )
        self._end_alternative()
        self.open.pop()
        name = tag.attributes[0].words[0] if tag.attributes else None
        if name and not any(map(has_fields, group.alternatives)):
            self.fail(f'<repeat as="{name}"> captures nothing; mark a field inside it', tag.offset)
        self.open[-1].add(Group(tag.offset, tag.name, tuple(group.alternatives), name), group.deepest)

    def _end_alternative(self) -> None:
        group = self.open[-1]
        if all(isinstance(node, Text) and node.only_skips for node in group.nodes):
            if group.last_split is not None:
                self.fail("expected a tag on each side of <split>", group.last_split)
            if group.tag:
                self.fail(f"empty <{group.tag.name}>; expected a tag inside it", group.tag.offset)
            if group.givens:
                self.fail("given values alone match nothing; add a tag", group.givens[0].offset)
        leading = [given for given in group.givens if given.offset <= group.nodes[0].offset]
        group.alternatives.append((*leading, *group.nodes, *group.givens[len(leading) :]))
        group.nodes, group.depths, group.givens = [], [], []
        group.unpaired.clear()
        group.has_tag = False


def check_rewritten(nodes: Nodes, source: str) -> None:
    """Refuse a peeled alternative that has been rewritten into something that no user could write."""
    _check_starts(nodes, source)
    _only_each(nodes, source)


def _check_starts(nodes: Nodes, source: str) -> None:
    """Refuse a template, or a group in it, that has no definite place to start."""
    _check_start(nodes, None, source)
    for group in walk(nodes):
        if isinstance(group, Group):
            for alternative in group.alternatives:
                _check_start(alternative, group.kind, source)


def _check_start(nodes: Sequence[Node], kind: str | None, source: str) -> None:
    """Check what precedes the first required tag. ``kind`` is the group's, or None for the template."""
    if data := data_of(nodes):
        _check_json_stands_alone(data, nodes, kind, source)
        return
    first = first_required(nodes)
    if kind and not first:
        _refuse_json_in_groups(nodes, kind, source)
    for node in nodes:
        if node is first:
            return
        if isinstance(node, Text) and not node.only_skips:
            what = f"<{kind}>" if kind else "the template"
            reason = f"{what} starts with text; start with the tag before that text"
            raise TemplateSyntaxError(reason, source, node.offset)
        if isinstance(node, Group) and not _may_lead(node, kind, has_required_tag=first is not None):
            reason = (
                f"<{node.kind}> before the first required tag; start with the element that wraps the record"
            )
            raise TemplateSyntaxError(reason, source, node.offset)
    # The parser refuses these itself. They are met here once a bare <tbody> has been left out.
    has_only_skips = all(isinstance(node, Text) for node in without_givens(nodes))
    if (kind and not without_givens(nodes)) or (kind == "repeat" and has_only_skips):
        raise TemplateSyntaxError(f"empty <{kind}>", source, 0)


def _check_json_stands_alone(data: Data, nodes: Sequence[Node], kind: str | None, source: str) -> None:
    """Refuse JSON in the wrong group, or with anything beside it but a template's ``<anywhere>``."""
    if kind not in (None, "anywhere"):
        reason = f"JSON cannot be the content of <{kind}>; put it in an <anywhere>"
        raise TemplateSyntaxError(reason, source, data.offset)
    for node in without_givens(nodes):
        if node is data or (kind is None and is_anywhere(node)):
            continue
        reason = "JSON cannot be followed by markup or text; put each part in an <anywhere> of its own"
        if isinstance(node, Text):
            reason = "text beside the JSON; keep one object or array, and nothing around it"
        raise TemplateSyntaxError(reason, source, node.offset)


def _refuse_json_in_groups(nodes: Sequence[Node], kind: str, source: str) -> None:
    """Refuse a group with no tag around an ``<anywhere>`` with JSON. An engine cannot tell if it matched."""
    for node in nodes:
        if isinstance(node, Group) and is_anywhere(node) and any(map(data_of, node.alternatives)):
            reason = f"an <anywhere> with JSON is optional already; remove the <{kind}> around it"
            raise TemplateSyntaxError(reason, source, node.offset)


def _may_lead(group: Group, outer_kind: str | None, has_required_tag: bool) -> bool:
    """Whether a group may come before the first required tag of the template or group that it is in."""
    if has_required_tag:
        return outer_kind == "optional" or is_anywhere(group)
    # Each round of a repeat needs a tag to start at. Anything else may be made only of groups.
    return outer_kind != "repeat"
