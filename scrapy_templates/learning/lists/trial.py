"""Runs drafts on the whole pages, and keeps the one that gives the list's rows and nothing else."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from scrapy_templates.filters import Refusals
from scrapy_templates.learning.lists.drafts import Draft
from scrapy_templates.learning.lists.fields import FieldRule
from scrapy_templates.learning.lists.headings import Heading, Outside
from scrapy_templates.learning.lists.kinship import class_words, has_same_classes, is_built_like
from scrapy_templates.learning.lists.readings import template_of
from scrapy_templates.learning.lists.roster import Roster
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.tree import Tree
from scrapy_templates.learning.scoring.samples import agreement
from scrapy_templates.learning.scoring.weights import WEIGHTS, doubt_of
from scrapy_templates.template import Template
from scrapy_templates.template.records import RecordMatch
from scrapy_templates.template.syntax.nodes import Nodes

# Drafts are run until they have read so many characters between them, within these limits on their number.
_MOST_CHARACTERS = 6_000_000
_FEWEST_RUNS, _MOST_RUNS = 10, 80
# Beyond so many rows that give no record, the rest are taken for records without being read.
_MOST_READ = 40


@dataclass
class Outcome:
    """A draft as a template, with its doubt once it has been run."""

    alternatives: Sequence[Nodes]
    template: Template
    doubt: float


class Trial:
    """A template should give a record for each row of the roster, with the values that the rules read."""

    def __init__(self, rules: Sequence[FieldRule], roster: Roster, outside: Outside) -> None:
        self._rules, self._roster, self._outside = rules, roster, outside
        self._shown = set(roster.shown)
        self._checked = {*roster.shown, *roster.tried}

    def best(self, drafts: Sequence[Draft]) -> Outcome | None:
        """Running a draft only ever adds to its doubt, so the most promising are run first."""
        size = sum(len(tree.page.text) for tree in self._roster.rows)
        most_runs = max(_FEWEST_RUNS, min(_MOST_RUNS, _MOST_CHARACTERS // size))
        headings: Sequence[Heading | None] = self._outside.headings or [None]
        pairs = [(draft, heading) for draft in drafts for heading in headings if _go_together(draft, heading)]
        best: Outcome | None = None
        tried: set[Template] = set()
        for draft, heading in sorted(pairs, key=lambda pair: _promise(*pair)):
            if len(tried) >= most_runs or (best and _promise(draft, heading) >= best.doubt):
                break
            alternatives = self._written(draft, heading)
            if (template := template_of(*alternatives)) and template not in tried:
                tried.add(template)
                is_headed = bool(heading or (draft.holder and draft.holder.title))
                doubt = _promise(draft, heading) + doubt_of(self._features(template, is_headed))
                if best is None or doubt < best.doubt:
                    best = Outcome(alternatives, template, doubt)
        return best

    def _written(self, draft: Draft, heading: Heading | None) -> list[Nodes]:
        alternatives = draft.records()
        if heading:
            alternatives = [heading.above(*alternatives)]
        if draft.holder:
            alternatives = [draft.holder.around(*alternatives)]
        return [(*self._outside.page_fields, *nodes) for nodes in alternatives]

    def _features(self, template: Template, is_headed: bool) -> dict[str, float]:
        faults: Counter[str] = Counter()
        for tree, rows in self._roster.rows.items():
            found = self._matches_by_row(template.find(tree.page), tree, is_headed, faults)
            missed = [row for row in rows if row not in found and row not in self._shown]
            faults["lost"] += sum(map(self._is_record, missed[:_MOST_READ])) + len(missed[_MOST_READ:])
            for row in self._checked.intersection(rows):
                self._compare(row, found.get(row), faults)
        count = sum(map(len, self._roster.rows.values()))
        return {
            "list_shown_value_wrong": faults["shown wrong"] / len(self._rules) + faults["rejected"],
            "list_values_misread": faults["misread"] / len(self._checked),
            "list_rows_lost": faults["lost"] / count,
            "list_any_row_lost": bool(faults["lost"]),
            "list_strays": min(1.0, faults["stray"] / count),
            "list_any_stray": bool(faults["stray"]),
            "list_look_alikes": bool(faults["look-alike"]),
        }

    def _matches_by_row(
        self, matches: Iterable[RecordMatch], tree: Tree, is_headed: bool, faults: Counter[str]
    ) -> dict[Row, RecordMatch]:
        """Matches that are in no row, or are a row's second, are counted among the faults."""
        rows = self._roster.rows[tree]
        starts = [row.start for row in rows]
        found: dict[Row, RecordMatch] = {}
        for match in matches:
            start = self._first_value_of(match) if is_headed else match.span[0]
            count = bisect_right(starts, start)
            row = rows[count - 1] if count and start < rows[count - 1].end else None
            if row is None:
                faults[self._kind_of_stray(tree, start)] += 1
            elif row in found:
                faults["stray"] += 1
            else:
                found[row] = match
        return found

    def _first_value_of(self, match: RecordMatch) -> int:
        """Where a record is whose match starts at the heading above it."""
        names = {rule.name for rule in self._rules}
        return min((each.span[0] for each in match.captures() if each.field in names), default=match.span[0])

    def _kind_of_stray(self, tree: Tree, start: int) -> str:
        node, model = tree.node_at(start), self._roster.shown[0].first
        if any(
            row.tree is tree and (row.has(node) or node.holds(row.first)) for row in self._roster.rejected
        ):
            return "rejected"
        is_early = tree is model.tree and node.start < model.start
        return (
            "look-alike"
            if node.name == model.name and not is_early and is_built_like(node, model)
            else "stray"
        )

    def _compare(self, row: Row, match: RecordMatch | None, faults: Counter[str]) -> None:
        record = match.record(Refusals()) if match else {}
        wanted = {rule.name: rule.read(row).value for rule in self._rules} | self._outside.values.get(row, {})
        wrong = sum(agreement(record.get(name), value) < 1 for name, value in wanted.items())
        if row in self._shown:
            faults["shown wrong"] += wrong
        elif match and not any(rule.read(row).is_found for rule in self._rules):
            faults["stray"] += 1
        elif match:
            faults["misread"] += bool(wrong)

    def _is_record(self, row: Row) -> bool:
        """A row with few of the fields may be a heading or an advert, unless its classes say otherwise."""
        found = [rule.read(row).is_found for rule in self._rules]
        is_marked = bool(class_words(row.first)) and has_same_classes(row.first, self._roster.shown[0].first)
        return any(found) if is_marked else 2 * sum(found) >= len(found)


def _promise(draft: Draft, heading: Heading | None) -> float:
    return draft.doubt + (WEIGHTS["list_heading_doubt"] * heading.doubt if heading else 0)


def _go_together(draft: Draft, heading: Heading | None) -> bool:
    """A holder must be around the heading too."""
    if heading is None or draft.holder is None:
        return True
    return draft.holder.node is not heading.outermost and draft.holder.node.holds(heading.outermost)
