"""Decides which children of matching elements match each other, and which form a repeat."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from scrapy_templates.learning.candidates.labels import could_label
from scrapy_templates.learning.page.likeness import likeness, signature
from scrapy_templates.learning.page.selectors import classes
from scrapy_templates.learning.page.tree import Node

# An element on each of several pages, or in each of several members of a repeat.
Owners = dict[int, Node]
_MOST_CHILDREN = 150
_LONGEST_LABELLED = 200
_LISTS = ("table", "tbody", "dl", "ul", "ol")
_NEVER_REPEATED = ("td", "th", "br", "hr", "meta", "script", "link", "input", "head", "body")


class Partners:
    def __init__(self, owners: Sequence[Node]) -> None:
        counts = Counter(text for owner in owners for text in set(owner.texts()))
        self._constant = {text for text, count in counts.items() if count >= max(2, 0.4 * len(owners))}
        self._traits: dict[Node, frozenset[str]] = {}

    def among_children(self, group: Owners) -> tuple[list[Owners], list[dict[int, list[Node]]]]:
        repeats = self._repeats(group)
        repeated = {node for repeat in repeats for members in repeat.values() for node in members}
        wrapper: list[Owners] = []
        for owner, node in group.items():
            children = [child for child in node.children if child not in repeated][:_MOST_CHILDREN]
            self._generalise(wrapper, owner, children)
        return [each for each in wrapper if len(each) > 1 or len(group) == 1], repeats

    def _generalise(self, wrapper: list[Owners], owner: int, children: list[Node]) -> None:
        pairs = [
            (-score, abs(known.index - child.index), place, index)
            for place, part in enumerate(wrapper)
            for known in islice(reversed(part.values()), 3)
            for index, child in enumerate(children)
            if known.name == child.name and (score := self._score(known, child)) > 0
        ]
        placed = set()
        for _, _, place, index in sorted(pairs):
            if owner not in wrapper[place] and index not in placed:
                wrapper[place][owner] = children[index]
                placed.add(index)
        wrapper += [{owner: child} for index, child in enumerate(children) if index not in placed]

    def _score(self, one: Node, other: Node) -> float:
        if (
            one.name in ("td", "th")
            and one.parent
            and other.parent
            and len(one.parent.children) == len(other.parent.children)
        ):
            return float(one.index == other.index)
        labels, names = (self._label(one), self._label(other)), (_name(one), _name(other))
        if (all(labels) and labels[0] != labels[1]) or (one.name == "meta" and names[0] != names[1]):
            return 0
        own, others = set(classes(one)), set(classes(other))
        score = 1 + 2 * likeness(own, others) + 2 * likeness(self._traits_of(one), self._traits_of(other))
        score -= 1.5 * (bool(own or others) and not own & others) + 1.5 * (labels[0] != labels[1])
        score = max(score, 0.1) if _is_only_one(one) and _is_only_one(other) else score
        return round(score + 3 * (all(labels) or (all(names) and names[0] == names[1])), 1)

    def _label(self, node: Node) -> str:
        """The constant words that start an element, or that stand just before it."""
        # The label of a table's first row is not the table's.
        texts = node.texts(2) if node.size < _LONGEST_LABELLED and not _holds_rows(node) else []
        start = texts[0].partition(":")[0] + ":" if texts and ":" in texts[0][:40] else ""
        if (
            texts
            and texts[0] in self._constant
            and could_label(texts[0])
            and (len(texts) > 1 or start or node.name in ("dt", "th"))
        ):
            return texts[0]
        before = node.parent.children[node.index - 1] if node.parent and node.index else None
        if before and 0 < before.size < 45 and (before.name in ("dt", "th") or before.text.endswith(":")):
            return f"after {before.text}"
        return ""

    def _traits_of(self, node: Node) -> frozenset[str]:
        if node not in self._traits:
            words = (text for text in node.texts(40) if text in self._constant)
            self._traits[node] = frozenset([*map(signature, islice(node.descendants(), 200)), *words])
        return self._traits[node]

    def _repeats(self, group: Owners) -> list[dict[int, list[Node]]]:
        kinds: dict[tuple[str, str], dict[int, list[Node]]] = {}
        for owner, node in group.items():
            shared = Counter(word for child in node.children for word in classes(child))
            for child in node.children:
                word = max(classes(child), key=shared.__getitem__, default="")
                kind = (child.name, "" if child.name in ("tr", "li") else word)
                kinds.setdefault(kind, {}).setdefault(owner, []).append(child)
        found = (
            self._as_repeat(each, len(group))
            for (name, _), each in kinds.items()
            if name not in _NEVER_REPEATED
        )
        return [repeat for repeat in found if repeat]

    def _as_repeat(self, siblings: dict[int, list[Node]], owners: int) -> dict[int, list[Node]] | None:
        nodes = [node for each in siblings.values() for node in each]
        if len(nodes) == len(siblings):
            return None
        shapes = {node: frozenset(map(signature, islice(node.descendants(), 40))) for node in nodes}
        usual = Counter(shapes.values()).most_common(1)[0][0]
        alike = {
            owner: [node for node in each if likeness(shapes[node], usual) >= 0.4]
            for owner, each in siblings.items()
        }
        members = [node for each in alike.values() for node in each]
        counts = {len(each) for each in alike.values()}
        labels = [self._label(node) for node in members]
        is_labelled = len(set(labels) - {""}) > 1 and 3 * sum(map(bool, labels)) >= len(members)
        is_fixed = owners > 1 and len(counts) == 1 and max(counts) <= 6
        is_named = len({_name(node) for node in members}) > max(counts) / 2 > 1 and not any(
            map(str.isdigit, _name(members[0]))
        )
        if is_labelled or is_fixed or is_named or max(counts) < 2 or len(members) < 0.7 * len(nodes):
            return None
        return {owner: each for owner, each in alike.items() if each}


def _holds_rows(node: Node) -> bool:
    is_list = node.name in _LISTS
    while len(parts := [child for child in node.children if child.size]) == 1 and parts[0].size == node.size:
        node = parts[0]
    return is_list or (len(parts) > 1 and (node.name in _LISTS or len(parts[0].texts(2)) > 1))


def _is_only_one(node: Node) -> bool:
    return not any(
        each.name == node.name and each is not node for each in (node.parent.children if node.parent else ())
    )


def _name(node: Node) -> str:
    return next(
        (value for key in ("itemprop", "property", "name", "id") if (value := node.attributes.get(key))), ""
    )
