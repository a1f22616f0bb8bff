"""Names a field after what the page calls it."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, islice

from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.alignment.elements import core_of, lineage
from scrapy_templates.learning.alignment.fields import Field
from scrapy_templates.learning.alignment.tags import shared_tags
from scrapy_templates.learning.data.vocabulary import TEXT_OR_OBJECT
from scrapy_templates.learning.page.tree import Node

_BY_TAG = {"h1": "title", "h2": "title", "h3": "title", "time": "date", "address": "address"}
_BY_ATTRIBUTE = {"href": "url", "src": "image", "title": "full title", "datetime": "datetime"}
_AMOUNT = re.compile(r"[$£€¥]\d[\d.,]*|\d[\d.,]*[$£€¥]")


class Names:
    """Hands out the names of one record's fields, each only once."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def of(self, field: Field, heading: str = "") -> str:
        """A name for a field. In a table, it starts with its column's heading."""
        wishes = [wish for wish in _wishes(field) if wish] or ["text"]
        # A label is the one right name, so a second field with that label gets a number.
        return self.first_free(f"{heading} {wish}" for wish in (wishes[:1] if field.label else wishes))

    def first_free(self, wishes: Iterable[str]) -> str:
        """The first or second wish as a name, or else the first with a number."""
        names = list(dict.fromkeys(filter(None, map(_as_name, wishes)))) or ["text"]
        numbered = (f"{names[0]}_{number}" for number in count(2))
        name = next(each for options in (names[:2], numbered) for each in options if each not in self._taken)
        self._taken.add(name)
        return name


def _wishes(field: Field) -> Iterator[str]:
    """Names for a field, the best first."""
    nodes, attribute = [places[0].node for places in field.places.values()], field.place.attribute
    own = [tag for tag in shared_tags(nodes) if tag.is_named]
    yield field.label
    if field.is_list:
        yield from (tag.value for tag in own if tag.attribute == "itemprop")
        yield from islice(names_around([node.parent or node for node in nodes], levels=1), 1)
        yield from names_around(nodes)
        yield "items"
    elif kind := _BY_ATTRIBUTE.get(attribute):
        yield kind
        yield from (name if kind in name else f"{name} {kind}" for name in names_around(nodes))
    else:
        yield from (f"{_part_around(nodes[0])} {tag.value}" for tag in own if tag.attribute == "itemprop")
        if field.is_headline:
            yield "title"
        if not own and all(_AMOUNT.fullmatch(value) for value, *_ in field.values.values()):
            yield "price"
        yield from names_around(nodes if own else [core_of(node) for node in nodes])


def _part_around(node: Node) -> str:
    """The part of a record, such as its image or author, whose own "url" or "name" an element is; or ""."""
    scope = next((each for each in node.ancestors() if "itemscope" in each.attributes), None)
    part = scope.attributes.get("itemprop", "") if scope else ""
    return part if part in TEXT_OR_OBJECT else ""


def names_around(nodes: list[Node], levels: int = tuning.LEVELS_OF_A_NAME) -> Iterator[str]:
    """What like elements and their nearest ancestors are all called, by their attributes or their tags."""
    for level in islice(zip(*map(lineage, nodes), strict=False), levels):
        for tag in shared_tags(list(level)):
            if tag.is_named and "/" not in tag.value:
                yield tag.value
        if level[0].name in _BY_TAG:
            yield _BY_TAG[level[0].name]


def _as_name(text: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    return "_".join(words[-tuning.MOST_WORDS_IN_A_NAME :])[: tuning.LONGEST_NAME]
