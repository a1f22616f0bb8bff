"""The small changes to a template's source that could let it match more, and how to apply them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from ...markup import Span, collapse
from ...markup.names import CELLS
from ...markup.syntax import VALUE
from ..compiled import CompiledTemplate
from ..syntax.lexer import Tag
from ..syntax.nodes import (
    Attribute,
    Element,
    Group,
    Node,
    Text,
    captures_something,
    first_required,
    own_captures,
)
from ..syntax.parser import PlacedToken, placed_tokens
from ..syntax.written import (
    captures_in,
    filters_of_capture,
    is_beside_capture,
    is_fixed_wording,
    numbers_in,
    words_in,
)

SKIP = "..."
_ATTRIBUTE = re.compile(rf"[^\s/<>=]+(?:\s*{VALUE})?")
# Class words that tell a row's position or number, not its kind.
_POSITIONAL = re.compile(r"\d|odd|even(?!t)|first|last|alt(?![a-z])", re.IGNORECASE)
_LONGEST_QUOTED = 60


class Kind(Enum):
    PASTED = auto()  # An attribute, class word or text that may belong to one record only.
    NAMING = auto()  # The class word or id that says what an element is.
    WRAPPER = auto()  # <each>, for a row that was pasted with its table or list.
    CELL = auto()
    OPTIONAL = auto()  # Around an element with a field, which is then None where it is absent.
    SPARE = auto()  # <optional> around an element that captures nothing.
    FILTERS = auto()


@dataclass(frozen=True)
class Edit:
    """Replaces a stretch of the source with ``text``."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Change:
    """One thing that an explanation can advise, with the edits that carry it out."""

    kind: Kind
    # Such as 'without id="a"'.
    phrase: str
    edits: tuple[Edit, ...]
    # What the page no longer needs to have. The rarer it is there, the likelier it varies.
    literal: str = ""

    @property
    def offset(self) -> int:
        return self.edits[0].start


class Changed:
    """A source with some changes. An edit inside the stretch of another is left out."""

    def __init__(self, source: str, changes: Iterable[Change]) -> None:
        edits = {edit for change in changes for edit in change.edits}
        self._edits: list[Edit] = []
        for edit in sorted(edits, key=lambda each: (each.start, each.end > each.start, -each.end, each.text)):
            last = self._edits[-1] if self._edits else None
            if last and edit.start < last.end:
                continue
            if last and last.text == edit.text == SKIP and not source[last.end : edit.start].strip():
                self._edits[-1] = Edit(last.start, edit.end, SKIP)
            else:
                self._edits.append(edit)
        parts, done = [], 0
        for edit in self._edits:
            parts += [source[done : edit.start], edit.text]
            done = edit.end
        self.source = "".join(parts) + source[done:]

    def original_offset(self, offset: int) -> int:
        for edit in self._edits:
            if offset < edit.start:
                break
            offset = max(edit.start, offset - len(edit.text) + edit.end - edit.start)
        return offset


