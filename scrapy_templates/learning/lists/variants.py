"""Further rules that are made from a proposed one, and that make sense only within a row."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from scrapy_templates.learning.candidates.leads import as_sibling
from scrapy_templates.learning.candidates.pieces import (
    closing,
    element,
    has_capture,
    nodes_at,
    nodes_of,
    opening,
    text_at,
)
from scrapy_templates.learning.candidates.proposing import Proposal
from scrapy_templates.learning.candidates.rule import Rule, surest
from scrapy_templates.learning.lists.row import Row
from scrapy_templates.markup.names import HEADINGS
from scrapy_templates.template.syntax import build

_MOST_COUNTED = 8
_TELLING_CHILDREN = HEADINGS | {"img", "picture", "time"}


def varied(proposal: Proposal, vary: Callable[[int, Rule], Iterator[Rule]]) -> list[Proposal]:
    """The proposals that come of varying each row's rule. ``vary`` gets the row's index too."""
    by_key: dict[object, Proposal] = {}
    for index, rule in proposal.items():
        for variant in vary(index, rule):
            by_key.setdefault(variant.key, {})[index] = variant
    return list(by_key.values())


def with_optional_ending(rule: Rule, row: Row) -> Iterator[Rule]:
    """Where a text is ended by a tag in its element, the same rule for rows that lack the tag too."""
    pieces = rule.pieces
    paired = {piece.node for piece in pieces if piece.opens} & {
        piece.node for piece in pieces if not piece.opens
    }
    for at, (text, ending) in enumerate(pairwise(pieces), 1):
        if not (has_capture(text.parts) and ending.opens and ending.node):
            continue
        # Between the rows of a run nothing but the next row ends the text, and nothing after the last.
        is_open_ended = row.is_run and ending.node in row.tops
        if is_open_ended or ending.node.parent in paired:
            perhaps = nodes_at(ending.place.offset, build.optional(*nodes_of([ending])))
            variant = replace(rule, pieces=(*pieces[:at], perhaps, *pieces[at + 1 :]))
            yield variant.with_traits(("ending_is_optional", 1), ("ends_at_sibling", is_open_ended))


def by_neighbours(rule: Rule, row: Row) -> Iterator[Rule]:
    """A plain element, told by what it holds, by the one before it, or at worst by its turn in the row."""
    first, node = rule.pieces[0], rule.node
    is_plain = first.node is node and all(has_capture(parts) for _, parts in first.attributes)
    if not is_plain or node is row.first or any(piece.node not in (node, None) for piece in rule.pieces):
        return
    if len(rule.pieces) == 1 and node.has_end and node.children:
        child = node.children[0]
        anchor = surest(rule.anchor, "by_telling_tag") if child.name in _TELLING_CHILDREN else rule.anchor
        holding = replace(rule, pieces=(first, *element(child), closing(node)), anchor=anchor)
        yield holding.with_traits(("needs_tag", 2))
    if node.parent and node.index and row.has(previous := node.parent.children[node.index - 1]):
        for lead in as_sibling(previous):
            yield rule.after(lead.pieces, node.parent, lead.anchor, (*lead.traits, ("row_after_sibling", 1)))
    earlier = [each for each in row.nodes() if each.name == node.name and each.start < node.start]
    if not row.is_run and earlier[:1] == [row.first]:
        del earlier[0]
    if 0 < len(earlier) <= _MOST_COUNTED:
        traits = (("by_position", 2), ("siblings_counted", len(earlier)))
        yield rule.after(map(opening, earlier), row.first, "by_bare_tag", traits)


def without_affix(rule: Rule) -> Iterator[Rule]:
    """The rule without the words after its value, and without those before: "(edited)", or "from"."""
    for at, piece in enumerate(rule.pieces):
        if has_capture(piece.parts):
            gap = next(index for index, part in enumerate(piece.parts) if has_capture((part,)))
            for parts in dict.fromkeys([piece.parts[: gap + 1], piece.parts[gap:]]):
                if parts != piece.parts:
                    text = text_at(piece.place.offset, *parts)
                    yield replace(rule, pieces=(*rule.pieces[:at], text, *rule.pieces[at + 1 :]))
