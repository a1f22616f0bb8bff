"""The options for pages behind a login, and the request that they make of each URL."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

from scrapy_templates.commands.support.curl import cookie_line, headers_of, read_curl
from scrapy_templates.commands.support.status import say
from scrapy_templates.crawling.login.mask import Mask
from scrapy_templates.crawling.login.request import PageRequest, is_same_site, merged_headers
from scrapy_templates.crawling.login.secrets import secret_values
from scrapy_templates.errors import TemplatesError

_USER_IN_URL = re.compile(r"(?P<scheme>\w+://)(?P<user>[^/?#]*)@")


def add_access_arguments(parser: ArgumentParser) -> None:
    """Add the options that ``read_access`` reads."""
    add = parser.add_argument_group("pages behind a login").add_argument
    add("--curl", metavar="FILE", help="a request copied from the browser as cURL; - for standard input")
    add("-H", "--header", action="append", default=[], metavar="'NAME: VALUE'", help="a header to send")
    add("-b", "--cookie", action="append", default=[], metavar="NAME=VALUE", help="cookies to send")
    add("--secret", action="append", default=[], metavar="TEXT", help="a secret part of the URL or the body")


@dataclass(frozen=True, repr=False)
class Access:
    """What the user gave to get into one site: a copied request, headers, and texts to keep secret."""

    copied: PageRequest | None = None
    headers: dict[str, str] = field(default_factory=dict)
    secrets: tuple[str, ...] = ()

    def urls_or_copied(self, names: list[str], what: str = "a PAGE") -> list[str]:
        """Return the pages that the call names, or else the copied request's URL."""
        if names:
            return names
        if self.copied is None:
            raise TemplatesError(f"name {what}, or give --curl FILE")
        return [self.copied.url]

    def requests(self, urls: Iterable[str]) -> list[PageRequest]:
        """Return the request for each URL. The copied request's own URL gets its method and body too."""
        copied = self.copied
        return self.let_in([copied if copied and url == copied.url else PageRequest(url) for url in urls])

    def let_in(self, requests: list[PageRequest]) -> list[PageRequest]:
        """Add the credentials to the requests for their site. Raise if it is not clear which site that is."""
        requests = [_with_user_apart(request) for request in requests]
        secrets = self.secrets
        requests = [replace(request, secrets=request.secrets + secrets) for request in requests]
        if not (self.copied or self.headers):
            return requests
        if not requests:
            raise TemplatesError("--curl, -H and -b are for URLs, and there is none to fetch")
        source = _with_user_apart(self.copied) if self.copied else PageRequest(requests[0].url)
        login = replace(source, headers=merged_headers(source.headers, self.headers))
        foreign = [request for request in requests if not is_same_site(login.url, request.url)]
        if foreign and not self.copied:
            raise TemplatesError("-H and -b are for one site, and these URLs are of several; take each alone")
        if len(foreign) == len(requests):
            raise TemplatesError("the request of --curl is for another scheme, host or port than these URLs")
        for request in foreign:
            say(f"warning: {shown_url(request)} is fetched without the login, which is for another site")
        if not self.copied:  # A typed Content-Type is meant for these requests, and a copied one is not.
            return [replace(each, headers=merged_headers(each.headers, self.headers)) for each in requests]
        return [request.with_login_of(login) for request in requests]


def read_access(options: Namespace) -> Access:
    """Read the options of ``add_access_arguments``."""
    if options.curl == "-" and "-" in getattr(options, "pages", ()):
        raise TemplatesError("standard input can hold a page or the request of --curl, but not both")
    try:
        headers = headers_of([*options.header, *map(cookie_line, options.cookie)])
    except ValueError as error:
        raise TemplatesError(str(error)) from None
    copied = read_curl(options.curl) if options.curl else None
    if copied:
        copied = replace(copied, headers=merged_headers(copied.headers, headers))
    return Access(copied, headers, tuple(filter(None, options.secret)))


def _with_user_apart(request: PageRequest) -> PageRequest:
    """Move ``name:password@`` out of the URL."""
    if not (found := _USER_IN_URL.match(request.url)):
        return request
    url = found["scheme"] + request.url[found.end() :]
    return replace(request, url=url, user=request.user or unquote(found["user"]))


def shown_url(request: PageRequest) -> str:
    """Return the request's URL for a message."""
    return Mask(secret_values(request)).message(request.url)
