"""Finds the values that the page labels, such as ``Weight: 9 kg``. One label makes one field."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from operator import attrgetter

from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.alignment.elements import (
    COLONS,
    LABELLING,
    children_with_text,
    core_of,
    is_label,
    is_one_line,
    is_prose,
    lineage,
    loose_size,
    wrappers_of,
)
from scrapy_templates.learning.alignment.fields import VALUE, Field, Place
from scrapy_templates.learning.alignment.regions import Region, Regions
from scrapy_templates.learning.alignment.tags import Tag, bare_tag, label_tag
from scrapy_templates.learning.candidates.labels import could_label
from scrapy_templates.learning.page.tree import Node, bare
from scrapy_templates.markup import collapse
from scrapy_templates.markup.names import BLOCK, CELLS, HEADINGS
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Nodes

# The colon of a time or of a URL ends no label.
_WORDS_AND_COLON = re.compile(r"[^:：]+(?:：|:(?!//|(?<=\d:)\d))")
_PLURAL = re.compile(r"(?:s|\(s\))?[:：]?$")
_SEPARATORS = "|([·•–—"
_EMPHASISING = HEADINGS | {*LABELLING, "b", "strong"}
_LINE_ENDS = BLOCK | {"br"}


@dataclass
class Labelled:
    """One label of one region, with its value."""

    label: str
    # It ends with a colon, or its element is meant for labels.
    is_marked: bool
    # Where the label's letters start.
    first: int
    # The label's own element, if it has one, and the element that holds both label and value.
    element: Node | None
    holder: Node
    value: Place
    # The tag that ends the value, where the value is loose text and the holder goes on.
    stop: Node | None = None


def labelled_fields(regions: Regions) -> Iterator[Field]:
    """A field for each label that several regions share, with its first value in each of them."""
    by_label: dict[object, dict[int, list[Labelled]]] = {}
    for number, region in enumerate(regions):
        for found in _labelled_in(region, regions):
            words = _PLURAL.sub("", bare(found.label).casefold())
            by_label.setdefault((words, found.holder.name), {}).setdefault(number, []).append(found)
    for by_region in by_label.values():
        firsts = {number: found[0] for number, found in by_region.items()}
        if _is_shared(firsts, regions) and not _labels_rows(by_region, regions):
            yield _field(firsts, regions)


def _is_shared(found: dict[int, Labelled], regions: Regions) -> bool:
    """Whether enough regions have a label. Two titles may well start with the same words and a colon."""
    first = next(iter(found.values()))
    if first.element:
        return len(found) > 1
    is_title = any(node.name == "a" or node.name in HEADINGS for node in wrappers_of(first.holder))
    return len(found) > 1 and len(found) >= len(regions) * (1 if is_title else tuning.LEAST_COVERAGE)


def _field(found: dict[int, Labelled], regions: Regions) -> Field:
    """The regions may spell the label or end its value differently, so each way suggests its own rules."""
    ways: dict[object, int] = {}
    for number, each in found.items():
        ways.setdefault((each.label, each.stop and each.stop.name, each.value.node is each.holder), number)
    suggested = [_rules(found[number], regions[number]) for number in ways.values()]
    rules = [rule for turn in zip_longest(*suggested) for rule in turn if rule]
    first_number, first = next(iter(found.items()))
    if scope := _scope_of(first.holder, regions[first_number]):
        rules += [(scope.pair(*rule),) for rule in suggested[0]]
    places = {number: [each.value] for number, each in found.items()}
    return Field(places, rules, 0.0 if first.is_marked else tuning.DOUBT_OF_UNMARKED_LABEL, first.label)


def _scope_of(holder: Node, region: Region) -> Tag | None:
    """The nearest tag around a label that is one of a kind, in case the label stands earlier too."""
    for ancestor in islice(lineage(holder, region.node), 1, tuning.MOST_ANCESTORS):
        for tag in region.tags[ancestor]:
            if tag.is_named and ancestor.has_end and region.count(tag) == 1:
                return tag
    return None


def _labels_rows(by_region: dict[int, list[Labelled]], regions: Regions) -> bool:
    """Whether a label stands in each member of a list, so that its first value is not the region's own."""
    for number, found in by_region.items():
        paths = regions[number].paths
        twins = {each.value.value for each in found if paths[each.holder] == paths[found[0].holder]}
        if len(twins) >= tuning.LABELS_OF_A_LIST:
            return True
    return False


