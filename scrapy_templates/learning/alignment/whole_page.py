"""Writes the template that gives one record for each page."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.alignment.choosing import bare_values, choose_fields
from scrapy_templates.learning.alignment.fields import UNNAMED, Field, named
from scrapy_templates.learning.alignment.naming import Names
from scrapy_templates.learning.alignment.regions import Regions
from scrapy_templates.learning.alignment.row_finding import Row
from scrapy_templates.learning.alignment.row_pattern import row_patterns
from scrapy_templates.learning.page.tree import Tree
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Nodes


def page_pieces(
    trees: Sequence[Tree],
    known: Mapping[str, Sequence[Any]],
    progress: Callable[[int, int], None] | None = None,
) -> Nodes:
    """An ``<anywhere>`` for each field of the markup.

    ``known`` are the fields that the template has already, each with its value on every page.
    """
    pages = Regions([tree.root for tree in trees])
    names = Names(known)
    taken = [dict(enumerate(map(bare_values, column))) for column in known.values()]
    pieces = []
    most = max(tuning.FEWEST_PAGE_FIELDS, tuning.MOST_PAGE_FIELDS - len(known))
    for field in choose_fields(pages, most, taken, progress):
        rules = [_as_records(field, pages)] if field.members else field.rules
        if all(rules):
            name = names.of(field)
            pieces.append(build.group("anywhere", *(named(rule, name) for rule in rules)))
    return tuple(pieces)


def _as_records(field: Field, pages: Regions) -> Nodes:
    """The rule that gives a record for each member of a list; empty if none does."""
    if field.anchor is None:
        return ()
    rows = [Row.of(member) for member in field.members]
    for pattern in row_patterns(rows, tuning.MOST_NESTED_FIELDS):
        members = build.repeat(*pattern.starting_with(field.anchor.tag), field=UNNAMED)
        rule = field.anchor.context.around(members)
        count = sum(len(record.get(UNNAMED, ())) for record in pages.read(rule))
        if count >= tuning.LEAST_AGREEMENT * len(pattern.rows):
            return rule
    return ()
