"""What speaks for and against a piece of JSON as a field's rule."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from scrapy_templates.learning.data.places import PageData, Place
from scrapy_templates.learning.data.readings import Reading
from scrapy_templates.learning.data.routes import Pattern, Route
from scrapy_templates.learning.data.vocabulary import (
    NAME_KEYS,
    is_address,
    is_linked,
    is_site_type,
    is_steady_key,
    is_subject,
    types_of,
)
from scrapy_templates.learning.page.names import tells_of, words_in
from scrapy_templates.learning.page.tree import bare

# A value of so few letters may be in the data by chance.
_SHORT = 3
_LONGEST_NAME = 100
_MOST_PLACES = 50
_MANY_KEYS = 25


class Evidence:
    """What is known of one field on one page, whichever rule reads it."""

    def __init__(self, data: PageData, field: str, value: Any, beside: Sequence[Any]) -> None:
        self.field = field
        subjects = filter(is_subject, data.objects_by_key.get("@type", ()))
        self._sizes_of_subjects = {place: data.sizes[place] for place in subjects}
        members = value if isinstance(value, list) else [value]
        self.longest = max((len(bare(member)) for member in members), default=0)
        self.is_address = isinstance(value, str) and is_address(value)
        self.is_short = len(members) == 1 and (self.longest <= _SHORT or isinstance(value, bool))
        # For each object, how many of the record's other values it holds.
        self._holders: Counter[Place] = Counter()
        others = {bare(each) for each in beside} & data.by_letters.keys()
        self._count_of_others = len(others)
        for letters in others:
            places = data.by_letters[letters][:_MOST_PLACES]
            self._holders.update({outer for place in places for outer in place.outwards()})

    def weight_as_subject(self, place: Place) -> float:
        """1 for the largest thing that the page's JSON-LD describes, less for the others, and else 0."""
        sizes = self._sizes_of_subjects
        return sizes[place] / max(sizes.values()) if place in sizes else 0

    def share_of_other_values(self, place: Place) -> float:
        return self._holders[place] / max(1, self._count_of_others)


def features_of(evidence: Evidence, route: Route, reading: Reading, pattern: Pattern) -> dict[str, float]:
    """The named features of a pattern that follows a route. Those that it lacks are left out."""
    top, traits = route[0].holder, pattern.traits
    is_typed = "data_typed" in traits
    words = [step.key for step in route[-2:]] + list(pattern.labels)
    is_told = any(tells_of(evidence.field, word) for word in words) or _are_both_names(evidence.field, route)
    passes_members_by = any(step.passes_members_by for step in route[:-1])
    is_whole_response = top.parent is None and top.source.kind == "body"
    features: dict[str, float] = {
        "linked_data" if is_linked(top) else "json_data": 1,
        "data_untyped": not is_typed,
        "data_depth": len(route) - 1,
        "data_key_tells_of_field": is_told,
        "data_part_of_string": reading.is_partial,
        "data_later_member": passes_members_by and not (pattern.labels or pattern.reads_array),
        "data_lone_key": len(route) == 1 and len(pattern.members) == 1 and not is_whole_response,
        "data_subject": is_typed and evidence.weight_as_subject(top),
        "data_site_wide": any(is_site_type(name) for _, name in types_of(top.value)) and not is_subject(top),
        "data_other_values": evidence.share_of_other_values(top),
        "data_short_value": evidence.is_short and not is_told,
        "data_name_for_prose": _is_name_for_prose(evidence, route),
        "data_key_like_id": not is_steady_key(route[-1].key),
        "data_first_of_several": _is_first_of_several(route, pattern),
        "data_address": evidence.is_address,
        "data_key_is_field": words_in(route[-1].key) == words_in(evidence.field) != set(),
        "data_rich_object": 0 if is_linked(top) else min(1, len(route[-1].holder.value) / _MANY_KEYS),
        "data_in_code": top.source.kind == "literal",
    }
    features |= {trait: 1 for trait in traits if trait != "data_typed"}
    return {name: float(amount) for name, amount in features.items() if amount}


def _are_both_names(field: str, route: Route) -> bool:
    """Whether a field such as "title" is read from a key such as "name"."""
    return field.lower() in NAME_KEYS and len(route) == 1 and route[0].key in NAME_KEYS


def _is_first_of_several(route: Route, pattern: Pattern) -> bool:
    """Whether the value is one of several, which the next page may have in another order."""
    if pattern.reads_array or pattern.labels:
        return False
    return any(len(member.parent.value) > 1 for step in route for member in step.members if member.parent)


def _is_name_for_prose(evidence: Evidence, route: Route) -> bool:
    """Whether the key is a name that copies a text. Sites cut such a copy short, or put a heading there."""
    holder, key = route[-1].holder.value, route[-1].key
    if key not in NAME_KEYS or _are_both_names(evidence.field, route):
        return False
    is_copy = any(value == holder[key] for other, value in holder.items() if other in ("text", "description"))
    return is_copy or evidence.longest > _LONGEST_NAME
