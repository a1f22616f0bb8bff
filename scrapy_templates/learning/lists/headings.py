"""Fields that stand outside the rows: a heading above each group of them, or a value of the whole page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from scrapy_templates.learning.candidates.pieces import Piece, element, merged, nodes_at, nodes_of
from scrapy_templates.learning.candidates.proposing import propose
from scrapy_templates.learning.candidates.rule import Rule
from scrapy_templates.learning.candidates.tags import tags_of
from scrapy_templates.learning.lists.kinship import are_kin, stands_as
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
_EFFORT = 24


@dataclass
class Heading:
    """One way to write what stands above each group. ``group`` is an element around both."""

    pieces: list[Piece]
    doubt: float
    group: Node | None = None

    def above(self, record: Nodes) -> Nodes:
        rounds = nodes_at(self.pieces[-1].place.offset, build.each(*record))
        if self.group is None:
            return nodes_of([*self.pieces, rounds])
        return nodes_of([*self.pieces[:-1], rounds, self.pieces[-1]])


def spot_above(row: Row, spots: Sequence[Spot]) -> Spot | None:
    """The place nearest above a row, with a whole text before a part of one."""
    above = [spot for spot in spots if spot.node.tree is row.tree and spot.node.start < row.start]
    return max(
        above,
        key=lambda spot: (spot.is_whole, common_ancestor(spot.node, row.first).depth, spot.node.start),
        default=None,
    )


def heads_a_group(spots: Mapping[Row, Spot], roster: Roster) -> bool:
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


def headings_of(row: Row, samples: Mapping[str, tuple[Spot, object]]) -> Iterator[Heading]:
    """The ways to write the headings above one row. ``samples`` has each field's place and value."""
    ranked = [_rules(field, spot, value, row) for field, (spot, value) in samples.items()]
    if not all(ranked):
        return
    for rank in range(max(map(len, ranked))):
        rules = [each[min(rank, len(each) - 1)] for each in ranked]
        pieces = merged(piece for rule in rules for piece in rule.pieces)
        doubt = max(rule.doubt for rule in rules)
        yield Heading(pieces, doubt)
        group = common_ancestor(row.first, *(spot.node for spot, _ in samples.values()))
        if group.name and group.has_end and group.name != "body":
            for tag in tags_of(group, most=1):
                first, last = element(group, tag.attributes)
                yield Heading([first, *pieces, last], min(doubt, tag.doubt) + 0.1, group)


def _rules(field: str, spot: Spot, value: object, row: Row) -> list[Rule]:
    top = _top(spot.node, row)
    proposals = propose(field, [Sample(Stretch.of(top), value, [[spot]])], _EFFORT)
    # In a stretch that is only the heading, any tag would pass for the only one of its name.
    rules = [proposal[0] for proposal in proposals]
    rules = [
        replace(rule, anchor="by_bare_tag")
        if rule.anchor == "by_only_such_tag" and rule.node.name not in HEADINGS
        else rule
        for rule in rules
    ]
    return sorted(rules, key=lambda rule: rule.doubt)[:_MOST_RULES]


def page_field(field: str, values: Mapping[Row, object]) -> Group | None:
    """An ``<anywhere>`` for a value that all of a page's records share."""
    by_tree = {row.tree: value for row, value in reversed(list(values.items()))}
    choice = choose(
        field, [Sample(Stretch.of(tree.root), value) for tree, value in by_tree.items()], effort=40
    )
    return build.group("anywhere", *choice.alternatives) if choice and max(choice.scores) == 1 else None
