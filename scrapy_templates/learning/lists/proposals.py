"""The rules that could read a field in a row: those for any stretch of a page, and those for a column."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from scrapy_templates.learning.candidates.captures import rules_at
from scrapy_templates.learning.candidates.columns import Columns
from scrapy_templates.learning.candidates.pieces import (
    Attributes,
    Piece,
    closing,
    element,
    has_capture,
    opening,
)
from scrapy_templates.learning.candidates.proposing import Proposal, best_rule, propose
from scrapy_templates.learning.candidates.rule import Rule, surest
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.lists.variants import by_neighbours, varied, with_optional_ending
from scrapy_templates.learning.lists.wording import Wording
from scrapy_templates.learning.page.names import classes
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.learning.scoring.samples import Sample, Stretch
from scrapy_templates.learning.scoring.weights import WEIGHTS
from scrapy_templates.markup.names import HEADINGS

CELLS = ("td", "th")
_EFFORT_IN_ROW, _EFFORT_IN_CELL = 40, 24
_MOST_COLUMNS = 3
_MOST_SPOTS = 8
_MOST_RULES_IN_CELL = 80


def propose_in_rows(
    field: str, rows: Sequence[Row], samples: Sequence[Sample], columns: Columns, wording: Wording
) -> list[Proposal]:
    """``samples`` has one entry for each of the rows. Those that most rows suggest come first."""
    proposals = list(_in_columns(field, rows, samples, columns, wording))
    has_heading = any(best_rule(each).anchor == "in_column_by_heading" for each in proposals)
    proposals += _propose(field, rows, samples, wording, _EFFORT_IN_ROW)
    for proposal in list(proposals):
        proposals += varied(proposal, lambda index, rule: with_optional_ending(rule, rows[index]))
    weighed = []
    for proposal in filter(None, proposals):
        weighed.append({index: _weighed(rule, rows[index], has_heading) for index, rule in proposal.items()})
    return sorted(weighed, key=lambda proposal: (-len(proposal), wording.promise(best_rule(proposal))))


def _propose(
    field: str, rows: Sequence[Row], samples: Sequence[Sample], wording: Wording, effort: int
) -> list[Proposal]:
    """The proposals that keep to their rows, and spell out no words that are one record's own."""
    vetted = []
    for row, sample in zip(rows, samples, strict=True):
        if sample.values and not isinstance(sample.value, list):
            rules: list[Rule] = []
            # No template can name some tags, such as one with a "$" in its name.
            with suppress(ValueError):
                for spot in sample.spots[0][:_MOST_SPOTS]:
                    rules += (rule for rule in rules_at(spot, field, sample.value) if _is_inside(rule, row))
            sample = replace(sample, known_rules=[*filter(wording.is_vouched_for, rules)] or rules)
        vetted.append(sample)
    proposals = []
    for proposal in propose(field, vetted, effort):
        proposals.append({index: rule for index, rule in proposal.items() if _is_inside(rule, rows[index])})
    for proposal in list(proposals):
        proposals += varied(proposal, lambda index, rule: by_neighbours(rule, rows[index]))
    return [proposal for proposal in proposals if proposal]


def _is_inside(rule: Rule, row: Row) -> bool:
    """Whether a rule keeps to its row, and leaves the choice of the row's own tag to a later stage."""
    first = rule.pieces[0]
    if not all(piece.node is None or row.has(piece.node) or not piece.opens for piece in rule.pieces):
        return False
    if row.is_run or first.node is not row.first:
        return True
    return all(has_capture(parts) for _, parts in first.attributes)


def _weighed(rule: Rule, row: Row, has_heading: bool) -> Rule:
    first, second = rule.pieces[0], rule.pieces[1:2]
    if first.node is row.first and (first.captures or any(piece.parts for piece in second)):
        rule = replace(rule, anchor=surest(rule.anchor, "by_only_such_tag"))
    if has_heading and rule.anchor != "in_column_by_heading":
        rule = rule.with_traits(("column_not_by_heading", 1))
    return rule.with_traits(
        ("row_label_is_apart", "label_is_apart" in rule.features or "label_is_for_more" in rule.features),
        ("row_label_is_plain", rule.anchor == "after_plain_label"),
        ("row_label_is_value", _has_value_for_label(rule)),
        ("row_ignores_class", _ignores_class(rule)),
        ("row_inside_link", _is_inside_link(rule)),
        ("row_lone_paragraph", _is_lone_paragraph(rule)),
    )


