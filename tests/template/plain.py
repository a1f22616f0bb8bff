"""A plain matcher: it follows the language's rules by brute force, for the fast one to be compared with."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from scrapy_templates import TemplateSyntaxError
from scrapy_templates.filters import Refusals
from scrapy_templates.markup import Fragment, Page, Verbatim, collapse, decode_entities
from scrapy_templates.markup.names import INLINE
from scrapy_templates.template.syntax.nodes import (
    Element,
    Group,
    Text,
    first_required,
    is_anywhere,
    is_bare_tbody,
    walk,
    without_bare_tbody,
)
from scrapy_templates.template.syntax.parser import check_rewritten, parse, peel
from tests.markup.plain import PlainPage

from .plain_rules import Pattern, cell_after, is_plain_cell, row_names, shape_of, stays_in_row


@dataclass(frozen=True)
class State:
    cursor: int
    text: Pattern | None = None
    values: tuple = ()
    landed: tuple = ()
    spans_layout: bool = False


@dataclass(frozen=True)
class Place:
    """Everything around a node."""

    start: int
    end: int
    holes: tuple = ()
    fences: tuple = ()
    following: tuple = ()
    cell: str | None = None
    outermost: bool = False


@lru_cache(maxsize=256)
def pattern(node):
    if isinstance(node, Text):
        return Pattern(node.parts, node.holder)
    return Pattern(node.parts, exact_case=True)


def literal_text(element):
    content = element.content or ()
    if len(content) == 1 and isinstance(content[0], Text) and not pattern(content[0]).fits_anything:
        return pattern(content[0])
    return None


def without_tbody(nodes):
    """The nodes without their bare ``<tbody>``; None if they have none, or make no sense without it."""
    if any(map(is_bare_tbody, walk(nodes))) and (plainer := without_bare_tbody(nodes)):
        with suppress(TemplateSyntaxError):
            check_rewritten(plainer, "")
            return plainer
    return None


def leading(nodes, following):
    found = ()
    for node in nodes:
        if isinstance(node, Element):
            return (*found, node)
        if isinstance(node, Group) and not is_anywhere(node):
            found += tuple(element for each in node.alternatives for element in leading(each, ()))
    return found + following


def may_land(element, first, is_record):
    def demands(tag):
        return {(each.name, word) for each in tag.attributes for word in ["", *each.words]}

    has_names = {each.name for each in element.attributes} >= {each.name for each in first.attributes}
    has_words = is_record or literal_text(element) or not literal_text(first)
    return has_names and has_words and not demands(element) < demands(first)


def gather(values, shape):
    record = dict.fromkeys(shape)
    for name, value in values:
        if record[name] in (None, []):
            record[name] = value
    return {name: [] if shape[name] and value is None else value for name, value in record.items()}


@lru_cache(maxsize=1)
def parsed(source):
    holders, alternatives = peel(parse(source), source)
    return holders, alternatives, [without_tbody(nodes) or nodes for nodes in alternatives]


def knows_order(source):
    """The plain matcher does not know where a whole page's record goes among those of other alternatives."""
    _, alternatives, plainer = parsed(source)
    return len(alternatives) == 1 or all(map(first_required, [*alternatives, *plainer]))


def extract(source, text, url=None):
    """What ``Template(source).extract(text, url)`` must give."""
    holders, alternatives, plainer = parsed(source)
    page, context = PlainPage(text), Page(text, url)
    spans = [(0, len(text))]
    whole_page = PlainMatcher(alternatives, page, context, *spans[0])
    for pair in holders:
        inner = [span for outer in spans for span in whole_page.contents(pair, *outer)]
        if inner or not is_bare_tbody(pair):
            spans = inner
    records = []
    for start, end in spans:
        has_tbody = any(tag.name == "tbody" for tag in page.between(start, end))
        found = has_tbody and PlainMatcher(alternatives, page, context, start, end).extract()
        records += found or PlainMatcher(plainer, page, context, start, end).extract()
    return records


