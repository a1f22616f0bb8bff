"""Nodes to source: the parser's opposite."""

import json
import re
from collections.abc import Sequence

from ...markup.names import RAW_TEXT, SHOWN_TEXT
from .escaping import write_raw_text, write_text, write_value
from .json_printer import write_json
from .lexer import GROUP_TAGS
from .nodes import Attribute, Data, Element, Given, Group, Node, Text, walk

_ELEMENT_NAME = re.compile(r"[^\W\d][^\s/<>$]*")
_ATTRIBUTE_NAME = re.compile(r"""(?!\.\.\.)[^\s/<>="'$]+""")
_INDENT = "  "
# In the readable layout, a wrapper and its only child share a line if they fit in so many characters.
_LINE_LENGTH = 100


def to_source(*alternatives: Sequence[Node], readable: bool = False) -> str:
    """The source that parses to these nodes. Several alternatives are joined by ``<split>``.

    ``to_source(*parse(source))`` means the same as ``source``. With ``readable``, each piece has an
    indented line of its own. No line is broken beside a text, where white space is part of the pattern.

    Raises ValueError for what no source can say, such as a tag's name with a space in it.
    """
    return _Printer(alternatives, readable).source()


class _Printer:
    """``depth`` is a piece's level of indentation. ``pairs`` names the pairs around it, within its group."""

    def __init__(self, alternatives: Sequence[Sequence[Node]], readable: bool) -> None:
        self._alternatives = alternatives
        self._readable = readable
        self._names_of_lone_end_tags: set[str] = set()
        for nodes in alternatives:
            for node in walk(nodes):
                if isinstance(node, Element) and node.closing:
                    self._names_of_lone_end_tags.add(node.name)

    def source(self) -> str:
        return self._split(self._alternatives, depth=0)

    def _split(self, alternatives: Sequence[Sequence[Node]], depth: int) -> str:
        """Alternatives, with ``<split>`` between them."""
        written = ""
        for index, nodes in enumerate(alternatives):
            if index:
                written += self._break_after(alternatives[index - 1], depth) + "<split>"
            if index or depth:
                written += self._break_before(nodes, depth)
            written += self._sequence(nodes, depth, frozenset())
        return written

    def _sequence(self, nodes: Sequence[Node], depth: int, pairs: frozenset[str]) -> str:
        nodes = _join_texts(nodes)
        written = []
        for index, node in enumerate(nodes):
            if isinstance(node, Text):
                written.append(write_text(node.parts))
                continue
            if index and not isinstance(nodes[index - 1], Text):
                written.append(self._new_line(depth))
            if isinstance(node, Group):
                written.append(self._group(node, depth))
            elif isinstance(node, Data):
                written.append(write_json(node.value, depth if self._readable else None))
            elif isinstance(node, Given):
                written.append(_given(node))
            elif node.content is not None:
                written.append(self._pair(node, node.content, depth, pairs))
            else:
                following = nodes[index + 1] if index + 1 < len(nodes) else None
                written.append(self._landmark(node, following, pairs))
        return "".join(written)

    def _group(self, group: Group, depth: int) -> str:
        name = f" as={write_value((group.field,))}" if group.field else ""
        inside = self._split(group.alternatives, depth + 1) + self._break_after(group.alternatives[-1], depth)
        nodes = [node for nodes in group.alternatives for node in nodes]
        return _wrap(f"<{group.kind}{name}>", inside, f"</{group.kind}>", nodes, depth)

    def _pair(self, pair: Element, content: Sequence[Node], depth: int, pairs: frozenset[str]) -> str:
        opening, closing = _opening_tag(pair, ">"), _end_tag(pair)
        if pair.name in RAW_TEXT and content and not _is_read_as_tags(content):
            (text, *others) = _join_texts(content)
            if others or not isinstance(text, Text):
                raise ValueError(f"a <{pair.name}> holds only text")
            return opening + write_raw_text(text.parts, pair.name) + closing
        if not content:
            return opening + closing
        inside = self._break_before(content, depth + 1)
        inside += self._sequence(content, depth + 1, pairs | {pair.name})
        inside += self._break_after(content, depth)
        return _wrap(opening, inside, closing, content, depth)

    def _landmark(self, tag: Element, following: Node | None, pairs: frozenset[str]) -> str:
        if tag.closing:
            if tag.name in pairs:
                raise ValueError(f"a lone </{tag.name}> would end the <{tag.name}> that it is in")
            return _end_tag(tag)
        if tag.name in SHOWN_TEXT and isinstance(following, Text):
            # Only without a slash is the text that follows the element's own.
            needs_slash = not following.holder
        else:
            could_be_paired = tag.name in pairs or tag.name in self._names_of_lone_end_tags
            needs_slash = could_be_paired or tag.name in RAW_TEXT
        return _opening_tag(tag, "/>" if needs_slash else ">")

    def _new_line(self, depth: int) -> str:
        return "\n" + _INDENT * depth if self._readable else ""

    def _break_before(self, nodes: Sequence[Node], depth: int) -> str:
        return "" if nodes and isinstance(nodes[0], Text) else self._new_line(depth)

    def _break_after(self, nodes: Sequence[Node], depth: int) -> str:
        return "" if nodes and isinstance(nodes[-1], Text) else self._new_line(depth)


