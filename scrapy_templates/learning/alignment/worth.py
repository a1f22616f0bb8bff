"""How likely a user is to want a field."""

from statistics import fmean

from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.alignment.elements import is_in_article, letters_of, lineage, wrappers_of
from scrapy_templates.learning.alignment.fields import Field, Place
from scrapy_templates.learning.alignment.regions import Region, Regions
from scrapy_templates.learning.page.names import classes, words_in
from scrapy_templates.learning.page.tree import Node, bare
from scrapy_templates.markup.names import HEADINGS

_PROMINENT = HEADINGS | {"b", "strong", "big"}


class Worth:
    """Weighs the fields of some regions."""

    def __init__(self, regions: Regions) -> None:
        self._regions = regions
        self._headlines = [_headline(region, regions) for region in regions]

    def of(self, field: Field) -> float:
        worth = tuning.WORTH_OF_COVERAGE * len(field.places) / len(self._regions)
        worth += fmean(self._of_place(places[0], number) for number, places in field.places.items())
        worth += tuning.WORTH_OF_NAME * (bool(field.label) or "itemprop" in field.place.node.attributes)
        worth += tuning.WORTH_OF_HEADLINE * self.is_headline(field)
        worth -= tuning.COST_OF_ATTRIBUTE.get(field.place.attribute, 0) * self._regions.are_pages
        if not (field.label or self.is_headline(field)):
            in_article = any(is_in_article(places[0].node) for places in field.places.values())
            worth -= tuning.COST_OF_ARTICLE * (in_article and field.place.node.name != "li")
        return worth - tuning.COST_OF_DOUBT * field.doubt

    def is_headline(self, field: Field) -> bool:
        """Whether a field is what most of its regions are about."""
        count = 0
        for number, (place, *_) in field.places.items():
            headline = self._headlines[number]
            count += bool(headline and Place.of(headline).identity == place.identity)
        return not field.is_list and 2 * count > len(self._regions)

    def _of_place(self, place: Place, number: int) -> float:
        region, headline = self._regions[number].node, self._headlines[number]
        worth = -tuning.COST_OF_LATENESS * (place.first - region.first) / max(1, region.size)
        if self._regions.are_pages:
            distance = abs(place.first - (headline or region).first)
            worth += tuning.WORTH_OF_NEARNESS / (1 + distance / tuning.NEAR)
        if self._regions.are_pages and is_furniture(place.node, headline):
            worth -= tuning.COST_OF_FURNITURE
        return worth


def is_furniture(node: Node, headline: Node | None = None) -> bool:
    """Whether an element is in a menu, a footer or the like. What holds most of the page is neither."""
    for each in lineage(node):
        if (headline and each.holds(headline)) or 2 * each.size > len(node.tree.letters):
            return False
        # What directly follows the headline belongs with it, whatever it is called.
        if headline and 0 <= each.first - headline.last < tuning.NEAR and each.name not in ("nav", "footer"):
            continue
        names = [each.name, each.attributes.get("id", ""), each.attributes.get("role", ""), *classes(each)]
        if words_in(" ".join(names)) & tuning.FURNITURE:
            return True
    return False


def _headline(region: Region, regions: Regions) -> Node | None:
    """The element that says what a region is about: its highest heading.

    On a page with no ``h1`` it is the text that the page's title repeats, or else the first in bold.
    """
    varying = [node for node in region.content if node.size and not regions.is_constant(node)]
    headings = [node for node in varying if node.name in (["h1"] if regions.are_pages else HEADINGS)]
    if headings or not regions.are_pages:
        return min(headings, key=lambda node: node.name, default=None)
    title = next((bare(node.text) for node in region.tree.nodes if node.name == "title"), "")
    repeated = [
        node
        for node in varying
        if tuning.SHORTEST_HEADLINE <= node.size <= len(title) and letters_of(node) in title
    ]
    if repeated:
        return max(repeated, key=lambda node: (_is_heading(node), node.size))
    prominent = (node for node in varying if node.name in _PROMINENT and len(node.texts(2)) == 1)
    return next((node for node in prominent if not is_furniture(node)), None)


def _is_heading(node: Node) -> bool:
    return any(each.name in HEADINGS for each in wrappers_of(node))
