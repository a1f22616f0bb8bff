"""Whole templates for a list: an arrangement of the record, its first tag, and what encloses it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from statistics import fmean

from scrapy_templates.learning.candidates.tags import Tag
from scrapy_templates.learning.lists.arrangements import arrangements_of
from scrapy_templates.learning.lists.fields import FieldRule
from scrapy_templates.learning.lists.outer_tags import (
    Holder,
    fits,
    holders_of,
    is_vague,
    row_tags,
    without_rejected,
)
from scrapy_templates.learning.lists.record import Arrangement, RecordWriter
from scrapy_templates.learning.lists.roster import Roster
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.learning.scoring.weights import doubt_of
from scrapy_templates.markup.names import HEADINGS
from scrapy_templates.template.syntax.nodes import Nodes

_NEEDS = {
    "utility_class": "list_needs_utility_class",
    "looks": "list_needs_looks",
    "generated_name": "list_needs_generated_name",
}


@dataclass(eq=False)
class Draft:
    """One way to write the list. Its features are those that are known before it is run."""

    writer: RecordWriter
    arrangement: Arrangement
    # The row's first tag; two, if the rows are of two kinds.
    tags: Sequence[Tag]
    holder: Holder | None
    features: dict[str, float]

    @cached_property
    def doubt(self) -> float:
        return doubt_of(self.features)

    def records(self) -> list[Nodes]:
        """The record's pattern with each of the tags."""
        return [self.writer.write(self.arrangement, tag.attributes) for tag in self.tags]


def drafts_of(rules: Sequence[FieldRule], roster: Roster) -> list[Draft]:
    """The least doubtful first."""
    writer = RecordWriter(rules)
    model, rows = writer.row, [*roster.shown, *roster.tried]
    ways = row_tags(model, rows)
    ways += without_rejected(ways[0], roster)
    holders = [None, *holders_of(model, rows)]
    options = list(arrangements_of(writer, rows, ways[0]))
    firsts = {row.first for row in roster.rows[model.tree]}
    outsiders = [node for node in model.tree.nodes if node.name == model.first.name and node not in firsts]
    drafts = []
    for tags, holder in product(ways, holders):
        outer = _outer_features(tags, holder, rows, outsiders)
        is_named = not all(map(is_vague, [*tags, holder.tag] if holder else tags))
        for arrangement, own in options:
            is_told = is_named or any(_is_telling(rule, arrangement) for rule in rules)
            features = {**outer, **own, "list_fits_any_page": 0 if is_told else _openness(holder)}
            drafts.append(Draft(writer, arrangement, tags, holder, features))
    return sorted(drafts, key=lambda draft: draft.doubt)


def _openness(holder: Holder | None) -> float:
    """How far a list that names nothing is open to a menu or a banner. Those are rarely numbered."""
    return 0.2 if holder and holder.node.name == "ol" else 1


def _is_telling(rule: FieldRule, arrangement: Arrangement) -> bool:
    """Whether the record requires something of this rule that the site's other pages would lack."""
    own, is_key = rule.first_rule, rule.name == arrangement.key
    if own.anchor == "in_column_by_heading":
        return is_key or arrangement.needs_cells
    return is_key and ("needs_name" in own.features or own.anchor.startswith("after"))


def _outer_features(
    tags: Sequence[Tag], holder: Holder | None, rows: Sequence[Row], outsiders: Sequence[Node]
) -> dict[str, float]:
    """``outsiders`` are the elements that have the name of the rows' first, and start no row."""

    def could_start(node: Node) -> bool:
        return any(fits(node, tag) for tag in tags) and (holder is None or holder.holds(node))

    features: dict[str, float] = {
        "list_tag_doubt": max(tag.doubt for tag in tags),
        "list_two_kinds_of_row": len(tags) > 1,
        "list_tag_fits_others": any(map(could_start, outsiders)),
        "list_loses_tried_rows": fmean(not could_start(row.first) for row in rows),
        # With no element around it, the last record could reach into the page's footer.
        "list_run_is_open_ended": rows[0].is_run and holder is None,
    }
    for tag in [*tags, holder.tag] if holder else tags:
        if need := _NEEDS.get(tag.kind):
            features[need] = features.get(need, 0) + 1
    if holder:
        features["list_holder"] = 1
        features["list_holder_doubt"] = holder.tag.doubt
        features["list_holder_after_title"] = holder.title is not None
        features["list_holder_after_divider"] = holder.title is not None and holder.title.name not in HEADINGS
        features["list_levels_to_holder"] = max(0, rows[0].first.depth - holder.node.depth)
    return features
