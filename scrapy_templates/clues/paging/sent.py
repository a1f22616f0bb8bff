"""The request that fetched a page, as a link that can be changed and sent again."""

from urllib.parse import urlsplit

from ...markup import PageLike
from ..links import Link

# These describe one transfer, or are set anew for each.
_PER_TRANSFER = {"content-length", "if-none-match", "if-modified-since", "proxy-authorization"}


def request_of(response: PageLike, url: str) -> Link:
    """Return the request of a response. A page that has none was fetched by a plain GET of ``url``."""
    request = getattr(response, "request", None)
    if request is None:
        return Link(url.partition("#")[0])
    headers = []
    for name, values in request.headers.items():
        if as_text(name).lower() not in _PER_TRANSFER:
            headers += [(as_text(name), as_text(value)) for value in values]
    return Link(request.url.partition("#")[0], request.method, request.body, tuple(headers))


def get_like(response: PageLike, url: str) -> Link:
    """Return a GET of ``url`` with the headers that fetched a response, if both have the same origin."""
    sent = request_of(response, "")
    if urlsplit(sent.url)[:2] != urlsplit(url)[:2]:
        return Link(url)
    return Link(url, headers=tuple(header for header in sent.headers if header[0].lower() != "content-type"))


def url_before_redirects(response: PageLike) -> str | None:
    """Return the URL that was asked for, if a redirect led from it to this page."""
    request = getattr(response, "request", None)
    urls = None if request is None else request.meta.get("redirect_urls")
    return str(urls[0]).partition("#")[0] if urls else None


def as_text(sent: bytes) -> str:
    """Decode a header or a body so that ``as_bytes`` restores it, whatever its charset."""
    return sent.decode("utf-8", "surrogateescape")


def as_bytes(text: str) -> bytes:
    """The reverse of ``as_text``."""
    return text.encode("utf-8", "surrogateescape")
