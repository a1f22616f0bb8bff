"""The next page that a response declares to programs: in a Link header, a feed, or a key of its JSON."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...markup import Page, PageLike, name_of, scan
from ..anchors import decoded_attributes

_HEADER_LINK = re.compile(r'<([^<>]*)>((?:\s*;\s*[\w*-]+(?:\s*=\s*(?:"[^"]*"|[^\s;,"]*))?)*)')
_HEADER_PARAMETER = re.compile(r';\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^\s;,"]*))')
_FEED = re.compile(r"(?:[\s\ufeff]|<[?!][^<>]*>)*<(?:\w+:)?(?:rss|feed|RDF)[\s>]")

# These three are matched against a key in lower case, without its punctuation.
_NEXT_KEY = re.compile(r"(?:odata|hydra)?next(?:page|records|results)?(?:url|uri|link|href|path)?")
_ENVELOPE_KEY = re.compile(
    r"links?|meta(?:data)?|pag(?:ing|ination|er|es?|einfo)|info|navigation|urls|hydraview|view|cursors?"
)
MORE_KEY = re.compile(r"has(?:more|next)(?:pages?|items|results)?|more")
_URL = re.compile(r"(?:https?://|\.{0,2}/|[\w./$-]*\?[^\s=]+=)\S*", re.IGNORECASE)
# A cursor in base64 may start with a slash, too.
_BASE64 = re.compile(r"[A-Za-z0-9+/]+=+|(?=.*[A-Z])(?=.*[0-9])/[A-Za-z0-9+]{15,}")
_DEEPEST = 4


class Envelope(NamedTuple):
    """An object that may describe a list, and the keys that lead to it."""

    path: tuple[str, ...]
    members: dict[str, Any]


def next_in_header(response: PageLike) -> str | None:
    """Return the target of a ``Link`` header's ``rel="next"``, as written."""
    headers = getattr(response, "headers", None)
    for header in headers.getlist("Link") if headers and hasattr(headers, "getlist") else ():
        for target, written in _HEADER_LINK.findall(header.decode("utf-8", "replace")):
            parameters = {name.lower(): a or b for name, a, b in _HEADER_PARAMETER.findall(written)}
            # With an anchor, the link is about some other resource.
            if "next" in parameters.get("rel", "").lower().split() and "anchor" not in parameters:
                return str(target)
    return None


def is_feed(page: Page) -> bool:
    """Whether the page is an Atom or RSS feed."""
    return bool(_FEED.match(page.text))


def next_in_feed(page: Page) -> str | None:
    """Return the target of the feed's own ``rel="next"``, as written. An entry's link does not count."""
    is_in_entry = False
    for _, tag in scan(page.text):
        name = name_of(tag).rpartition(":")[2] if tag else ""
        if tag and name in ("entry", "item"):
            is_in_entry = not tag["closing"] and not tag[0].endswith("/>")
        elif tag and name == "link" and not is_in_entry:
            found = decoded_attributes(tag)
            if found.get("rel", "").lower() == "next" and found.get("href"):
                return found["href"]
    return None


def next_in_data(data: Any) -> str | None:
    """Return the URL under a usual key of a JSON response, as written.

    The keys nearest the top decide. If they name several pages, as for two lists side by side, none is taken.
    """
    by_depth: dict[int, set[str | None]] = {}
    for envelope in envelopes_in(data):
        for value in _next_values(envelope.members):
            url = None if says_no_more(envelope.members) else url_in(value)
            if url or value is None:
                by_depth.setdefault(len(envelope.path), set()).add(url)
    urls = by_depth[min(by_depth)] - {None} if by_depth else set()
    return urls.pop() if len(urls) == 1 else None


def envelopes_in(data: Any, deepest: int = _DEEPEST) -> Iterator[Envelope]:
    """Yield the objects that may describe the response's list, from the top down.

    They are the outermost one, any that holds a list, and those under keys such as "links" or "meta" in
    these. The members of a list are records, so they are left out.
    """
    level = [(Envelope((), data), True)] if isinstance(data, dict) else []
    visited = set()  # App state may refer to one object from many places.
    for _ in range(deepest):
        below = []
        for envelope, describes_list in level:
            if describes_list:
                yield envelope
            for key, value in envelope.members.items():
                if isinstance(value, dict) and id(value) not in visited:
                    visited.add(id(value))
                    is_named = describes_list and bool(_ENVELOPE_KEY.fullmatch(plain_key(key)))
                    below.append((Envelope((*envelope.path, key), value), is_named or _holds_records(value)))
        level = below


def plain_key(key: object) -> str:
    """Return a key so that "next_page", "nextPage" and "next-page" are the same."""
    return re.sub(r"[^a-z]", "", str(key).lower())


def says_no_more(members: dict[str, Any]) -> bool:
    """Whether an object has a key such as ``"has_more": false``."""
    return any(value is False and MORE_KEY.fullmatch(plain_key(key)) for key, value in members.items())


def url_in(value: Any) -> str | None:
    """Return the URL that a value is, or that it holds as in ``{"href": ...}``. A cursor is none."""
    if isinstance(value, dict):
        value = next((value[key] for key in ("href", "url", "uri", "link", "@id") if key in value), None)
    is_url = isinstance(value, str) and _URL.fullmatch(value) and not _BASE64.fullmatch(value)
    return str(value) if is_url else None


def _holds_records(members: dict[str, Any]) -> bool:
    for value in members.values():
        if isinstance(value, list) and (not value or isinstance(value[0], dict)):
            return True
    return False


def _next_values(members: dict[str, Any]) -> Iterator[Any]:
    """Yield the value of each key that means "next", and each ``{"rel": "next"}`` in a list of links."""
    for key, value in members.items():
        if _NEXT_KEY.fullmatch(plain_key(key)):
            yield value[0] if isinstance(value, list) and len(value) == 1 else value
        elif isinstance(value, list) and plain_key(key) in ("link", "links"):
            for link in value:
                if isinstance(link, dict) and "next" in (link.get("rel"), link.get("relation")):
                    yield link
