"""Finds the values that have no label. Elements that one anchor fits, one in each region, belong together."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.alignment.anchors import Anchor, Finder
from scrapy_templates.learning.alignment.elements import (
    children_with_text,
    core_of,
    is_article,
    is_label,
    is_one_line,
    is_prose,
    letters_of,
    loose_size,
    wrappers_of,
)
from scrapy_templates.learning.alignment.fields import VALUE, Field, Place
from scrapy_templates.learning.alignment.regions import Region, Regions
from scrapy_templates.learning.page.tree import Node, bare
from scrapy_templates.template.syntax import build
from scrapy_templates.template.syntax.nodes import Element, Nodes

_VALUE_ATTRIBUTES = {"a": ("href",), "img": ("src",), "time": ("datetime",), "meta": ("content",)}
# The kinds of thing that Open Graph has properties for.
_KINDS_OF_CONTENT = ("article:", "book:", "music:", "product:", "profile:", "video:", "og:price:")
_WORD = re.compile(r"\w")


class Part(NamedTuple):
    """What is taken from an element: all its text, an attribute, or the loose text between two children."""

    attribute: str = ""
    is_loose: bool = False
    # Loose text follows so many children of this name, or with none starts the element.
    child: str = ""
    children: int = 0

    def place_in(self, node: Node) -> Place | None:
        if not self.is_loose:
            place = Place.of(node, self.attribute)
            return place if place.value else None
        namesakes = [child for child in node.children if child.name == self.child]
        if len(namesakes) < self.children:
            return None
        left = namesakes[self.children - 1] if self.children else None
        right = _child_after(node, left)
        first, last = left.last if left else node.first, right.first if right else node.last
        return Place(node, first, last) if first < last else None


class Reading(NamedTuple):
    """One way to read a value: a part of the element that an anchor fits, after so many others."""

    anchor: Anchor
    skipped: int
    part: Part

    def rule(self, example: Place) -> Nodes:
        tag, node = self.anchor.tag, example.node
        skipped = [tag.pair() if node.has_end else tag.landmark()] * self.skipped
        if self.part.attribute:
            return self.anchor.context.around(*skipped, tag.landmark({self.part.attribute: VALUE}))
        content = _around_loose_text(self.part, example) if self.part.is_loose else [VALUE]
        return self.anchor.context.around(*skipped, tag.pair(*content))


def unlabelled_fields(regions: Regions, finders: Sequence[Finder], taken: Container[Node]) -> list[Field]:
    """A field for each set of places that some anchor gives, with the least doubtful anchors as its rules.

    Nothing inside the ``taken`` elements is proposed.
    """
    readings: dict[Reading, int] = {}
    for finder in finders[: tuning.MOST_PROPOSING_PAGES] if regions.are_pages else finders:
        for rank, reading in _readings(finder, regions, taken):
            readings.setdefault(reading, rank)
    by_places: dict[object, list[tuple[float, Reading, dict[int, Place]]]] = {}
    for reading, rank in readings.items():
        places, doubt = _try(reading, finders)
        doubt += tuning.DOUBT_PER_LEVEL * rank
        doubt += tuning.DOUBT_OF_ANY_SITE * (regions.are_pages and reading.anchor.fits_any_site)
        if places and not _are_layout(places, regions) and doubt <= tuning.MOST_DOUBT:
            identity = tuple(place.identity for place in places.values())
            by_places.setdefault(identity, []).append((doubt, reading, places))
    fields = []
    for ways in by_places.values():
        ways.sort(key=lambda way: way[0])
        rules = [
            reading.rule(next(iter(places.values())))
            for _, reading, places in ways[: tuning.MOST_RULES_TRIED]
        ]
        doubt, _, places = ways[0]
        fields.append(Field({number: [place] for number, place in places.items()}, rules, doubt))
    return fields if regions.are_pages else [*fields, *_loose_in_rows(regions)]


def _loose_in_rows(regions: Regions) -> Iterator[Field]:
    """The texts that stand directly in a row's element, between its children."""
    parts = [
        part for region in regions if region.node.children for part in _loose_parts(region.node, regions)
    ]
    for part in dict.fromkeys(parts):
        places = {}
        for number, region in enumerate(regions):
            if place := part.place_in(region.node):
                places[number] = [place]
        if len(places) >= tuning.ALIKE_SHARE * len(regions):
            example = next(iter(places.values()))[0]
            yield Field(places, [build.sequence(*_around_loose_text(part, example))], tuning.MOST_DOUBT)


