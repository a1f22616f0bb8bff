"""Puts a record's fields in ``<optional>`` groups, so that a row that lacks one is still a record."""

from collections.abc import Mapping, Sequence

from scrapy_templates.learning.candidates.pieces import Piece, nodes_at, nodes_of
from scrapy_templates.learning.lists.proposals import CELLS
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Gap, own_captures, walk

# A pair with all that it holds, a landmark or a text.
Unit = list[Piece]
# Units that stand or fall together: a value, what leads to it, and what ends it.
Segment = list[Unit]


def fields_in(pieces: Sequence[Piece]) -> list[str]:
    fields = []
    for piece in pieces:
        for parts in [piece.parts, *(parts for _, parts in piece.attributes)]:
            fields += [part.chain.field for part in parts if isinstance(part, Gap) and part.chain]
        fields += [each.chain.field for node in walk(piece.finished) for each in own_captures(node)]
    return fields


def units_of(pieces: Sequence[Piece]) -> list[Unit]:
    closed = {piece.node for piece in pieces if piece.node and not piece.opens}
    units: list[Unit] = []
    open_pair: Node | None = None
    for piece in pieces:
        if open_pair:
            units[-1].append(piece)
            open_pair = None if piece.node is open_pair else open_pair
        else:
            units.append([piece])
            open_pair = piece.node if piece.opens and piece.node in closed else None
    return units


class GroupWriter:
    """Puts each field but the key in an ``<optional>``, with the tags that only it needs."""

    def __init__(self, key: str | None, needs_cells: bool, owners: Mapping[object, set[str]]) -> None:
        """``owners`` has, for the place of each piece, the fields whose rules need it."""
        self._key, self._needs_cells, self._owners = key, needs_cells, owners

    def grouped(
        self, units: list[Unit], first_is_required: bool = False, is_in_optional: bool = False
    ) -> list[Piece]:
        """``is_in_optional`` says that the pair around these is optional, and holds no other value."""
        segments = self._segments(units)
        pieces: list[Piece] = []
        for rank, segment in enumerate(segments):
            flat = [piece for unit in segment for piece in unit]
            has_key = self._key in fields_in(flat)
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

    def _written(self, segment: Segment, is_in_optional: bool) -> list[Piece]:
        pieces = []
        for unit in segment:
            if len(unit) > 2 and fields_in(unit[1:]):
                is_only_for_content = is_in_optional and not unit[0].captures
                pieces += [
                    unit[0],
                    *self.grouped(units_of(unit[1:-1]), is_in_optional=is_only_for_content),
                    unit[-1],
                ]
            else:
                pieces += unit
        return pieces

    def _segments(self, units: list[Unit]) -> list[Segment]:
        segments: list[Segment] = []
        captured: set[str] = set()
        for unit in units:
            first, fields = unit[0], set(fields_in(unit))
            owners = self._owners.get(first.place, set())
            is_ending = not fields and bool(owners & captured) and owners <= captured
            is_text = not first.opens and not first.finished
            if not segments or (captured and not is_ending and not is_text):
                segments.append([])
                captured = set()
            segments[-1].append(unit)
            captured |= fields
        return segments

    def _are_plain_cells(self, segment: Segment) -> bool:
        """Whether they are cells that every row has, and that fit whatever they hold."""
        if not self._needs_cells:
            return False
        for unit in segment:
            if not (_is_counted_cell(unit) or [name for name, _ in unit[0].attributes] == ["under"]):
                return False
            text, after = unit[1], units_of(unit[2:-1])
            is_whole_text = len(text.parts) == 1 and text.captures
            if text.parts and not (
                is_whole_text and all(each[0].finished or fields_in(each) for each in after)
            ):
                return False
        return True


def _is_counted_cell(unit: Unit) -> bool:
    first = unit[0]
    return len(unit) > 1 and first.node is not None and first.node.name in CELLS and not first.attributes
