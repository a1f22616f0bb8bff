"""What a clue finds on a page."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlsplit

from ..markup import Page
from ..urls import WEB_SCHEMES

# The usual spelling of a scheme, host and port. A URL that starts so needs no check in ``web_url``.
PLAIN_ORIGIN = r"https?://[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::[1-9][0-9]{0,3}|:[1-5][0-9]{4})?"
_PLAIN_URL = re.compile(f"{PLAIN_ORIGIN}/")


class Link(NamedTuple):
    """A request: most often just a web URL. With ``is_form``, it is the submission of a form."""

    url: str
    method: str = "GET"
    body: bytes = b""
    headers: tuple[tuple[str, str], ...] = ()
    is_form: bool = False


class Stop(NamedTuple):
    """Why paging ends: a reason for the stats, and its words for the log."""

    reason: str
    why: str


@dataclass
class Found:
    """The links that a clue found, in page order and without repeats, and why others were left out."""

    links: list[Link] = field(default_factory=list)
    # How many links could not be read as URLs.
    malformed: int = 0
    # Whether a link was left out because it is disabled, or because it leads to this same page.
    disabled: bool = False
    same_page: bool = False
    # Why an ``Increment`` or a ``Cursor`` has no next page.
    stop: Stop | None = None
    _urls: set[str] = field(default_factory=set, repr=False)

    def resolve(self, written: str, page: Page) -> str | None:
        """Return a link's absolute web URL, or ``None`` if it has none. A malformed link is counted."""
        try:
            return web_url(written, page)
        except ValueError:
            self.malformed += 1
            return None

    def add(self, url: str | None) -> None:
        """Add a link, unless ``url`` is ``None`` or is there already."""
        if url and url not in self._urls:
            self._urls.add(url)
            self.links.append(Link(url))


def web_url(written: str, page: Page) -> str | None:
    """Return a link's absolute URL without its fragment, or ``None`` if it is not http or https.

    Raise ``ValueError`` if it is malformed.
    """
    url = page.absolute(written).partition("#")[0]
    if _PLAIN_URL.match(url):
        return url
    parts = urlsplit(url)
    if parts.scheme not in WEB_SCHEMES:
        return None
    if not parts.hostname or " " in parts.netloc or parts.port == 0:
        raise ValueError(f"no host in {url}")
    if not parts.netloc.isascii() or ".." in parts.netloc:
        parts.hostname.encode("idna")  # Raises for a name that no host can have.
    return url
