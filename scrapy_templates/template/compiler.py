"""Compiles a template's nodes to a program: works out each step's fences and flags."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..errors import TemplateSyntaxError
from ..filters import UserFilters
from .cells import cell_after, is_plain_cell, stays_in_row
from .columns import ColumnCell, HeadedRow, by_heading, cells_with_under, repeats_columns
from .fields import Layout
from .pieces import Pieces
from .points import Point, point_after
from .program import (
    Anywhere,
    Begin,
    Choose,
    Close,
    Columns,
    Expect,
    Fence,
    Finish,
    Program,
    RecordStart,
    Repeat,
    Report,
    Seek,
    Step,
    StepIndex,
    TagSpec,
    Variant,
)
from .records import RecordBuilder
from .shapes import has_defaults, layout_of, layout_of_group
from .specs import Specs
from .syntax.nodes import (
    Data,
    Element,
    Given,
    Group,
    Node,
    Nodes,
    Text,
    data_of,
    first_required,
    is_anywhere,
    is_bare_tbody,
    walk,
    without_bare_tbody,
    without_givens,
)
from .syntax.parser import check_rewritten, parse, peel
from .table_steps import column_step, data_row_step

# How many of the optional elements after a repeat can stop it.
_MOST_STOPS = 50


class Compilation(NamedTuple):
    """An engine runs the program, and the builder makes records of its matches."""

    program: Program
    builder: RecordBuilder


def compile_template(source: str, filters: UserFilters | None = None) -> Compilation:
    """Compile a template's markup, or raise ``TemplateSyntaxError``."""
    return compile_with_pieces(source, filters)[0]


def compile_with_pieces(source: str, filters: UserFilters | None = None) -> tuple[Compilation, Pieces | None]:
    """Compile a template's markup and, if it has any, its pieces of JSON."""
    holders, alternatives = peel(parse(source, filters), source)
    specs, repeats = Specs(), dict[int, Layout]()
    points: list[Point] = []
    pieces = Pieces(alternatives, source, repeats, points)
    layout = layout_of(pieces.alternatives, source)

    def variant_of(alternatives: Sequence[Nodes]) -> Variant:
        return _VariantCompiler(alternatives, source, specs, repeats, points, pieces).compile()

    def program_of(holders: Sequence[Element], alternatives: Sequence[Nodes]) -> Program:
        as_written = variant_of(alternatives)
        plainer = [_without_tbody(nodes, source) or nodes for nodes in alternatives]
        without_tbody = variant_of(plainer) if plainer != list(alternatives) else None
        return Program(as_written, without_tbody, tuple(map(specs.tag, holders)), plain_fields=())

    def with_tables(holders: Sequence[Element], alternatives: Sequence[Nodes]) -> Program:
        program = program_of(holders, alternatives)
        if cells := cells_with_under([tuple(holders), *alternatives]):
            tables = program_of(*by_heading(holders, alternatives))
            return replace(program, under_tags=tuple(map(specs.tag, cells)), by_heading=tables)
        return program

    program = with_tables(holders, pieces.markup_alternatives())
    if shared := pieces.shared_groups():
        pieces.shared_program = with_tables((), [shared])
    program = replace(program, uses=specs.uses())
    if not (repeats or points or pieces.has_json or any(chain.calls for chain in specs.chains)):
        program = replace(program, plain_fields=tuple(layout.shape))
    builder = RecordBuilder(layout, specs.chains, repeats, points, has_defaults(pieces.alternatives))
    return Compilation(program, builder), pieces if pieces.has_json else None


class _Context(NamedTuple):
    """What is around the nodes being compiled. The flags are those of ``Seek``."""

    fences: tuple[Fence, ...] = ()
    # The elements that a match may land on next, after these nodes.
    following: tuple[Element, ...] = ()
    # The name of the cell or row that the match has just passed.
    after_cell: str | None = None
    needed_by_pair: bool = False
    needed_by_record: bool = False
    outermost: bool = False
    # False in an <anywhere>, and in an alternative that is made only of groups.
    in_record: bool = False


