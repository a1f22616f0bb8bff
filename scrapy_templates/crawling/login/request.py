"""A request as a browser sent it, whose secrets may be left to environment variables."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request

from scrapy_templates.errors import TemplatesError

VARIABLE = re.compile(r"\$\{env:(\w+)\}")
_DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True, repr=False)
class PageRequest:
    """A request for a page. In any of its texts, ``${env:NAME}`` stands for an environment variable.

    ``user`` is ``name:password``, for basic authentication. ``secrets`` are texts of the URL or the
    body that are known to be secret, whatever they look like.
    """

    url: str
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict)
    body: str = ""
    user: str = ""
    secrets: tuple[str, ...] = ()

    @property
    def variables(self) -> list[str]:
        """The names of the environment variables that it needs."""
        texts = [self.url, *self.headers.values(), self.body, self.user]
        return list(dict.fromkeys(VARIABLE.findall("\n".join(texts))))

    @property
    def is_plain(self) -> bool:
        """Whether its URL alone says everything."""
        return self == PageRequest(self.url) and not self.variables

    @property
    def site_headers(self) -> dict[str, str]:
        """The headers that other requests to its site take too: all but the one that describes its body."""
        return {name: value for name, value in self.headers.items() if name.lower() != "content-type"}

    def filled(self, environment: Mapping[str, str]) -> PageRequest:
        """Return it with the variables' values. Raise ``TemplatesError`` if any is not set."""
        values = {name: environment.get(name, "").strip() for name in self.variables}
        if missing := [f"{name} ({self.place_of(name)})" for name in values if not values[name]]:
            raise TemplatesError(f"the login needs these environment variables: {', '.join(missing)}")
        if broken := [name for name in values if "\n" in values[name] or "\r" in values[name]]:
            raise TemplatesError(f"the environment variable {broken[0]} holds a line break")

        def fill(text: str) -> str:
            return VARIABLE.sub(lambda found: values[found[1]], text)

        headers = {name: fill(value) for name, value in self.headers.items()}
        secrets = tuple(values[name] for name in VARIABLE.findall(self.url + self.body))
        return PageRequest(fill(self.url), self.method, headers, fill(self.body), fill(self.user), secrets)

    def place_of(self, variable: str) -> str:
        """Say where a variable is used, so that the user can find its value in the browser."""
        mark = f"${{env:{variable}}}"
        if mark in self.user:
            return "name:password"
        if mark in self.url or mark in self.body:
            return f"its value as written in the {'URL' if mark in self.url else 'body'}"
        return next(f"the {name} header" for name, value in self.headers.items() if mark in value)

    def with_login_of(self, other: PageRequest) -> PageRequest:
        """Return it with the other's headers and user, if that one is for the same site."""
        if not is_same_site(other.url, self.url):
            return self
        headers = merged_headers(self.headers, other.site_headers)
        return replace(self, headers=headers, user=other.user or self.user)

    def to_scrapy(self, **arguments: Any) -> Request:
        """Return Scrapy's request, without the site's headers, which ``LoginMiddleware`` adds."""
        own = {name: value for name, value in self.headers.items() if name.lower() == "content-type"}
        return Request(
            self.url, method=self.method, headers=own, body=self.body, dont_filter=True, **arguments
        )


def merged_headers(first: Mapping[str, str], second: Mapping[str, str]) -> dict[str, str]:
    """Return both sets of headers. The second wins, in whatever letter case."""
    replaced = {name.lower() for name in second}
    return {name: value for name, value in first.items() if name.lower() not in replaced} | dict(second)


def is_same_site(given_for: str, url: str) -> bool:
    """Whether credentials given for one URL may go to another.

    They may if the scheme, host and port are the same, or from a host's usual http port to its https port.
    """
    try:
        origins = [urlsplit(given_for), urlsplit(url)]
        source, target = [(each.scheme, each.port or _DEFAULT_PORTS.get(each.scheme)) for each in origins]
    except ValueError:
        return False
    is_upgrade = source == ("http", 80) and target == ("https", 443)
    return origins[0].hostname == origins[1].hostname and (source == target or is_upgrade)


def cookies_in(header: str) -> dict[str, str]:
    """Split a Cookie header. ``http.cookies`` would drop them all if one held JSON or a space."""
    pairs = (part.strip().partition("=") for part in header.split(";") if part.strip())
    return {name: value for name, _, value in pairs}
