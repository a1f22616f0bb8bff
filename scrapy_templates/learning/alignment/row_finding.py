"""Finds the lists of a page that could be its main one. A row is one element, or a run of siblings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log
from statistics import fmean

from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.alignment.elements import (
    alike_among,
    is_one_line,
    is_prose,
    loose_size,
    shape_of,
    size_without_headings,
)
from scrapy_templates.learning.alignment.regions import Region, Regions
from scrapy_templates.learning.alignment.tags import tags_for
from scrapy_templates.learning.alignment.worth import is_furniture
from scrapy_templates.learning.page.likeness import likeness
from scrapy_templates.learning.page.tree import Node

_NEVER_ROWS = ("html", "head", "body", "thead", "option")


@dataclass
class Row:
    """The siblings that make one record. Its text ends at the letter ``last``, which may be after them."""

    nodes: list[Node]
    last: int

    @classmethod
    def of(cls, node: Node) -> "Row":
        return cls([node], node.last)

    @property
    def start(self) -> Node:
        return self.nodes[0]

    @property
    def letters(self) -> str:
        return self.start.tree.letters[self.start.first : self.last]

    @property
    def text_count(self) -> int:
        tree = self.start.tree
        return tree.run_at(self.last - 1) - tree.run_at(self.start.first - 1) if self.letters else 0


@dataclass
class RowList:
    """The rows of one list, on all the pages."""

    rows: list[Row]
    are_runs: bool = False

    @cached_property
    def weight(self) -> float:
        """High for many rows, each of several texts that differ, outside the page's furniture."""
        pages = Counter(row.start.tree for row in self.rows)
        texts = {row.letters for row in self.rows}
        if len(texts) < 2 or (len(pages) > 1 and len(texts) <= max(pages.values())):
            return 0.0
        letters = sum(min(len(text), tuning.MOST_LETTERS_COUNTED) for text in texts)
        parts = fmean(min(row.text_count, tuning.MOST_TEXTS_COUNTED) for row in self.rows)
        weight = letters * parts * log(len(self.rows) / len(pages))
        weight *= tuning.WEIGHT_OF_FURNITURE if is_furniture(self.rows[0].start) else 1
        weight *= tuning.WEIGHT_OF_LABELLED_ROWS if self._are_fields() else 1
        return weight * (tuning.WEIGHT_OF_RUNS if self.are_runs else 1)

    def _are_fields(self) -> bool:
        """Whether the rows are the labelled lines of several records, each of which has every label once."""
        starts = [(row.start.parent, *row.start.texts(1)) for row in self.rows]
        labels = {tuple(start[1:]) for start in starts}
        return len(set(starts)) == len(starts) and 1 < len(labels) < len(starts) / 2


def likeliest_lists(pages: Regions) -> list[RowList]:
    """The likeliest main list first."""
    singles = _lists_of_elements(pages)
    found = [each for each in [*singles, *_lists_of_runs(pages)] if each.weight]
    found.sort(key=lambda each: (-each.weight, tags_for(each.rows[0].start)[0].doubt))
    return [_tiles_of(each, singles) or each for each in found[: tuning.MOST_LISTS_TRIED]]


def _lists_of_elements(pages: Regions) -> list[RowList]:
    """Elements that one tag fits and that are placed alike, even if they have several parents."""
    by_kind: dict[object, list[Node]] = {}
    for page in pages:
        for node in page.content:
            if node.size and node.has_end and node.name not in _NEVER_ROWS:
                for tag in page.tags[node]:
                    by_kind.setdefault((_place_of(node, page), tag), []).append(node)
    lists = []
    for nodes in dict.fromkeys(map(tuple, by_kind.values())):
        has_siblings = len({node.parent for node in nodes}) < len(nodes)
        if has_siblings and not (nodes[0].parent and is_prose(nodes[0].parent)):
            alike = alike_among(nodes)
            if len(alike) > 1 and 2 * len(alike) > len(nodes):
                lists.append(RowList([Row.of(node) for node in alike]))
    return lists


def _place_of(node: Node, page: Region) -> object:
    """Equal for elements whose ancestors have the same names, and whose parents are called the same."""
    parent_tags = page.tags.get(node.parent or node, [])
    return page.paths[node], next((tag for tag in parent_tags if tag.attribute == "class"), None)


