"""Writes the template for pages that hold a list of records."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from statistics import fmean as mean

from ..filters import Refusals
from .choosing import Choice, choose, compiled
from .pages import group
from .rows import further_rows
from .rules import Piece, closing, element, merged, opening, text_at
from .samples import Sample, Stretch, agreement, members
from .selectors import BARE, Attributes, Selector, selectors
from .tree import Node, Tree, common_ancestor

Samples = Mapping[str, Sequence[Sample]]
_MOST_OTHERS = 24
_CELLS = ("td", "th")


@dataclass
class _Body:
    """What stands in a row's element, or follows its first one."""

    lines: list[str]
    attributes: Attributes
    doubt: float
    is_peculiar: bool
    is_wrapped: bool = True


def list_template(rows: Sequence[Stretch], samples: Samples) -> str | None:
    """``samples`` has, for each field, one sample for each of the rows."""
    levels = [rows] if not rows[0].is_one_element else _levels(rows, samples)
    options = [option for level in levels for option in _options(level, samples)]
    return min(options)[1] if options else None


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
    bodies = [*_by_cells(rows, samples, others), *_by_rules(rows, samples, others)]
    for body, selector, holder in product(
        bodies, shared_selectors([row.first for row in rows]), _holders(rows)
    ):
        source = _source(rows[0].first, body, selector, holder)
        doubt = body.doubt + 0.2 * selector.doubt + (0.1 * holder[1].doubt + 0.3 if holder else 0)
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


def _source(row: Node, body: _Body, selector: Selector, holder: tuple[Node, Selector] | None) -> str:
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
    """How far a template is from giving the examples first, and then the rest of the list and nothing else."""
    if (template := compiled(source)) is None:
        return None
    fault = 0.0
    for tree, indexes in by_tree.items():
        matches = list(template.matches(tree.page, 0, len(tree.page.text), []))
        expected = {node.start for node in further[tree]}
        early = sum(match.start < further[tree][0].start for match in matches) if expected else 0
        records = [template.record(match, tree.page, Refusals()) for match in matches[early:]]
        if not records:
            return None
        at = {match.start: record for match, record in zip(matches[early:], records, strict=True)}
        scores = [
            agreement(at.get(each[index].stretch.first.start, {}).get(field), each[index].value)
            for index in indexes
            for field, each in samples.items()
        ]
        filled = [mean(bool(members(value)) for value in record.values()) for record in records]
        inside = [
            share for match, share in zip(matches[early:], filled, strict=True) if match.start in expected
        ]
        # A row with few of the fields is more likely a heading or an advert than a record.
        worth = sum(1 if share > 0.5 else -0.3 if share else -1 for share in inside)
        strays = (len(records) - len(inside)) * (0.3 if is_named else 1) + 2 * early
        fault += (
            100 * (1 - mean(scores)) + 20 * (1 - (worth - strays) / max(1, len(expected))) + 2 * bool(early)
        )
    return fault


def _by_cells(rows: Sequence[Stretch], samples: Samples, others: Sequence[Stretch]) -> Iterator[_Body]:
    """For a table whose columns hold the fields: one line a cell."""
    if rows[0].first.name != "tr" or not rows[0].is_one_element:
        return
    cells = [[child for child in row.first.children if child.name in _CELLS] for row in rows]
    more = [[child for child in other.first.children if child.name in _CELLS] for other in others]
    columns: dict[int, dict[str, Choice]] = {}
    for field, each in samples.items():
        choices = {}
        for column in range(min(map(len, cells))):
            narrowed = [_narrowed(sample, row[column]) for sample, row in zip(each, cells, strict=True)]
            if 2 * sum(any(sample.spots) for sample in narrowed) > sum(
                bool(sample.values) for sample in narrowed
            ):
                rest = [Stretch.of(row[column]) for row in more if column < len(row)]
                if choice := choose(field, narrowed, rest, effort=50):
                    choices[column] = choice
        if not choices:
            return
        column = min(choices, key=lambda index: (-sum(choices[index].scores), choices[index].rule.burden))
        columns.setdefault(column, {})[field] = choices[column]
    for key in [None, *(field for column in columns.values() for field in column)]:
        lines, needed = [], False
        for column, cell in enumerate(cells[0][: max(columns) + 1]):
            choices = columns.get(column, {})
            inner, attributes, is_key = inside(
                [row[column] for row in cells], choices, key if key in choices else None
            )
            needed |= is_key
            lines.append(
                f"{opening(cell, attributes)}{''.join(each.strip() for each in inner)}{closing(cell)}"
            )
        if key is None or needed:
            doubt = 1.5 + 0.5 * (key is None and any("<anywhere>" in line for line in lines))
            yield _Body(lines, (), doubt, False)


def _narrowed(sample: Sample, cell: Node) -> Sample:
    known = sample.known_spots and [
        [spot for spot in spots if cell.holds(spot.node)] for spots in sample.known_spots
    ]
    return replace(sample, stretch=Stretch.of(cell), known_spots=known)


