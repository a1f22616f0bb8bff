"""Proposes the pieces of JSON that give one field of a page's one record."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any

from scrapy_templates.learning.data.features import Evidence, features_of
from scrapy_templates.learning.data.places import PageData, Place, data_of
from scrapy_templates.learning.data.readings import Finding, findings, share_given_back
from scrapy_templates.learning.data.routes import Pattern, Route, labels_of, patterns_of, routes_to
from scrapy_templates.learning.data.rule import DataRule
from scrapy_templates.learning.data.trials import fits
from scrapy_templates.learning.data.variables import variable_rules
from scrapy_templates.learning.data.vocabulary import TYPE_KEYS, is_linked, is_steady_key, types_of
from scrapy_templates.learning.page.names import tells_of
from scrapy_templates.learning.page.tree import Tree, bare
from scrapy_templates.learning.scoring.weights import doubt_of
from scrapy_templates.template.syntax import Data, build, build_json, to_source
from scrapy_templates.template.syntax.json_nodes import JsonObject

_MOST_FINDINGS = 16
_MOST_TRIALS = 400
_MOST_RULES = 16
# So many objects are tried after the first that fits, to see whether they give other values.
_MOST_RIVALS = 4
_LEAST_SHARE = 0.7


def data_rules(tree: Tree, field: str, value: Any, beside: Sequence[Any] = ()) -> list[DataRule]:
    """The best rules that read a value, or a list of values, from a page's data or scripts.

    ``beside`` are the values of the record's other fields.
    """
    data = data_of(tree)
    rules = rules_from(data, field, value, findings(data, value), beside)
    if any(rule.doubt < doubt_of({"script_text": 1}) for rule in rules):
        return rules
    return [*rules, *variable_rules(tree.page, field, value)]


def holds(tree: Tree, value: Any) -> bool:
    """Whether a page's data or scripts have a value, or a member of a list of values."""
    return bool(findings(data_of(tree), value)) or any(variable_rules(tree.page, "value", value))


def rules_from(
    data: PageData, field: str, value: Any, found: Sequence[Finding], beside: Sequence[Any] = ()
) -> list[DataRule]:
    """The best rules that read a value from these places. ``beside`` are the other fields' values."""
    members = value if isinstance(value, list) else [value]
    shown = {bare(each) for each in [*members, *beside]}
    evidence = Evidence(data, field, value, beside)
    tried: set[str] = set()
    rules = []
    for place, reading in _likeliest(found, field):
        for route in routes_to(data, place, shown):
            top = route[0].holder
            for pattern in patterns_of(route, field, reading, isinstance(value, list), shown):
                for anchored in _anchored(data, pattern, route, shown):
                    node = build_json.piece(anchored.members)
                    source = to_source([node])
                    if source in tried or len(tried) >= _MOST_TRIALS:
                        continue
                    tried.add(source)
                    outcome = _try(data, node, field, value, top)
                    if outcome is not None:
                        features = features_of(evidence, route, reading, anchored) | outcome
                        rules.append(DataRule(field, node, top.source.tag_start, features, top))
    rules.sort(key=lambda rule: ("data_misses_members" in rule.features, rule.doubt, len(rule.source)))
    return _of_each_kind(rules)


def _likeliest(found: Sequence[Finding], field: str) -> list[Finding]:
    """A value such as 4 may be in a thousand places."""

    def unlikeliness(finding: Finding) -> tuple[bool, bool]:
        keys = [str(outer.key) for outer in islice(finding.place.outwards(), 3)]
        return not any(tells_of(field, key) for key in keys), not is_linked(finding.place)

    return sorted(found, key=unlikeliness)[:_MOST_FINDINGS]


def _of_each_kind(rules: list[DataRule]) -> list[DataRule]:
    """The best rules, but few for any one object, since another example may not have the value there."""
    turns: dict[Place | None, int] = {}
    kept = []
    for rule in rules:
        turns[rule.place] = turns.get(rule.place, 0) + 1
        if turns[rule.place] <= _MOST_RULES // 3:
            kept.append(rule)
    return kept[:_MOST_RULES]


def _anchored(data: PageData, pattern: Pattern, route: Route, shown: Collection[str]) -> Iterator[Pattern]:
    """A pattern with each thing that may tell its outermost object from the page's others."""
    top, key = route[0].holder, route[0].key
    for type_key, name in types_of(top.value)[:2]:
        if type_key != key and (type_key == "@type" or bare(name) not in shown):
            yield pattern._replace(
                members={type_key: name, **pattern.members}, traits=(*pattern.traits, "data_typed")
            )
    yield pattern
    for label in labels_of(top, key, shown):
        if label.keys().isdisjoint(TYPE_KEYS):
            yield pattern.with_label({**label, **pattern.members}, label)
    for sibling in telling_keys(data, top, {key, *shown}):
        members = {**pattern.members, sibling: build.skip()}
        yield pattern._replace(members=members, traits=(*pattern.traits, "data_sibling_key"))


def telling_keys(data: PageData, place: Place, left_out: Collection[str]) -> list[str]:
    """The two keys of an object that the fewest other objects have. An empty value's key may come and go."""
    keys = [key for key, value in islice(place.value.items(), 200) if value and key not in left_out]
    keys = [key for key in keys if is_steady_key(key) and not key.startswith(("@", "_", "$"))]
    return sorted(keys, key=lambda key: len(data.objects_by_key[key]))[:2]


def _try(data: PageData, node: Data, field: str, value: Any, top: Place) -> dict[str, float] | None:
    """The features that a trial shows; None unless the first fit is the meant object, and gives the value."""
    assert isinstance(node.value, JsonObject)
    found = fits(data, node.value)
    first = next(found, None)
    if first is None:
        return None
    share = share_given_back(first.values.get(field), value)
    if share <= _LEAST_SHARE or (first.place is not top and first.place.value != top.value):
        return None
    others = [fit.values.get(field) for fit in islice(found, _MOST_RIVALS)]
    features = {
        "data_has_rivals": float(any(other != first.values.get(field) for other in others)),
        "data_misses_members": 1 - share,
    }
    return {name: amount for name, amount in features.items() if amount}