def _has_value_for_label(rule: Rule) -> bool:
    """Whether it spells out a date, a count or a link's text, which the rows may share only by chance."""
    for piece, text in pairwise(rule.pieces):
        if piece.opens and piece.node and text.parts and not has_capture(text.parts) and not piece.captures:
            words = str(text.parts[0])
            is_value = piece.node.name in ("time", "a") or any(map(str.isdigit, words))
            if is_value and not words.rstrip().endswith(":"):
                return True
    return False


def _whole_element(rule: Rule) -> Node | None:
    """The element whose text the rule starts to capture at its tag, if there is one."""
    for piece, text in pairwise(rule.pieces):
        if piece.opens and has_capture(text.parts):
            return piece.node
    return None


def _ignores_class(rule: Rule) -> bool:
    """Whether it takes any ``span`` or ``div``, even one that the site adds, though its own has a class."""
    node = _whole_element(rule)
    if node is None or node.name not in ("span", "div") or not classes(node):
        return False
    return rule.anchor == "by_only_such_tag" and not any(piece.attributes for piece in rule.pieces)


def _is_inside_link(rule: Rule) -> bool:
    """Whether it reads a plain element that is all of a link. The link alone says the same."""
    node = _whole_element(rule)
    if node is None or node.attributes or node.name in HEADINGS:
        return False
    return any(each.name == "a" and each.size == node.size for each in node.ancestors())


def _is_lone_paragraph(rule: Rule) -> bool:
    """Whether it reads a plain paragraph that is all of its parent's text. Other rows may have more."""
    node = _whole_element(rule)
    return bool(
        node and node.parent and node.name == "p" and not node.attributes and node.parent.size == node.size
    )


def _in_columns(
    field: str, rows: Sequence[Row], samples: Sequence[Sample], columns: Columns, wording: Wording
) -> Iterator[Proposal]:
    if rows[0].is_run or rows[0].first.name != "tr":
        return
    # For each column, by its place in the row, the cells that hold the value.
    holders: dict[int, dict[int, Node]] = {}
    for index, (row, sample) in enumerate(zip(rows, samples, strict=True)):
        for spot in sample.spots[0] if sample.spots else ():
            route = row.route_to(spot.node)
            if len(route) > 1 and route[1].name in CELLS and route[1].has_end:
                holders.setdefault(route[1].index, {})[index] = route[1]
    for cells in sorted(holders.values(), key=len, reverse=True)[:_MOST_COLUMNS]:
        narrowed = [_narrowed(sample, cells.get(index)) for index, sample in enumerate(samples)]
        by_key: dict[object, Proposal] = {}
        scopes = [Row((cells[index],)) if index in cells else row for index, row in enumerate(rows)]
        for proposal in _propose(field, scopes, narrowed, wording, _EFFORT_IN_CELL)[:_MOST_RULES_IN_CELL]:
            for index, rule in proposal.items():
                for placed in _in_cell(rule, cells[index], rows[index].first, columns):
                    by_key.setdefault(placed.key, {}).setdefault(index, placed)
        yield from by_key.values()


def _narrowed(sample: Sample, cell: Node | None) -> Sample:
    if cell is None:
        return Sample(sample.stretch, None)
    spots = [[spot for spot in spots if cell.holds(spot.node)] for spots in sample.spots]
    return replace(sample, stretch=Stretch.of(cell), known_spots=spots)


def _in_cell(rule: Rule, cell: Node, row: Node, columns: Columns) -> Iterator[Rule]:
    """A rule for what is inside a cell, with the cell told by its heading, and by its position."""
    captured = rule.pieces[0].attributes if rule.pieces[0].node is cell else ()
    content = [piece for piece in rule.pieces if piece.node is not cell]
    # The cell is the anchor. What is left of the rule's own is how well it tells the value within the cell.
    traits = [
        (name, amount) for name, amount in rule.traits if name not in ("wider_element", "wider_than_number")
    ]
    if any(piece.node for piece in content):
        traits.append(("doubt_within_cell", WEIGHTS[rule.anchor]))

    def placed(before: Sequence[Piece], attributes: Attributes, anchor: str) -> Rule:
        pieces = (
            opening(row),
            *before,
            opening(cell, attributes + captured),
            *content,
            closing(cell),
            closing(row),
        )
        return Rule(pieces, row, anchor, tuple(traits), value_span=rule.value_span)

    for heading in columns.headings_of(cell, row):
        yield placed((), (("under", heading),), "in_column_by_heading")
    earlier = [piece for each in cell.before if each.name in CELLS for piece in element(each)]
    yield placed(earlier, (), "in_column_by_position")