def _readings(finder: Finder, regions: Regions, taken: Container[Node]) -> Iterator[tuple[int, Reading]]:
    """The readings that give one of a region's values, each with its rank among those for that value."""
    region = finder.region
    asked: Counter[object] = Counter()
    passed_over_until = 0
    for node in region.content:
        if node.start < passed_over_until:
            continue
        if node in taken or is_prose(node):
            passed_over_until = node.end
        for part in _parts_of(node, region, regions):
            kind = (region.paths[node], part, *region.tags[node], *region.tags.get(node.parent or node, ()))
            asked[kind] += 1
            if asked[kind] > tuning.MOST_PROPOSERS:
                continue
            for holder in wrappers_of(node, region.node)[: tuning.MOST_SCOPES] if part == Part() else [node]:
                for rank, anchor in enumerate(finder.anchors_for(holder)):
                    # A tag cannot both go by an attribute and capture it.
                    if part.attribute and part.attribute == anchor.tag.attribute:
                        continue
                    first_fits = finder.first_fits(anchor)
                    if holder in first_fits and (holder.has_end or part.attribute):
                        yield rank // tuning.MOST_TAGS, Reading(anchor, first_fits.index(holder), part)


def _parts_of(node: Node, region: Region, regions: Regions) -> Iterator[Part]:
    """The parts of an element that may be values."""
    for attribute in _VALUE_ATTRIBUTES.get(node.name, ()):
        if node.attributes.get(attribute) and (node.name != "meta" or _is_about_content(node)):
            yield Part(attribute)
    if _is_cut_short(node):
        yield Part("title")
    if not node.size or regions.is_constant(node):
        return
    if regions.are_pages and any(map(is_label, wrappers_of(node))):
        return
    if is_prose(node) or is_article(node):
        yield Part()
        return
    loose = list(_loose_parts(node, regions)) if loose_size(node) else []
    is_compound = (
        region.tags[node][0].doubt <= tuning.NAMED
        and len(children_with_text(node)) > 1
        and node.size <= tuning.LONGEST_COMPOUND
    )
    if (loose or is_compound or node.name == "h1") and (is_one_line(node) or node.name in ("h1", "address")):
        yield Part()
    if children_with_text(node) or not is_one_line(node):
        yield from loose


def _is_cut_short(node: Node) -> bool:
    """Whether an element shows only the start of the text that its ``title`` has in full."""
    if not node.size or "title" not in node.attributes:
        return False
    shown = letters_of(node)
    return shown.endswith(("...", "…")) and bare(node.attributes["title"]).startswith(shown.rstrip(".…"))


def _is_about_content(meta: Node) -> bool:
    """Whether a ``meta`` has a fact such as a price. A site's error pages have a title and an image too."""
    name = meta.attributes.get("property", "")
    return "itemprop" in meta.attributes or name.startswith(_KINDS_OF_CONTENT)


def _loose_parts(node: Node, regions: Regions) -> Iterator[Part]:
    """The texts between an element's children that are not the same in all the regions."""
    counts: Counter[str] = Counter()
    for left in [None, *node.children]:
        name = left.name if left else ""
        counts[name] += bool(left)
        right = _child_after(node, left)
        first, last = left.last if left else node.first, right.first if right else node.last
        has_words = _WORD.search(node.tree.letters, first, last)
        if counts[name] <= tuning.MOST_SKIPPED and has_words and not regions.is_constant(node, first, last):
            yield Part(is_loose=True, child=name, children=counts[name])


