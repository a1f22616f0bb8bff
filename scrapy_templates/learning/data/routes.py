"""The ways from an object down to a value, and the pattern that follows each."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from scrapy_templates.learning.data.places import PageData, Place
from scrapy_templates.learning.data.readings import Reading, capture
from scrapy_templates.learning.data.vocabulary import (
    NAME_KEYS,
    TEXT_OR_OBJECT,
    TYPE_KEYS,
    is_linked,
    is_steady_key,
)
from scrapy_templates.learning.page.names import words_in
from scrapy_templates.learning.page.tree import bare
from scrapy_templates.template.syntax import build_json
from scrapy_templates.template.syntax.json_nodes import JsonValue

_MOST_STEPS = 5
_MOST_ROUTES = 24
_LONGEST_LABEL = 40
# The filter that takes an array's last member, and a lone value as it is.
_LAST = "|jmespath:to_array(@)[-1]"


class Step(NamedTuple):
    """One key of one object. ``members`` are the places in arrays that lie between it and the next step."""

    holder: Place
    key: str
    members: tuple[Place, ...]

    @property
    def passes_members_by(self) -> bool:
        """Whether the way goes through a member that is not its array's first."""
        return any(member.key for member in self.members)


# The steps from an object down to a value, outermost first.
Route = tuple[Step, ...]


class Pattern(NamedTuple):
    """The members of a JSON object that read one field, and the names of the features that they have."""

    members: dict[str, Any]
    traits: tuple[str, ...] = ()
    # The texts that it asks of other keys, to tell one member of an array from the others.
    labels: tuple[str, ...] = ()
    reads_array: bool = False

    def with_label(self, members: dict[str, Any], label: dict[str, str]) -> "Pattern":
        """The pattern with other members, which have a label among them."""
        trait = "data_label" if label.keys().isdisjoint(TYPE_KEYS) else "data_inner_type"
        return self._replace(members=members, traits=(*self.traits, trait), labels=tuple(label.values()))


def routes_to(data: PageData, place: Place, shown: Collection[str]) -> list[Route]:
    """The ways to a place from the objects around it, shortest first.

    None leads through a key that is an id, or one of the ``shown`` texts, which are without white space.
    """
    routes: list[Route] = []
    ends: list[tuple[Place, Route]] = [(place, ())]
    for _ in range(_MOST_STEPS):
        longer: list[Route] = []
        for end, route in ends:
            for way in data.ways_to(end):
                step = step_to(way)
                if step and _can_take(step, route, shown):
                    longer.append((step, *route))
        routes += longer[:_MOST_ROUTES]
        ends = [(route[0].holder, route) for route in longer[:_MOST_ROUTES]]
    return routes[:_MOST_ROUTES]


def step_to(place: Place) -> Step | None:
    """The step from the nearest object that holds a place."""
    members: list[Place] = []
    while place.parent and not isinstance(place.key, str):
        members.insert(0, place)
        place = place.parent
    return Step(place.parent, str(place.key), tuple(members)) if place.parent else None


def _can_take(step: Step, route: Route, shown: Collection[str]) -> bool:
    # A graph is a bag of all a page's nodes, and says nothing about any of them.
    if step.key == "@graph" or any(step.holder is later.holder for later in route):
        return False
    # A value's own key, such as "width_300", may only look like an id, and there is no other way to it.
    is_own_key = not route and any(map(str.isalpha, step.key))
    return (is_own_key or is_steady_key(step.key)) and bare(step.key) not in shown


def labels_of(place: Place, key: str, shown: Collection[str]) -> list[dict[str, str]]:
    """What tells an array's member from the others, as "Colour" does in ``{"name": "Colour", "value": …}``.

    ``key`` is the one that leads on to the value.
    """
    if not place.parent or not isinstance(place.parent.value, list):
        return []
    earlier = [each for each in place.parent.value[: int(place.key or 0)] if isinstance(each, dict)]
    if not earlier and len(place.parent.value) == 1:
        return []
    labels = []
    for name, text in place.value.items():
        is_word = isinstance(text, str) and 1 < len(text) <= _LONGEST_LABEL and _is_wordy(text)
        if name == key or not is_word or not is_steady_key(name) or bare(text) in shown:
            continue
        is_label = name in TYPE_KEYS or _is_label_key(name, key)
        if is_label and all(each.get(name) != text for each in earlier):
            labels.append({name: text})
    return labels[:2]


def _is_label_key(name: str, key: str) -> bool:
    """Whether one key says what another's value is. A product's name does not say what its price is."""
    if words_in(name) & {"label", "key", "role", "rel"}:
        return True
    says_nothing = words_in(key) & {"value", "val", "text", "content", "data"}
    return bool(says_nothing) and not words_in(name) & {"value", "val", "text", "content", "unit"}


def _is_wordy(text: str) -> bool:
    return any(map(str.isalpha, text)) and not any(map(str.isdigit, text)) and "/" not in text


def patterns_of(
    route: Route, field: str, reading: Reading, is_list: bool, shown: Collection[str]
) -> Iterator[Pattern]:
    """The patterns that may read a field by a route. Those that bear more change come first."""
    is_joined = reading.joined_by is not None
    if is_joined and is_list:
        return
    if is_joined or (is_list and not reading.splits):
        for pattern in _for_all_members(route, field, reading, shown):
            yield pattern._replace(reads_array=True)
    else:
        yield from _for_one_value(route, field, reading, shown)


