"""Writes the template that gives a record for each row of the pages' main list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.alignment.anchors import Anchor, Finder, outermost
from scrapy_templates.learning.alignment.elements import shape_of
from scrapy_templates.learning.alignment.regions import Regions, compile_nodes
from scrapy_templates.learning.alignment.row_finding import Row, likeliest_lists
from scrapy_templates.learning.alignment.row_pattern import RowPattern, row_patterns
from scrapy_templates.learning.page.tree import Node, Tree
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Nodes


@dataclass
class MainList:
    """A template's nodes, and how they fare on the pages that they were made from."""

    nodes: Nodes
    # Rows, and elements that are built just like them, that give none.
    left_out: list[Node]
    # How many rows it loses, and how many records it gives that are no rows.
    faults: int


def main_list(trees: Sequence[Tree]) -> MainList | None:
    pages = Regions([tree.root for tree in trees])
    finders = [Finder(page, pages) for page in pages]
    for candidate in likeliest_lists(pages):
        best = None
        for trial in _trials(candidate.rows, finders):
            if best is None or trial.faults < best.faults:
                best = trial
            if not best.faults:
                break
        if best and best.faults < len(candidate.rows):
            return best
    return None


def _trials(rows: list[Row], finders: list[Finder]) -> Iterator[MainList]:
    for pattern in row_patterns(rows, tuning.MOST_ROW_FIELDS):
        for anchor in _anchors(pattern, finders):
            if trial := _try(anchor, pattern, finders):
                yield trial


def _anchors(pattern: RowPattern, finders: list[Finder]) -> list[Anchor]:
    """The anchors that fit the rows and little else; of equals, the plainest first."""
    starts = {row.start for row in pattern.rows}
    first = pattern.rows[0].start
    own_finder = next(finder for finder in finders if finder.region.tree is first.tree)
    is_by_heading = pattern.is_by_heading

    def faults_and_doubt(anchor: Anchor) -> tuple[bool, int, float]:
        fits = {node for finder in finders for node in _top_fits(anchor, finder)}
        strays = 0 if is_by_heading else len(fits - starts)
        # With no element around them, the last run of siblings could reach into the page's footer.
        is_open = bool(pattern.rest) and not anchor.context.scopes
        doubt = anchor.doubt + tuning.DOUBT_OF_ANY_SITE * anchor.fits_any_site
        return is_open, 2 * len(starts - fits) + strays, len(anchor.context.tags) if is_by_heading else doubt

    anchors = [anchor for anchor in dict.fromkeys(own_finder.anchors_for(first)) if not anchor.context.after]
    return sorted(anchors, key=faults_and_doubt)[: tuning.MOST_RULES_TRIED]


def _top_fits(anchor: Anchor, finder: Finder) -> list[Node]:
    """A nameless tag also fits parts of the rows, which the rest of the pattern keeps out."""
    return finder.fits(anchor) if anchor.tag.is_named else outermost(finder.fits(anchor))


def _try(anchor: Anchor, pattern: RowPattern, finders: list[Finder]) -> MainList | None:
    nodes = pattern.starting_with(anchor.tag)
    if anchor.context.scopes:
        nodes = anchor.context.around(build.each(*nodes))
    if (template := compile_nodes(nodes)) is None:
        return None
    result = MainList(nodes, [], 0)
    for finder in finders:
        region = finder.region
        rows = [row.start for row in pattern.rows if row.start.tree is region.tree]
        starts = {match.span[0] for match in template.find(region.tree.page)}
        found = [row for row in rows if row.start in starts]
        result.faults += 2 * (len(rows) - len(found)) + len(starts) - len(found)
        shapes = {shape_of(row) for row in rows} - {frozenset()}
        for node in region.find(anchor.tag, 0, len(region.tree.page.text)) if anchor.tag.is_named else rows:
            if node.start not in starts and node.size and shape_of(node) in shapes:
                result.left_out.append(node)
    return result