class _VariantCompiler:
    """Fills the table of steps. Nodes are compiled from last to first, so that each step knows its next."""

    def __init__(
        self,
        alternatives: Sequence[Nodes],
        source: str,
        specs: Specs,
        repeats: dict[int, Layout],
        points: list[Point],
        pieces: Pieces,
    ) -> None:
        """The shape of each repeat that is met is added to ``repeats``, and each point to ``points``."""
        self._points, self._pieces = points, pieces
        self._alternatives, self._source, self._specs, self._repeats = alternatives, source, specs, repeats
        self._steps: list[Step] = []
        self._probes: dict[Element, StepIndex] = {}
        self._alternatives_of_anywhere: dict[Group, tuple[StepIndex, ...]] = {}
        self._firsts = [first for nodes in alternatives if (first := first_required(nodes))]
        self._first_names = {first.name for first in self._firsts}

    def compile(self) -> Variant:
        records = [nodes for nodes in self._alternatives if first_required(nodes)]
        starts = tuple(map(self._record_start, records))

        whole_page, page_groups, opening_tags = [], [], []
        for nodes in self._alternatives:
            has_only_groups = not first_required(nodes)
            if has_only_groups:
                finish = self._reporting(nodes, self._add(Finish("template")), is_record=True)
                whole_page.append(self._sequence(nodes, finish, _Context()))
            for node in nodes:
                if isinstance(node, Group) and (has_only_groups or is_anywhere(node)):
                    page_groups.append(self._page_group(node))
            for node in walk(nodes):
                if isinstance(node, Element) and not node.closing:
                    opening_tags.append(self._specs.tag(node))
        steps = tuple(self._steps)
        return Variant(steps, starts, tuple(whole_page), tuple(page_groups), tuple(opening_tags))

    def _add(self, step: Step) -> StepIndex:
        self._steps.append(step)
        return len(self._steps) - 1

    def _add_point(self, point: Point) -> int:
        self._points.append(point)
        return len(self._points) - 1

    def _reporting(self, nodes: Nodes, finish: StepIndex, is_record: bool) -> StepIndex:
        """Return the last step of an alternative, with a ``Report`` before it if the builder needs one."""
        point = point_after(nodes, is_record)
        return self._add(Report(self._add_point(point), finish)) if point else finish

    def _seek_at(self, index: StepIndex) -> Seek:
        step = self._steps[index]
        assert isinstance(step, Seek)
        return step

    def _record_start(self, nodes: Nodes) -> RecordStart:
        fences = tuple(Fence(self._probe(first), covers_holder=True) for first in self._firsts)
        context = _Context(fences, needed_by_record=True, outermost=True, in_record=True)
        leading, first, rest = _split_at_first_element(nodes)
        following = None
        if rest:
            finish = self._add(Finish("template", fences))
            following = self._sequence(rest, finish, context._replace(after_cell=cell_after(first, None)))
        # A match uses up its own first tag only where another alternative could start there too.
        seek = replace(self._seek(first, following, context), may_start_record=len(self._firsts) > 1)
        shared = self._anywheres(nodes) if len(self._firsts) > 1 else None
        epilogue = None
        if point_after(nodes, is_record=True):
            epilogue = self._reporting(nodes, self._add(Finish("template")), is_record=True)
        return RecordStart(self._add(seek), self._probe(first), self._anywheres(leading), shared, epilogue)

    def _anywheres(self, nodes: Sequence[Node]) -> StepIndex | None:
        groups = list(filter(is_anywhere, nodes))
        return self._on_its_own(groups) if groups else None

    def _on_its_own(self, nodes: Sequence[Node]) -> StepIndex:
        return self._sequence(nodes, self._add(Finish("template")), _Context())

    def _page_group(self, group: Group) -> StepIndex:
        # An <anywhere> does not depend on what is around it, so its steps need no second copy.
        if alternatives := self._alternatives_of_anywhere.get(group):
            return self._add(Anywhere(alternatives, self._add(Finish("template"))))
        return self._on_its_own([group])

    def _probe(self, element: Element) -> StepIndex:
        """Return a step that finds where an element fits: its tag, and its text if it holds only words."""
        if element not in self._probes:
            tag, text = self._specs.tag(element), self._specs.only_text(element)
            has_words = text is not None and not text.fits_anything
            self._probes[element] = self._add(Seek(tag, is_pair=True, text=text) if has_words else Seek(tag))
        return self._probes[element]

    def _sequence(self, nodes: Sequence[Node], step: StepIndex, context: _Context) -> StepIndex:
        """Compile nodes that lead on to ``step``, and return the first of their steps."""
        cells = [context.after_cell]
        for node in nodes:
            cells.append(cell_after(node, cells[-1]))
        following = context.following
        for node, after_cell in zip(reversed(nodes), reversed(cells[:-1]), strict=True):
            here = context._replace(following=following, after_cell=after_cell)
            if isinstance(node, Given | Data):
                continue
            if isinstance(node, Text):
                step = self._add(Expect(self._specs.text(node), step))
            elif isinstance(node, ColumnCell):
                step = self._column(node, step, here)
            elif isinstance(node, Element):
                step = self._add(self._seek(node, step, here))
            elif node.kind == "optional":
                step = self._optional(node, step, here)
            elif node.kind in ("repeat", "each"):
                step = self._repeat(node, step, here)
            else:
                step = self._anywhere(node, step)
            following = _leading_elements([node], following)
        return step

    def _seek(
        self, element: Element, step: StepIndex | None, context: _Context, begins_round: int | None = None
    ) -> Seek:
        text, inside = self._specs.only_text(element), None
        if element.content and not text:
            inner = _Context(
                after_cell="tr" if element.name == "tr" else None,
                needed_by_pair=True,
                needed_by_record=context.needed_by_record,
                in_record=context.in_record,
            )
            inside = self._sequence(element.content, self._add(Close()), inner)
            if isinstance(element, HeadedRow):
                inside = self._add(data_row_step(element, inside, context.needed_by_record, self._specs))
        return Seek(
            self._specs.tag(element),
            step,
            is_pair=element.content is not None,
            inside=inside,
            text=text,
            fences=tuple(fence._replace(may_land=self._may_land(element, fence)) for fence in context.fences),
            next_cell=context.after_cell is not None and is_plain_cell(element),
            stays_in_row=stays_in_row(element),
            needed_by_pair=context.needed_by_pair,
            needed_by_record=context.needed_by_record,
            outermost=context.outermost,
            may_start_record=context.in_record and element.name in self._first_names,
            begins_round=begins_round,
        )

    def _column(self, cell: ColumnCell, step: StepIndex, context: _Context) -> StepIndex:
        plain = self._seek(cell.without_under(), None, context._replace(fences=(), after_cell=None))
        return self._add(column_step(cell, plain, step, self._specs, self._add))

    def _columns(self, group: Group, step: StepIndex) -> StepIndex:
        """Compile a repeat whose rounds are the columns of one row."""
        rounds = []
        for nodes in group.alternatives:
            leading, first, rest = _split_at_first_element(nodes)
            finish = self._reporting(nodes, self._add(Finish("round")), is_record=True)
            rounds.append(self._sequence([first, *filter(is_anywhere, leading), *rest], finish, _Context()))
        return self._add(Columns(group.offset, tuple(rounds), step))

    def _may_land(self, element: Element, fence: Fence) -> bool:
        """Whether an element says at least as much as the one that the fence is made of."""
        probe = self._seek_at(fence.probe)
        own, other = _demands(self._specs.tag(element)), _demands(probe.tag)
        if own < other or not {name for name, _ in own} >= {name for name, _ in other}:
            return False
        if fence.covers_holder or not probe.is_pair:
            return True
        # A repeat leaves the words that follow it alone, unless it asks for words itself.
        text = self._specs.only_text(element)
        return text is not None and not text.fits_anything

    def _alternative(self, nodes: Nodes, step: StepIndex | None, context: _Context) -> StepIndex:
        """Compile one alternative of an <optional> or an <anywhere>."""
        context = context._replace(needed_by_pair=False, needed_by_record=False)
        has_only_groups = not first_required(nodes)
        finish = self._add(Finish("group", context.fences, step, needs_a_group=has_only_groups))
        first = self._sequence(nodes, self._reporting(nodes, finish, is_record=False), context)
        return self._add(Begin(first)) if has_only_groups else first

    def _optional(self, group: Group, step: StepIndex, context: _Context) -> StepIndex:
        alternatives = tuple(self._alternative(nodes, step, context) for nodes in group.alternatives)
        return self._add(Choose(alternatives, step))

    def _anywhere(self, group: Group, step: StepIndex) -> StepIndex:
        # The engine gets the alternatives of markup, each with its number among all that are written.
        markup = [(number, nodes) for number, nodes in enumerate(group.alternatives) if not data_of(nodes)]
        for number, nodes in list(markup):
            if plainer := _without_tbody(nodes, self._source):
                markup.append((number, plainer))
        alternatives = tuple(self._alternative(nodes, None, _Context()) for _, nodes in markup)
        self._alternatives_of_anywhere[group] = alternatives
        point = self._pieces.point_of_anywhere(group, [number for number, _ in markup])
        return self._add(Anywhere(alternatives, step, point))

    def _repeat(self, group: Group, step: StepIndex, context: _Context) -> StepIndex:
        self._repeats[group.offset] = layout_of_group(group, self._source)
        if repeats_columns(group):
            return self._columns(group, step)
        # No round passes what follows the repeat, and no part of a round passes the start of the next one.
        stops = [Fence(self._probe(stop), covers_holder=False) for stop in context.following]
        firsts = filter(None, map(first_required, group.alternatives))
        before_round = (*context.fences, *stops)
        in_round = (*before_round, *(Fence(self._probe(first), covers_holder=True) for first in firsts))
        context = context._replace(following=(), needed_by_pair=False, needed_by_record=False)

        # The rounds lead back to the repeat, so its place in the table is taken first.
        loop = self._add(Repeat(group.offset, (), step))
        rounds = []
        for nodes in group.alternatives:
            leading, first, rest = _split_at_first_element(nodes)
            body = [*filter(is_anywhere, leading), *rest]
            in_body = context._replace(fences=in_round, after_cell=cell_after(first, None))
            finish = self._reporting(nodes, self._add(Finish("round", in_round, loop)), is_record=True)
            remainder = self._sequence(body, finish, in_body)
            # Rounds of cells go on into the next row, but a term's definitions end at the next term.
            after_cell = context.after_cell if first.name == "dd" and not rest else None
            at_first = context._replace(fences=before_round, after_cell=after_cell)
            rounds.append(self._add(self._seek(first, remainder, at_first, begins_round=group.offset)))
        self._steps[loop] = Repeat(group.offset, tuple(rounds), step)
        return loop


