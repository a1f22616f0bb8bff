"""Writes the rules of a record's fields as one pattern, in the page's order and with each tag once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from scrapy_templates.learning.candidates.pieces import (
    SKIP,
    Attributes,
    Piece,
    closing,
    element,
    has_capture,
    merged,
    nodes_at,
    nodes_of,
    text_at,
)
from scrapy_templates.learning.lists.fields import FieldRule
from scrapy_templates.learning.lists.proposals import CELLS
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Gap, Nodes, Parts, own_captures, walk

_LONGEST_SEPARATOR = 15


@dataclass(frozen=True)
class Arrangement:
    """The choices that are left once each field has its rule."""

    # The field without which a row is no record.
    key: str | None = None
    # The fields that get an <anywhere> of their own, since they do not fit in line with the others.
    loose: frozenset[str] = frozenset()
    # Whether a row must have all the cells that hold fields.
    needs_cells: bool = True
    # For a run: whether to write the siblings that have its first tag's name, and whether even the last ones.
    counts_siblings: bool = False
    counts_to_the_end: bool = False


class RecordWriter:
    """Rules can share tags only if they come from one row. That is the row that suggested most of them."""

    def __init__(self, rules: Sequence[FieldRule]) -> None:
        self.rules = rules
        votes = Counter(index for rule in rules for index in rule.candidates[0].rules)
        self._index = votes.most_common(1)[0][0]
        self.row: Row = rules[0].shown.rows[self._index]
        self._places = {rule.name: self._place_of(rule) for rule in rules}

    def is_in_line(self, rule: FieldRule) -> bool:
        """Whether its tags can be merged with those of the others."""
        return len(rule.candidates) == 1 and self._index in rule.candidates[0].rules

    def write(self, arrangement: Arrangement, attributes: Attributes) -> Nodes:
        """The record, with these attributes in its first tag."""
        pieces = [*element(self.row.first, attributes)]
        in_line = [
            rule for rule in self.rules if self.is_in_line(rule) and rule.name not in arrangement.loose
        ]
        for rule in in_line:
            pieces += rule.candidates[0].rules[self._index].pieces
        pieces += _ends_of_links(pieces)
        if self.row.is_run:
            pieces += self._counted_siblings(arrangement, pieces)
        # Where two rules name one attribute, the one that captures it wins.
        pieces = merged(sorted(self._with_texts_joined(pieces, in_line), key=lambda piece: piece.captures))
        owners = _owners(in_line, self._index)
        apart = [rule for rule in self.rules if rule not in in_line]
        writer = _GroupWriter(arrangement, owners)
        if self.row.is_run:
            body = writer.grouped(_units(pieces), first_is_required=True)
        elif self.row.first.has_end:
            body = [pieces[0], *writer.grouped(_units(pieces[1:-1])), pieces[-1]]
        else:
            body = pieces
        for rule in apart:
            self._insert_apart(rule, body, arrangement)
        return nodes_of(body)

    def _place_of(self, rule: FieldRule) -> int:
        """Where the field is in the row, or where it would be."""
        if place := rule.read(self.row).place:
            return place.node.start
        own_row = rule.shown.rows[next(iter(rule.candidates[0].rules))]
        own = rule.read(own_row).place
        for other in self.rules:
            there, here = other.read(own_row).place, other.read(self.row).place
            if own and there and here and there.node.start > own.node.start:
                return here.node.start - 1
        return self.row.end

    def _insert_apart(self, rule: FieldRule, body: list[Piece], arrangement: Arrangement) -> None:
        """Add a group that holds one field alone, before the first part of the record that comes after it."""
        alternatives = []
        for candidate in rule.candidates:
            index, own = next(iter(candidate.rules.items()))
            row = rule.shown.rows[index]
            alternatives.append(
                nodes_of([piece for piece in own.pieces if row.is_run or piece.node is not row.first])
            )
        place = self._places[rule.name]
        is_column = all(each.rule.anchor == "in_column_by_heading" for each in rule.candidates)
        group = build.group("optional" if self.row.is_run or is_column else "anywhere", *alternatives)
        outer, inner = ([], body) if self.row.is_run else (body[:1], body[1:-1])
        at = len(outer)
        for rank, unit in enumerate(_units(inner)):
            starts_with_tag = unit[0].opens or unit[0].finished
            if starts_with_tag and unit[0].place.offset > place and (rank or outer):
                break
            at += len(unit)
        body.insert(at, nodes_at(place, group))

    def _counted_siblings(self, arrangement: Arrangement, pieces: Sequence[Piece]) -> Iterator[Piece]:
        """A record cannot pass a tag that could start the next one, unless it names that tag too."""
        if arrangement.counts_siblings:
            last = max(piece.place.offset for piece in pieces if piece.opens or piece.parts)
            for top in self.row.tops[1:]:
                if top.name == self.row.first.name and (top.start <= last or arrangement.counts_to_the_end):
                    yield from element(top)

    def _with_texts_joined(self, pieces: list[Piece], rules: Sequence[FieldRule]) -> list[Piece]:
        """Several values in one text share a pattern."""
        places = {rule.name: rule.read(self.row).place for rule in rules}
        by_place: dict[object, list[Piece]] = {}
        for piece in pieces:
            if has_capture(piece.parts):
                by_place.setdefault(piece.place, []).append(piece)
        for texts in by_place.values():
            found = [places[_fields_in([piece])[0]] for piece in texts]
            if len(texts) > 1 and found[0] and all(found):
                values = [place.text for place in found if place]
                joined = _joined([piece.parts for piece in texts], values, found[0].node.text)
                pieces = [
                    text_at(texts[0].place.offset, *joined),
                    *(each for each in pieces if each not in texts),
                ]
        return pieces


def _ends_of_links(pieces: Sequence[Piece]) -> list[Piece]:
    """The end tag of each link whose address is one field and whose whole text is another."""
    texts = [piece.node for piece, text in pairwise(pieces) if piece.node and has_capture(text.parts)]
    links = [piece.node for piece in pieces if piece.node and piece.captures and piece.node.has_end]
    return [
        closing(link) for link in links if any(link.holds(each) and link.size == each.size for each in texts)
    ]


def _joined(patterns: Sequence[Parts], values: Sequence[str], text: str) -> list[str | Gap]:
    """One pattern for several values of a text, from each one's own."""
    ordered = sorted(zip(values, patterns, strict=True), key=lambda each: text.find(each[0]))
    parts: list[str | Gap] = []
    after: Parts = ()
    reached = 0
    for rank, (value, pattern) in enumerate(ordered):
        at = next(index for index, part in enumerate(pattern) if has_capture((part,)))
        start = text.find(value, reached)
        between = text[reached:start]
        if not rank:
            parts += pattern[:at]
        elif 0 < len(between) <= _LONGEST_SEPARATOR and not any(map(str.isdigit, between)):
            parts.append(between)
        else:
            before = [part for part in pattern[:at] if isinstance(part, str)]
            parts += [*(part for part in after if isinstance(part, str)), SKIP, *before]
        parts.append(pattern[at])
        reached, after = start + len(value), pattern[at + 1 :]
    return [*parts, *after]


