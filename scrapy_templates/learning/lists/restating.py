"""Rules can share tags only if they come from one row. This says them all again as one row has them."""

from collections.abc import Sequence

from scrapy_templates.learning.candidates.columns import Columns
from scrapy_templates.learning.lists.fields import FieldRule
from scrapy_templates.learning.lists.proposals import propose_in_rows
from scrapy_templates.learning.lists.wording import Wording
from scrapy_templates.learning.page.spots import find_spots
from scrapy_templates.learning.scoring.samples import Sample, members


def restate_in_one_row(rules: Sequence[FieldRule], columns: Columns) -> None:
    """Add to each rule its form in the shown row that has most of the fields, where it has none yet."""
    rows = rules[0].shown.rows

    def worth(index: int) -> tuple[int, int]:
        found = sum(rule.read(rows[index]).is_found for rule in rules)
        return found, sum(index in rule.candidates[0].rules for rule in rules)

    index = max(range(len(rows)), key=worth)
    row = rows[index]
    for rule in rules:
        candidate, reading = rule.candidates[0], rule.read(row)
        if index in candidate.rules or len(rule.candidates) > 1 or not (place := reading.place):
            continue
        within = row.first.parent if row.is_run else row.first
        spots = [
            list(filter(row.holds, find_spots(row.tree, each, within))) for each in members(reading.value)
        ]
        spots[0].sort(key=lambda spot: spot.node is not place.node)
        sample = Sample(row.stretch, reading.value, spots)
        for proposal in propose_in_rows(rule.name, [row], [sample], columns, Wording(rows)):
            if proposal[0].key == candidate.rule.key:
                candidate.rules[index] = proposal[0]
                break
