"""Finds the lists inside regions: elements that are built and placed alike, and that one anchor fits."""

from collections import Counter
from collections.abc import Iterator, Sequence

from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.alignment.anchors import Anchor, Finder, outermost
from scrapy_templates.learning.alignment.elements import (
    alike_among,
    children_with_text,
    core_of,
    is_one_line,
    is_prose,
    letters_of,
    size_without_headings,
)
from scrapy_templates.learning.alignment.fields import VALUE, Field, Place
from scrapy_templates.learning.alignment.regions import Regions
from scrapy_templates.learning.alignment.tags import shared_tags
from scrapy_templates.learning.candidates.labels import could_label
from scrapy_templates.learning.page.tree import Node, bare
from scrapy_templates.template.syntax import build

_NEVER_MEMBERS = ("h1", "td", "th", "dt", "head", "body", "tbody", "thead")
_ALWAYS_MEMBERS = ("li", "a")
Members = dict[int, list[Node]]


def list_fields(regions: Regions, finders: Sequence[Finder]) -> list[Field]:
    """A field for each list. Its rules give the members' texts, even where those are records."""
    anchors: dict[Anchor, None] = {}
    for finder in finders:
        for member in _first_members(finder, regions):
            anchors.update(dict.fromkeys(finder.anchors_for(member)))
    by_members: dict[object, tuple[Members, list[Anchor]]] = {}
    for anchor in sorted(anchors, key=lambda each: each.doubt):
        if anchor.doubt <= tuning.MOST_DOUBT and (members := _members(anchor, finders)):
            identity = tuple(node for nodes in members.values() for node in nodes)
            by_members.setdefault(identity, (members, []))[1].append(anchor)
    fields = []
    for members, its_anchors in by_members.values():
        if _is_list(members, regions, finders):
            fields.append(_field(members, its_anchors[: tuning.MOST_RULES_TRIED], regions))
    _doubt_those_that_miss_members(fields)
    return [field for field in fields if not _only_groups_a_list(field, fields)]


def _only_groups_a_list(outer: Field, fields: list[Field]) -> bool:
    """Whether a list's members are sections, nearly all of whose text is one longer list."""
    sections = {place.node for places in outer.places.values() for place in places}
    size = sum(map(size_without_headings, sections))
    for inner in fields:
        if inner.members or sections.isdisjoint(inner.place.node.ancestors()):
            continue
        nodes = [place.node for places in inner.places.values() for place in places]
        is_longer = len(nodes) >= tuning.TILES_IN_A_ROW * len(sections)
        if (
            is_longer
            and nodes[0].name == "li"
            and sum(node.size for node in nodes) >= tuning.TILES_SHARE * size
        ):
            return True
    return False


def _first_members(finder: Finder, regions: Regions) -> Iterator[Node]:
    """The first of each set of siblings with one name, and the elements inside it that have all its text."""
    region = finder.region
    asked: Counter[object] = Counter()
    for parent in [region.node, *region.content]:
        children = children_with_text(parent)
        if len(children) < 2 or is_prose(parent):
            continue
        by_tag: dict[object, list[Node]] = {}
        for child in children:
            for tag in region.tags[child]:
                by_tag.setdefault(tag, []).append(child)
        firsts = [
            siblings[0]
            for siblings in by_tag.values()
            if len(siblings) > 1 and not all(regions.is_constant(each) for each in siblings)
        ]
        for first in dict.fromkeys(firsts):
            kind = (region.paths[first], *region.tags[first], *region.tags.get(parent, ()))
            asked[kind] += 1
            if first.name not in _NEVER_MEMBERS and first.has_end and asked[kind] <= tuning.MOST_PROPOSERS:
                yield first


def _members(anchor: Anchor, finders: Sequence[Finder]) -> Members:
    """What an anchor fits in each region. Nothing if those elements are not placed alike."""
    members = {}
    for number, finder in enumerate(finders):
        fits = [node for node in outermost(finder.fits(anchor)) if node.size]
        if not fits:
            continue
        if len({finder.region.paths[node] for node in fits}) > 1 and not (
            anchor.tag.is_named and len({node.parent and node.parent.name for node in fits}) == 1
        ):
            return {}
        if len({node.parent for node in fits}) > 1 and not _are_groups_of_one_list(fits, anchor, finder):
            return {}
        members[number] = fits
    return members if len(members) > 1 else {}


def _are_groups_of_one_list(fits: list[Node], anchor: Anchor, finder: Finder) -> bool:
    """Whether elements with different parents are one list, and not lists with a label each."""
    if not (anchor.tag.is_named or anchor.context.tags):
        return False
    parents = list(dict.fromkeys(node.parent for node in fits if node.parent))
    kinds = {finder.region.tags[parent][0] for parent in parents if parent is not finder.region.node}
    labels = {letters_of(label) for node in fits if (label := _label_of(node, finder))}
    return len(kinds) == 1 and len(labels) < 2