def _fields_in(pieces: Sequence[Piece]) -> list[str]:
    fields = []
    for piece in pieces:
        for parts in [piece.parts, *(parts for _, parts in piece.attributes)]:
            fields += [part.chain.field for part in parts if isinstance(part, Gap) and part.chain]
        fields += [each.chain.field for node in walk(piece.finished) for each in own_captures(node)]
    return fields


def _owners(rules: Sequence[FieldRule], index: int) -> dict[object, set[str]]:
    """For the place of each piece, the fields whose rules have it."""
    owners: dict[object, set[str]] = {}
    for rule in rules:
        for piece in rule.candidates[0].rules[index].pieces:
            owners.setdefault(piece.place, set()).add(rule.name)
    return owners


def _units(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """The pieces cut into pairs with all that they hold, landmarks and texts."""
    closed = {piece.node for piece in pieces if piece.node and not piece.opens}
    units: list[list[Piece]] = []
    open_pair: Node | None = None
    for piece in pieces:
        if open_pair:
            units[-1].append(piece)
            open_pair = None if piece.node is open_pair else open_pair
        else:
            units.append([piece])
            open_pair = piece.node if piece.opens and piece.node in closed else None
    return units


class _GroupWriter:
    """Puts each field but the key in an ``<optional>``, with the tags that only it needs."""

    def __init__(self, arrangement: Arrangement, owners: dict[object, set[str]]) -> None:
        self._arrangement, self._owners = arrangement, owners

    def grouped(
        self, units: list[list[Piece]], first_is_required: bool = False, is_in_optional: bool = False
    ) -> list[Piece]:
        """``is_in_optional`` says that the pair around these is optional, and holds no other value."""
        segments = self._segments(units)
        pieces: list[Piece] = []
        for rank, segment in enumerate(segments):
            flat = [piece for unit in segment for piece in unit]
            has_key = self._arrangement.key in _fields_in(flat)
            is_alone = is_in_optional and len(segments) == 1
            # A group cannot start with a text, and a repeat is optional as it is.
            cannot_be_optional = not flat[0].opens
            is_required = has_key or is_alone or cannot_be_optional or (first_is_required and not rank)
            if not is_required and self._are_plain_cells(segment):
                pieces += self._written(segment, is_in_optional=False)
            elif is_required:
                is_there_for_them = is_alone and not has_key
                pieces += self._written(segment, is_in_optional=is_there_for_them)
            else:
                alternatives = [nodes_of(self._written(segment, is_in_optional=True))]
                if all(map(_is_counted_cell, segment)) and rank + 1 < len(segments):
                    # The cell must be counted even where it does not fit, or the later ones would shift.
                    alternatives.append(nodes_of([each for unit in segment for each in (unit[0], unit[-1])]))
                pieces.append(nodes_at(flat[0].place.offset, build.group("optional", *alternatives)))
        return pieces

    def _written(self, segment: list[list[Piece]], is_in_optional: bool) -> list[Piece]:
        pieces = []
        for unit in segment:
            if len(unit) > 2 and _fields_in(unit[1:]):
                is_only_for_content = is_in_optional and not unit[0].captures
                pieces += [
                    unit[0],
                    *self.grouped(_units(unit[1:-1]), is_in_optional=is_only_for_content),
                    unit[-1],
                ]
            else:
                pieces += unit
        return pieces

    def _segments(self, units: list[list[Piece]]) -> list[list[list[Piece]]]:
        """The units in stretches that stand or fall together: a value, what leads to it, and what ends it."""
        segments: list[list[list[Piece]]] = []
        captured: set[str] = set()
        for unit in units:
            first, fields = unit[0], set(_fields_in(unit))
            owners = self._owners.get(first.place, set())
            is_ending = not fields and bool(owners & captured) and owners <= captured
            is_text = not first.opens and not first.finished
            if not segments or (captured and not is_ending and not is_text):
                segments.append([])
                captured = set()
            segments[-1].append(unit)
            captured |= fields
        return segments

    def _are_plain_cells(self, segment: list[list[Piece]]) -> bool:
        """Whether they are cells that every row has, and that fit whatever they hold."""
        if not self._arrangement.needs_cells:
            return False
        for unit in segment:
            if not (_is_counted_cell(unit) or [name for name, _ in unit[0].attributes] == ["under"]):
                return False
            first = unit[1]
            if first.parts and (
                len(first.parts) > 1
                or not first.captures
                or any(not each[0].opens or not _fields_in(each) for each in _units(unit[2:-1]))
            ):
                return False
        return True


def _is_counted_cell(unit: list[Piece]) -> bool:
    first = unit[0]
    return len(unit) > 1 and first.node is not None and first.node.name in CELLS and not first.attributes
