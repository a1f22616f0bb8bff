"""The smallest rules that capture a list of values."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from scrapy_templates.learning.candidates.captures import rules_at, whole_text_rules
from scrapy_templates.learning.candidates.leads import as_label
from scrapy_templates.learning.candidates.pieces import nodes_at
from scrapy_templates.learning.candidates.rule import Rule, surest
from scrapy_templates.learning.candidates.tags import Traits, tags_of
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node, bare, common_ancestor
from scrapy_templates.learning.scoring.weights import REASONED
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Group

_SAMPLED = 12
_MOST_SPOTS = 6
_MOST_FORMS = 14
# A member's rule may have this much doubt besides that of its anchor.
_MOST_BURDEN = 1.6
# These hold many members, even where an example has only one in each.
_LISTS = ("ul", "ol", "dl", "table", "tbody")
_SEPARATORS = ",;/|·•"


@dataclass
class _Form:
    """One way to write a member, with its rule at each place where it fits one."""

    rules: list[Rule] = field(default_factory=list)
    # Which of the members those are.
    members: set[int] = field(default_factory=set)


def list_rules(spots: Sequence[Sequence[Spot]], field: str, values: Sequence[Any]) -> Iterator[Rule]:
    """``spots`` has the places of each value."""
    stride = max(1, len(values) // _SAMPLED)
    sampled = [*range(0, len(values) - 1, stride), len(values) - 1]
    by_key: dict[Hashable, _Form] = {}
    for index in sampled:
        for spot in spots[index][:_MOST_SPOTS]:
            for smallest in rules_at(spot, field, values[index]):
                for rule in _as_member(smallest, field):
                    form = by_key.setdefault(rule.key, _Form())
                    form.rules.append(rule)
                    form.members.add(index)
    forms = sorted(by_key.values(), key=lambda form: (-len(form.members), form.rules[0].doubt))
    for form in forms[:_MOST_FORMS]:
        yield from _repeated([form], field)
    for form in [each for each in forms[:_MOST_FORMS] if len(each.members) < len(sampled)][:4]:
        for second in _complements(form, forms)[:3]:
            yield from _repeated([form, second], field)
    yield from _cut_text(spots, field, values)


def _as_member(rule: Rule, field: str) -> Iterator[Rule]:
    if rule.doubt - REASONED[rule.anchor] > _MOST_BURDEN + 1.5 * (rule.anchor == "by_generated_name"):
        return
    if rule.features.keys() & {"wider_element", "wider_than_number"} and _is_all_one_list(rule.node):
        return
    # An id names one element, and so one member at most.
    if any(name == "id" and len(parts) == 1 for piece in rule.pieces for name, parts in piece.attributes):
        return
    yield rule
    parents = [each for each in rule.node.ancestors() if each.has_end][:3] if rule.is_enclosed else []
    for parent in takewhile(lambda each: each.name not in _LISTS, parents):
        for tag in tags_of(parent, field, 1):
            is_unique = tag.kind != "stem" and "id" in dict(tag.attributes)
            if not is_unique and (tag.attributes or parent.name != "div"):
                yield rule.inside(parent, tag)


def _is_lone_item(node: Node) -> bool:
    items = (each for each in [node, *node.ancestors()] if each.name == "li")
    return any(item.parent and item.parent.size == node.size for item in items)


def _is_all_one_list(node: Node) -> bool:
    """Whether all of an element's text is in a list, which may be the element itself."""
    return any(each.name in _LISTS and each.size == node.size for each in [node, *node.descendants()])


def _repeated(forms: list[_Form], field: str) -> Iterator[Rule]:
    """A repeat for each innermost element that holds as many of the members as can be."""
    rules = [rule for form in forms for rule in form.rules]
    held = Counter(node for rule in rules for node in [*rule.node.ancestors(), rule.node.tree.root])
    most = min(sum(len(form.members) for form in forms), max(held.values()))
    holders = [
        node for node in held if held[node] >= most and all(held[child] < most for child in node.children)
    ]
    first = forms[0].rules[0]
    repeat = build.group("repeat", *(form.rules[0].nodes for form in forms))
    traits = (
        *first.traits,
        ("repeat_of_two_forms", len(forms) > 1),
        ("repeat_of_parts", "part_of_text" in first.features),
    )
    for holder in holders[:3]:
        span = (holder.start, holder.end)
        yield Rule((nodes_at(holder.inside, repeat),), holder, first.anchor, traits, False, span)
        yield from _after_label(repeat, holder, rules, traits, field)


def _after_label(
    repeat: Group, holder: Node, rules: list[Rule], traits: Traits, field: str
) -> Iterator[Rule]:
    """The repeat after a label that stands in the same element as its members."""
    start = min(rule.node.start for rule in rules if holder.holds(rule.node))
    before = [child for child in holder.children if child.end <= start and child.size]
    if before and holder.name and holder.has_end and (label := as_label(before[-1], field)):
        pieces = (*label.pieces, nodes_at(start, repeat))
        anchor = surest(label.anchor, rules[0].anchor)
        labelled = Rule(
            pieces,
            holder,
            anchor,
            (*traits, *label.traits, ("label_is_not_cell", 1)),
            False,
            (start, holder.close),
        )
        tag = tags_of(holder, field, 1)[0]
        if tag.attributes or holder.name != "div":
            yield labelled.inside(holder, tag, (("label_in_own_row", 1),))


def _complements(form: _Form, forms: list[_Form]) -> list[_Form]:
    """The forms of other members that stand among those of ``form``, as headings do among paragraphs."""
    nodes = [rule.node for rule in form.rules]
    holder = common_ancestor(*nodes)
    near = holder.parent.parent if holder.parent and holder.parent.parent else holder

    def is_apart(node: Node) -> bool:
        return near.holds(node) and not any(node.holds(own) or own.holds(node) for own in nodes)

    return [other for other in forms if all(is_apart(rule.node) for rule in other.rules)]


def _cut_text(spots: Sequence[Sequence[Spot]], field: str, values: Sequence[Any]) -> Iterator[Rule]:
    """One element whose lines, or whose text between separators, are the values."""
    longest = 2 * sum(len(bare(value)) for value in values) + 20
    holders: list[Node] = []
    for first in (spot for spot in spots[0][:_MOST_SPOTS] if not spot.attribute):
        lasts = [spot for spot in spots[-1] if not spot.attribute and spot.first >= first.first]
        if lasts:
            holder = common_ancestor(first.node, min(lasts, key=lambda spot: spot.first).node)
            holders += [each for each in [holder, *holder.ancestors()][:3] if each.size < longest]
    filters = spots[0][0].filters
    untried = ("cut_of_one_value", len(values) == 1)
    if len(values) == 1:
        # More values would come as more items of the list.
        holders = [each for each in holders if not _is_lone_item(each)]
    for holder in (each for each in dict.fromkeys(holders) if each.has_end and each.name):
        yield from whole_text_rules(holder, field, f"|lines{filters}", (("cut_into_lines", 1), untried))
        for mark in _SEPARATORS:
            if mark in holder.text or (len(values) == 1 and mark == ","):
                split = "|split:" + mark.replace("|", r"\|")
                yield from whole_text_rules(holder, field, split + filters, (("cut_at_mark", 1), untried))
