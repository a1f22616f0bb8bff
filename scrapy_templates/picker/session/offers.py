"""What can be picked at a place: its text or a part of that, a link, an image, or another attribute."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Literal, NamedTuple

from scrapy_templates.learning.interactive import Learner, Place
from scrapy_templates.learning.interactive.places import Target
from scrapy_templates.learning.interactive.repetition import counterparts
from scrapy_templates.learning.page.tree import Node, bare
from scrapy_templates.markup import collapse

# A lazy loader keeps the true image in one of the first three, and a placeholder in "src".
_IMAGE_ATTRIBUTES = ("data-src", "data-original", "data-lazy-src", "src", "data-srcset", "srcset")
_NO_VALUES = ("style", "width", "height", "loading", "decoding", "sizes", "target", "rel", "tabindex", "role")
_MOST_ATTRIBUTES = 8
# How far into an element a link or an image is looked for.
_MOST_SEARCHED = 200
_LEVELS_OF_A_CARD = 6

Kind = Literal["text", "part", "link", "image", "attribute", "data"]


class Offer(NamedTuple):
    kind: Kind
    label: str
    value: str
    place: Place


def offers_at(target: Target) -> list[Offer]:
    """The values at a place, the likeliest first."""
    place, spot = target.place, target.spot
    if spot is None:
        return [Offer("data", "Value", _text_of_data(target.data) or target.text, place)]
    node, offers = spot.node, []
    if place.attribute:
        offers.append(Offer("attribute", place.attribute, target.text, place))
    elif place.text is not None and not spot.is_whole:
        offers.append(Offer("part", "Selected text", target.text, place))
    if node.text:
        offers.append(Offer("text", "Text", node.text, Place(place.page, node.start)))
    link = [_of_attribute("link", "Link", each, "href", place.page) for each in _link_of(node)]
    image = list(_image_offers(node, place.page))
    offers += [*link, *image] if node.text else [*image, *link]
    offers += islice(_attribute_offers(node, place.page), _MOST_ATTRIBUTES)
    by_place: dict[Place, Offer] = {}
    for offer in offers:
        if offer.value:
            by_place.setdefault(offer.place, offer)
    return list(by_place.values())


def link_at(node: Node) -> Node | None:
    """The link that an element is or is in, or else the first inside it if all those lead to one place."""
    for each in (node, *node.ancestors()):
        if _is_link(each):
            return each
    inside = [each for each in islice(node.descendants(), _MOST_SEARCHED) if _is_link(each)]
    return inside[0] if len({each.attributes["href"] for each in inside}) == 1 else None


def _link_of(node: Node) -> list[Node]:
    """The link that a click on an element would follow, if there is one."""
    link = link_at(node) or _cover_of(node)
    return [link] if link else []


def _cover_of(node: Node) -> Node | None:
    """The one empty link of the card that an element is in. A style sheet stretches it over the card."""
    for card in islice([node, *node.ancestors()], _LEVELS_OF_A_CARD):
        parts = list(islice(card.descendants(), _MOST_SEARCHED))
        is_too_large = len(parts) == _MOST_SEARCHED or card.name in ("body", "html", "")
        if is_too_large or _holds_several_cards(card, node):
            return None
        empty = [each for each in parts if _is_link(each) and not (each.size or each.children)]
        if empty:
            return empty[0] if len({each.attributes["href"] for each in empty}) == 1 else None
    return None


def _holds_several_cards(around: Node, node: Node) -> bool:
    """Whether the part of ``around`` that has the element is one of several that are made alike."""
    branch = next((child for child in around.children if child.holds(node)), node)
    return branch is not node and len(counterparts(node, around)) > len(counterparts(node, branch))


def like_the_field(target: Target, field: str, learner: Learner) -> Place:
    """Where a click means a further value of a field: in an attribute, if the field reads one."""
    place = target.place
    if target.spot is None or place.attribute or place.text is not None:
        return place
    model = next(_places_of(field, learner), None)
    if model is None or model.attribute is None:
        return place
    node, offers = target.spot.node, offers_at(target)
    if model.attribute in _IMAGE_ATTRIBUTES:
        offers = [offer for offer in offers if offer.kind == "image"]
        return offers[0].place if offers else place
    holders = (node, *_link_of(node), *node.ancestors())
    holder = next((each for each in holders if each.attributes.get(model.attribute)), None)
    return replace(place, start=holder.start, attribute=model.attribute) if holder else place


def _places_of(field: str, learner: Learner) -> Iterator[Place]:
    """The field's examples or, for one that was typed, its values on the first page."""
    yield from learner.evidence.examples(field)
    reading = learner.reading(0)
    yield from filter(None, map(reading.place_of, reading.captures(field)))


def _is_link(node: Node) -> bool:
    href = node.attributes.get("href", "").strip() if node.name in ("a", "area") else ""
    return bool(href) and href != "#" and not href.lower().startswith("javascript:")


def _image_offers(node: Node, page: int) -> Iterator[Offer]:
    images = [each for each in (node, *islice(node.descendants(), _MOST_SEARCHED)) if each.name == "img"]
    if len(images) == 1:
        for name in _IMAGE_ATTRIBUTES:
            value = images[0].attributes.get(name, "").strip()
            if value and not value.startswith("data:"):
                yield _of_attribute("image", "Image", images[0], name, page)
                return


def _attribute_offers(node: Node, page: int) -> Iterator[Offer]:
    """A class comes last. It is a value now and then, as in ``class="stars four"``."""
    for name in sorted(node.attributes, key=lambda name: name in ("class", "id")):
        value = node.attributes[name]
        is_value = name not in _NO_VALUES and not name.startswith("on") and not value.startswith("data:")
        if is_value and bare(value) not in ("", bare(node.text)):
            yield _of_attribute("attribute", name, node, name, page)


def _of_attribute(kind: Kind, label: str, node: Node, name: str, page: int) -> Offer:
    return Offer(kind, label, collapse(node.attributes[name]), Place(page, node.start, name))


def _text_of_data(value: object) -> str:
    """The members of an array of plain values."""
    is_plain = isinstance(value, list) and not any(isinstance(member, dict | list) for member in value)
    return ", ".join(map(str, value)) if isinstance(value, list) and is_plain else ""
