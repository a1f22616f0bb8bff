"""Writes the template for pages that hold a list of records."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from statistics import fmean as mean

from scrapy_templates.filters import Refusals
from scrapy_templates.learning.candidates.rules import closing, opening
from scrapy_templates.learning.lists.bodies import Body, Samples, by_cells, by_rules
from scrapy_templates.learning.lists.further import further_rows, left_out
from scrapy_templates.learning.page.selectors import BARE, Selector, selectors
from scrapy_templates.learning.page.tree import Node, Tree, common_ancestor
from scrapy_templates.learning.scoring.samples import Stretch, agreement, compiled, members
from scrapy_templates.template import Template

_MOST_OTHERS = 24


def list_template(rows: Sequence[Stretch], samples: Samples, may_enclose: bool = True) -> str | None:
    """``samples`` has, for each field, one sample for each of the rows."""
    levels = [rows] if not rows[0].is_one_element else _levels(rows, samples)
    options = [
        option
        for level in levels
        for option in _options(level, samples)
        if may_enclose or "<each>" not in option[1]
    ]
    return min(options)[1] if options else None


def warn_of_left_out(rows: Sequence[Stretch], source: str) -> None:
    """Only the user knows whether they are more of the list, or another one."""
    own = [row for row in rows if row.tree is rows[0].tree]
    if nodes := left_out(own, Template(source)):
        warnings.warn(
            f"the template leaves out {len(nodes)} of the page's elements that are built like its records, "
            f"such as {nodes[0].text[:60]!r}; if you want them, loosen the template's outer tags",
            stacklevel=4,
        )


def _levels(rows: Sequence[Stretch], samples: Samples) -> list[Sequence[Stretch]]:
    """The rows, and the innermost elements that still hold all their values, if those are better named."""
    inner = []
    for index, row in enumerate(rows):
        spots = [spots[0] for each in samples.values() for spots in each[index].spots if spots]
        inner.append(common_ancestor(*(spot.node for spot in spots)) if spots else row.first)
    named = [
        next((each for each in [node, *node.ancestors()] if selectors(each)[0].doubt < 2), node)
        for node in inner
    ]
    is_inside = all(
        row.first.holds(node) and node is not row.first for row, node in zip(rows, named, strict=True)
    )
    if is_inside and len({node.name for node in named}) == 1 and named[0].has_end:
        return [rows, [Stretch.of(node) for node in named]]
    return [rows]


def _options(rows: Sequence[Stretch], samples: Samples) -> Iterator[tuple[float, str]]:
    samples = {
        field: [replace(sample, stretch=row) for row, sample in zip(rows, each, strict=True)]
        for field, each in samples.items()
    }
    by_tree: dict[Tree, list[int]] = {}
    for index, row in enumerate(rows):
        by_tree.setdefault(row.tree, []).append(index)
    further = {tree: further_rows([rows[index] for index in indexes]) for tree, indexes in by_tree.items()}
    nodes = [node for each in further.values() for node in each] if rows[0].is_one_element else []
    others = [Stretch.of(node) for node in nodes[:: max(1, len(nodes) // _MOST_OTHERS)]]
    bodies = [*by_cells(rows, samples, others), *by_rules(rows, samples, others)]
    for body, selector, holder in product(
        bodies, shared_selectors([row.first for row in rows]), _holders(rows)
    ):
        source = _source(rows[0].first, body, selector, holder)
        doubt = body.doubt + 0.2 * selector.doubt + (0.1 * holder[1].doubt + 0.3 if holder else 0)
        # Colours and widths change from page to page, and would silently lose rows.
        doubt += 0.8 * (bool(selector.attributes) and selector.doubt >= 2.5)
        # With no element around it, the last record could reach into the page's footer.
        doubt += 1.5 * (not body.is_wrapped and not holder)
        is_peculiar = body.is_peculiar or selector.is_peculiar or bool(holder and holder[1].is_peculiar)
        doubt += 0 if is_peculiar else 1.2 - 0.5 * bool(holder and holder[1].attributes)
        if (fault := _fault(source, by_tree, further, samples, selector.is_peculiar)) is not None:
            yield fault + doubt, source


def shared_selectors(nodes: Sequence[Node], most: int = 3) -> list[Selector]:
    counts = Counter(each.attributes for node in nodes for each in selectors(node, most=9))
    shared = [each for each in selectors(nodes[0], most=9) if counts[each.attributes] == len(nodes)]
    return [*shared[:-1][:most], *shared[-1:]] or [Selector((), BARE)]


def _holders(rows: Sequence[Stretch]) -> list[tuple[Node, Selector] | None]:
    """Elements around the whole list, to keep look-alikes elsewhere on the page out."""
    own = [row.first for row in rows if row.tree is rows[0].tree]
    around = [node for node in own[0].ancestors() if node.has_end and all(map(node.holds, own))]
    named = [(node, each) for node in around for each in selectors(node, most=1) if each.attributes]
    nearest = [(node, Selector((), BARE)) for node in around[:1]]
    peculiar = [each for each in named[3:] if each[1].is_peculiar]
    return [None, *named[:3], *peculiar[:1], *nearest]


def _source(row: Node, body: Body, selector: Selector, holder: tuple[Node, Selector] | None) -> str:
    start = str(opening(row, tuple(dict.fromkeys(selector.attributes + body.attributes))))
    if not body.is_wrapped:
        lines = [start + body.lines[0], *body.lines[1:]]
    elif len(body.lines) < 2 and len("".join(body.lines)) < 70:
        lines = [start + "".join(body.lines) + (str(closing(row)) if row.has_end else "")]
    else:
        lines = [start, *(f"  {line}" for line in body.lines), str(closing(row))]
    if holder:
        lines = [f"{opening(holder[0], holder[1].attributes)}<each>", *(f"  {line}" for line in lines)]
        lines.append(f"</each>{closing(holder[0])}")
    return "\n".join(lines) + "\n"


def _fault(
    source: str,
    by_tree: dict[Tree, list[int]],
    further: dict[Tree, list[Node]],
    samples: Samples,
    is_named: bool,
) -> float | None:
    """How far a template is from giving the examples first, then the rest of the list, and nothing else."""
    if (template := compiled(source)) is None:
        return None
    fault = 0.0
    for tree, indexes in by_tree.items():
        matches = list(template.find(tree.page))
        expected = {node.start for node in further[tree]}
        early = sum(match.span[0] < further[tree][0].start for match in matches) if expected else 0
        records = [match.record(Refusals()) for match in matches[early:]]
        if not records:
            return None
        at = {match.span[0]: record for match, record in zip(matches[early:], records, strict=True)}
        scores = [
            agreement(at.get(each[index].stretch.first.start, {}).get(field), each[index].value)
            for index in indexes
            for field, each in samples.items()
        ]
        filled = [mean(bool(members(value)) for value in record.values()) for record in records]
        inside = [
            share for match, share in zip(matches[early:], filled, strict=True) if match.span[0] in expected
        ]
        # A row with few of the fields is more likely a heading or an advert than a record.
        worth = sum(1 if share >= 0.5 else -0.3 if share else -1 for share in inside)
        strays = (len(records) - len(inside)) * (0.3 if is_named else 1) + 2 * early
        fault += (
            100 * (1 - mean(scores)) + 20 * (1 - (worth - strays) / max(1, len(expected))) + 2 * bool(early)
        )
    return fault