def _by_rules(rows: Sequence[Stretch], samples: Samples, others: Sequence[Stretch]) -> Iterator[_Body]:
    choices = {
        field: choice for field, each in samples.items() if (choice := choose(field, each, others, 70))
    }
    if not choices:
        return
    doubt = mean(choice.doubt for choice in choices.values())
    firsts = [row.first for row in rows]
    if not rows[0].is_one_element:
        yield from _in_order(firsts, choices, doubt)
        return
    for key in [*sorted(choices, key=lambda field: choices[field].doubt)[:3], None]:
        lines, attributes, _ = inside(firsts, choices, key)
        is_peculiar = key is not None and choices[key].is_peculiar
        yield _Body(lines, attributes, doubt + (0.1 * choices[key].doubt if key else 1), is_peculiar)


def _reference(choices: Mapping[str, Choice]) -> int:
    """The example that most of the rules came from."""
    return Counter(index for choice in choices.values() for index in choice.rules).most_common(1)[0][0]


def inside(
    holders: Sequence[Node], choices: Mapping[str, Choice], key: str | None
) -> tuple[list[str], Attributes, bool]:
    """The lines inside an element, the attributes of its own tag, and whether the key field is required there."""
    if not choices:
        return [], (), False
    index = _reference(choices)
    holder, fixed, is_key = holders[index], [], False
    has_text = any(
        choice.rule.node in holders and len(choice.rule.pieces) == 3 for choice in choices.values()
    )
    loose: dict[object, tuple[int, list[Piece], list[str]]] = {}
    for field, choice in choices.items():
        rule = None if choice.fallback else choice.rules.get(index)
        pieces = list(rule.pieces) if rule else []
        inner = [piece for piece in pieces if piece.node is not holder]
        own = [piece for piece in pieces if piece.node is holder]
        is_fixed = bool(own) and not (
            inner and inner[0].opens and inner[-1].node and not any("${" in str(p) for p in own)
        )
        # A link that is all of its cell can be required there, though the cell's text is a field too.
        is_all = (
            has_text
            and field == key
            and len(pieces) == 1
            and pieces[0].node
            and pieces[0].node.size == holder.size
        )
        if is_fixed or is_all:
            is_key |= bool(is_all)
            fixed += pieces
        else:
            # A link and its text, or two values of one element, share a line.
            tags = tuple(piece.node for piece in inner if piece.opens)
            entry = loose.setdefault(
                tags if rule and tags else field, (inner[0].place[0] if inner else holder.close, [], [])
            )
            entry[1].extend(inner)
            entry[2].append(field)
    lines: list[tuple[int, list[str]]] = []
    for place, pieces, fields in loose.values():
        source = "".join(map(str, merged(pieces))) or choices[fields[0]].source
        if (
            key in fields
            and pieces
            and not source.startswith("<repeat")
            and not any(p.node is None for p in fixed)
        ):
            lines.append((place, [source]))
            is_key = True
        else:
            lines.append((place, group("anywhere", source)))
    fixed = merged(fixed)
    if own_text := "".join(str(piece) for piece in fixed if piece.node is not holder):
        lines.append((holder.start, [own_text]))
    attributes = next((piece.attributes for piece in fixed if piece.opens and piece.node is holder), ())
    captures = tuple(each for each in attributes if "${" in each[1])
    return [line for _, each in sorted(lines) for line in each], captures, is_key


def _in_order(firsts: Sequence[Node], choices: Mapping[str, Choice], doubt: float) -> Iterator[_Body]:
    """For records with no element around them: their tags in page order, which the first one fences."""
    index = _reference(choices)
    first = firsts[index]
    rules = {field: choice.rules[index] for field, choice in choices.items() if index in choice.rules}
    for lenient in (False, True):
        pieces = [piece for rule in rules.values() for piece in rule.pieces]
        tops = [
            child for child in (first.parent.children if first.parent else ()) if first.start <= child.start
        ]
        wrappers = [top for top in tops[:12] if any(p.node and top.holds(p.node) for p in pieces)]
        pieces = merged(
            [
                *pieces,
                opening(first),
                *(piece for top in wrappers for piece in element(top) if lenient or top is first),
            ]
        )
        lines = ["".join(map(str, pieces[1:]))]
        if lenient:
            lines = _with_optional_siblings(pieces[1:], wrappers)
        captures = tuple(each for each in pieces[0].attributes if "${" in each[1])
        yield _Body(
            lines,
            captures,
            doubt + 0.1 * (not lenient),
            any(rule.is_peculiar for rule in rules.values()),
            False,
        )


def _with_optional_siblings(pieces: list[Piece], wrappers: list[Node]) -> list[str]:
    lines = [""]
    # The tag that ends a record's text may be missing after the last one.
    if len(pieces) > 1 and pieces[-1].opens and "${" not in str(pieces[-1]):
        pieces = [*pieces[:-1], text_at(pieces[-1].place[0], f"<optional>{pieces[-1]}</optional>")]
    for piece in pieces:
        if piece.opens and piece.node in wrappers and not lines[-1].endswith("}"):
            lines.append("")
        lines[-1] += str(piece)
    return [lines[0], *(f"<optional>{line}</optional>" if "${" in line else line for line in lines[1:])]
