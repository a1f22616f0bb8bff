"""What keys and types say by convention, and which keys can be expected on other pages."""

import re
from functools import lru_cache
from typing import Any

from scrapy_templates.learning.data.places import Place

# The keys under which JSON-LD, GraphQL and common content stores say what an object is.
TYPE_KEYS = ("@type", "__typename", "_type", "type", "kind")
# The keys that name an object. They are the last that a page would leave out.
NAME_KEYS = ("name", "title", "headline")
# schema.org's properties whose value is either a text or an object, with the key that has the text there.
TEXT_OR_OBJECT = {
    "author": "name",
    "brand": "name",
    "creator": "name",
    "manufacturer": "name",
    "publisher": "name",
    "image": "url",
    "logo": "url",
}
# schema.org's types for the site and its frame. Every page may have them, even an error page.
_SITE_TYPES = frozenset(
    {"WebSite", "WebPage", "Organization", "BreadcrumbList", "ListItem", "SiteNavigationElement"}
)
_LONGEST_KEY = 40
# Digits in a row, a hash, a path, a query's arguments, or a sentence.
_MADE_FOR_ONE_PAGE = re.compile(r"\d{3}|^\d+$|[-_:.]\d+$|\d[a-zA-Z]+\d|[/({]|(?:\s\S+){3}|(?:-\w+){4}")
_ADDRESS = re.compile(r"(?:https?:)?/\S*")
_TYPE_NAME = re.compile(r"[^\W\d][\w:/.-]{1,60}")


@lru_cache(maxsize=4096)
def is_steady_key(key: object) -> bool:
    """Whether a key looks like a part of a site's format, and not like an id or an address."""
    return isinstance(key, str) and 0 < len(key) <= _LONGEST_KEY and not _MADE_FOR_ONE_PAGE.search(key)


def types_of(value: dict[str, Any]) -> list[tuple[str, str]]:
    """The key that says what an object is, with each type that it names."""
    for key in TYPE_KEYS:
        names = value.get(key)
        names = names if isinstance(names, list) else [names]
        if types := [(key, name) for name in names if isinstance(name, str) and _TYPE_NAME.fullmatch(name)]:
            return types
    return []


def is_address(text: str) -> bool:
    return _ADDRESS.fullmatch(text) is not None


def is_site_type(name: object) -> bool:
    return isinstance(name, str) and name.rpartition("/")[2] in _SITE_TYPES


def is_linked(place: Place) -> bool:
    """Whether a place is in a node of JSON-LD."""
    return any(isinstance(outer.value, dict) and "@type" in outer.value for outer in place.outwards())


def is_subject(place: Place) -> bool:
    """Whether an object is a node of JSON-LD that a page may be about, and no part of another such node."""
    things = [outer for outer in place.outwards() if _is_thing(outer.value)]
    return things == [place]


def _is_thing(value: Any) -> bool:
    if not isinstance(value, dict) or "@type" not in value:
        return False
    return any(not is_site_type(name) for _, name in types_of(value))