def _tiles_of(outer: RowList, lists: Sequence[RowList]) -> RowList | None:
    """The records inside rows that only lay them out, as those of a grid or the sections of a list do."""
    if outer.are_runs:
        return None
    holders = {row.start for row in outer.rows}
    size = sum(map(size_without_headings, holders))
    for inner in sorted(lists, key=lambda each: -each.weight):
        tiles = [row.start for row in inner.rows]
        if len(tiles) < tuning.TILES_IN_A_ROW * len(holders) or holders.isdisjoint(tiles[0].ancestors()):
            continue
        if sum(tile.size for tile in tiles) >= tuning.TILES_SHARE * size and _are_records(tiles):
            return _tiles_of(inner, lists) or inner
    return None


def _are_records(tiles: list[Node]) -> bool:
    """Whether they are built the same, of several texts, and do not start with labels as fields do."""
    tiles = tiles[: tuning.MOST_ROWS]
    shape = shape_of(tiles[0])
    same = [
        tile
        for tile in tiles
        if len(tile.texts(2)) > 1
        and not (loose_size(tile) and is_one_line(tile))
        and likeness(shape_of(tile), shape) > tuning.SAME
    ]
    return len(same) >= tuning.TILES_SHARE * len(tiles) and 2 * len(
        {tile.texts(1)[0] for tile in same}
    ) > len(tiles)


def _lists_of_runs(pages: Regions) -> list[RowList]:
    """Records with no element of their own, such as a ``dt`` with its ``dd``."""
    by_kind: dict[object, list[Row]] = {}
    for page in pages:
        for parent in [page.node, *page.content]:
            for kind, rows in _runs_in(parent, page):
                by_kind.setdefault((_place_of(rows[0].start, page), kind), []).extend(rows)
    return [RowList(rows, are_runs=True) for rows in by_kind.values()]


def _runs_in(parent: Node, page: Region) -> Iterator[tuple[object, list[Row]]]:
    """For each kind of child that could start a record, the runs from one such child to the next."""
    starts: dict[object, list[Node]] = {}
    for child in parent.children:
        if child.has_end and child.name not in ("td", "th") and (child.size or child.children):
            starts.setdefault(kind_of(child), []).append(child)
    for kind, firsts in starts.items():
        if len(firsts) < tuning.FEWEST_RUNS:
            continue
        rows = [
            Row(parent.children[first.index : following.index], following.first)
            for first, following in zip(firsts, firsts[1:], strict=False)
        ]
        rows.append(_last_run(firsts[-1], rows, parent))
        if _are_runs_of_records(rows[: tuning.MOST_ROWS]):
            yield kind, rows


def kind_of(node: Node) -> str:
    """What tells a sibling's part in a record: its name and class, or for a ``tr`` its cells."""
    word = next((tag.value for tag in tags_for(node) if tag.attribute in ("class", "itemprop")), "")
    return f"tr of {len(node.children)}" if node.name == "tr" and not word else f"{node.name}.{word}"


def _last_run(first: Node, earlier: list[Row], parent: Node) -> Row:
    """No next record ends the last one, so it takes only such siblings as the others have."""
    allowed: Counter[object] = Counter()
    for row in earlier:
        allowed |= Counter(map(kind_of, row.nodes))
    nodes: list[Node] = []
    for node in parent.children[first.index :]:
        allowed[kind_of(node)] -= 1
        if allowed[kind_of(node)] < 0:
            return Row(nodes, node.first)
        nodes.append(node)
    return Row(nodes, parent.last)


def _are_runs_of_records(rows: list[Row]) -> bool:
    """Whether the runs are regular, say more than their first elements, and group no other records."""
    rests = {row.letters[row.start.size :] for row in rows} - {""}
    if 2 * len(rests) <= len(rows) or any(len(row.nodes) > tuning.MOST_SIBLINGS_IN_A_ROW for row in rows[1:]):
        return False
    kinds = [{kind_of(node) for node in row.nodes} for row in rows]
    counts = Counter(kind for each in kinds for kind in each)
    usual = {kind for kind, count in counts.items() if 2 * count > len(rows)}
    regular = sum(likeness(each, usual) > tuning.SAME for each in kinds)
    return regular >= tuning.ALIKE_SHARE * len(rows) and 4 * sum(map(_holds_twins, rows)) <= len(rows)


def _holds_twins(row: Row) -> bool:
    """Whether two of a run's elements are built like one another, of several texts: each is then a record."""
    parts = [
        node for node in row.nodes if len(node.texts(2)) > 1 and not is_one_line(node) or node.name == "li"
    ]
    for one, other in zip(parts, parts[1:], strict=False):
        is_same_frame = one.name == other.name and len(one.children) == len(other.children)
        if is_same_frame and likeness(shape_of(one), shape_of(other)) > tuning.SAME:
            return True
    return False