def _wrap(opening: str, inside: str, closing: str, nodes: Sequence[Node], depth: int) -> str:
    """A pair or group around its printed nodes; on one line if it is short and has one child besides text."""
    if sum(not isinstance(node, Text) for node in nodes) == 1:
        # White space at an edge is the layout's, unless a text is there.
        trimmed = inside if isinstance(nodes[0], Text) else inside.lstrip()
        trimmed = trimmed if isinstance(nodes[-1], Text) else trimmed.rstrip()
        line = opening + trimmed + closing
        if "\n" not in line and len(_INDENT) * depth + len(line) <= _LINE_LENGTH:
            return line
    return opening + inside + closing


def _is_read_as_tags(content: Sequence[Node]) -> bool:
    """Whether the lexer reads a script's content as tags. It does if a group or another script is in it."""
    if isinstance(content[0], Text):
        return False
    for node in walk(content):
        if isinstance(node, Group) or (isinstance(node, Element) and node.name in RAW_TEXT):
            return True
    return False


def _join_texts(nodes: Sequence[Node]) -> list[Node]:
    """The nodes with each run of texts made one, since a source has nothing to put between them."""
    joined: list[Node] = []
    for node in nodes:
        if isinstance(node, Text) and joined and isinstance(last := joined[-1], Text):
            joined[-1] = Text(last.offset, last.parts + node.parts, last.raw, last.holder)
        else:
            joined.append(node)
    return joined


def _given(given: Given) -> str:
    value = json.dumps(given.constant, ensure_ascii=False) if given.kind == "constant" else given.kind
    return f"${{{given.chain.field}={value}{given.chain.source}}}"


def _opening_tag(element: Element, end: str) -> str:
    attributes = "".join(map(_attribute, element.attributes))
    return f"<{_escape_mark(element)}{element.name}{attributes}{end}"


def _end_tag(element: Element) -> str:
    return f"<{_escape_mark(element)}/{element.name}>"


def _escape_mark(element: Element) -> str:
    """The backslash that a real tag needs if it has a group's name. Refuses a name that no tag can have."""
    if not _ELEMENT_NAME.fullmatch(element.name):
        raise ValueError(f'"{element.name}" cannot name a tag in a template')
    return "\\" if element.name in GROUP_TAGS else ""


def _attribute(attribute: Attribute) -> str:
    if not _ATTRIBUTE_NAME.fullmatch(attribute.name):
        raise ValueError(f'"{attribute.name}" cannot name an attribute in a template')
    if not any(attribute.parts):
        return f" {attribute.name}"
    return f" {attribute.name}={write_value(attribute.parts)}"
