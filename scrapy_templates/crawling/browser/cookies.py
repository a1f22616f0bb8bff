"""Keeps one of Scrapy's cookie jars and a browser context in step."""

from __future__ import annotations

import logging
from contextlib import suppress
from http.cookiejar import Cookie, CookieJar, is_HDN  # type: ignore[attr-defined]
from typing import Any, NamedTuple
from urllib.parse import urljoin

logger = logging.getLogger(__name__)

# Playwright's objects.
BrowserContext = Any
BrowserCookie = dict[str, Any]

# A jar adds this to a host name that has no dot, such as "localhost".
_LOCAL = ".local"


class CookieId(NamedTuple):
    """What tells a cookie from the others, spelled as the browser spells it."""

    domain: str
    path: str
    name: str


# Each cookie that the browser has set, or None for one that it has deleted.
Changes = dict[CookieId, BrowserCookie | None]


class CookieExchange:
    """Copies only what has changed since the last copy, so that an old value never replaces a newer one."""

    def __init__(self, jar: CookieJar) -> None:
        self._jar = jar
        self._agreed: dict[CookieId, str] = {}

    async def send_to(self, context: BrowserContext) -> None:
        """Bring the browser up to date with the jar."""
        cookies = {_id_of(cookie): cookie for cookie in self._jar if not cookie.is_expired()}
        before = self._agreed
        self._agreed = {key: cookie.value or "" for key, cookie in cookies.items()}
        changed = [_for_browser(cookies[key]) for key in cookies if before.get(key) != self._agreed[key]]
        expired = [{**key._asdict(), "value": "", "expires": 1} for key in before if key not in cookies]
        for refused in await add_cookies(context, changed + expired):
            # Or its absence from the browser would pass for a deletion.
            self._agreed.pop(CookieId(refused["domain"], refused["path"], refused["name"]), None)

    async def take_from(self, context: BrowserContext) -> Changes:
        """Bring the jar up to date with the browser, and return what has changed."""
        before = dict(self._agreed)
        changes: Changes = dict.fromkeys(before)
        for cookie in await context.cookies():
            key = CookieId(cookie["domain"], cookie["path"], cookie["name"])
            if before.get(key) == cookie["value"]:
                del changes[key]
            else:
                changes[key] = cookie
        self.store(changes)
        return changes

    def store(self, changes: Changes) -> None:
        """Write the browser's changes to the jar."""
        for key, cookie in changes.items():
            if cookie is None:
                self._agreed.pop(key, None)
                with suppress(KeyError):
                    self._jar.clear(_jar_domain(key.domain), key.path, key.name)
            else:
                self._agreed[key] = cookie["value"]
                self._jar.set_cookie(_for_jar(cookie))


async def add_cookies(context: BrowserContext, cookies: list[BrowserCookie]) -> list[BrowserCookie]:
    """Give cookies to the browser. Warn of those that it refuses, and return them."""
    from playwright.async_api import Error

    try:
        if cookies:
            await context.add_cookies(cookies)
    except Error as error:
        if len(cookies) == 1:
            logger.warning('The browser refused the cookie "%s": %s', cookies[0]["name"], error.message)
            return cookies
        refused = []
        for cookie in cookies:  # One bad cookie fails them all.
            refused += await add_cookies(context, [cookie])
        return refused
    return []


def cookies_in_header(header: str, url: str) -> list[BrowserCookie]:
    """Return the cookies of a ``Cookie`` header, as cookies of the whole site at ``url``."""
    cookies = []
    for pair in header.split(";"):
        name, _, value = pair.strip().partition("=")
        if name:
            cookies.append({"name": name, "value": value, "url": urljoin(url, "/")})
    return cookies


def _id_of(cookie: Cookie) -> CookieId:
    host = cookie.domain.removeprefix(".")
    if "." not in host.removesuffix(_LOCAL):
        host = host.removesuffix(_LOCAL)
    has_subdomains = cookie.domain.startswith(".") and "." in host and is_HDN(host)
    return CookieId(f".{host}" if has_subdomains else host, cookie.path, cookie.name)


def _jar_domain(domain: str) -> str:
    return domain if "." in domain else domain + _LOCAL


def _for_browser(cookie: Cookie) -> BrowserCookie:
    converted: BrowserCookie = {
        **_id_of(cookie)._asdict(),
        "value": cookie.value or "",
        "secure": cookie.secure,
        "httpOnly": any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly"))),
    }
    same_site = (cookie.get_nonstandard_attr("SameSite") or "").capitalize()
    if same_site in ("Strict", "Lax") or (same_site == "None" and cookie.secure):
        converted["sameSite"] = same_site
    return converted


def _for_jar(cookie: BrowserCookie) -> Cookie:
    has_subdomains = cookie["domain"].startswith(".")
    is_for_session = cookie["expires"] < 0
    attributes = {"SameSite": cookie["sameSite"]} | ({"HttpOnly": ""} if cookie["httpOnly"] else {})
    return Cookie(
        version=0,
        name=cookie["name"],
        value=cookie["value"],
        port=None,
        port_specified=False,
        domain=_jar_domain(cookie["domain"]),
        domain_specified=has_subdomains,
        domain_initial_dot=has_subdomains,
        path=cookie["path"],
        path_specified=True,
        secure=cookie["secure"],
        expires=None if is_for_session else int(cookie["expires"]),
        discard=is_for_session,
        comment=None,
        comment_url=None,
        rest=attributes,
    )
