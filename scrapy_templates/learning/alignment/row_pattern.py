"""Writes the pattern for one record of a list: a card, a table's row or a run of siblings."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.alignment.choosing import choose_fields
from scrapy_templates.learning.alignment.elements import core_of, is_one_line, is_prose, loose_size
from scrapy_templates.learning.alignment.fields import Field, Place, named, with_link_text
from scrapy_templates.learning.alignment.naming import Names
from scrapy_templates.learning.alignment.regions import Regions
from scrapy_templates.learning.alignment.row_finding import Row, kind_of
from scrapy_templates.learning.alignment.tables import Headings
from scrapy_templates.learning.alignment.tags import Tag, bare_tag, shared_tags
from scrapy_templates.learning.page.spellings import is_mostly_digits
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.markup.names import VOID
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Element, Gap, Nodes, captures_something


@dataclass
class Inside:
    """What a template takes from an element: captures in its own tag, and what stands in it."""

    content: list[build.Piece] = field(default_factory=list)
    captures: dict[str, Gap] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.content or self.captures)

    def in_tag(self, tag: Tag) -> Element:
        if tag.name in VOID:
            return tag.landmark(self.captures)
        return tag.pair(*self.content, captures=self.captures)


@dataclass
class RowPattern:
    """A record's pattern, but for the tag that starts it, which depends on what else the page has."""

    rows: list[Row]
    first: Inside
    # What follows the first element, in a run of siblings.
    rest: Sequence[build.Piece] = ()
    # Its cells are named by their headings, so it fits no other table.
    is_by_heading: bool = False

    def starting_with(self, tag: Tag) -> Nodes:
        return build.sequence(self.first.in_tag(tag), *self.rest)


def row_patterns(rows: list[Row], most_fields: int) -> Iterator[RowPattern]:
    """The ways to write a record, the most lenient first. There is none if the rows do not differ."""
    elements = [row.start for row in spread(rows)]
    if any(len(row.nodes) > 1 or row.last > row.start.last for row in rows):
        patterns = [_Writer(most_fields).for_runs(rows)]
    elif elements[0].name == "tr":
        patterns = [_Writer(most_fields).for_table(rows)]
    else:
        patterns = [RowPattern(rows, _Writer(most_fields).inside(elements, has_key=True))]
        if not shared_tags(elements)[0].is_named and _have_same_children(elements):
            patterns.append(RowPattern(rows, _Writer(most_fields).skeleton(elements)))
    for pattern in patterns:
        if captures_something(pattern.starting_with(bare_tag(elements[0]))):
            yield pattern


