"""Runs drafts on the whole pages, and keeps the one that gives the list's rows and nothing else."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

from scrapy_templates.filters import Refusals
from scrapy_templates.learning.lists.drafts import Draft, template_of
from scrapy_templates.learning.lists.fields import FieldRule
from scrapy_templates.learning.lists.headings import Heading
from scrapy_templates.learning.lists.kinship import is_built_like
from scrapy_templates.learning.lists.roster import Roster
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.learning.scoring.samples import agreement
from scrapy_templates.learning.scoring.weights import WEIGHTS, doubt_of
from scrapy_templates.template import Template
from scrapy_templates.template.records import RecordMatch
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Nodes

# Drafts are run until they have read so many characters between them, within these limits on their number.
_MOST_CHARACTERS = 6_000_000
_FEWEST_RUNS, _MOST_RUNS = 10, 80
# Beyond so many rows that give no record, the rest are taken for records without being read.
_MOST_READ = 40


@dataclass
class Outcome:
    """A draft as a template, with what running it has shown."""

    nodes: Nodes
    template: Template
    features: dict[str, float]

    @property
    def doubt(self) -> float:
        return doubt_of(self.features)


class Trial:
    """``above`` has, for each shown row, the values of its headings."""

    def __init__(
        self, rules: Sequence[FieldRule], roster: Roster, above: Mapping[Row, Mapping[str, Any]]
    ) -> None:
        self._rules, self._roster, self._above = rules, roster, above
        self._shown = set(roster.shown)
        self._checked = {*roster.shown, *roster.tried}
        self._count = max(1, sum(map(len, roster.rows.values())))

    def best(self, drafts: Sequence[Draft], headings: Sequence[Heading]) -> Outcome | None:
        """Running a draft only ever adds to its doubt, so the most promising are run first."""
        size = sum(len(tree.page.text) for tree in self._roster.rows)
        runs_left = max(_FEWEST_RUNS, min(_MOST_RUNS, _MOST_CHARACTERS // size))
        best, seen = None, set()
        for draft, heading in self._in_turn(drafts, headings):
            features = {**draft.features, "list_heading_doubt": heading.doubt if heading else 0}
            if doubt_of(features) >= (best.doubt if best else inf) or not runs_left:
                break
            nodes = _written(draft, heading)
            template = template_of(nodes) if nodes else None
            if nodes and template and template not in seen:
                seen.add(template)
                runs_left -= 1
                outcome = Outcome(nodes, template, features | self._features(template, heading is not None))
                if best is None or outcome.doubt < best.doubt:
                    best = outcome
        return best

    def _in_turn(
        self, drafts: Sequence[Draft], headings: Sequence[Heading]
    ) -> Sequence[tuple[Draft, Heading | None]]:
        if not headings:
            return [(draft, None) for draft in drafts]
        pairs = [
            (draft, heading)
            for draft in drafts
            for heading in headings
            if draft.holder is None or draft.holder.node is not heading.group
        ]
        return sorted(pairs, key=lambda pair: pair[0].doubt + WEIGHTS["list_heading_doubt"] * pair[1].doubt)

    def _features(self, template: Template, has_heading: bool) -> dict[str, float]:
        counts = dict.fromkeys(("shown_wrong", "misread", "lost", "stray", "look_alike", "rejected"), 0.0)
        for tree, rows in self._roster.rows.items():
            found: dict[Row, RecordMatch] = {}
            starts = [row.start for row in rows]
            for match in template.find(tree.page):
                start = self._start_of(match, has_heading)
                row = _row_at(start, rows, starts, exactly=not has_heading)
                if row and row not in found:
                    found[row] = match
                elif (
                    any(
                        each.tree is tree and each.start <= start < each.end for each in self._roster.rejected
                    )
                    and not row
                ):
                    counts["rejected"] += 1
                else:
                    counts[
                        "look_alike" if not row and self._is_look_alike(tree.node_at(start)) else "stray"
                    ] += 1
            missed = [row for row in rows if row not in found and row not in self._shown]
            counts["lost"] += sum(map(self._is_record, missed[:_MOST_READ])) + len(missed[_MOST_READ:])
            for row in self._checked.intersection(rows):
                self._compare(row, found.get(row), counts)
        return {
            "list_shown_value_wrong": counts["shown_wrong"] + counts["rejected"],
            "list_values_misread": counts["misread"] / len(self._checked),
            "list_rows_lost": counts["lost"] / self._count,
            "list_any_row_lost": bool(counts["lost"]),
            "list_strays": min(1.0, counts["stray"] / self._count),
            "list_any_stray": bool(counts["stray"]),
            "list_look_alikes": bool(counts["look_alike"]),
        }

    def _start_of(self, match: RecordMatch, has_heading: bool) -> int:
        """Where the record is. Under a heading, that is told by its own values."""
        if not has_heading:
            return match.span[0]
        names = {rule.name for rule in self._rules}
        return min((each.span[0] for each in match.captures() if each.field in names), default=match.span[0])

    def _compare(self, row: Row, match: RecordMatch | None, counts: dict[str, float]) -> None:
        record = match.record(Refusals()) if match else {}
        wanted = {rule.name: rule.read(row).value for rule in self._rules} | dict(self._above.get(row, {}))
        wrong = sum(agreement(record.get(name), value) < 1 for name, value in wanted.items())
        if row in self._shown:
            counts["shown_wrong"] += wrong / len(wanted)
        elif match and not any(rule.read(row).is_found for rule in self._rules):
            counts["stray"] += 1
        elif match:
            counts["misread"] += bool(wrong)

    def _is_record(self, row: Row) -> bool:
        """A row with few of the fields may as well be a heading or an advert."""
        return 2 * sum(rule.read(row).is_found for rule in self._rules) >= len(self._rules)

    def _is_look_alike(self, node: Node) -> bool:
        model = self._roster.shown[0].first
        is_early = node.tree is model.tree and node.start < model.start
        return node.name == model.name and not is_early and is_built_like(node, model)


def _row_at(place: int, rows: Sequence[Row], starts: Sequence[int], exactly: bool) -> Row | None:
    count = bisect_right(starts, place)
    row = rows[count - 1] if count else None
    return row if row and (place == row.start or (not exactly and place < row.end)) else None


def _written(draft: Draft, heading: Heading | None) -> Nodes | None:
    try:
        nodes = draft.record()
        holder = draft.holder
        heading_node = (heading.group or heading.pieces[0].node) if heading else None
        is_around_heading = holder is not None and (heading_node is None or holder.node.holds(heading_node))
        if holder and not is_around_heading:
            return None
        if heading:
            nodes = heading.above(nodes)
        if holder:
            nodes = (
                build.pair(holder.node.name, build.each(*nodes), attributes=dict(holder.tag.attributes)),
            )
    except ValueError:
        return None
    return nodes
