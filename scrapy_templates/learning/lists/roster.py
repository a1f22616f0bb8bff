"""Which parts of the pages are the list's rows, and a few of them to try rules on."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import TypeVar

from scrapy_templates.learning.candidates.columns import Columns
from scrapy_templates.learning.lists.kinship import class_words, has_same_classes, is_built_like
from scrapy_templates.learning.lists.lesson import Lesson
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.tree import Tree

# Rules are tried on so many rows, which are picked from so many by their first parts.
_MOST_TRIED = 30
_MOST_COMPARED = 400
_MOST_PARTS = 80
# A row that has a place for fewer of the fields may be no record, and has no vote.
_LEAST_FIT = 0.5
T = TypeVar("T")


@dataclass
class Roster:
    """``rows`` has every page's rows in page order, the shown ones too. ``tried`` has only others."""

    shown: list[Row]
    rows: dict[Tree, list[Row]]
    tried: list[Row]
    # Rows that the user has called no records.
    rejected: Collection[Row]


def take_roster(lesson: Lesson, columns: Columns, pages: Sequence[Tree]) -> Roster:
    """Records are shown from the first. So what comes before them is a row only if it is just like them."""
    layout, shown = lesson.layout, lesson.rows
    fits: dict[Row, float] = {}
    rows = {}
    for tree in dict.fromkeys([*(row.tree for row in shown), *pages]):
        own = [row for row in shown if row.tree is tree]
        first = min(own, key=lambda row: row.start, default=None)
        shown_firsts = {row.first for row in [*own, *lesson.rejected]}
        for row in layout.partition.rows_on(tree, shown):
            if row.first in shown_firsts or columns.is_heading_or_banner(row.first):
                continue
            fit = layout.fit_of(row)
            if first and not lesson.is_marked and row.start < first.start:
                fit = fit if fit == 1 and _is_just_like(row, first) else 0
            if fit:
                fits[row] = fit
                own.append(row)
        rows[tree] = sorted(own, key=lambda row: row.start)
    # The picking goes by the page alone, so that one more example leaves the same rows, and their readings.
    picked = _varied([row for each in rows.values() for row in each])
    return Roster(shown, rows, [row for row in picked if fits.get(row, 0) >= _LEAST_FIT], lesson.rejected)


def _is_just_like(row: Row, model: Row) -> bool:
    one, other = row.first, model.first
    has_same_parts = is_built_like(one, other) or _make_of(row) == _make_of(model)
    return one.parent is other.parent and has_same_classes(one, other) and has_same_parts


def _make_of(row: Row) -> Hashable:
    return tuple((node.name, class_words(node), bool(node.size)) for node in islice(row.nodes(), _MOST_PARTS))


def _varied(rows: Sequence[Row]) -> list[Row]:
    """Rows of each make in turn, so that the rare makes are among them: those are where rules fail."""
    by_make: dict[Hashable, list[Row]] = {}
    for row in _spread(rows, _MOST_COMPARED):
        by_make.setdefault(_make_of(row), []).append(row)
    makes = _spread(sorted(by_make.values(), key=len, reverse=True), _MOST_TRIED)
    turns = zip_longest(*(_spread(make, max(1, _MOST_TRIED * len(make) // len(rows) + 1)) for make in makes))
    return [row for row in chain(*turns) if row][:_MOST_TRIED]


def _spread(items: Sequence[T], most: int) -> list[T]:
    if len(items) <= most:
        return list(items)
    return [items[rank * len(items) // most] for rank in range(most)]
