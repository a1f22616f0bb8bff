"""Learns and writes the template for pages that hold one record each."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from scrapy_templates.learning.candidates import pieces
from scrapy_templates.learning.candidates.rule import Rule
from scrapy_templates.learning.data import merged_pieces
from scrapy_templates.learning.examples import Example, Progress
from scrapy_templates.learning.page.likeness import features, likeness
from scrapy_templates.learning.page.tree import Tree
from scrapy_templates.learning.scoring.ranking import Choice, choose
from scrapy_templates.learning.scoring.samples import UNKNOWN, Sample, Stretch, compiled, members
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Data, Group, Nodes, data_of, own_captures
from scrapy_templates.template.syntax.printer import to_source

_LINE_LENGTH = 110
_MOST_OTHER_PAGES = 8
# A page that is less like the examples than this is of another kind, and says nothing about their fields.
_SAME_KIND = 0.3


class _Line(NamedTuple):
    """An ``<anywhere>`` of the template, with its place as a share of the page's length."""

    place: float
    group: Group


def learn_page(
    shown: Sequence[Example],
    fields: Mapping[str, bool],
    other_trees: Sequence[Tree] = (),
    progress: Progress | None = None,
) -> list[Choice]:
    """How to read each field that can be learned. ``fields`` says of each whether it is a list."""
    others = [Stretch.of(tree.root) for tree in _sisters(other_trees, [each.tree for each in shown])]
    choices = []
    for done, (field, is_list) in enumerate(fields.items()):
        if progress:
            progress(done, len(fields))
        if choice := choose(field, page_samples(shown, field, is_list), others):
            choices.append(choice)
    return choices


def page_samples(shown: Sequence[Example], field: str, is_list: bool) -> list[Sample]:
    """The examples that say something about a field."""
    return [
        sample_of(Stretch.of(each.tree.root), each.records[0], field, is_list)
        for each in shown
        if field in each.records[0]
    ]


def sample_of(stretch: Stretch, record: Mapping[str, Any], field: str, is_list: bool) -> Sample:
    if field not in record:
        return Sample(stretch, UNKNOWN)
    beside = [each for name, value in record.items() if name != field for each in members(value)]
    return Sample(stretch, members(record[field]) if is_list else record[field], beside=beside)


def _sisters(others: Sequence[Tree], shown: Sequence[Tree]) -> list[Tree]:
    """The first few pages that are new, and of the examples' kind."""
    shapes = [features(tree) for tree in shown] if others else []
    seen = {tree.page.text for tree in shown}
    sisters: list[Tree] = []
    for tree in others:
        if len(sisters) < _MOST_OTHER_PAGES and tree.page.text not in seen:
            seen.add(tree.page.text)
            own = features(tree)
            if any(likeness(own, shape) >= _SAME_KIND for shape in shapes):
                sisters.append(tree)
    return sisters


def page_source(choices: Sequence[Choice]) -> str:
    """Each ``<anywhere>`` is on one line if it fits."""
    lines = []
    for group in page_nodes(choices):
        line = to_source([group])
        lines.append(line if len(line) <= _LINE_LENGTH else to_source([group], readable=True))
    return "\n".join(lines) + "\n"


def page_nodes(choices: Sequence[Choice]) -> Nodes:
    """An ``<anywhere>`` for each field, in the page's order. None is required for a record."""
    in_data = [choice for choice in choices if _lone_piece_of_data(choice)]
    lines = _lines_of_data(in_data)
    waiting = [choice for choice in choices if choice not in in_data]
    while waiting:
        choice = waiting.pop(0)
        group = build.group("anywhere", *choice.alternatives)
        for other in waiting:
            if link := _as_one_link(choice, other) or _as_one_link(other, choice):
                waiting.remove(other)
                group = link
                break
        lines.append(_Line(_place_of(choice), group))
    return tuple(line.group for line in sorted(lines, key=lambda line: line.place))


def _lone_piece_of_data(choice: Choice) -> Data | None:
    return data_of(choice.alternatives[0]) if len(choice.alternatives) == 1 else None


def _lines_of_data(choices: Sequence[Choice]) -> list[_Line]:
    """The fields that are read from JSON, with one piece for those of one object."""
    trees = {sample.stretch.tree: None for choice in choices for sample in choice.candidates[0].samples}
    merged = merged_pieces(filter(None, map(_lone_piece_of_data, choices)), list(trees))
    places = {choice.field: _place_of(choice) for choice in choices}
    return [_Line(places[next(own_captures(piece)).chain.field], build.anywhere(piece)) for piece in merged]


def _place_of(choice: Choice) -> float:
    rule = next(iter(choice.rules.values()))
    start = rule.value_span[0] if rule.value_span else rule.pieces[0].place.offset
    return start / len(rule.node.tree.page.text)


def _as_one_link(address: Choice, text: Choice) -> Group | None:
    """One piece for an element's attribute and its text, if it gives the same values as the two."""
    if len(address.candidates) > 1 or len(text.candidates) > 1:
        return None
    by_tree = {rule.node.tree: rule for rule in text.rules.values()}
    for rule in address.rules.values():
        if rule.node.tree in by_tree and (joined := _joined(rule, by_tree[rule.node.tree])):
            return joined if _gives_the_same(joined, [address, text]) else None
    return None


def _joined(address: Rule, text: Rule) -> Group | None:
    """The less doubtful of the two rules, with the other's capture added."""
    tag = next((piece for piece in address.pieces if piece.opens and piece.captures), None)
    words = next((piece for piece in text.pieces if piece.parts and piece.captures), None)
    if not (tag and words and (link := tag.node) and link.size and link.has_end):
        return None
    holders = [link, *link.ancestors(), *link.descendants()]
    if not any(each.inside == words.place.offset and each.size == link.size for each in holders):
        return None
    if text.doubt <= address.doubt:
        captured = tuple((name, parts) for name, parts in tag.attributes if pieces.has_capture(parts))
        both = [*text.pieces, *pieces.element(link, captured)]
    else:
        both = [*pieces.element(link, (), *words.parts), *address.pieces]
    return build.anywhere(*pieces.nodes_of(pieces.merged(both)))


def _gives_the_same(group: Group, choices: Sequence[Choice]) -> bool:
    if (template := compiled(to_source([group]))) is None:
        return False
    for choice in choices:
        candidate = choice.candidates[0]
        for sample, value in zip(candidate.samples, candidate.values, strict=True):
            record = next(iter(sample.stretch.records(template)), {})
            if record.get(choice.field) != value:
                return False
    return True
