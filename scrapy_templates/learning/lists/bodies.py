"""The ways to write what is inside one record of a list."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean as mean

from scrapy_templates.learning.candidates.rules import Piece, closing, element, merged, opening, text_at
from scrapy_templates.learning.page.selectors import Attributes
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.learning.scoring.choosing import Choice, choose
from scrapy_templates.learning.scoring.samples import UNKNOWN, Sample, Stretch
from scrapy_templates.learning.single_record import group

Samples = Mapping[str, Sequence[Sample]]
_CELLS = ("td", "th")
_NAMING = ("a", "h1", "h2", "h3", "h4", "h5", "h6")


@dataclass
class Body:
    """What stands in a row's element, or follows its first one."""

    lines: list[str]
    attributes: Attributes
    doubt: float
    is_peculiar: bool
    is_wrapped: bool = True


def by_cells(rows: Sequence[Stretch], samples: Samples, others: Sequence[Stretch]) -> Iterator[Body]:
    """For a table whose columns hold the fields: one line a cell."""
    if rows[0].first.name != "tr" or not rows[0].is_one_element:
        return
    cells = [[child for child in row.first.children if child.name in _CELLS] for row in rows]
    more = [[child for child in other.first.children if child.name in _CELLS] for other in others]
    columns: dict[int, dict[str, Choice]] = {}
    for field, each in samples.items():
        by_column = {}
        for column in range(min(map(len, cells))):
            narrowed = [_narrowed(sample, row[column]) for sample, row in zip(each, cells, strict=True)]
            if 2 * sum(any(sample.spots) for sample in narrowed) > sum(
                bool(sample.values) for sample in narrowed
            ):
                rest = [Stretch.of(row[column]) for row in more if column < len(row)]
                if choice := choose(field, narrowed, rest, effort=50):
                    by_column[column] = choice
        if not by_column:
            return
        column = min(
            by_column, key=lambda index: (-sum(by_column[index].scores), by_column[index].rule.burden)
        )
        columns.setdefault(column, {})[field] = by_column[column]
    risks = _risks([field for column in columns.values() for field in column], samples)
    for key in [None, *risks]:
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
            doubt += risks[key] if key else 0
            yield Body(lines, (), doubt, False)


def _narrowed(sample: Sample, cell: Node) -> Sample:
    known = sample.known_spots and [
        [spot for spot in spots if cell.holds(spot.node)] for spots in sample.known_spots
    ]
    return replace(sample, stretch=Stretch.of(cell), known_spots=known)


def by_rules(rows: Sequence[Stretch], samples: Samples, others: Sequence[Stretch]) -> Iterator[Body]:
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
    risks = _risks(choices, samples)
    for key in [*sorted(choices, key=lambda field: (risks[field], choices[field].doubt))[:3], None]:
        lines, attributes, _ = inside(firsts, choices, key)
        is_peculiar = key is not None and choices[key].is_peculiar
        yield Body(
            lines, attributes, doubt + (0.1 * choices[key].doubt + risks[key] if key else 1), is_peculiar
        )


def _risks(fields: Collection[str], samples: Samples) -> dict[str, float]:
    """The doubt of requiring each field. A record may well lack its price or rating, but hardly its name."""
    names = [field for field in fields if _is_name(samples[field])]
    return {field: 1.3 if names and field not in names else 0 for field in fields}


def _is_name(samples: Sequence[Sample]) -> bool:
    """A heading's or a link's text, which every record has and no two share."""
    values = [sample.value for sample in samples if sample.value is not UNKNOWN]
    return (
        all(isinstance(value, str) for value in values)
        and len(set(values)) == len(values)
        and any(
            node.name in _NAMING
            for sample in samples[:2]
            for spots in sample.spots
            for spot in spots
            if spot.is_whole and not spot.attribute
            for node in [spot.node, *spot.node.ancestors()]
            if node.size == spot.node.size
        )
    )


def _reference(choices: Mapping[str, Choice]) -> int:
    """The example that most of the rules came from."""
    return Counter(index for choice in choices.values() for index in choice.rules).most_common(1)[0][0]


def inside(
    holders: Sequence[Node], choices: Mapping[str, Choice], key: str | None
) -> tuple[list[str], Attributes, bool]:
    """The lines inside an element, the captures of its own tag, and whether the key field is required."""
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


def _in_order(firsts: Sequence[Node], choices: Mapping[str, Choice], doubt: float) -> Iterator[Body]:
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
        yield Body(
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