def _child_after(node: Node, left: Node | None) -> Node | None:
    index = left.index + 1 if left else 0
    return node.children[index] if index < len(node.children) else None


def _around_loose_text(part: Part, example: Place) -> list[build.Piece]:
    """The children before a loose text, its capture, and the tag that ends it where there is one."""
    namesakes = [child for child in example.node.children if child.name == part.child][: part.children]
    right = _child_after(example.node, namesakes[-1] if namesakes else None)
    before = [_empty(child) for child in namesakes]
    return [*before, VALUE, *([build.optional(build.landmark(right.name))] if right else [])]


def _empty(node: Node) -> Element:
    return build.pair(node.name) if node.has_end else build.landmark(node.name)


def _try(reading: Reading, finders: Sequence[Finder]) -> tuple[dict[int, Place], float]:
    """The places that a reading gives, and its doubt. No places if they cannot be one field."""
    places: dict[int, Place] = {}
    paths: Counter[int] = Counter()
    twin_counts, labels = set(), set()
    has_later_fits = False
    for number, finder in enumerate(finders):
        fits = finder.first_fits(reading.anchor)
        if len(fits) <= reading.skipped or not (place := reading.part.place_in(fits[reading.skipped])):
            continue
        node, path_of = place.node, finder.region.paths
        places[number] = place
        paths[path_of[node]] += 1
        rivals = [each for each in fits if not _is_echo(each, place, reading.part)]
        twin_counts.add(sum(path_of[rival] == path_of[node] for rival in rivals))
        has_later_fits |= bool(rivals)
        if (label := finder.label_before(node)) and label.last == node.first:
            labels.add(letters_of(label))
    coverage = len(places) / len(finders)
    is_named = reading.anchor.tag.is_named and not has_later_fits
    if len(places) < 2 or len(labels) > 1 or (coverage < tuning.LEAST_COVERAGE and not is_named):
        return {}, 0.0
    is_one_of_many = len(twin_counts) > 1 or tuning.MOST_SKIPPED in twin_counts
    if is_one_of_many and reading.anchor.tag.name == "li":
        return {}, 0.0
    doubt = reading.anchor.doubt + tuning.DOUBT_PER_SKIPPED * reading.skipped
    doubt += tuning.DOUBT_OF_PART * reading.part.is_loose * max(1, reading.part.children)
    # An element that has a second part in some regions, such as an old price, is too wide for the value.
    if reading.part == Part() and len({bool(loose_size(core_of(each.node))) for each in places.values()}) > 1:
        doubt += tuning.DOUBT_OF_WIDTH
    doubt += tuning.DOUBT_OF_ABSENCE * (1 - coverage)
    if not is_named:
        doubt += tuning.DOUBT_OF_OTHER_PATHS * (1 - max(paths.values()) / len(places))
    if is_one_of_many:
        doubt += tuning.DOUBT_OF_VARYING_TWINS * (1 + reading.skipped)
    elif twin_counts != {0}:
        doubt += tuning.DOUBT_OF_TWINS
    elif has_later_fits:
        doubt += tuning.DOUBT_OF_LATER_FITS
    return places, doubt


def _are_layout(places: dict[int, Place], regions: Regions) -> bool:
    """Whether the values are texts that all regions have, and differ only because a position has shifted."""
    texts = [place for place in places.values() if not place.attribute]
    return (
        len({place.value for place in texts if regions.is_constant(place.node, place.first, place.last)}) > 1
    )


def _is_echo(node: Node, place: Place, part: Part) -> bool:
    """Whether an element would give the same value as a place does."""
    if node is place.node:
        return True
    other = part.place_in(node)
    return other is not None and other.value == place.value
