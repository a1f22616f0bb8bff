"""The ways to write an element's opening tag."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from scrapy_templates.learning.candidates.pieces import SKIP, Attributes
from scrapy_templates.learning.page.names import is_common, kind_of_class, stable, tells_of
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.learning.scoring.weights import REASONED
from scrapy_templates.template.syntax.nodes import Parts

# Features with their amounts.
Traits = tuple[tuple[str, float], ...]

_NAMING = re.compile(
    r"name|itemtype|rel|headers|data-(?:test|qa|cy|automation|component|field|label|title|th|role|name|type)[\w-]*"
)
# They say how to follow a link, and not what it is.
_LINK_POLICIES = frozenset({"nofollow", "noopener", "noreferrer", "external", "ugc", "sponsored"})
_LOOKS = ("type", "role", "color", "size", "bgcolor", "face", "width", "align", "valign", "colspan", "target")
_TELLING_TAGS = ("title", "h2", "h3", "time", "address", "article", "main")
_SUBHEADINGS = ("h2", "h3", "h4")
_LINK_START = re.compile(r"(?:https?://[^/]+)?[./]*[A-Za-z_.-]{1,30}[/?]")
_NUMBERED = re.compile(r"[a-z]+[_-](?:id[_-]?)?\d+")
_LONGEST_VALUE = 60
_MANY_CLASSES = 5
_KINDS_OF_CLASS = {"name": "class", "common": "common_name", "stem": "stem", "utility": "utility_class"}
# What a tag of each kind requires of a page, if that is more than a name.
_NEEDS = {
    "utility_class": "needs_utility_class",
    "looks": "needs_looks",
    "generated_name": "needs_generated_name",
}


class Tag(NamedTuple):
    """One way to write a tag. Its ``kind`` is the name of an anchor in the table of weights, less "by_"."""

    attributes: Attributes
    kind: str
    # What it requires of a page.
    traits: Traits = ()
    tells_of_field: bool = False

    @property
    def anchor(self) -> str:
        return f"by_{self.kind}"

    @property
    def own_traits(self) -> Traits:
        """Its traits where it is the tag of the value itself."""
        return (*self.traits, ("own_name_tells_of_field", self.tells_of_field))

    @property
    def doubt(self) -> float:
        """From 0.3 for a name given on purpose, such as an ``itemprop``, to 3 for none."""
        return REASONED[self.anchor] + sum(REASONED[trait] * amount for trait, amount in self.own_traits)


def tags_of(node: Node, field: str = "", most: int = 5) -> list[Tag]:
    """The best ways first, and last the tag alone."""
    ranked = _ranked(node.name, tuple(node.attributes.items()), field)
    return [*ranked[:-1][:most], ranked[-1]]


def bare_tag(node: Node) -> Tag:
    return tags_of(node)[-1]


@lru_cache(maxsize=4096)
def _ranked(name: str, written: tuple[tuple[str, str], ...], field: str) -> list[Tag]:
    attributes = dict(written)
    tags = [*_by_name(name, attributes, field), *_by_class(attributes, field), *_by_looks(attributes)]
    if name == "h1":
        alone = Tag((), "main_heading", (), tells_of(field, "title name headline"))
    else:
        alone = Tag((), "telling_tag" if name in _TELLING_TAGS else "bare_tag")
    return [*sorted(tags, key=lambda tag: tag.doubt), alone]


def _tag(name: str, parts: Parts, kind: str, field: str = "", traits: Traits = ()) -> Tag:
    tells = kind not in _NEEDS and tells_of(field, str(parts[0]))
    return Tag(((name, parts),), kind, ((_NEEDS.get(kind, "needs_name"), 1), *traits), tells)


def _stable_parts(kept: str) -> Parts:
    """A name as ``stable`` gives it, where dots stand for a generated end."""
    return (kept.removesuffix("..."), SKIP) if kept.endswith("...") else (kept,)


def _by_name(element: str, attributes: dict[str, str], field: str) -> Iterator[Tag]:
    for name, value in attributes.items():
        if not 0 < len(value.strip()) < _LONGEST_VALUE:
            continue
        if name in ("itemprop", "property"):
            yield _tag(name, (value,), name, field)
        elif name == "rel" and set(value.lower().split()) <= _LINK_POLICIES:
            yield _tag(name, (value,), "looks")
        elif _NAMING.fullmatch(name):
            yield _tag(name, (value,), "naming_attribute", field)
        elif name == "id":
            kept = stable(value)
            if kept == value:
                # Headings get ids made from their text, for links to them.
                traits = (
                    ("needs_id_of_heading", element in _SUBHEADINGS),
                    ("needs_long_id", value.count("-") > 2),
                )
                yield _tag(name, (value,), "common_name" if is_common(value) else "id", field, traits)
                continue
            if kept:
                yield _tag(name, _stable_parts(kept), "stem", field)
            if re.fullmatch(r"[\w:-]+", value):
                yield _tag(name, (value,), "generated_name")


def _by_class(attributes: dict[str, str], field: str) -> Iterator[Tag]:
    words = list(dict.fromkeys(attributes.get("class", "").split()))
    kinds = {word: kind_of_class(word) for word in words}
    is_numbered = any(_NUMBERED.fullmatch(word) and kinds[word] != "utility" for word in words)
    tags = []
    for rank, word in enumerate(words):
        if kinds[word] in _KINDS_OF_CLASS and (kept := stable(word)):
            traits = (
                ("needs_one_class_of_many", len(words) >= _MANY_CLASSES and rank > 0),
                ("needs_class_of_numbered_element", is_numbered and "-" in word and kinds[word] == "name"),
            )
            tags.append(_tag("class", _stable_parts(kept), _KINDS_OF_CLASS[kinds[word]], field, traits))
    yield from tags
    whole = [word for word in words if kinds[word] in ("name", "common", "utility") and stable(word)]
    if 1 < len(whole) < _MANY_CLASSES and not is_numbered:
        best = min(tags, key=lambda tag: tag.doubt)
        yield _tag("class", (" ".join(whole),), best.kind, field, (("needs_several_classes", 1),))
    generated = [word for word in words if kinds[word] == "generated"]
    if generated and not tags:
        yield _tag("class", (generated[0],), "generated_name")


def _by_looks(attributes: dict[str, str]) -> Iterator[Tag]:
    looks = [(name, value) for name in _LOOKS if (value := attributes.get(name, "").strip())]
    for name, value in looks[:2]:
        yield _tag(name, (value,), "looks")
    if len(looks) > 1:
        yield Tag(tuple((name, (value,)) for name, value in looks[:3]), "looks", (("needs_looks", 1.3),))
    if 0 < len(style := attributes.get("style", "").strip()) < _LONGEST_VALUE:
        yield Tag((("style", (style,)),), "looks", (("needs_looks", 2),))
    if start := _LINK_START.match(attributes.get("href", "")):
        yield _tag("href", (start[0], SKIP), "link_start")
