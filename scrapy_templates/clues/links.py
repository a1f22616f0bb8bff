"""What a clue finds on a page."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from ..markup import Page
from ..markup.page import PLAIN_PATH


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
    if PLAIN_PATH.fullmatch(written):
        root = _root_of(page.base)
        return root and root + written[1:]
    return _if_on_the_web(page.absolute(written).partition("#")[0])


@lru_cache(maxsize=8)
def _root_of(base: str) -> str | None:
    return _if_on_the_web(urljoin(base, "/"))


def _if_on_the_web(url: str) -> str | None:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        return None
    if not parts.hostname or " " in parts.netloc or parts.port == 0:
        raise ValueError(f"no host in {url}")
    if not parts.netloc.isascii() or ".." in parts.netloc:
        parts.hostname.encode("idna")
    return url
