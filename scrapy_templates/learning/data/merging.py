"""Makes one piece of JSON of several that read the same object."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from scrapy_templates.learning.data.places import PageData, data_of
from scrapy_templates.learning.data.rule import DataRule
from scrapy_templates.learning.data.trials import Fit, fits
from scrapy_templates.learning.data.vocabulary import NAME_KEYS, is_subject
from scrapy_templates.learning.page.tree import Tree
from scrapy_templates.template.syntax import Data, Element, Gap
from scrapy_templates.template.syntax.json_nodes import (
    JsonChoice,
    JsonLiteral,
    JsonMember,
    JsonObject,
    JsonValue,
    has_captures,
)


@dataclass
class _Merged:
    """A piece with every key required, as it is to be written, and its first fit on each page."""

    strict: JsonObject
    written: JsonObject
    first_fits: list[Fit | None]


def merged_pieces(pieces: Iterable[DataRule | Data], trees: Sequence[Tree]) -> list[Data | Element]:
    """As few pieces as give the same values as these on these pages. Each is meant for an ``<anywhere>``.

    Most keys of a merged piece are optional, so that a page which lacks one still gives the others.
    """
    pages = [data_of(tree) for tree in trees]
    groups: list[_Merged] = []
    scripts: list[Element] = []
    for piece in pieces:
        node = piece.node if isinstance(piece, DataRule) else piece
        if isinstance(node, Element):
            scripts.append(node)
            continue
        pattern = node.value
        assert isinstance(pattern, JsonObject)
        alone = _Merged(pattern, pattern, [next(fits(data, pattern), None) for data in pages])
        for index, group in enumerate(groups):
            if both := _merged(group, alone, pages):
                groups[index] = both
                break
        else:
            groups.append(alone)
    return [*(Data(0, group.written) for group in groups), *scripts]


def _merged(left: _Merged, right: _Merged, pages: Sequence[PageData]) -> _Merged | None:
    pairs = list(zip(left.first_fits, right.first_fits, strict=True))
    shared = [(ours, theirs) for ours, theirs in pairs if ours and theirs]
    if not shared or any(ours.place is not theirs.place for ours, theirs in shared):
        return None
    strict = joined(left.strict, right.strict)
    if not isinstance(strict, JsonObject):
        return None
    place = shared[0][0].place
    # A page may sum its subject up in an earlier node, which has the name and none of the long lists.
    if is_subject(place) and any(_gives_list(fit) for pair in shared for fit in pair):
        return None
    order = {key: index for index, key in enumerate(place.value)}
    members = sorted(strict.members, key=lambda each: (not _is_literal(each), order.get(each.key, 0)))
    strict = JsonObject(0, tuple(members))
    for required in _keys_to_require(strict, is_subject(place)):
        written = loosened(strict, required)
        first_fits = [next(fits(data, written), None) for data in pages]
        if all(_gives_the_same(fit, pair) for fit, pair in zip(first_fits, pairs, strict=True)):
            return _Merged(strict, written, first_fits)
    return None


def _gives_list(fit: Fit) -> bool:
    return any(isinstance(value, list) for value in fit.values.values())


def _keys_to_require(pattern: JsonObject, is_of_subject: bool) -> list[set[str]]:
    """The choices of capturing keys that may stay required, the best first."""
    keys = [member.key for member in pattern.members if has_captures(member.value)]
    names = [{key} for key in NAME_KEYS if key in keys]
    is_typed = any(member.key == "@type" for member in pattern.members)
    if is_typed and is_of_subject:
        return [*names, set(), *({key} for key in keys)]
    single = [*names, *({key} for key in keys)]
    # One key, such as "name", would fit too much of a page's other data.
    has_tests = len(keys) < len(pattern.members)
    return single if has_tests else [{*single[0], key} for key in keys if key not in single[0]] + single


def _gives_the_same(fit: Fit | None, parts: tuple[Fit | None, Fit | None]) -> bool:
    wanted = {field: value for part in parts if part for field, value in part.values.items()}
    return _filled(fit.values if fit else {}) == _filled(wanted)


def _filled(values: dict[str, object]) -> dict[str, object]:
    return {field: value for field, value in values.items() if value not in (None, [])}


def _is_literal(member: JsonMember) -> bool:
    return isinstance(member.value, JsonLiteral)


def joined(left: JsonValue, right: JsonValue) -> JsonValue | None:
    """One pattern that reads what both do; None if they ask different things of one key."""
    if isinstance(left, Gap) and not left.chain:
        return right
    if isinstance(right, Gap) and not right.chain:
        return left
    if isinstance(left, JsonLiteral) and isinstance(right, JsonLiteral):
        return left if left.value == right.value else None
    # Of "an object or a text", only the object has room for another key.
    left = left.alternatives[0] if isinstance(left, JsonChoice) else left
    right = right.alternatives[0] if isinstance(right, JsonChoice) else right
    if not (isinstance(left, JsonObject) and isinstance(right, JsonObject)):
        return None
    members = {member.key: member for member in left.members}
    for member in right.members:
        value = joined(members[member.key].value, member.value) if member.key in members else member.value
        if value is None:
            return None
        members[member.key] = replace(member, value=value)
    return JsonObject(0, tuple(members.values()))


def loosened(pattern: JsonObject, required: set[str]) -> JsonObject:
    """The pattern with its capturing keys optional, but for these. So are inner keys beside each other."""
    members = []
    for member in pattern.members:
        is_optional = has_captures(member.value) and member.key not in required
        value = _loosened_inside(member.value, is_optional)
        members.append(replace(member, value=value, optional=is_optional))
    return JsonObject(0, tuple(members))


def _loosened_inside(value: JsonValue, is_optional: bool) -> JsonValue:
    if not isinstance(value, JsonObject):
        return value
    keys = {member.key for member in value.members if has_captures(member.value)}
    if len(keys) == 1:
        return loosened(value, keys)
    return loosened(value, set() if is_optional else keys.intersection(NAME_KEYS))
