"""A page in any of the forms that users have it."""

import re
from contextlib import suppress
from functools import cache, cached_property
from typing import Any
from urllib.parse import urljoin
from weakref import WeakKeyDictionary, ref

from ..errors import LimitError
from .dialect import ServedAs
from .document import Document
from .ends import Elements
from .finder import TagFinder
from .grid import Grids
from .links import browser_link
from .text import decode_attribute, text_of

# A str, bytes, a Scrapy response or a parsel Selector. This package imports neither library.
PageLike = Any

MAX_PAGE_SIZE = 64 * 1024 * 1024
# A folder, and then a path in which urljoin would change nothing.
_PLAIN_LINK = re.compile(
    r"(https?://[\w.:-]+/|/|(?:\.\./)*)[\w%-][\w%.,+-]*(?:/[\w%-][\w%.,+-]*)*/?(?:\?[\w%.,=&+-]+)?"
)
_BASE = TagFinder("base", ["href"])
_BASE_IN_BYTES = re.compile(rb"<[bB][aA][sS][eE]")
_OPENING = re.compile(r"[\s\ufeff]*(.?)")
_ASCII_OPENING = re.compile(rb"\s*([!-~])")
_BASE_URLS: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


class Page:
    """A page's text and URL, with what has been found out about its tags and elements so far.

    Raises LimitError for a page over ``MAX_PAGE_SIZE``. ``url`` takes the place of the page's own URL.
    """

    def __init__(self, page: PageLike, url: str | None = None) -> None:
        # The body of a response that is in UTF-8. If these bytes are valid, ``text`` is just their decoding.
        self.utf8: bytes | None = None
        self.served_as: ServedAs = None
        # What the compiled engine has found out about the page. Only that engine uses it.
        self.index: Any = None
        # Each folder that a link has begun with, resolved.
        self._folders: dict[str, str] = {}
        own_url: str | None = None
        if isinstance(page, str):
            self.text = _within_limit(page)
        elif _is_plain_utf8(page):
            self.utf8, own_url = _within_limit(page.body), page.url
            # Weak, since a crawl keeps what it has read of a response for as long as that lives.
            self._response = ref(page)
            self.served_as = _served_as(page)
        else:
            text, own_url = _text_and_url(page)
            self.text, self.served_as = _within_limit(text), _served_as(page)
        self.url = url or own_url

    @cached_property
    def text(self) -> str:
        """The page's text. A response in UTF-8 is decoded only when this is asked for."""
        response = self._response()
        # The response keeps its text for other readers.
        return _decode(self.utf8 or b"", "charset=utf-8") if response is None else str(response.text)

    @cached_property
    def document(self) -> Document:
        """Finds the page's real tags."""
        return Document(self.text, self.served_as)

    @cached_property
    def elements(self) -> Elements:
        """Finds where the page's elements end."""
        return Elements(self.document)

    @property
    def opening(self) -> str:
        """The first character that is neither white space nor a BOM; empty if there is none."""
        if self.utf8 and (in_bytes := _ASCII_OPENING.match(self.utf8)):
            return in_bytes[1].decode()
        found = _OPENING.match(self.text)
        return found[1] if found else ""

    @cached_property
    def base(self) -> str:
        """The URL that the page's links are relative to; empty if it is not known."""
        if self._may_have_base() and (found := _BASE.find(self.document, 0, self.document.size)):
            _, (href,) = found
            with suppress(ValueError):  # browsers ignore a malformed base
                return urljoin(self.url or "", decode_attribute(href).strip())
        return self.url or ""

    def _may_have_base(self) -> bool:
        """False if it is plain, without decoding the page, that it has no ``<base>``."""
        if self.index is not None:
            return bool(self.index.mentions_tag(b"base"))
        return self.utf8 is None or bool(_BASE_IN_BYTES.search(self.utf8))

    @cached_property
    def grids(self) -> Grids:
        """The page's tables, laid out."""
        return Grids(self.document)

    text_of = staticmethod(text_of)

    def absolute(self, link: str) -> str:
        """Resolve a link, raising ValueError if it is malformed."""
        plain = _PLAIN_LINK.fullmatch(link)
        if plain is None:
            return urljoin(self.base, browser_link(link.strip()))
        # urljoin is slow, and a page's links share a few folders.
        if (folder := plain[1]) not in self._folders:
            self._folders[folder] = urljoin(self.base, f"{folder}x")[:-1]
        return self._folders[folder] + link[len(folder) :]


def base_url_of(response: Any) -> str:
    """The URL that a Scrapy response's links are relative to.

    Scrapy's own function misses a ``<base>`` that is far down the page or, with an older w3lib, unquoted.
    """
    if response not in _BASE_URLS:
        is_readable = hasattr(response, "encoding") and len(response.body) <= MAX_PAGE_SIZE
        _BASE_URLS[response] = Page(response).base if is_readable else response.url
    return _BASE_URLS[response]


def _within_limit(content: Any) -> Any:
    """The same text or bytes; raises LimitError if it is too long."""
    if len(content) > MAX_PAGE_SIZE:
        raise LimitError(f"the page is {len(content) / 2**20:.1f} MB; the limit is {MAX_PAGE_SIZE >> 20} MB")
    return content


def _is_plain_utf8(page: PageLike) -> bool:
    """Whether it is a response that Scrapy would decode as UTF-8, from its first byte on."""
    kind: type = type(page)
    if not _decodes_as_scrapy_does(kind) or page.encoding.lower() not in ("utf-8", "utf8"):
        return False
    # A BOM, or the zeros of UTF-16, can overrule the declared encoding.
    start = page.body[:4]
    return start.isascii() and 0 not in start


@cache
def _decodes_as_scrapy_does(kind: type) -> bool:
    """Whether it is Scrapy's ``TextResponse``, or a subclass that has no ``text`` of its own."""
    getter = getattr(getattr(kind, "text", None), "fget", None)
    return getter is not None and getter.__module__ == "scrapy.http.response.text"


def _served_as(page: PageLike) -> ServedAs:
    """What a response's Content-Type, or else its class, or a Selector's type says that the page is."""
    if hasattr(page, "xpath") and hasattr(page, "root"):
        return "xml" if getattr(page, "type", None) == "xml" else None
    header = getattr(page, "headers", {}).get("Content-Type") or ""
    header = header.decode("latin-1") if isinstance(header, bytes) else header
    media_type = header.partition(";")[0].strip().lower()
    if media_type == "text/html":
        return "html"
    is_xml = media_type.endswith(("/xml", "+xml")) or type(page).__name__ == "XmlResponse"
    return "xml" if is_xml else None


def _decode(body: bytes, content_type: str | None = None) -> str:
    from w3lib.encoding import html_to_unicode

    _encoding, text = html_to_unicode(content_type, bytes(body))
    return text


def _text_and_url(page: PageLike) -> tuple[str, str | None]:
    """The text of bytes, a response or a Selector, and its URL if it knows one."""
    if isinstance(page, bytes | bytearray):
        return _decode(_within_limit(page)), None
    if hasattr(page, "body") and hasattr(page, "url"):
        body = _within_limit(page.body)
        return page.text if hasattr(page, "encoding") else _decode(body), page.url
    if hasattr(page, "root") and hasattr(page, "xpath"):
        return str(page.get()), getattr(page.root, "base", None)
    raise TypeError(
        f"a page is a str, bytes, a Scrapy response or a parsel Selector, not {type(page).__name__}"
    )
