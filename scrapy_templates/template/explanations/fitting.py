"""Asks the reference engine whether one tag, attribute or text of a template fits, apart from the rest."""

import re

from ...markup import Page, Token
from ..engine.python.pattern import TextPattern
from ..engine.python.tagtest import AttributeTest, TagTest
from ..specs import Specs
from ..syntax.nodes import Attribute, Element

_EVERYTHING = re.compile(".*", re.DOTALL)


def first_fitting_tag(element: Element, page: Page, start: int, end: int) -> Token | None:
    """Return the first tag between two places that fits the element's own tag."""
    found = TagTest(Specs().tag(element)).find(page.document, start, end)
    return found[0] if found else None


def value_fits(attribute: Attribute, value: str) -> bool:
    """Whether an attribute's value, as the page has written it, fits."""
    found = _EVERYTHING.match(value)
    assert found
    return AttributeTest(Specs().attribute(attribute)).take(found, 0, [])


def has_other_text(element: Element, content: str) -> bool:
    """Whether the element holds only a text, and the markup of a page's element does not fit that."""
    text = Specs().only_text(element)
    return text is not None and not text.raw and not TextPattern(text).fits_markup(content)