class Changes:
    """The changes that one template allows."""

    def __init__(self, template: CompiledTemplate, nodes: Sequence[Node], page_text: str) -> None:
        self._source, self._nodes, self._page_text = str(template), nodes, page_text
        # Where each text, tag or whole pair ends in the source, by where it starts.
        self._ends: dict[int, int] = {}
        # The tags that directly follow a cell or the start of a row.
        self._after_cell: set[int] = set()
        self._read_tokens(placed_tokens(self._source, template.filters))

    def loosenings(self, has_records: bool) -> Iterator[Change]:
        yield from self._of_wrapper()
        labels = self._labels()
        for node in self._nodes:
            if isinstance(node, Text) and not (node.only_skips or node.raw or node in labels):
                yield from self._of_text(node, has_records)
            elif isinstance(node, Element):
                if self._is_column(node):
                    edit = Edit(node.offset, node.offset, SKIP)
                    yield Change(Kind.CELL, f'with "..." before the <{node.name}>', (edit,))
                for attribute in node.attributes:
                    yield from self._of_attribute(attribute)
                if captures_something([node]):
                    yield from self._of_parts_without_fields(node)

    def without_filters(self) -> Iterator[Change]:
        """Trials need no filters, which may be slow or the user's own code. Only JSON affects matching."""
        for node in self._nodes:
            for offset, chain in own_captures(node):
                filters = filters_of_capture(self._source, offset)
                if filters and not chain.reads_json:
                    yield Change(Kind.FILTERS, "", (Edit(*filters, ""),))

    def optionals(self, offset: int) -> Iterator[Change]:
        """``<optional>`` around each element that holds a place of the source, innermost first."""
        elements = [node for node in self._nodes if isinstance(node, Element)]
        for element in reversed(elements[1:]):
            start, end = element.offset, self._ends[element.offset]
            if start <= offset < end and not self._is_column(element):
                edits = (Edit(start, start, "<optional>"), Edit(end, end, "</optional>"))
                kind = Kind.OPTIONAL if captures_something([element]) else Kind.SPARE
                yield Change(kind, f"with <optional> around the <{element.name}>", edits)

    def _read_tokens(self, tokens: list[PlacedToken]) -> None:
        unpaired: dict[str, list[int]] = defaultdict(list)
        follows_cell = False
        for token, end in tokens:
            self._ends[token.offset] = end
            if follows_cell:
                self._after_cell.add(token.offset)
            if not isinstance(token, Tag):
                follows_cell = False
                continue
            if token.name not in ("optional", "repeat"):
                follows_cell = token.name in CELLS or (token.name == "tr" and not token.closing)
            if token.self_closed:
                continue
            if not token.closing:
                unpaired[token.name].append(token.offset)
            elif unpaired[token.name]:
                self._ends[unpaired[token.name].pop()] = end

    def _labels(self) -> set[Node]:
        """Texts by which a template or group is sought. Without one, it would take some other value."""
        firsts = [first_required(self._nodes)]
        for node in self._nodes:
            if isinstance(node, Group) and node.kind == "anywhere":
                firsts += map(first_required, node.alternatives)
        labels: set[Node] = set()
        for first in firsts:
            if first and first.content and not captures_something([first]):
                labels.update(node for node in first.content if isinstance(node, Text))
        return {label for label in labels if is_fixed_wording(self._written(label))}

    def _written(self, node: Node) -> str:
        return self._source[node.offset : self._ends[node.offset]].rstrip()

    def _is_column(self, element: Element) -> bool:
        is_bare_cell = element.name in CELLS and not element.attributes and element.content is not None
        return is_bare_cell and element.offset in self._after_cell

    def _of_parts_without_fields(self, parent: Element) -> Iterator[Change]:
        """Skips all the markup in a child that captures nothing, such as the body of a pasted post."""
        for child in parent.content or ():
            if not isinstance(child, Element) or captures_something([child]):
                continue
            if child.content and any(isinstance(node, Element) for node in child.content):
                start = child.content[0].offset
                end = self._source.rfind("<", start, self._ends[child.offset])
                content = self._source[start:end].rstrip()
                edit = Edit(start, start + len(content), SKIP)
                yield Change(
                    Kind.PASTED, f'with "..." for all that is in the <{child.name}>', (edit,), content
                )

    def _of_text(self, text: Text, has_records: bool) -> Iterator[Change]:
        span = (text.offset, text.offset + len(self._written(text)))
        if captures_something([text]):
            words = words_in(self._source, span)
            if not has_records:
                # No record can show that a "..." beside a capture would eat a part of the value.
                yield from self._of_words_around_captures(span)
                words = [word for word in words if not is_beside_capture(self._source, word, span)]
        else:
            words = [span]
            yield from self._of_numbers(span)
        for start, end in words:
            word = self._source[start:end]
            phrase = f'with "..." for the text "{_quoted(word)}"'
            yield Change(Kind.PASTED, phrase, (Edit(start, end, SKIP),), word)

    def _of_words_around_captures(self, span: Span) -> Iterator[Change]:
        captures = captures_in(self._source, span)
        if not captures:
            return
        before, after = (span[0], captures[0][0]), (captures[-1][1], span[1])
        for start, end in (before, after):
            if words := self._source[start:end].strip():
                yield Change(
                    Kind.PASTED, f'without the text "{_quoted(words)}"', (Edit(start, end, ""),), words
                )

    def _of_wrapper(self) -> Iterator[Change]:
        for outer, row in pairwise(self._nodes):
            if not (isinstance(outer, Element) and isinstance(row, Element) and outer.content == (row,)):
                return
            if row.name in ("tr", "li", "article") and row.content:
                end = self._ends[row.offset]
                edits = (Edit(row.offset, row.offset, "<each>"), Edit(end, end, "</each>"))
                yield Change(Kind.WRAPPER, f"with <each> around the <{row.name}>", edits)
                return

    def _of_numbers(self, span: Span) -> Iterator[Change]:
        places = numbers_in(self._source, span)
        numbers = [self._source[start:end] for start, end in places]
        written = self._source[span[0] : span[1]]
        if numbers and written != numbers[0]:
            edits = tuple(Edit(start, end, SKIP) for start, end in places)
            what = "numbers" if len(numbers) > 1 else "number"
            where = _quoted(written) if "=" in written else f'"{_quoted(written)}"'
            literal = max(numbers, key=len) if "$" in written else written
            yield Change(Kind.PASTED, f'with "..." for the {what} in {where}', edits, literal)

    def _of_attribute(self, attribute: Attribute) -> Iterator[Change]:
        written = _ATTRIBUTE.match(self._source, attribute.offset)
        if written is None:
            return
        if attribute.name != "class" and not any(map(str.isdigit, attribute.name)):
            yield from self._of_numbers(written.span())
        if not attribute.is_plain:
            return
        naming = self._naming_word(attribute)
        if attribute.name == "class" and len(attribute.words) > 1:
            yield from self._of_class_words(attribute, written.span(), naming)
            if naming:
                return
        start = written.start() - (self._source[written.start() - 1] == " ")
        # Of id="post-17", only the number is pasted.
        is_naming = naming or (attribute.name == "id" and any(map(str.isalpha, "".join(attribute.words))))
        kind, edit = Kind.NAMING if is_naming else Kind.PASTED, Edit(start, written.end(), "")
        yield Change(kind, f"without {_quoted(written[0])}", (edit,), " ".join(attribute.words))

    def _of_class_words(self, attribute: Attribute, span: Span, naming: str | None) -> Iterator[Change]:
        for word in dict.fromkeys(attribute.words):
            pattern = re.compile(rf"(?<=[\"']){re.escape(word)}\s+|\s*(?<=\s){re.escape(word)}(?=[\s\"'])")
            if found := pattern.search(self._source, *span):
                # Two words that go must not claim the same space.
                edit = Edit(found.start(), found.start() + len(found[0].rstrip()), "")
                kind = Kind.NAMING if word == naming else Kind.PASTED
                yield Change(kind, f'without the class word "{word}"', (edit,), word)

    def _naming_word(self, attribute: Attribute) -> str | None:
        """The word that most likely says what the element is: the commonest on the page."""
        if attribute.name not in ("class", "id", "itemprop", "property", "name"):
            return None
        words = [word for word in attribute.words if not _POSITIONAL.search(word)]
        if len(words) > 1:
            return max(words, key=self._page_text.count)
        return words[0] if words else None


def _quoted(written: str) -> str:
    line = collapse(written)
    return line if len(line) <= _LONGEST_QUOTED else f"{line[:_LONGEST_QUOTED]}…"
