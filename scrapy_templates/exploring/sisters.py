"""Fetches sister pages: others of a page's kind, which show the learner what varies."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from urllib.parse import parse_qsl, unquote, urlsplit

from scrapy.http import TextResponse

from scrapy_templates.clues import Clue, Link, Pattern, Unlinked
from scrapy_templates.clues.paging.sent import as_text
from scrapy_templates.crawling.login.mask import Mask
from scrapy_templates.crawling.login.request import PageRequest, is_same_site
from scrapy_templates.crawling.login.secrets import secret_values
from scrapy_templates.data import is_json_page
from scrapy_templates.exploring.visits import Visits
from scrapy_templates.learning import classify
from scrapy_templates.markup import Page
from scrapy_templates.saving import FetchedPage
from scrapy_templates.saving.redacting import without_secrets

MOST_SISTERS = 3
# A link with one of these words may change something, though it is a GET.
_ACTION = re.compile(
    r"(?<![a-z])(?:(?:log|sign)[_-]?(?:out|off)|delete|remove|destroy|cancel|unsubscribe|add[_-]?to)", re.I
)


def similar_pages(page: FetchedPage) -> Visits[list[FetchedPage]]:
    """Fetch a few pages that this one links to, and that have URLs and markup like its own."""
    links = [Link(url) for url in similar_links(page)[:MOST_SISTERS]]
    fetched = yield from fetch_links(links, page)
    return of_its_kind(page, fetched)


def next_page(page: FetchedPage, clue: Clue, count: int) -> Visits[list[FetchedPage]]:
    """Fetch the page that a paging clue finds after this one, which has ``count`` records."""
    found = clue.find_after(page.response, count) if isinstance(clue, Unlinked) else clue.find(page.response)
    links = [link for link in found.links[:1] if is_same_site(page.response.url, link.url)]
    fetched = yield from fetch_links(links, page)
    return of_its_kind(page, fetched)


def fetch_links(links: Iterable[Link], source: FetchedPage) -> Visits[list[FetchedPage]]:
    """Fetch links of a page, with its login where they are on its site. Those that fail are left out."""
    requests = [request for link in links if (request := request_for(link, source.request))]
    fetched = []
    for request, response in zip(requests, (yield requests), strict=True):
        if isinstance(response, TextResponse):
            fetched.append(FetchedPage(request, response))
    return fetched


def request_for(link: Link, source: PageRequest) -> PageRequest | None:
    """Return the request for a link of the page that ``source`` fetched, if it is safe to send and save."""
    headers = {name: value for name, value in link.headers if name.lower() == "content-type"}
    request = PageRequest(link.url, link.method, headers, as_text(link.body))
    is_utf8 = request.body.encode(errors="replace") == link.body
    if request.variables or not is_utf8:  # A page must not be able to name the user's variables.
        return None
    secrets = secret_values(source)
    if is_same_site(source.url, link.url):
        return replace(request.with_login_of(source), secrets=tuple(sorted(secrets)))
    sent = f"{request.url}\n{request.body}"
    return request if Mask(secrets).page(sent) == sent else None


def of_its_kind(page: FetchedPage, others: Sequence[FetchedPage]) -> list[FetchedPage]:
    """Leave out copies, and pages that are built unlike this one, as a block page or a login page is."""
    kept = []
    seen = {page.response.body}
    for other in others:
        if other.response.body not in seen and _are_alike(page.response, other.response):
            kept.append(other)
            seen.add(other.response.body)
    return kept


def _are_alike(one: TextResponse, other: TextResponse) -> bool:
    are_json = [is_json_page(Page(one)), is_json_page(Page(other))]
    return all(are_json) if any(are_json) else len(classify([one, other])) == 1


def to_learn_from(pages: Iterable[FetchedPage]) -> list[TextResponse]:
    """Return the pages without their secrets."""
    return [without_secrets(page.response, page.request) for page in pages]


def similar_links(page: FetchedPage) -> list[str]:
    """Return the page's links whose URLs differ from its own only in an id or a slug, the nearest first."""
    own_url = page.response.url
    own = _url_parts(own_url)
    is_logged_in = bool(secret_values(page.request)) or not page.request.is_plain
    distances = {}
    for url in Pattern("/").links(page.response):
        parts = _url_parts(url)
        if parts.keys() != own.keys() or not is_same_site(own_url, url) or _ACTION.search(unquote(url)):
            continue
        changed = [place for place in own if parts[place] != own[place]]
        if not changed or (0 in changed and 1 in own and not _has_digit(own[0])):
            continue  # It is this page, or in another section or language.
        are_ids = all(_has_digit(own[place]) and _has_digit(parts[place]) for place in changed)
        # In the user's name, "/account/orders" is no reason to ask for "/account/close".
        if are_ids or not is_logged_in:
            unlike = sum(_form(own[place]) != _form(parts[place]) for place in changed)
            distances[url] = (unlike, len(changed))
    return sorted(distances, key=distances.__getitem__)


def _url_parts(url: str) -> dict[int | str, str]:
    """Return the steps of a URL's path by their number, and its parameters by their name."""
    split = urlsplit(url)
    parts: dict[int | str, str] = dict(enumerate(filter(None, split.path.split("/"))))
    for name, value in parse_qsl(split.query, keep_blank_values=True):
        if not name.startswith("utm_"):
            parts[name] = value
    return parts


def _has_digit(part: str) -> bool:
    return any(character.isdigit() for character in part)


def _form(part: str) -> tuple[bool, bool, str]:
    """Return what ids or slugs of one kind share: digits, several words, and a file's extension."""
    _, dot, extension = part.rpartition(".")
    return _has_digit(part), "-" in part or "_" in part, extension if dot else ""
