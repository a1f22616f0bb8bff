"""Tries a template on the learner's pages, and holds it against what the user has said."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from scrapy_templates.errors import TemplateSyntaxError
from scrapy_templates.filters import UserFilters
from scrapy_templates.learning.interactive.evidence import Evidence, Place, Statement
from scrapy_templates.learning.interactive.places import Target, target_of, tree_of
from scrapy_templates.learning.interactive.readings import Reading
from scrapy_templates.learning.page.tree import Tree, bare
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.nodes import Text, walk
from scrapy_templates.template.syntax.parser import parse


class Trial:
    """Each page is read once, when it is first asked for. An empty source reads nothing."""

    def __init__(self, source: str, trees: Sequence[Tree], filters: UserFilters | None) -> None:
        self.source, self.trees, self.filters = source, trees, filters
        self.template = Template(source, filters) if source else None
        self._readings: dict[int, Reading] = {}

    @property
    def fields(self) -> tuple[str, ...]:
        return self.template.fields if self.template else ()

    def of(self, source: str) -> "Trial | None":
        """The trial of another source on the same pages; None if that is no template."""
        with suppress(TemplateSyntaxError):
            return Trial(source, self.trees, self.filters)
        return None

    def reading(self, page: int) -> Reading:
        if page not in self._readings:
            self._readings[page] = Reading(self.template, tree_of(self.trees, page), page)
        return self._readings[page]

    def readings(self) -> list[Reading]:
        return [self.reading(page) for page in range(len(self.trees))]

    def target(self, place: Place) -> Target:
        return target_of(self.trees, place)

    def follows(self, statement: Statement, is_exact: bool = True) -> bool:
        """Unless ``is_exact``, an example may come out with more or less of its text, as after an edit."""
        reading, field = self.reading(statement.page), statement.field
        if statement.place is None:
            return not reading.captures(field)
        target = self.target(statement.place)
        if field is None:
            return not reading.has_record_at(target)
        if statement.kind == "example":
            return reading.gives(field, target, is_exact)
        if statement.kind == "wrong":
            return not reading.takes(field, target)
        row = reading.row_at(target)
        return row is not None and not row.captures(field)

    def singled_out(self) -> set[str]:
        """The values of a single row that the template spells out, as if they were labels.

        Such a rule can follow any click, and is right for no other row.
        """
        nodes = (
            walk([node for nodes in parse(self.source, self.filters) for node in nodes])
            if self.source
            else ()
        )
        words = {
            bare(part)
            for node in nodes
            if isinstance(node, Text)
            for part in node.parts
            if isinstance(part, str)
        }
        found = set()
        for reading in self.readings() if words else ():
            counts = Counter(bare(each.text) for row in reading.rows for each in row.hit.captures)
            found |= {text for text in words if text and counts[text] == 1 and len(reading.rows) > 1}
        return found

    def describe(self, statement: Statement) -> str:
        """The words that follow "no rule" in a message."""
        field = f'"{statement.field}"'
        if statement.place is None:
            return f"leaves {field} empty on page {statement.page}"
        target = self.target(statement.place)
        return {
            "example": f"takes {target} for {field}",
            "wrong": f"keeps {target} out of {field}",
            "none": f"leaves {field} empty in the row of {target}",
            "no record": f"leaves out the row of {target}",
        }[statement.kind]


class Outcome(NamedTuple):
    """The evidence after a step, and the trial of its template, so that no page is read twice."""

    evidence: Evidence
    trial: Trial