def _labelled_in(region: Region, regions: Regions) -> Iterator[Labelled]:
    tree, content = region.tree, {region.node, *region.content}
    for run in region.runs:
        if tree.run_owners[run] not in content:
            continue
        label, is_shared = _words_at(run, region, regions)
        if not could_label(label):
            continue
        first = tree.run_starts[run]
        last = first + len(bare(label))
        if not label.endswith(COLONS) and tree.letters.startswith(COLONS, last):
            label, last = label + tree.letters[last], last + 1
        is_marked = label.endswith(COLONS) or any(
            node.name in LABELLING for node in _spanning(tree.run_owners[run], first, last, region)
        )
        if is_marked or (is_shared and not any(map(str.isdigit, label))):
            found = _with_value(label, is_marked, Place(tree.run_owners[run], first, last), region, regions)
            if found and found.value.node in content and _is_one_value(found):
                yield found


def _words_at(run: int, region: Region, regions: Regions) -> tuple[str, bool]:
    """The words of a label that starts at this run of text, and whether most regions have them."""
    tree = region.tree
    owner, text = tree.run_owners[run], collapse(tree.run_texts[run])
    if words := _WORDS_AND_COLON.match(text):
        return words[0], regions.is_usual(bare(text))
    # A label may have tags of its own, as "Size (<abbr>EU</abbr>)" has.
    may_go_on = owner.name in _EMPHASISING and owner.size <= tuning.LONGEST_COMPOUND
    is_start = owner.first == tree.run_starts[run]
    if may_go_on and is_start and all(regions.is_usual(bare(each)) for each in owner.texts()):
        return owner.text, True
    return text, regions.is_usual(bare(text))


def _is_one_value(found: Labelled) -> bool:
    """Whether what follows a label is a value, and not a whole section under its heading."""
    size, node = len(found.value.value), found.value.node
    if node is found.holder or is_one_line(node) or is_prose(core_of(node)):
        return 0 < size <= tuning.LONGEST_LABELLED_VALUE
    return size <= tuning.LONGEST_VALUE_OF_LINES and (found.is_marked or bool(loose_size(core_of(node))))


def _spanning(owner: Node, first: int, last: int, region: Region) -> list[Node]:
    """The elements that hold no text but these letters, from the inside out."""
    spanning = []
    for node in lineage(owner, region.node):
        if node.first < first or node.last > last:
            break
        spanning.append(node)
    return spanning


def _with_value(
    label: str, is_marked: bool, words: Place, region: Region, regions: Regions
) -> Labelled | None:
    spanning = _spanning(words.node, words.first, words.last, region)
    if any(node.name == "a" for node in spanning) and not label.endswith(COLONS):
        return None
    if any(map(_has_empty_value, spanning[:-1])):
        return None
    holder = (spanning[-1].parent if spanning else words.node) or region.node
    element = spanning[-1] if spanning and spanning[-1].last == words.last else None
    start = bisect_left(holder.children, words.last, key=attrgetter("first"))
    later = holder.children[start : start + tuning.MOST_CHILDREN_OF_A_VALUE]
    following = next((child for child in later if child.size), None)
    stop = _end_of_line(later, words.last)
    stop = _appendix(later, Place(holder, words.last, stop.first if stop else holder.last), regions) or stop
    end = stop.first if stop else holder.last
    is_element = (
        following and following.first == words.last and (following.name in BLOCK or following.last == end)
    )
    if not is_marked and not (element and _stands_as_label(element, following if is_element else None)):
        return None
    if following and is_element:
        if is_label(following):
            return None
        if element and element.name in CELLS and following.index != element.index + 1 and len(later) > 2:
            return None
        return Labelled(label, is_marked, words.first, element, holder, Place.of(following))
    return Labelled(label, is_marked, words.first, element, holder, Place(holder, words.last, end), stop)


def _has_empty_value(label: Node) -> bool:
    """Whether a label that is its row's only text has an empty value. The next row is then not its value."""
    later = label.parent.children[label.index + 1 : label.index + 3] if label.parent else []
    return any(node.name in (*CELLS, "div", "span") and node.has_end for node in later)


def _end_of_line(children: list[Node], first: int) -> Node | None:
    """The first child that ends a value which starts at this letter: a break, a block or another label."""
    for child in children:
        if is_label(child) or (child.name in _LINE_ENDS and child.first > first):
            return child
    return None


