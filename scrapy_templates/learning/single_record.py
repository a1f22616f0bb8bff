"""Writes the template for pages that hold one record each."""

from collections import Counter
from collections.abc import Sequence

from scrapy_templates.learning.candidates.rules import opening
from scrapy_templates.learning.page.selectors import selectors
from scrapy_templates.learning.page.tree import Node, Tree
from scrapy_templates.learning.scoring.choosing import Choice
from scrapy_templates.learning.scoring.samples import Stretch, compiled

_WIDTH = 100


def group(kind: str, source: str) -> list[str]:
    """A group on one line if it fits, and otherwise with each alternative on its own."""
    if len(source) <= _WIDTH:
        return [f"<{kind}>{source}</{kind}>"]
    return [f"<{kind}>", f"  {source}", f"</{kind}>"]


def page_template(choices: Sequence[Choice], trees: Sequence[Tree]) -> str:
    lines = [line for choice in choices for line in group("anywhere", choice.source)]
    guard = None if all(choice.is_peculiar for choice in choices) else _guard(choices, trees)
    return "\n".join([guard, *lines] if guard else lines) + "\n"


def _guard(choices: Sequence[Choice], trees: Sequence[Tree]) -> str | None:
    """A tag that every such page has once, and an error page or another site's page does not."""
    holders = Counter(
        node
        for choice in choices
        for rule in choice.rules.values()
        if rule.node.tree is trees[0]
        for node in [rule.node, *rule.node.ancestors()]
    )
    named = [
        node for node in trees[0].nodes if node.size > len(trees[0].letters) / 10 and node not in holders
    ]
    options = [
        (
            _doubt_as_guard(node, holders) + selector.doubt + 3 * (not selector.is_peculiar),
            str(opening(node, selector.attributes)),
        )
        for node in [*holders, *named]
        for selector in selectors(node)
        if node.name and selector.attributes and node.name not in ("meta", "script", "link", "html")
    ]
    for _, source in sorted(options)[:40]:
        template = compiled(f"{source}<optional><br id=${{x}}></optional>")
        if template and all(len(Stretch.of(tree.root).records(template, 2)) == 1 for tree in trees):
            return source
    return None


def _doubt_as_guard(node: Node, holders: Counter[Node]) -> float:
    """The more of the values it holds the better; and the less else, the likelier an error page lacks it."""
    share_of_page = node.size / max(1, len(node.tree.letters))
    return (
        2 * (1 - holders[node] / max(holders.values(), default=1))
        + (share_of_page > 0.9)
        + 0.7 * (share_of_page < 0.05)
    )
