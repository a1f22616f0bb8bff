"""Turns the address of a page's style sheet, font or image into one that the picker serves."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote, urljoin, urlsplit

from ...markup.halves import whole_characters
from ...markup.links import browser_link

# From an absolute http or https URL with no fragment, to the picker's URL for it. That must not hold the
# picker's token: a page's style sheet can read the copy's attributes, with selectors such as [src^="/a"].
ResourceUrl = Callable[[str], str]


@dataclass(frozen=True)
class Resources:
    """The resources of one page or style sheet, whose addresses are relative to ``base``."""

    base: str
    resource_url: ResourceUrl

    def served(self, address: str) -> str | None:
        """The address to write in the copy, or None for one that must not be loaded."""
        address = address.strip()
        if address.startswith("#") or address[:5].lower() == "data:":
            return address
        link, _, fragment = whole_characters(address).partition("#")
        if not link:
            return None
        try:
            url = urljoin(self.base, browser_link(link))
            parts = urlsplit(url)
        except ValueError:
            return None
        if parts.scheme not in ("http", "https") or not parts.hostname:
            return None
        return self.resource_url(url) + (f"#{quote(fragment, safe='%')}" if fragment else "")
