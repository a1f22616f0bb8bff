"""Knows records that follow one another as lines of a label and a value, with no element around each."""

from collections import Counter
from collections.abc import Hashable
from itertools import pairwise

from scrapy_templates.learning.page.tree import Node

_LONGEST_LABEL = 40
_FEWEST_RECORDS = 3
# The share of a label's lines that the same kind of line must follow.
_LEAST_REGULAR = 0.75


def kind_of_line(line: Node) -> Hashable:
    """What a line has in common with the same line of another record."""
    return line.name, len(line.children), _label_of(line)


def recurring_label(line: Node) -> str:
    """The line's label, if it comes round in turn with other labels among the line's siblings; or ""."""
    label = _label_of(line)
    if not (label and line.parent):
        return ""
    key, memory = ("recurring labels", line.parent), line.tree.memory
    if key not in memory:
        memory[key] = _recurring_labels(line.parent)
    return label if label in memory[key] else ""


def first_line_of_record(line: Node) -> Node:
    """For a line with a recurring label. Records start as the first one does, perhaps with a title."""
    assert line.parent
    kinds = list(map(kind_of_line, line.parent.children))
    counts = Counter(kinds)
    first = next(kind for kind in kinds if counts[kind] >= counts[kinds[line.index]])
    return next(each for each in reversed([*line.before, line]) if kinds[each.index] == first)


def _label_of(line: Node) -> str:
    is_pair = len(line.children) == 2 and line.children[0].size <= _LONGEST_LABEL
    return line.children[0].text if is_pair else ""


def _recurring_labels(parent: Node) -> set[str]:
    """A column of data repeats its values too, but only some of them, or in no steady order."""
    labels = [label for label in map(_label_of, parent.children) if label]
    counts, turns = Counter(labels), Counter(pairwise(labels))
    regular = {
        label
        for (label, following), count in turns.items()
        if label != following and count >= max(_FEWEST_RECORDS, _LEAST_REGULAR * counts[label])
    }
    recurring = {label for label in counts if counts[label] > 1 and not turns[label, label]}
    is_all_labels = sum(counts[label] for label in recurring) >= _LEAST_REGULAR * len(labels)
    return recurring if regular and is_all_labels else set()
