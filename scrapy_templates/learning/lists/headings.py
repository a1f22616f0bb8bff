"""Fields that stand outside the rows: a heading above each group of them, or a value of the whole page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from scrapy_templates.learning.candidates.pieces import Piece, element, merged, nodes_of
from scrapy_templates.learning.candidates.proposing import propose
from scrapy_templates.learning.candidates.rule import Rule
from scrapy_templates.learning.candidates.tags import tags_of
from scrapy_templates.learning.lists.kinship import are_kin, stands_as
from scrapy_templates.learning.lists.lesson import Lesson
from scrapy_templates.learning.lists.roster import Roster
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node, common_ancestor
from scrapy_templates.learning.scoring.ranking import choose
from scrapy_templates.learning.scoring.samples import Sample, Stretch
from scrapy_templates.markup.names import HEADINGS
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Group, Nodes

_MOST_RULES = 4
_EFFORT_OF_HEADING, _EFFORT_OF_PAGE_FIELD = 24, 40
# Of two ways that are as good, the one with no element around the group is the shorter.
_DOUBT_OF_GROUP = 0.1


@dataclass
class Heading:
    """One way to write what stands above each group. ``outermost`` is the first element that it names."""

    pieces: Sequence[Piece]
    doubt: float
    outermost: Node
    # Whether that element is around the group's rows too.
    encloses_rows: bool = False

    def above(self, *records: Nodes) -> Nodes:
        rounds = build.group("each", *records)
        if not self.encloses_rows:
            return (*nodes_of(self.pieces), rounds)
        first, *inside, _ = self.pieces
        return (
            build.pair(self.outermost.name, *nodes_of(inside), rounds, attributes=dict(first.attributes)),
        )


@dataclass
class Outside:
    """How the fields outside the rows can be read."""

    # An <anywhere> for each value that all of a page's records share.
    page_fields: list[Group] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    # For each shown row, the values of its headings.
    values: dict[Row, dict[str, Any]] = field(default_factory=dict)


def fields_outside(lesson: Lesson, roster: Roster) -> Outside:
    outside = Outside()
    above: dict[Row, dict[str, Spot]] = {}
    for name in lesson.layout.outside:
        spots = {
            row: spot for row in lesson.rows if (spot := _spot_above(row, lesson.spots[row].get(name, [])))
        }
        if spots and _heads_a_group(spots, roster):
            for row, spot in spots.items():
                above.setdefault(row, {})[name] = spot
                outside.values.setdefault(row, {})[name] = lesson.values[row][name]
        elif group := _page_field(name, lesson):
            outside.page_fields.append(group)
    if above:
        row = max(above, key=lambda row: len(above[row]))
        outside.headings += _headings_of(row, above[row], lesson.values[row])
    return outside


def _spot_above(row: Row, spots_of_members: Sequence[Sequence[Spot]]) -> Spot | None:
    """The place nearest above a row, with a whole text before a part of one."""

    def nearness(spot: Spot) -> tuple[int, ...]:
        return spot.is_whole, not spot.attribute, common_ancestor(spot.node, row.first).depth, spot.node.start

    spots = spots_of_members[0] if len(spots_of_members) == 1 else []
    return max((spot for spot in spots if spot.node.start < row.start), key=nearness, default=None)


def _heads_a_group(spots: Mapping[Row, Spot], roster: Roster) -> bool:
    """Whether the list has several such headings, or is likely to have on another page."""
    row, spot = next(iter(spots.items()))
    if len({each.node for each in spots.values() if each.node.tree is row.tree}) > 1:
        return True
    top = _top(spot.node, row)
    for tree, rows in roster.rows.items():
        starts = [each.start for each in rows]
        for node in tree.nodes if rows else ():
            is_between = starts[0] < node.start < starts[-1]
            if is_between and stands_as(node, top) and are_kin(node, top) and node.start not in starts:
                return True
    return top.name in HEADINGS - {"h1"} and row.first.depth - top.depth < 2


def _top(node: Node, row: Row) -> Node:
    """The outermost element around a heading that does not hold the row."""
    while node.parent and not node.parent.holds(row.first):
        node = node.parent
    return node


def _headings_of(row: Row, spots: Mapping[str, Spot], values: Mapping[str, Any]) -> Iterator[Heading]:
    """The ways to write the headings above one row, alone and in the element that holds the group."""
    ranked = [rules for name, spot in spots.items() if (rules := _rules(name, spot, values[name], row))]
    group = common_ancestor(row.first, *(spot.node for spot in spots.values()))
    for rank in range(max(map(len, ranked), default=0)):
        rules = [each[min(rank, len(each) - 1)] for each in ranked]
        pieces = merged(piece for rule in rules for piece in rule.pieces)
        doubt = max(rule.doubt for rule in rules)
        yield Heading(pieces, doubt, pieces[0].node or group)
        if group.name and group.has_end and group.name != "body" and pieces[0].node is not group:
            for tag in tags_of(group, most=1):
                first, last = element(group, tag.attributes)
                yield Heading([first, *pieces, last], min(doubt, tag.doubt) + _DOUBT_OF_GROUP, group, True)


def _rules(name: str, spot: Spot, value: Any, row: Row) -> list[Rule]:
    sample = Sample(Stretch.of(_top(spot.node, row)), value, [[spot]])
    rules = []
    for proposal in propose(name, [sample], _EFFORT_OF_HEADING):
        rule = proposal[0]
        # In a stretch that is only the heading, any tag would pass for the only one of its name.
        if rule.anchor == "by_only_such_tag" and rule.node.name not in HEADINGS:
            rule = replace(rule, anchor="by_bare_tag")
        rules.append(rule)
    return sorted(rules, key=lambda rule: rule.doubt)[:_MOST_RULES]


def _page_field(name: str, lesson: Lesson) -> Group | None:
    samples = {}
    for row, values in lesson.values.items():
        if name in values and row.tree not in samples:
            samples[row.tree] = Sample(Stretch.of(row.tree.root), values[name], lesson.spots[row][name])
    choice = choose(name, list(samples.values()), effort=_EFFORT_OF_PAGE_FIELD)
    return build.group("anywhere", *choice.alternatives) if choice and max(choice.scores) == 1 else None