def _label_of(member: Node, finder: Finder) -> Node | None:
    parent = member.parent
    return finder.label_before(member) or (finder.label_before(parent) if parent else None)


def _is_list(members: Members, regions: Regions, finders: Sequence[Finder]) -> bool:
    """Whether the members are data of one kind, and not a menu, labelled facts or parts of a layout."""
    counts = {len(set(map(letters_of, nodes))) for nodes in members.values()}
    nodes = [node for each in members.values() for node in each[: tuning.MOST_ROWS]]
    if max(counts) < 2 or 2 * sum(regions.is_constant(node) for node in nodes) > len(nodes):
        return False
    is_fixed = len(counts) == 1 and max(counts) <= tuning.MOST_FIXED_SIBLINGS
    reads_as_member = nodes[0].name in _ALWAYS_MEMBERS or shared_tags(nodes)[0].is_named
    # Two regions may have equally many members by chance.
    if is_fixed and not (reads_as_member and len(members) == 2):
        return False
    is_rare = 2 * sum(len(each) > 1 for each in members.values()) < len(members)
    if is_rare and not reads_as_member:
        return False
    if any(is_prose(node.parent) for node in nodes[:1] if node.parent):
        return False
    labels = [label for node in nodes if (label := _leading_label(node, regions))]
    if len(set(labels)) > 1 and 3 * len(labels) >= len(nodes):
        return False
    own_names = [finders[number].region.tags[node][0] for number, each in members.items() for node in each]
    if len({tag for tag in own_names if tag.is_named}) > max(2, max(counts) / 2) and nodes[0].name != "li":
        return False
    if reads_as_member and all(map(is_one_line, nodes)):
        return True
    return len(alike_among(nodes)) >= tuning.ALIKE_SHARE * len(nodes)


def _leading_label(member: Node, regions: Regions) -> str:
    """The words that start a member, if the other regions have them too and they read as a label."""
    first, *more = member.texts(2)
    if ":" in first[: tuning.LONGEST_NAME] and not first.partition(":")[0][-1:].isdigit():
        return first.partition(":")[0]
    is_marked = children_with_text(member) and children_with_text(member)[0].name in ("th", "dt", "label")
    is_label = is_marked or regions.is_usual(bare(first))
    return first if more and is_label and could_label(first) and not any(map(str.isdigit, first)) else ""


def _field(members: Members, anchors: list[Anchor], regions: Regions) -> Field:
    places = {number: [Place.of(node) for node in nodes] for number, nodes in members.items()}
    rules = [anchor.context.around(build.repeat(anchor.tag.pair(VALUE))) for anchor in anchors]
    doubt = anchors[0].doubt + tuning.DOUBT_OF_ABSENCE * (1 - len(members) / len(regions))
    doubt += tuning.DOUBT_OF_ANY_SITE * (regions.are_pages and anchors[0].fits_any_site)
    nodes = [node for each in members.values() for node in each]
    words_before = nodes[0].tree.letters[max(0, nodes[0].first - tuning.LONGEST_COMPOUND) : nodes[0].first]
    labels = (anchor.context.label for anchor in anchors)
    label = next((label for label in labels if label and bare(label) in words_before), "")
    are_records = 2 * sum(map(_is_record, nodes[: tuning.MOST_ROWS])) > len(nodes[: tuning.MOST_ROWS])
    members_of_records = nodes if are_records else []
    return Field(places, rules, doubt, label, is_list=True, anchor=anchors[0], members=members_of_records)


def _is_record(member: Node) -> bool:
    """Whether a member has several parts, and is not one line or one passage of text."""
    if is_one_line(member) or is_prose(core_of(member)):
        return False
    has_link = any(inner.name == "a" for inner in member.descendants())
    return has_link or member.name == "tr" or member.size > tuning.LONGEST_COMPOUND


def _doubt_those_that_miss_members(fields: list[Field]) -> None:
    """Where a list is written in groups, an anchor for one group would silently lose the others."""
    sizes = [sum(map(len, field.places.values())) for field in fields]
    longest: dict[Node, int] = {}
    for field, size in zip(fields, sizes, strict=True):
        for places in field.places.values():
            longest[places[0].node] = max(size, longest.get(places[0].node, 0))
    for field, size in zip(fields, sizes, strict=True):
        most = max(longest[places[0].node] for places in field.places.values())
        field.doubt += tuning.DOUBT_OF_MISSED_MEMBERS * (1 - size / most)
