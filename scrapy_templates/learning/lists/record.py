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
from scrapy_templates.learning.lists.optionals import GroupWriter, fields_in, units_of
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Gap, Nodes, Parts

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
        writer = GroupWriter(arrangement.key, arrangement.needs_cells, owners)
        if self.row.is_run:
            body = writer.grouped(units_of(pieces), first_is_required=True)
        elif self.row.first.has_end:
            body = [pieces[0], *writer.grouped(units_of(pieces[1:-1])), pieces[-1]]
        else:
            body = pieces
        for rule in apart:
            self._insert_apart(rule, body)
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

    def _insert_apart(self, rule: FieldRule, body: list[Piece]) -> None:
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
        for rank, unit in enumerate(units_of(inner)):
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
            found = [places[fields_in([piece])[0]] for piece in texts]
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


def _owners(rules: Sequence[FieldRule], index: int) -> dict[object, set[str]]:
    """For the place of each piece, the fields whose rules have it."""
    owners: dict[object, set[str]] = {}
    for rule in rules:
        for piece in rule.candidates[0].rules[index].pieces:
            owners.setdefault(piece.place, set()).add(rule.name)
    return owners