def _without_tbody(nodes: Nodes, source: str) -> Nodes | None:
    """Return the nodes without their bare ``<tbody>``, if they have one and still make sense."""
    if any(map(is_bare_tbody, walk(nodes))) and (plainer := without_bare_tbody(nodes)):
        with suppress(TemplateSyntaxError):
            check_rewritten(plainer, source)
            return plainer
    return None


def _split_at_first_element(nodes: Nodes) -> tuple[Nodes, Element, Nodes]:
    nodes = without_givens(nodes)
    first = first_required(nodes)
    assert first
    index = nodes.index(first)
    return nodes[:index], first, nodes[index + 1 :]


def _leading_elements(nodes: Sequence[Node], following: tuple[Element, ...]) -> tuple[Element, ...]:
    """Return the elements that a match of these nodes, and then of ``following``, can land on first."""
    found: list[Element] = []
    for node in nodes:
        if isinstance(node, Element):
            return (*found, node)[:_MOST_STOPS]
        if isinstance(node, Group) and not is_anywhere(node):
            for alternative in node.alternatives:
                found += _leading_elements(alternative, ())
    return (*found, *following)[:_MOST_STOPS]


def _demands(tag: TagSpec) -> set[tuple[str, str]]:
    """Return what a tag asks for: each attribute's name with "", and with each of its words."""
    return {(attribute.name, word) for attribute in tag.attributes for word in ["", *attribute.words]}
