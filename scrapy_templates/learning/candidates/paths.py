"""The last resort: a value's position, counted off among the siblings of each of its ancestors."""

from collections.abc import Iterator

from scrapy_templates.learning.candidates.leads import by_position
from scrapy_templates.learning.candidates.rule import Rule
from scrapy_templates.learning.candidates.tags import tags_of
from scrapy_templates.learning.page.tree import Node

_MOST_SIBLINGS = 100


def by_path(rule: Rule, outermost: Node) -> Iterator[Rule]:
    """The rule with an ever longer path to it, which may start at any way to write an ancestor's tag."""
    counted = 0
    while parent := rule.node.parent if rule.is_enclosed else rule.node:
        if not outermost.holds(parent):
            return
        siblings = _look_alikes_before(rule.node) if rule.is_enclosed else []
        counted += len(siblings)
        if counted > _MOST_SIBLINGS:
            return
        if siblings:
            lead = by_position(siblings)
            rule = rule.after(lead.pieces, parent, lead.anchor, lead.traits)
            yield rule
        if not (parent.name and parent.has_end):
            return
        ways = [rule.inside(parent, tag) for tag in tags_of(parent, most=1)]
        yield from ways
        rule = ways[-1]


def _look_alikes_before(node: Node) -> list[Node]:
    """The earlier siblings that have its name, or hold an element that has."""
    return [
        sibling
        for sibling in node.before
        if sibling.name == node.name or any(each.name == node.name for each in sibling.descendants())
    ]
