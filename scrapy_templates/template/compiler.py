"""Nodes to steps: works out each step's fences and which cells must be the very next."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from ..errors import TemplateSyntaxError
from ..markup.tidy import other_text
from .cells import cell_after, is_plain_cell, stays_in_row
from .expression import Writer
from .log import BEGIN, END, Entry
from .pattern import only_text, pattern_of
from .shapes import RepeatShape, shape_of
from .shortcut import Shortcut
from .steps import (
    Anywhere,
    Begin,
    Close,
    Expect,
    Fence,
    Finish,
    Fork,
    Form,
    Nearest,
    Program,
    Seek,
    Step,
)
from .syntax.nodes import (
    Element,
    Group,
    Node,
    Nodes,
    Text,
    first_required,
    is_anywhere,
    is_bare_tbody,
    walk,
    without_bare_tbody,
)
from .syntax.parser import check_starts
from .tagtest import TagTest

# How many of the optional elements after a repeat can stop it.
_MOST_STOPS = 50


@dataclass(frozen=True)
class _Setting:
    """What is around the nodes being compiled."""

    fences: tuple[Fence, ...] = ()
    # The elements that may come next, and the name of the cell or row that came last.
    following: tuple[Element, ...] = ()
    after_cell: str | None = None
    needed_by_pair: bool = False
    needed_by_record: bool = False
    outermost: bool = False
    in_record: bool = False


def variants_without_tbody(alternatives: Sequence[Nodes], source: str) -> list[Nodes]:
    """The alternatives without their bare ``<tbody>``, where they have one and still make sense."""
    variants = []
    for nodes in alternatives:
        if any(map(is_bare_tbody, walk(nodes))) and (variant := without_bare_tbody(nodes)):
            with suppress(TemplateSyntaxError):
                check_starts(variant, source)
                variants.append(variant)
    return variants


class Compiler:
    def __init__(self, alternatives: Sequence[Nodes], source: str) -> None:
        self.alternatives, self.source = alternatives, source
        self.test = cache(TagTest)
        self.probe = cache(self._probe)
        self.firsts = [first for nodes in alternatives if (first := first_required(nodes))]
        self.first_names = {first.name for first in self.firsts}

    def compile(self) -> Program:
        records = [nodes for nodes in self.alternatives if first_required(nodes)]
        whole_page = [nodes for nodes in self.alternatives if not first_required(nodes)]
        page_groups = [
            node
            for nodes in self.alternatives
            for node in nodes
            if is_anywhere(node) or (isinstance(node, Group) and nodes in whole_page)
        ]
        return Program(
            tuple(map(self._form, records)),
            self._anywheres([node for nodes in records for node in nodes]) if len(records) > 1 else None,
            tuple(self._sequence(nodes, Finish(None, (), None), _Setting()) for nodes in whole_page),
            self._shortcut(records),
            tuple(self._sequence([group], Finish(None, (), None), _Setting()) for group in page_groups),
            self._opening_tags(),
        )

    def _form(self, nodes: Nodes) -> Form:
        fences = tuple(Fence(self.probe(first), True) for first in self.firsts)
        setting = _Setting(fences, needed_by_record=True, outermost=True, in_record=True)
        leading, rest = _split_at_first(nodes)
        first = self._sequence(rest, Finish(None, fences, None), setting)
        assert isinstance(first, Seek)
        first.may_start_record = len(self.firsts) > 1
        if isinstance(first.next, Finish):
            first.next = None
        place = self.probe(first.element)
        start = Seek(first.element, first.test) if place.is_pair else place
        remainder = Shortcut(partial(Writer.after, first=first.element, nodes=rest[1:]))
        return Form(first, start, place, self._anywheres(leading), remainder)

    def _shortcut(self, records: Sequence[Nodes]) -> Shortcut | None:
        parts = [node for nodes in records for node in _split_at_first(nodes)[1]]
        if len(parts) == 1 and isinstance(pair := parts[0], Element) and pair.content is not None:
            return Shortcut(partial(Writer.whole, pair=pair))
        return None

    def _anywheres(self, nodes: Sequence[Node]) -> Step | None:
        groups = list(filter(is_anywhere, nodes))
        return self._sequence(groups, Finish(None, (), None), _Setting()) if groups else None

    def _opening_tags(self) -> dict[str, list[TagTest]]:
        tests: dict[str, list[TagTest]] = {}
        for node in walk([node for nodes in self.alternatives for node in nodes]):
            if isinstance(node, Element) and not node.closing:
                tests.setdefault(node.name, []).append(self.test(node))
        return tests

    def _test_with_text(self, element: Element) -> TagTest:
        text = only_text(element)
        # A record that starts inside is a hole, whose text does not count.
        unless = other_text(text.literals[0], self.first_names) if text and not text.holder else ""
        return self.test(element, unless) if unless else self.test(element)

    def _probe(self, element: Element) -> Seek:
        """Finds where an element fits: its tag, and its text if it holds only text."""
        text = only_text(element)
        if text is None or text.fits_anything:
            return Seek(element, self.test(element))
        return Seek(element, self._test_with_text(element), is_pair=True, text=text)

    def _sequence(self, nodes: Sequence[Node], step: Step, setting: _Setting) -> Step:
        """Compile from the last node to the first, so that each step knows its next."""
        cells = [setting.after_cell]
        for node in nodes:
            cells.append(cell_after(node, cells[-1]))
        following = setting.following
        for node, after_cell in zip(reversed(nodes), reversed(cells[:-1]), strict=True):
            here = replace(setting, following=following, after_cell=after_cell)
            if isinstance(node, Text):
                step = Expect(pattern_of(node), step)
            elif isinstance(node, Element):
                step = self._seek(node, step, here)
            else:
                step = getattr(self, f"_{node.kind}")(node, step, here)
            following = _leading_elements([node], following)
        return step

    def _seek(self, element: Element, step: Step, setting: _Setting) -> Seek:
        seek = Seek(
            element,
            self._test_with_text(element),
            step,
            is_pair=element.content is not None,
            text=only_text(element),
            fences=tuple(fence._replace(may_land=_may_land(element, fence)) for fence in setting.fences),
            next_cell=setting.after_cell is not None and is_plain_cell(element),
            stays_in_row=stays_in_row(element),
            needed_by_pair=setting.needed_by_pair,
            needed_by_record=setting.needed_by_record,
            outermost=setting.outermost,
            may_start_record=setting.in_record and element.name in self.first_names,
        )
        if element.content and not seek.text:
            row = "tr" if element.name == "tr" else None
            inside = replace(
                setting, fences=(), following=(), after_cell=row, needed_by_pair=True, outermost=False
            )
            seek.inside = self._sequence(element.content, Close(), inside)
            names = self.first_names if setting.in_record else ()
            seek.shortcut = Shortcut(partial(Writer.inside, pair=element, record_names=names), reads_all=True)
        return seek

    def _alternative(self, nodes: Nodes, step: Step | None, setting: _Setting) -> Step:
        setting = replace(setting, needed_by_pair=False, needed_by_record=False)
        finish = Finish((END, None), setting.fences, step)
        if first_required(nodes):
            return self._sequence(nodes, finish, setting)
        begin: Entry = (BEGIN, None, finish)
        finish.unless_last = begin
        return Begin(begin, self._sequence(nodes, finish, setting))

    def _optional(self, group: Group, step: Step, setting: _Setting) -> Step:
        choice = step
        for nodes in reversed(group.alternatives):
            choice = Fork(self._alternative(nodes, step, setting), choice)
        return choice

    def _anywhere(self, group: Group, step: Step, setting: _Setting) -> Step:
        alternatives = [*group.alternatives, *variants_without_tbody(group.alternatives, self.source)]
        return Anywhere(tuple(self._alternative(nodes, None, _Setting()) for nodes in alternatives), step)

    def _repeat(self, group: Group, step: Step, setting: _Setting) -> Step:
        rounds = RepeatShape(group.offset, group.field, shape_of(group.alternatives, self.source))
        before_round = (*setting.fences, *(Fence(self.probe(stop), False) for stop in setting.following))
        firsts = filter(None, map(first_required, group.alternatives))
        in_round = (*before_round, *(Fence(self.probe(first), True) for first in firsts))
        setting = replace(setting, following=(), needed_by_pair=False, needed_by_record=False)
        loop, options = Fork(step, step), []
        for nodes in group.alternatives:
            leading, (first, *rest) = _split_at_first(nodes)
            assert isinstance(first, Element)
            body = [*filter(is_anywhere, leading), *rest]
            inside = replace(setting, fences=in_round, after_cell=cell_after(first, None))
            remainder = self._sequence(body, Finish((END, rounds), in_round, loop), inside)
            # Rounds of cells go on into the next row, but a term's definitions end at the next term.
            after_cell = setting.after_cell if first.name == "dd" and not rest else None
            options.append(
                self._seek(first, remainder, replace(setting, fences=before_round, after_cell=after_cell))
            )
        for option in options:
            option.begins = (BEGIN, rounds)
        loop.first = options[0] if len(options) == 1 else Nearest(tuple(options))
        return loop


def _split_at_first(nodes: Nodes) -> tuple[Nodes, Nodes]:
    index = next(index for index, node in enumerate(nodes) if isinstance(node, Element))
    return nodes[:index], nodes[index:]


def _leading_elements(nodes: Sequence[Node], following: tuple[Element, ...]) -> tuple[Element, ...]:
    """The elements that a match of these nodes, and then of ``following``, can land on first."""
    found: list[Element] = []
    for node in nodes:
        if isinstance(node, Element):
            return (*found, node)[:_MOST_STOPS]
        if isinstance(node, Group) and not is_anywhere(node):
            found.extend(element for each in node.alternatives for element in _leading_elements(each, ()))
    return (*found, *following)[:_MOST_STOPS]


def _may_land(element: Element, fence: Fence) -> bool:
    """Whether a tag says at least as much as the one that the fence is made of."""
    own, other = _demands(element), _demands(fence.probe.element)
    if own < other or not {name for name, _ in own} >= {name for name, _ in other}:
        return False
    # A repeat leaves the words that follow it alone, unless it asks for words itself.
    text = only_text(element)
    return fence.covers_holder or not fence.probe.is_pair or bool(text and not text.fits_anything)


def _demands(element: Element) -> set[tuple[str, str]]:
    return {(attribute.name, word) for attribute in element.attributes for word in ["", *attribute.words]}