def _for_one_value(route: Route, field: str, reading: Reading, shown: Collection[str]) -> Iterator[Pattern]:
    last = route[-1]
    if last.passes_members_by:
        member = last.members[-1]
        is_last = member.parent and member.key == len(member.parent.value) - 1
        if is_last and not reading.is_partial:
            leaf = capture(field, _LAST + reading.filters)
            yield from _leading_to(leaf, route, shown, ("data_by_position",))
        return
    if _may_be_text_or_object(route) and reading.wants_text and not reading.is_partial:
        way = route if last.key in TEXT_OR_OBJECT else route[:-1]
        text = _leaf(field, reading, takes_any_shape=True)
        either = build_json.choice({TEXT_OR_OBJECT[way[-1].key]: text}, text)
        yield from _leading_to(either, way, shown, ("data_text_or_object",))
    # In JSON-LD, any property may have several values on the next page.
    takes_any_shape = bool(last.members) or is_linked(last.holder)
    if reading.wants_text:
        takes_any_shape = takes_any_shape or not isinstance(last.holder.value[last.key], str)
    elif last.members and not reading.is_partial:
        reading = replace(reading, filters="|first" + reading.filters)
    yield from _leading_to(_leaf(field, reading, takes_any_shape), route, shown)


def _may_be_text_or_object(route: Route) -> bool:
    if not is_linked(route[-1].holder):
        return False
    if route[-1].key in TEXT_OR_OBJECT:
        return True
    return len(route) > 1 and TEXT_OR_OBJECT.get(route[-2].key) == route[-1].key


def _leaf(field: str, reading: Reading, takes_any_shape: bool = False) -> JsonValue:
    """A capture. In quotes, it takes a number as text, and the first member of an array."""
    gap = capture(field, reading.filters)
    if reading.is_partial or (takes_any_shape and reading.wants_text):
        return build_json.text(reading.before, gap, reading.after)
    return gap


def _leading_to(
    leaf: Any, route: Route, shown: Collection[str], traits: tuple[str, ...] = ()
) -> Iterator[Pattern]:
    """The pattern with ``leaf`` at the end of a route: by keys alone, and with a label in one array."""
    pattern = Pattern(_nested(leaf, route), traits)
    yield pattern
    for index in range(1, len(route)):
        step = route[index]
        for label in labels_of(step.holder, step.key, shown):
            labelled = {**label, **_nested(leaf, route[index:])}
            yield pattern.with_label(_nested(labelled, route[:index]), label)


def _nested(leaf: Any, route: Route) -> dict[str, Any]:
    for step in reversed(route):
        leaf = {step.key: leaf}
    return dict(leaf)


def _for_all_members(route: Route, field: str, reading: Reading, shown: Collection[str]) -> Iterator[Pattern]:
    """Patterns that read a whole array of the route. With no array, a lone value is a list of one."""
    arrays = [index for index, step in enumerate(route) if step.members]
    traits: tuple[str, ...] = ()
    if reading.joined_by is not None:
        traits = ("data_joined",)
        separator = "" if reading.joined_by == " " else ":" + reading.joined_by.replace("|", r"\|")
        reading = replace(reading, filters=f"{reading.filters}|join{separator}")
    elif not arrays:
        traits = ("data_lone_value_as_list",)
        arrays = list(range(len(route)))[-2:]
    for index in arrays:
        way, inside = route[: index + 1], route[index + 1 :]
        is_number = not isinstance(route[-1].holder.value[route[-1].key], str | list)
        leaf = _leaf(field, reading, takes_any_shape=is_number or (not inside and is_linked(route[0].holder)))
        if reading.is_partial:
            # A member without those words must not be lost.
            leaf = build_json.choice(leaf, _leaf(field, replace(reading, before="", after=""), True))
        if not inside:
            yield from _leading_to([leaf], way, shown, traits)
            continue
        # "pick" reads a key at any depth, so it also serves a page that puts the members in groups.
        if not reading.is_partial and inside[-1].key.isidentifier():
            picked = capture(field, f"|pick:{inside[-1].key}{reading.filters}")
            yield from _leading_to(picked, way, shown, (*traits, "data_picked"))
        if not reading.is_partial and (expression := _with_headings(inside)):
            both = capture(field, f"|jmespath:{expression}|pick{reading.filters}")
            yield from _leading_to(both, way, shown, (*traits, "data_with_headings"))
        member = _nested(leaf, inside)
        if len(inside) == 1 and _stands_for_its_object(inside[0], way[-1].key):
            either = build_json.choice(member, _leaf(field, reading, takes_any_shape=True))
            yield from _leading_to([either], way, shown, (*traits, "data_text_or_object"))
        yield from _leading_to([member], way, shown, traits)
        for key in TYPE_KEYS:
            kind = inside[0].holder.value.get(key)
            if isinstance(kind, str) and key != inside[0].key and _is_wordy(kind):
                yield from _leading_to([{key: kind, **member}], way, shown, (*traits, "data_inner_type"))


def _stands_for_its_object(step: Step, outer_key: str) -> bool:
    """Whether another page may have just this key's text where this one has an object."""
    return TEXT_OR_OBJECT.get(outer_key) == step.key or (step.key == "text" and is_linked(step.holder))


def _with_headings(inside: Route) -> str | None:
    """For members in named groups, the JMESPath that lists each group's name and then its members' values."""
    if len(inside) != 2 or not inside[0].members:
        return None
    group, key = inside[0].key, inside[1].key
    heading = next((name for name in NAME_KEYS if name in inside[0].holder.value), None)
    if not (heading and group.isidentifier() and key.isidentifier() and (group + key).isascii()):
        return None
    own_text = key if key == heading else rf"{key} \|\| {heading}"
    return f"[].[{own_text}, {group}[].{key}][][]"
