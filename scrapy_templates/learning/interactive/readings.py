"""What a template reads on one page, and whether that is what the user has said."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from scrapy_templates.extractor import Capture, Hit, Result
from scrapy_templates.filters import Refusals
from scrapy_templates.learning.interactive.evidence import Place
from scrapy_templates.learning.interactive.places import Target, element_around, is_within, place_of
from scrapy_templates.learning.interactive.repetition import counterparts
from scrapy_templates.learning.page.tree import Node, Tree, bare
from scrapy_templates.markup import Span
from scrapy_templates.template import Template


@dataclass(frozen=True)
class Row:
    """A record, with the stretch of the page that is its own."""

    hit: Hit
    span: Span

    def captures(self, field: str | None) -> list[Capture]:
        """A field's values, but not the empty ones."""
        return [each for each in self.hit.captures if each.field == field and each.text]

    def has(self, target: Target) -> bool:
        if target.spot is None:
            return self.span[0] == target.place.start and is_within(target.place.path, self.hit.path)
        return self.span[0] <= target.spot.node.start < self.span[1]


class Reading:
    """One page, read by one template."""

    def __init__(self, template: Template | None, tree: Tree, page: int) -> None:
        self.tree, self.page = tree, page
        self.result = template.run(tree.page, spans=True) if template else Result([], Refusals())

    @cached_property
    def rows(self) -> list[Row]:
        hits = self.result.hits
        spans = Counter((hit.span, hit.path) for hit in hits)
        captures = Counter(capture for hit in hits for capture in hit.captures)
        rows = []
        for hit in hits:
            span = hit.span or (0, len(self.tree.page.text))
            # The rounds of an <each> all have the span of the match around them.
            if spans[hit.span, hit.path] > 1:
                own = [capture.span for capture in hit.captures if captures[capture] == 1] or [span]
                span = element_around(self.tree, *min(own)).start, max(own)[1]
            rows.append(Row(hit, span))
        return rows

    def captures(self, field: str | None) -> list[Capture]:
        return [capture for row in self.rows for capture in row.captures(field)]

    def row_at(self, target: Target) -> Row | None:
        """The innermost row that has a place, or else the only row that the place has."""
        if around := [row for row in self.rows if row.has(target)]:
            return around[-1]
        if target.spot is None:
            return None
        for node in [target.spot.node, *target.spot.node.ancestors()]:
            if inside := [row for row in self.rows if node.start <= row.span[0] < node.end]:
                return inside[0] if len(inside) == 1 else None
        return None

    def is_outside_the_rows(self, target: Target) -> bool:
        """Whether a place is about the whole page: it is in no row, and does not stand between two."""
        rows = [row for row in self.rows if row.hit.span]
        if any(row.has(target) for row in rows):
            return False
        if target.spot is None or len(rows) < 2:
            return True
        start, end = rows[0].span[1], rows[-1].span[0]
        return not any(start <= node.start < end for node in counterparts(target.spot.node))

    def place_of_row(self, row: Row) -> Place | None:
        if row.hit.path is not None:
            return Place(self.page, row.span[0], path=row.hit.path)
        node = element_around(self.tree, row.span[0], row.span[0])
        return Place(self.page, node.start) if row.hit.span and node.name else None

    def place_of(self, capture: Capture) -> Place | None:
        return place_of(self.tree, self.page, capture)

    def gives(self, field: str, target: Target, is_exact: bool) -> bool:
        """Whether a place's value comes out in its row. Unless ``is_exact``, more or less of it will do."""
        for row in self.rows:
            captures = row.captures(field)
            is_read = any(map(target.holds, captures))
            many = isinstance(row.hit.record.get(field), list)
            if (is_read and (target.spot is None or not is_exact)) or (
                _have_text(captures, target, many) and (is_read or row.has(target))
            ):
                return not self._is_in_another_row(target, field, row)
        return False

    def _is_in_another_row(self, target: Target, field: str, taker: Row) -> bool:
        """Whether a value stands among the values of another row, and so cannot be this one's heading."""
        own = self._around_values(taker, field)
        if target.spot is None or own is None or own.holds(target.spot.node):
            return False
        others = filter(None, (self._around_values(row, field) for row in self.rows))
        return any(node.holds(target.spot.node) and not node.holds(own) for node in others)

    def _around_values(self, row: Row, except_for: str) -> Node | None:
        """The innermost element that holds the values of a row's other fields."""
        spans = [each.span for each in row.hit.captures if each.field != except_for and each.text]
        return element_around(self.tree, min(spans)[0], max(spans)[1]) if spans else None

    def takes(self, field: str, target: Target) -> bool:
        """Whether just this text, from this place, is a value of the field."""
        wanted = bare(target.text)
        return any(target.holds(each) and wanted in ("", bare(each.text)) for each in self.captures(field))

    def has_record_at(self, target: Target) -> bool:
        """Whether a record starts in an element, or takes a value from it."""
        if target.spot is None:
            return any(row.has(target) for row in self.rows)
        node = target.spot.node
        return any(
            node.start <= span[0] < node.end
            for row in self.rows
            for span in [row.span, *(capture.span for capture in row.hit.captures)]
        )


def _have_text(captures: Sequence[Capture], target: Target, many: bool) -> bool:
    """The members of a list may be cut out of one capture by a filter."""
    wanted, texts = bare(target.text), [bare(capture.text) for capture in captures]
    return any(wanted in text for text in texts) if many else texts[:1] == [wanted]