def _appendix(children: list[Node], line: Place, regions: Regions) -> Node | None:
    """A link that ends a line and is no part of its value, such as "See more" or one after a bar."""
    inside = [
        child for child in children if child.size and line.first < child.first and child.last <= line.last
    ]
    if not inside:
        return None
    last, letters = inside[-1], line.node.tree.letters
    link = core_of(last)
    is_link = any(node.name == "a" for node in [last, *last.descendants()])
    if not is_link or any(map(str.isalnum, letters[last.last : line.last])):
        return None
    is_constant = regions.is_usual(bare(link.texts(1)[0]))
    is_set_off = len(inside) == 1 and letters[last.first - 1] in _SEPARATORS
    return last if is_constant or is_set_off else None


def _stands_as_label(element: Node, value: Node | None) -> bool:
    """Whether words with no colon are placed as a label: alone with their value, or as its heading."""
    holder = element.parent
    if holder is None:
        return False
    parts = children_with_text(holder)
    if value is None:
        return element.first == holder.first and (len(parts) == 1 or element.name in _EMPHASISING)
    if value.name == "tr" and len(value.children) > 1:
        return False
    if len(parts) == 2:
        return not loose_size(holder)
    return element.name == "td" and parts.index(element) % 2 == 0 and not _is_above_values(holder)


def _is_above_values(row: Node) -> bool:
    """Whether a row is headings, and not labels with their values: the next row starts with no label."""
    below = row.parent.children[row.index + 1 : row.index + 2] if row.parent else []
    return any(each.size and not could_label(each.texts(1)[0]) for each in below)


def _rules(found: Labelled, region: Region) -> list[Nodes]:
    """The ways to write a label with its value, the plainest and safest first."""
    if found.value.node is found.holder:
        return _rules_for_loose_text(found, region)
    value = found.value.node
    targets = [tag.pair(VALUE) for tag in dict.fromkeys([bare_tag(value), region.tags[value][0]])]
    if found.element is None:
        return [*_whole_line(found, region), *_rules_for_loose_text(found, region)]
    label = label_tag(found.element).pair()
    alone: list[Nodes] = [(label, target) for target in targets]
    if found.element.name in CELLS and value.name in CELLS:
        return alone
    # Their row keeps a label whose value is missing from taking the next one.
    in_row = _in_holder(found, region, *alone[0])
    # The whole line keeps a second link, where another page has one.
    return [*(_whole_line(found, region) if value.name == "a" else []), *in_row, *alone]


def _rules_for_loose_text(found: Labelled, region: Region) -> list[Nodes]:
    stop = bare_tag(found.stop).landmark() if found.stop else build.landmark("br")
    rules = _whole_line(found, region)
    lead: list[build.Piece]
    if found.element:
        lead = [label_tag(found.element).pair()]
    elif found.first == found.holder.first:
        return rules + _in_holder(found, region, f"{found.label} ", VALUE, build.optional(stop))
    else:
        before = [child for child in found.holder.children if child.last <= found.first]
        previous = before[-1] if before else found.holder
        opener = bare_tag(previous).pair() if previous.has_end else bare_tag(previous).landmark()
        lead = [opener, f"{found.label} "]
    if found.stop is None:
        rules.append(build.sequence(*lead, VALUE))
    rules += _in_holder(found, region, *lead, VALUE, build.optional(stop))
    rules.append(build.sequence(*lead, VALUE, stop))
    return rules


def _whole_line(found: Labelled, region: Region) -> list[Nodes]:
    """``<li>Weight: ${weight}</li>``, where the holder has nothing else."""
    is_all = (found.first, found.value.last) == (found.holder.first, found.holder.last)
    if not is_all or (found.element and not found.label.endswith(COLONS)):
        return []
    return _in_holder(found, region, f"{found.label} ", VALUE)


def _in_holder(found: Labelled, region: Region, *content: build.Piece) -> list[Nodes]:
    """The content inside the element that holds label and value. A bare ``div`` fits outer ones too."""
    if found.holder is region.node or not found.holder.has_end:
        return []
    best, plain = region.tags[found.holder][0], bare_tag(found.holder)
    tags = [best, plain] if plain.name == "div" else [plain, best]
    return [(tag.pair(*content),) for tag in dict.fromkeys(tags)]
