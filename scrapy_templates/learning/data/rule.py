"""A candidate for one field that reads a page's data."""

from dataclasses import dataclass
from functools import cached_property

from scrapy_templates.learning.data.places import Place
from scrapy_templates.learning.scoring.weights import doubt_of
from scrapy_templates.template.syntax import Data, Element, to_source


@dataclass(frozen=True, eq=False)
class DataRule:
    """An alternative for an ``<anywhere>``, whose first fit on the page that proposed it gives the value.

    It is a piece of JSON that fits the object at ``place``, or a pattern for a script's text, with no place.
    ``start`` is where that data is in the page.
    """

    field: str
    node: Data | Element
    start: int
    features: dict[str, float]
    place: Place | None = None

    @cached_property
    def source(self) -> str:
        return to_source([self.node])

    @property
    def anchor(self) -> str:
        """The feature that says what kind of data it reads."""
        return next(name for name in ("linked_data", "json_data", "script_text") if name in self.features)

    @property
    def doubt(self) -> float:
        return doubt_of(self.features)
