"""A layout is one guess at which parts of a page are the rows that hold the shown values."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

from scrapy_templates.learning.lists.kinship import has_counterpart, has_same_tags, is_built_like
from scrapy_templates.learning.lists.partitions import Partition
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.markup.names import CELLS, HEADINGS

# Where each field of one record could be. A mark is a record with one field in one place.
Places = Mapping[str, Sequence[Spot]]

# Even with a single text, these are more often a record than a part of one.
_ITEMS = ("li", "tr", "option", "article")
# The share of the fields that a neighbour must have a place for. Any siblings make a run, so it needs more.
_FIT_OF_ELEMENT, _FIT_OF_RUN = 0.5, 0.6


@dataclass(eq=False)
class Layout:
    """A partition, with the row that it gives each record, and its features."""

    partition: Partition
    records: Sequence[Places]
    rows: Sequence[Row | None]
    # The fields that have several values in a row.
    list_fields: Collection[str]
    features: dict[str, float] = field(default_factory=dict)

    @property
    def model(self) -> Row:
        return self.partition.model

    @cached_property
    def distinct_rows(self) -> list[Row]:
        return list(dict.fromkeys(filter(None, self.rows)))

    @cached_property
    def outside(self) -> list[str]:
        """The fields that most records have outside their row."""
        are_held: dict[str, list[bool]] = {}
        for places, row in zip(self.records, self.rows, strict=True):
            for name, spots in places.items():
                are_held.setdefault(name, []).append(bool(row and any(map(row.holds, spots))))
        return [name for name, each in are_held.items() if 2 * sum(each) < len(each)]

    @cached_property
    def held(self) -> list[tuple[str, Row, Spot]]:
        """Each value that its record's row holds: its field, the row, and its best place there."""
        held = []
        for places, row in zip(self.records, self.rows, strict=True):
            for name, spots in places.items():
                if row and name not in self.outside and (spot := next(filter(row.holds, spots), None)):
                    held.append((name, row, spot))
        return held

    @cached_property
    def routes(self) -> list[list[Node]]:
        """For each field, the way to it in the first row that has it."""
        routes: dict[str, list[Node]] = {}
        for name, row, spot in self.held:
            routes.setdefault(name, row.route_to(spot.node))
        return list(routes.values())

    def fit_of(self, row: Row) -> float:
        """The share of the fields that a row has a place for. A place with other classes counts half."""
        if self.model.letters and not row.letters:
            return 0.0
        return fmean(
            has_counterpart(row.tops, route) or has_same_tags(row.tops, route) / 2 for route in self.routes
        )

    @cached_property
    def repeats(self) -> int:
        """How many of the model's neighbours have places for its fields too."""
        model, neighbours = self.model, self.partition.neighbours()
        if model.first.name in CELLS and not model.is_run:
            # Cells are a record's parts, unless each is a whole card, as in a grid made of a table.
            cards = [each for each in neighbours if is_built_like(each.first, model.first)]
            neighbours = [] if self.is_single_text else cards
        least = _FIT_OF_RUN if model.is_run else _FIT_OF_ELEMENT
        fitting = [row for row in neighbours if row in self.distinct_rows or self.fit_of(row) >= least]
        return sum(any(has_counterpart(row.tops, route) for route in self.routes) for row in fitting)

    @property
    def is_single_text(self) -> bool:
        """Whether a row is a single text, as most parts of a record are."""
        model = self.model
        return not model.is_run and model.first.name not in _ITEMS and len(model.first.texts(2)) < 2

    @property
    def has_several_parts(self) -> bool:
        """Whether the fields are in several places of a row, unlike a link's address and text."""
        return len({route[-1].first for route in self.routes}) > 1

    @property
    def looks_like_record(self) -> bool:
        """Whether what is shown is more than one detail, of which a record could have several."""
        is_heading = any(node.name in HEADINGS for route in self.routes for node in route)
        return is_heading or self.has_several_parts
