"""The smallest rules that capture a list of values."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from scrapy_templates.learning.candidates.rules import Rule, element, text_at
from scrapy_templates.learning.candidates.targets import targets
from scrapy_templates.learning.page.selectors import BARE, selectors
from scrapy_templates.learning.page.spots import Spot
from scrapy_templates.learning.page.tree import Node, bare, common_ancestor

_SAMPLED = 12
_SEPARATORS = ",;/|·•"


def list_targets(spots: list[list[Spot]], field: str, values: list[Any]) -> Iterator[Rule]:
    """``spots`` has the places of each value."""
    by_source: dict[str, list[Rule]] = {}
    counts: Counter[str] = Counter()
    stride = max(1, len(values) // _SAMPLED)
    sampled = [*list(zip(spots, values, strict=True))[:-1:stride], (spots[-1], values[-1])]
    for places, value in sampled:
        rules = [
            rule
            for spot in places[:6]
            for each in targets(spot, field, value)
            for rule in _members(each, field)
        ]
        counts.update({rule.source for rule in rules})
        for rule in rules:
            by_source.setdefault(rule.source, []).append(rule)
    best = sorted(by_source, key=lambda source: (-counts[source], by_source[source][0].doubt, source))[:14]
    for source in best:
        yield from _repeated([by_source[source]], counts[source])
    yield from _with_second_form(best, by_source, counts, len(sampled))
    yield from _cut_text(spots, field, values)


def _members(rule: Rule, field: str) -> Iterator[Rule]:
    if rule.burden > 1.2:
        return
    yield rule
    for parent in [each for each in rule.node.ancestors() if each.has_end][:3] if rule.is_enclosed else ():
        for selector in selectors(parent, field, 1):
            is_unique = any(name == "id" and not value.endswith("...") for name, value in selector.attributes)
            if not is_unique and (selector.attributes or parent.name != "div"):
                yield rule.inside(parent, selector, 0.15)


def _repeated(forms: list[list[Rule]], count: int) -> Iterator[Rule]:
    """A repeat for each element that holds as many of the members as can be."""
    members = [rule for form in forms for rule in form]
    holders = Counter(node for rule in members for node in [*rule.node.ancestors(), rule.node.tree.root])
    most = min(count, max(holders.values()))
    innermost = [
        node
        for node in holders
        if holders[node] >= most and not any(holders[c] >= most for c in node.children)
    ]
    source = f"<repeat>{'<split>'.join(form[0].source for form in forms)}</repeat>"
    first = forms[0][0]
    for holder in innermost[:3]:
        burden = first.burden + 0.5 * (len(forms) - 1)
        yield Rule(
            (text_at(holder.inside, source),),
            holder,
            False,
            min(BARE, first.anchor),
            burden,
            first.is_peculiar,
        )


def _with_second_form(
    best: list[str], by_source: dict[str, list[Rule]], counts: Counter[str], total: int
) -> Iterator[Rule]:
    """Such as headings among paragraphs."""
    for source in [each for each in best if counts[each] < total][:4]:
        own = by_source[source]
        holder = common_ancestor(*(rule.node for rule in own))
        near = holder.parent.parent if holder.parent and holder.parent.parent else holder
        others = {
            other: rules
            for other, rules in by_source.items()
            if all(
                near.holds(r.node) and not any(r.node.holds(o.node) or o.node.holds(r.node) for o in own)
                for r in rules
            )
        }
        for other in sorted(others, key=lambda each: (-counts[each], others[each][0].doubt, each))[:3]:
            yield from _repeated([own, others[other]], counts[source] + counts[other])


def _cut_text(spots: list[list[Spot]], field: str, values: list[Any]) -> Iterator[Rule]:
    """One element whose lines, or whose text between separators, are the values."""
    size = sum(len(bare(value)) for value in values)
    holders: dict[Node, None] = {}
    for first in (spot for spot in spots[0][:6] if not spot.attribute):
        lasts = [spot for spot in spots[-1] if not spot.attribute and spot.first >= first.first]
        if lasts:
            holder = common_ancestor(first.node, min(lasts, key=lambda spot: spot.first).node)
            holders |= dict.fromkeys(
                each for each in [holder, *holder.ancestors()][:3] if each.size < 2 * size + 20
            )
    for holder in (each for each in holders if each.has_end and each.name):
        marks = [mark for mark in _SEPARATORS if mark in holder.text or (len(values) == 1 and mark == ",")]
        for cut in ["lines", *(f"split:{mark}" for mark in marks)]:
            for each in selectors(holder, field):
                pieces = element(holder, each.attributes, f"${{{field}|{cut}{spots[0][0].filters}}}")
                yield Rule(pieces, holder, True, each.doubt, 1.0, each.is_peculiar)