class PlainMatcher:
    """Finds the records between two places of a page. ``context`` is what filters know of that page."""

    def __init__(self, alternatives, page, context, start, end):
        self.alternatives, self.page, self.context = alternatives, page, context
        self.forms = [nodes for nodes in self.alternatives if first_required(nodes)]
        fences = tuple((first_required(nodes), True) for nodes in self.forms)
        self.root = Place(start, end, fences=fences, outermost=True)
        self.match_at = cache(self.match_at)

    def contents(self, pair, start, end):
        """The insides of the outermost elements that fit a pair around ``<each>``."""
        for tag in self.page.between(start, end):
            if tag.start >= start and self.attribute_values(pair, tag) is not None:
                close, start = self.page.end(tag, end) or (end, end)
                yield tag.end, close

    def captured(self, text_pattern, source):
        captures = text_pattern.captures(source)
        return tuple((chain.field, chain.apply(part, self.context, Refusals())) for chain, part in captures)

    def extract(self):
        shape, start = shape_of(self.alternatives), State(self.root.start)
        whole_page = Place(self.root.start, self.root.end)
        only_groups = [nodes for nodes in self.alternatives if nodes not in self.forms]
        states = [next(self.sequence(nodes, start, whole_page)) for nodes in only_groups]
        shared = [node for nodes in self.forms for node in nodes if is_anywhere(node)]
        page_values = next(self.sequence(shared, start, self.root)).values
        records, landed = [gather(state.values, shape) for state in states if state.landed], set()
        for index, tag in enumerate(self.page.tags):
            is_inside = self.root.start <= tag.start and tag.end <= self.root.end
            if is_inside and tag.start not in landed and (state := self.match_at(index)):
                landed.update(place for place in state.landed if place is not None)
                records.append(gather(state.values + page_values, shape))
        return records

    def match_at(self, index):
        tag = self.page.tags[index]
        for nodes in self.forms:
            at = nodes.index(first_required(nodes))
            before = next(self.sequence(nodes[:at], State(tag.start), self.root))
            first = self.land(nodes[at], tag, before, self.root)
            rest = replace(self.root, cell=cell_after(nodes[at], None))
            state = first and next(self.to_the_end(nodes[at + 1 :], first, rest), None)
            if state and not state.spans_layout:
                return state
        return None

    def holes(self, start, end):
        found = []
        for index, tag in enumerate(self.page.tags):
            if start <= tag.start < end and (inner := self.match_at(index)):
                found.append((tag.start, inner.cursor, tag.name))
                start = inner.cursor
        return tuple(found)

    def sequence(self, nodes, state, place):
        if not nodes:
            yield state
            return
        node, rest = nodes[0], nodes[1:]
        here = replace(place, following=leading(rest, place.following))
        if isinstance(node, Text):
            states = [replace(state, text=state.text.then(pattern(node)) if state.text else pattern(node))]
        elif isinstance(node, Element):
            states = (landed for _, landed in self.seek(node, state, here))
        else:
            states = getattr(self, node.kind)(node, state, here)
        for each in states:
            yield from self.sequence(rest, each, replace(place, cell=cell_after(node, place.cell)))

    def to_the_end(self, nodes, state, place, before=None):
        for each in self.sequence(nodes, state, place):
            if before is not None and each.landed == before.landed:
                continue
            if each.text and (each.text.chains or not each.text.fits_anything):
                end = self.page.end_of_text(
                    each.cursor, self.limit(None, each.cursor, place), self.is_mentioned
                )
                each = self.read(each, end, place.holes)
            if each:
                yield replace(each, text=None)

    def optional(self, group, state, place):
        for nodes in group.alternatives:
            yield from self.to_the_end(nodes, state, place, state)
        yield state

    def anywhere(self, group, state, place):
        inside, start = Place(place.start, place.end, place.holes), State(place.start)
        plainer = filter(None, map(without_tbody, group.alternatives))
        for nodes in (*group.alternatives, *plainer):
            if found := self.innermost(nodes, start, inside):
                layout = state.spans_layout or found.spans_layout
                yield replace(
                    state,
                    values=state.values + found.values,
                    landed=(*state.landed, None),
                    spans_layout=layout,
                )
                return
        yield state

    def innermost(self, nodes, start, place):
        found = next(self.to_the_end(nodes, start, place, start), None)
        label = isinstance(nodes[0], Element) and literal_text(nodes[0])
        if found and label and not label.chains:
            tag = next(tag for tag in self.page.tags if tag.start == found.landed[0])
            inner = self.innermost(nodes, State(tag.end), place)
            if inner and inner.landed[0] < self.page.end(tag, place.end)[0]:
                return inner
        return found

    def repeat(self, group, state, place, rounds=()):
        shape = shape_of(group.alternatives)
        stops = place.fences + tuple((element, False) for element in place.following)
        fences = stops + tuple((first_required(nodes), True) for nodes in group.alternatives)
        ways = []
        for written in group.alternatives:
            at = written.index(first_required(written))
            nodes = (written[at], *filter(is_anywhere, written[:at]), *written[at + 1 :])
            cell = place.cell if at == len(written) - 1 and nodes[0].name == "dd" else None
            found = self.seek(nodes[0], replace(state, values=()), replace(place, fences=stops, cell=cell))
            ways += [(start, nodes, first) for start, first in found]
        for _, nodes, first in sorted(ways, key=lambda way: way[0]):
            # Text before the first round belongs to the record, not to the round.
            own = len(state.text.chains) if state.text else 0
            values = state.values + first.values[:own]
            inside = replace(place, fences=fences, following=(), cell=cell_after(nodes[0], None))
            for done in self.to_the_end(nodes[1:], replace(first, values=first.values[own:]), inside):
                more = (*rounds, gather(done.values, shape))
                yield from self.repeat(group, replace(done, values=values), place, more)
        if group.field:
            lists = [(group.field, list(rounds))]
        else:
            lists = []
            for name in shape:
                kept = [each[name] for each in rounds if len(shape) > 1 or each[name] not in (None, [])]
                lists.append((name, kept))
        yield replace(state, values=(*state.values, *lists))

    def seek(self, element, state, place):
        tags = self.page.between(state.cursor, self.limit(element, state.cursor, place))
        if place.cell and is_plain_cell(element):
            tags = self.next_cell(element.name, tags)
        elif stays_in_row(element):
            row, start = [], state.cursor
            while (cell := self.next_cell(element.name, self.page.between(start))) and self.page.end(cell[0]):
                row, start = [*row, *cell], self.page.end(cell[0])[1]
            tags = [tag for tag in tags if tag.start < start] if row else tags
        for tag in self.outside(tags, place.holes):
            if landed := self.land(element, tag, state, place):
                yield tag.start, landed

    def next_cell(self, name, tags):
        after = 0
        for tag in tags:
            is_cell = tag.name in ("td", "th", "dt", "dd")
            if tag.start < after or tag.name not in row_names(name) or (tag.closing and is_cell):
                continue
            if tag.name == name:
                return [tag]
            if tag.closing or tag.name not in ("td", "th", "table", "dd") or not (end := self.page.end(tag)):
                break
            after = end[1]
        return []

    def outside(self, tags, holes):
        return [tag for tag in tags if not any(start <= tag.start < end for start, end, _ in holes)]

    def limit(self, element, cursor, place):
        limits = [place.end]
        for first, is_record in place.fences:
            tags = self.outside(self.page.between(cursor, place.end), place.holes)
            if fence := next((tag for tag in tags if self.is_fence(first, tag, place)), None):
                limits.append(fence.end if element and may_land(element, first, is_record) else fence.start)
                limits += self.holders(cursor, fence.start) if is_record else []
        return min(limits)

    def holders(self, start, place):
        for tag in self.page.between(start, place):
            if tag.start >= start and tag.name in ("li", "tr", "article") and not tag.closing:
                end = self.page.end(tag)
                if end is None or end[0] > place:
                    return [tag.start]
                start = end[1]
        return []

    def is_fence(self, element, tag, place):
        if self.attribute_values(element, tag) is None:
            return False
        text, end = literal_text(element), self.page.end(tag, place.end)
        return not text or bool(end and self.read(State(tag.end, text), end[0], place.holes))

    def is_mentioned(self, tag):
        elements = (node for nodes in self.alternatives for node in walk(nodes) if isinstance(node, Element))
        return any(self.attribute_values(element, tag) is not None for element in elements)

    def attribute_values(self, element, tag):
        if (tag.name, tag.closing) != (element.name, element.closing):
            return None
        values = ()
        for attribute in element.attributes:
            value, wanted = tag.attributes.get(attribute.name), pattern(attribute)
            if value is None or (attribute.is_plain and not set(attribute.words) <= set(value.split())):
                return None
            if not attribute.is_plain:
                if not wanted.fits(collapse(value)):
                    return None
                values += self.captured(wanted, Verbatim(value))
        return values

    def land(self, element, tag, state, place):
        values = self.attribute_values(element, tag)
        state = values is not None and self.read(state, tag.start, place.holes)
        if not state:
            return None
        state = replace(
            state, cursor=tag.end, values=state.values + values, landed=(*state.landed, tag.start)
        )
        if element.content is None:
            return state
        if not (end := self.page.end(tag, place.end)):
            return None
        holes = self.holes(tag.end, end[0]) if place.outermost else place.holes
        inside = Place(tag.end, end[0], holes, cell="tr" if tag.name == "tr" else None)
        for each in self.sequence(element.content, state, inside):
            if each := self.read(each, end[0], holes):
                return replace(each, cursor=max([end[1], *(hole[1] for hole in holes if place.outermost)]))
        return None

    def read(self, state, end, holes):
        if state.text is None:
            return replace(state, cursor=end)
        markup, start, layout = "", state.cursor, False
        for first, last, name in holes:
            if first < end and last > start:
                markup += self.page.text[start:first] + ("" if name in INLINE else " ")
                start, layout = last, layout or name in ("table", "tr", "td")
        markup += self.page.text[start:end]
        if state.text.holder:
            source = Verbatim(markup if state.text.holder in ("script", "style") else decode_entities(markup))
        else:
            source = Fragment(markup)
        if not state.text.fits(source.text()):
            return None
        layout = state.spans_layout or (layout and bool(state.text.chains))
        return State(end, None, state.values + self.captured(state.text, source), state.landed, layout)