def spread(rows: list[Row]) -> list[Row]:
    """As many rows as are compared, from all parts of the list."""
    count = min(len(rows), tuning.MOST_ROWS)
    return [rows[rank * len(rows) // count] for rank in range(count)]


class _Writer:
    """Writes the parts of one record, whose fields must all have different names."""

    def __init__(self, most_fields: int) -> None:
        self._most_fields = most_fields
        self._names = Names()

    def inside(self, nodes: list[Node], heading: str = "", has_key: bool = False) -> Inside:
        """The fields of like elements. With ``has_key``, one of them is required, to keep adverts out."""
        inside, known = Inside(), []
        texts = Field({n: [Place.of(node)] for n, node in enumerate(nodes) if node.size}, [], label=heading)
        is_one_value = bool(texts.places) and 2 * sum(map(_is_one_value, nodes)) > len(nodes)
        if texts.places and (heading or (is_one_value and texts.varies)):
            inside.content.append(build.capture(self._names.of(texts)))
            known.append(texts.values)
        inside.captures = self._own_link(nodes)
        known += [
            {n: (Place.of(node, name).value,) for n, node in enumerate(nodes)} for name in inside.captures
        ]
        if len(nodes) > 1 and any(node.children for node in nodes):
            fields = choose_fields(Regions(nodes), self._most_fields, known)
            if inside.content and is_one_value:
                fields = [each for each in fields if each.place.attribute or each.doubt <= tuning.NAMED]
            key = _key_of(fields, len(nodes)) if has_key and not inside.content else None
            inside.content += self._pieces(fields, key, heading)
        return inside

    def _own_link(self, nodes: list[Node]) -> dict[str, Gap]:
        """The capture of the elements' own address, if they are links or images."""
        attribute = "src" if nodes[0].name == "img" else "href"
        places = {
            n: [Place.of(node, attribute)] for n, node in enumerate(nodes) if node.attributes.get(attribute)
        }
        if len(places) == len(nodes) and (link := Field(places, [])).varies:
            return {attribute: build.capture(self._names.of(link))}
        return {}

    def _pieces(self, fields: list[Field], key: Field | None, heading: str) -> list[build.Piece]:
        """Each field in an ``<anywhere>``, but for the key. A link and its text share one piece."""
        names = {id(each): self._names.of(each, heading) for each in fields}
        link_texts = {id(link): text for link in fields for text in fields if _is_text_of(text, link)}
        pieces: list[build.Piece] = []
        for each in fields:
            if any(each is text for text in link_texts.values()):
                continue
            rules, text = each.rules, link_texts.get(id(each))
            if text:
                rules = [with_link_text(rule, names[id(text)]) for rule in rules]
            rules = [named(rule, names[id(each)]) for rule in rules]
            is_key = key is not None and (key is each or key is text) and len(rules) == 1
            pieces += rules[0] if is_key else [build.group("anywhere", *rules)]
        return pieces

    def skeleton(self, nodes: list[Node]) -> Inside:
        """All the children of like elements, in order. This tells a nameless record from its parts."""
        if not _have_same_children(nodes) or all(
            is_one_line(core_of(node)) and len(node.texts(2)) < 2 for node in nodes
        ):
            return self.inside(nodes, has_key=True)
        return Inside(self._children_in_order(nodes, self.skeleton), self._own_link(nodes))

    def for_table(self, rows: list[Row]) -> RowPattern:
        headings = Headings()
        data = [row for row in rows if headings.is_data(row.start)]
        if len(data) > 1 and headings.has_headings(data[0].start):
            cells = self._cells_under_headings(spread(data), headings)
            if cells:
                return RowPattern(data, Inside(cells), is_by_heading=True)
        width = Counter(len(row.start.children) for row in rows).most_common(1)[0][0]
        full = [row.start for row in spread(rows) if len(row.start.children) == width]
        if width == 1 or len(full) < tuning.ALIKE_SHARE * len(spread(rows)):
            return RowPattern(rows, self.inside([row.start for row in spread(rows)], has_key=True))
        return RowPattern(rows, Inside(self._children_in_order(full, self.inside)))

    def _cells_under_headings(self, rows: list[Row], headings: Headings) -> list[build.Piece]:
        columns: dict[str, list[Node]] = {}
        for row in rows:
            for heading, cell in headings.cells_of(row.start).items():
                columns.setdefault(heading, []).append(cell)
        pieces: list[build.Piece] = []
        for heading, cells in columns.items():
            if inside := self.inside(cells, heading):
                cell_pattern = build.pair("td", *inside.content, attributes={"under": heading})
                pieces.append(cell_pattern if len(cells) == len(rows) else build.optional(cell_pattern))
        return pieces

    def _children_in_order(self, rows: list[Node], read: Callable[[list[Node]], Inside]) -> list[build.Piece]:
        """The children by their own names if each has one, and otherwise all, up to the last with a field."""
        columns = [list(cells) for cells in zip(*(row.children for row in rows), strict=True)]
        columns = [cells for cells in columns if cells[0].has_end or cells[0].name == "img"]
        tags = [shared_tags(cells) for cells in columns]
        insides = [read(cells) for cells in columns]
        counts = Counter(tag for each in tags for tag in each)
        used = [(each[0], inside) for each, inside in zip(tags, insides, strict=True) if inside]
        if all(tag.is_named and counts[tag] == 1 for tag, _ in used):
            return [inside.in_tag(tag) for tag, inside in used]
        while insides and not insides[-1]:
            insides.pop()
        return [inside.in_tag(each[-1]) for each, inside in zip(tags, insides, strict=False)]

    def for_runs(self, rows: list[Row]) -> RowPattern:
        """The siblings in their order. The first one fences a record off from the next."""
        shown = spread(rows)
        first, *others = _slots(shown)
        pattern = RowPattern(rows, self._inside_slot(first.nodes))
        rest = self._loose_text(first, len(shown))
        for slot in others:
            tag = shared_tags(slot.nodes)[0]
            inside = self._inside_slot(slot.nodes)
            element = inside.in_tag(tag)
            ends_a_text = bool(rest) and isinstance(rest[-1], Gap)
            text = self._loose_text(slot, len(shown))
            if text and len(slot.nodes) == len(shown):
                rest += [element, *text]
            elif inside or text or ends_a_text:
                rest.append(build.optional(element, *text))
        return replace(pattern, rest=rest)

    def _inside_slot(self, nodes: list[Node]) -> Inside:
        if nodes[0].name == "tr" and len({len(node.children) for node in nodes}) == 1:
            return Inside(self._children_in_order(nodes, self.inside))
        return self.inside(nodes)

    def _loose_text(self, slot: "_Slot", row_count: int) -> list[build.Piece]:
        texts = [text for text in slot.texts_after if any(map(str.isalnum, text))]
        if len(set(texts)) > 1 and len(texts) >= tuning.LEAST_COVERAGE * row_count:
            return [build.capture(self._names.first_free(["text"]))]
        return []


@dataclass
class _Slot:
    """The siblings that have the same part in each run, with the loose text that follows each."""

    nodes: list[Node] = field(default_factory=list)
    texts_after: list[str] = field(default_factory=list)


def _slots(rows: list[Row]) -> list[_Slot]:
    """The slots that several runs fill, in their order."""
    slots: dict[object, _Slot] = {}
    order: list[object] = []
    for row in rows:
        seen: Counter[object] = Counter()
        place = 0
        ends = [*(node.first for node in row.nodes[1:]), row.last]
        for node, end in zip(row.nodes, ends, strict=True):
            seen[kind_of(node)] += 1
            key = (kind_of(node), seen[kind_of(node)]) if place else "first"
            if key not in slots:
                slots[key] = _Slot()
                order.insert(place, key)
            place = order.index(key) + 1
            slots[key].nodes.append(node)
            slots[key].texts_after.append(node.tree.letters[node.last : end])
    return [slots[key] for key in order if len(slots[key].nodes) > 1]


def _have_same_children(nodes: list[Node]) -> bool:
    """Whether the elements have children of the same names in the same order, and no text outside them."""
    names = {tuple(child.name for child in node.children) for node in nodes}
    return len(names) == 1 and bool(nodes[0].children) and not any(map(loose_size, nodes))


def _is_one_value(node: Node) -> bool:
    """Whether an element's text reads as one value, and not as several that each have an element."""
    core = core_of(node)
    if not node.size or is_prose(core):
        return True
    return bool(loose_size(core)) and is_one_line(core) and ":" not in node.texts(1)[0][-1:]


def _key_of(fields: list[Field], row_count: int) -> Field | None:
    """The field that every record has: its heading, or else a link's text. It may well lack any other."""
    complete = [each for each in fields if len(each.places) == row_count and not each.is_list]
    headlines = [each for each in complete if each.is_headline]
    link_texts = [text for text in complete for link in complete if _is_text_of(text, link)]
    # A link around a price is a button, which a sold-out product lacks.
    names = [each for each in link_texts if not is_mostly_digits(each.place.value)]
    return next(iter([*headlines, *names]), None)


def _is_text_of(text: Field, link: Field) -> bool:
    """Whether one field is the whole text, in every row, of the link whose address the other is."""
    if link.place.attribute != "href" or text.place.attribute or text.is_list:
        return False
    if text.places.keys() != link.places.keys():
        return False
    return all(
        Place.of(places[0].node).identity == text.places[number][0].identity
        for number, places in link.places.items()
    )
