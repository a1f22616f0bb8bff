"""What a clue finds on a page."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlsplit

from ..markup import Page

# The commonest form, which passes every check below.
PLAIN_ORIGIN = r"https?://[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::[1-9][0-9]{0,3}|:[1-5][0-9]{4})?"
_PLAIN_URL = re.compile(f"{PLAIN_ORIGIN}/")


class Link(NamedTuple):
    """A web URL or, with ``is_form``, the submission of a form."""

    url: str
    method: str = "GET"
    body: bytes = b""
    headers: tuple[tuple[str, str], ...] = ()
    is_form: bool = False


@dataclass
class Found:
    """Links in page order and without repeats, and why others were left out."""

    links: list[Link] = field(default_factory=list)
    malformed: int = 0
    disabled: bool = False
    same_page: bool = False
    _urls: set[str] = field(default_factory=set, repr=False)

    def resolve(self, written: str, page: Page) -> str | None:
        try:
            return web_url(written, page)
        except ValueError:
            self.malformed += 1
            return None

    def add(self, url: str | None) -> None:
        if url and url not in self._urls:
            self._urls.add(url)
            self.links.append(Link(url))


def web_url(written: str, page: Page) -> str | None:
    """The absolute URL, less its fragment; None if it is not http or https, ValueError if malformed."""
    url = page.absolute(written).partition("#")[0]
    if _PLAIN_URL.match(url):
        return url
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        return None
    if not parts.hostname or " " in parts.netloc or parts.port == 0:
        raise ValueError(f"no host in {url}")
    if not parts.netloc.isascii() or ".." in parts.netloc:
        parts.hostname.encode("idna")
    return url
