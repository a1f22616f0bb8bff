"""An index of every value in a page's data."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from scrapy_templates.data import LinkedNodes, Source, data_in
from scrapy_templates.extractor import DataPath
from scrapy_templates.learning.page.tree import Tree, bare
from scrapy_templates.markup import Page, text_of

# A value may be referred to from thousands of places. The first few are enough to learn from.
_MOST_REFERRERS = 6


@dataclass(eq=False, slots=True)
class Place:
    """A value of the data, which is ``parent.value[key]``. A source's own value has no parent."""

    source: Source
    value: Any
    parent: "Place | None" = None
    key: str | int | None = None

    def outwards(self) -> "Iterator[Place]":
        """This place, and then each that holds it."""
        place: Place | None = self
        while place:
            yield place
            place = place.parent

    @property
    def is_scalar(self) -> bool:
        return not isinstance(self.value, dict | list)


class PageData:
    """The places of a page's data, in the order in which a template meets them."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.roots: list[Place] = []
        self.scalars: list[Place] = []
        self.objects: list[Place] = []
        self.objects_by_key: dict[str, list[Place]] = defaultdict(list)
        self.linked = LinkedNodes(page)
        # These three are by the id of an object or an array.
        self._containers: dict[int, Place] = {}
        self._children: dict[int, list[Place]] = {}
        self._referrers: dict[int, list[Place]] = defaultdict(list)
        for source in data_in(page, 0, len(page.text)):
            self.roots.append(Place(source, source.value))
            self._add(self.roots[-1])

    def _add(self, root: Place) -> None:
        waiting = [root]
        while waiting:
            place = waiting.pop()
            if place.is_scalar:
                self.scalars.append(place)
                continue
            value = self.linked.resolve(place.value)
            if value is not place.value or id(value) in self._containers:
                place.value = value
                self._referrers[id(value)].append(place)
                continue
            if isinstance(value, dict):
                self.objects.append(place)
                for key in value:
                    self.objects_by_key[key].append(place)
            members = value.items() if isinstance(value, dict) else enumerate(value)
            children = [Place(place.source, inner, place, key) for key, inner in members]
            self._containers[id(value)] = place
            self._children[id(value)] = children
            waiting.extend(reversed(children))

    def children(self, place: Place) -> list[Place]:
        """The members of an object or an array. References are followed, so the way down may be endless."""
        return [] if place.is_scalar else self._children.get(id(place.value), [])

    def ways_to(self, place: Place) -> list[Place]:
        """A place, and the references to its value, such as ``{"@id": "#author"}``."""
        if place.is_scalar:
            return [place]
        return [place, *self._referrers.get(id(place.value), [])[:_MOST_REFERRERS]]

    def containers_in(self, place: Place) -> set[int]:
        """The ids of an object and of all the objects and arrays that it holds or refers to."""
        found: set[int] = set()
        waiting = [place]
        while waiting:
            inner = waiting.pop()
            if not inner.is_scalar and id(inner.value) not in found:
                found.add(id(inner.value))
                waiting += self.children(inner)
        return found

    def below(self, places: list[Place], path: DataPath) -> list[Place]:
        """Where a path leads from each of some places that has it."""
        for key in path:
            places = [child for place in places for child in self.children(place) if child.key == key]
        return places

    def place_at(self, source_start: int, path: DataPath) -> Place | None:
        """The place at the end of a path, in the source that starts at that offset of the page."""
        roots = [root for root in self.roots if root.source.span[0] == source_start]
        return next(iter(self.below(roots, path)), None)

    @cached_property
    def whole_rows(self) -> dict[int, Place]:
        """The sources that are each one row of a list, by where they start.

        They are the lines of JSON Lines, and objects of one sort that each have a script or an attribute.
        """
        sorts = {root: _sort_of(root) for root in self.roots if isinstance(root.value, dict) and root.value}
        counts = Counter(sorts.values())
        rows = [root for root, sort in sorts.items() if counts[sort] > 1 or root.source.kind == "line"]
        return {root.source.span[0]: root for root in rows}

    @cached_property
    def by_letters(self) -> dict[str, list[Place]]:
        """Strings and numbers by their text without white space, both as written and without markup."""
        places: dict[str, list[Place]] = defaultdict(list)
        for place in self.scalars:
            if place.value is not None and not isinstance(place.value, bool):
                for letters in _spellings(written(place.value)):
                    places[letters].append(place)
        return dict(places)

    @property
    def texts(self) -> list[str]:
        """Every string of the data."""
        return [place.value for place in self.scalars if isinstance(place.value, str)]

    @cached_property
    def sizes(self) -> dict[Place, int]:
        """How many strings, numbers and the like each object and array holds, at any depth."""
        sizes = dict.fromkeys(self._containers.values(), 0)
        for place in reversed(self._containers.values()):
            for child in self.children(place):
                sizes[place] += sizes.get(child, 1)
        return sizes


def data_of(tree: Tree) -> PageData:
    """The index of a page's data. It is made once, and lives as long as the tree."""
    if PageData not in tree.memory:
        tree.memory[PageData] = PageData(tree.page)
    data: PageData = tree.memory[PageData]
    return data


def written(scalar: Any) -> str:
    """A string, or a number as the page writes it."""
    return str(getattr(scalar, "written", scalar))


def _sort_of(root: Place) -> tuple[str, str]:
    """What the objects that one loop of a site has written share: their type, or else their first key."""
    return root.source.kind, str(root.value.get("@type") or next(iter(root.value)))


def _spellings(text: str) -> list[str]:
    """Some sites escape their markup twice, so it is taken off twice."""
    spellings = [bare(text)]
    for _ in range(2):
        if "<" in text or "&" in text:
            text = text_of(text)
            spellings.append(bare(text))
    return [letters for letters in dict.fromkeys(spellings) if letters]
