"""Tells which parts of a request are secret, and replaces them with environment variables."""

from __future__ import annotations

import re
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from scrapy_templates.crawling.login.request import PageRequest, cookies_in
from scrapy_templates.errors import TemplatesError

# These three are sought in a name that is spelled as lower_case_words.
_PASSWORD = re.compile(r"passw|passphrase|passcode|secret|(?<![a-z])(pass|pwd?|pin|otp)$")
_CREDENTIAL = re.compile(
    r"token|[cx]srf|(api|access|app|private|subscription|license)_?key|auth(?!or)|authori[sz]"
    r"|session|sessid|signature|credential|jwt|bearer|nonce"
)
_MAYBE_CREDENTIAL = re.compile(r"(?<![a-z])(key|sig|sid|code|ticket|hmac|appid)$")
_CURSOR = re.compile(r"(page|paging|pagination|next|continuation|cursor)_?token")
_SHORTEST_CREDENTIAL = 5  # "session=2024" and "token=ETH" are not.
_SHORTEST_TOKEN = 16
_JSON_WEB_TOKEN = re.compile(r"eyJ[\w-]+\.[\w-]+\.")

# Any other header is taken for a secret, since sites name theirs freely.
_HARMLESS_HEADER = re.compile(
    r"accept(-.*)?|content-type|user-agent|referer|origin|host|cache-control|pragma|priority|dnt|sec-.*"
    r"|upgrade-insecure-requests|x-requested-with|range|prefer|rsc|hx-.*|x-inertia"
    r"|.*-(version|locale|language|currency|country|region|platform|timezone|(client|operation)-name)",
    re.IGNORECASE,
)

# In {"auth": {"value": "..."}}, the object's name says what its values are.
_NAMED_OBJECT = re.compile(r'"(?P<name>[\w-]{1,80})"\s*:\s*(?P<value>\{[^{}]*\})')
# The ways to write a named value: a query or a form; JSON or GraphQL; the same inside a JSON string;
# percent-encoded JSON; a percent-encoded URL; a multipart form; XML.
_NAME = r"(?P<name>[\w.\[\]%$-]{1,80})"
_NAMED_VALUES = [
    re.compile(rf"(?:^|(?<=[?&;#\"])){_NAME}=(?P<value>[^&;#?\s\"<>\\]+)"),
    re.compile(r'\b(?P<name>[\w-]{1,80})"?\s*:\s*(?:\[\s*)?"(?P<value>(?:[^"\\]|\\.)+)(?=")'),
    re.compile(r'"(?P<name>[\w-]{1,80})"\s*:\s*(?P<value>\d+)'),
    re.compile(r'\b(?P<name>[\w-]{1,80})(?:\\")?\s*:\s*\\"(?P<value>[^"\\]+)'),
    re.compile(r"%22(?P<name>[\w-]{1,80})%22(?:%3A|:)(?:%20|\+)?%22(?P<value>(?:(?!%22)[^&\s])+)", re.I),
    re.compile(r"%(?:3F|26)(?P<name>[\w.-]{1,80})%3D(?P<value>(?:(?!%26|%3F)[^&\s\"])+)", re.IGNORECASE),
    re.compile(rf'name="{_NAME}"\r?\n\r?\n(?P<value>[^\r\n]+)'),
    re.compile(r"<(?P<name>[\w:.-]{1,80})(?:\s[^<>]*)?>(?P<value>[^<>\s]+)(?=</)"),
]


class Secret(NamedTuple):
    """A secret's name and value, and where the value starts in its text."""

    name: str
    value: str
    start: int


class Separated(NamedTuple):
    """A request that is safe to write down, and the values of its variables."""

    request: PageRequest
    values: dict[str, str]


def _words(name: str) -> str:
    """Spell ``X-Api-Key``, ``apiKey`` and ``user[password]`` as lower_case_words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", unquote(name))
    return "_".join(re.findall(r"[a-z0-9]+", spaced.lower()))


def looks_like_token(value: str) -> bool:
    """Whether a value is long and mixes letters with digits or cases, as random ones do."""
    if len(value) < _SHORTEST_TOKEN or " " in value or "://" in unquote(value):
        return False
    return bool(re.search(r"\d|[a-z][A-Z]", value) and re.search(r"[A-Za-z]", value))


def is_secret(name: str, value: str) -> bool:
    """Judge a parameter or a cookie by its name and its value."""
    words = _words(name)
    if _CURSOR.search(words) or value in ("true", "false"):
        return False
    if _PASSWORD.search(words) or _JSON_WEB_TOKEN.match(value):
        return True
    if _CREDENTIAL.search(words):
        return len(value) >= _SHORTEST_CREDENTIAL
    return bool(_MAYBE_CREDENTIAL.search(words)) and looks_like_token(value)


def named_values(text: str) -> Iterator[Secret]:
    """Yield every value that has a name in the text, secret or not."""
    for pattern in _NAMED_VALUES:
        for found in pattern.finditer(text):
            yield Secret(found["name"], found["value"], found.start("value"))


def secrets_in(text: str, known: frozenset[str] = frozenset()) -> list[Secret]:
    """Return the secrets of a URL or a body in order, and never one inside another.

    ``known`` are values that are secret wherever they stand.
    """
    found = [each for each in named_values(text) if is_secret(each.name, each.value)]
    for holder in _NAMED_OBJECT.finditer(text):
        for inner in named_values(holder["value"]):
            if looks_like_token(inner.value) and is_secret(holder["name"], inner.value):
                found.append(Secret(holder["name"], inner.value, holder.start("value") + inner.start))
    for value in known:
        found += [Secret("secret", value, place.start()) for place in re.finditer(re.escape(value), text)]
    secrets, end = [], 0
    for secret in sorted(found, key=lambda each: (each.start, -len(each.value))):
        if secret.start >= end:
            secrets.append(secret)
            end = secret.start + len(secret.value)
    return secrets


def secret_cookies(header: str) -> set[str]:
    """Return the values of a Cookie header that may identify a user. ``currency=EUR`` does not."""
    secrets = set()
    for name, value in cookies_in(header).items():
        is_named_so = is_secret(name, value) or _MAYBE_CREDENTIAL.search(_words(name))
        if is_named_so or looks_like_token(value):
            secrets.add(value.strip('"'))
    return secrets


def secret_values(request: PageRequest) -> set[str]:
    """Return the texts of a request that must not be shown, should a page or a log repeat them."""
    values = set(request.secrets)
    for text in (request.url, request.body):
        values |= {secret.value for secret in secrets_in(text)}
    for name, value in request.headers.items():
        values |= _header_secrets(name, value)
    if request.user:
        values |= _basic_secrets(request.user)
    return values - {""}


def _header_secrets(name: str, value: str) -> set[str]:
    if name.lower() == "cookie":
        return secret_cookies(value)
    if _HARMLESS_HEADER.fullmatch(name):
        return {secret.value for secret in secrets_in(value)}
    scheme, _, token = value.rpartition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return {token} | _basic_secrets(b64decode(token).decode())
    return {token} if is_secret(name, value) or looks_like_token(token) else set()


def _basic_secrets(user: str) -> set[str]:
    name, _, password = user.partition(":")
    return {b64encode(user.encode()).decode(), password or name}  # An API key may be sent as the name.


def separate(request: PageRequest, spider_name: str) -> Separated:
    """Replace each secret with a variable, whose name starts with the spider's: ``SHOP_API_KEY``."""
    if request.variables:  # Whoever wrote the request could have any of the user's variables sent.
        raise TemplatesError("the request itself holds ${env:...}, so it cannot be saved; give the value")
    values: dict[str, str] = {}
    known = frozenset([*request.secrets, *filter(looks_like_token, secret_values(request))])

    def variable(name: str, value: str) -> str:
        stem = f"{_words(spider_name)}_{_words(name).removeprefix('x_')}".upper()
        chosen, number = stem, 1
        while values.setdefault(chosen, value) != value:
            number += 1
            chosen = f"{stem}_{number}"
        return f"${{env:{chosen}}}"

    def without_secrets(text: str) -> str:
        pieces, end = [], 0
        for secret in secrets_in(text, known):
            pieces += [text[end : secret.start], variable(secret.name, secret.value)]
            end = secret.start + len(secret.value)
        return "".join(pieces) + text[end:]

    url, body = without_secrets(request.url), without_secrets(request.body)
    headers = {}
    for name, value in request.headers.items():
        is_harmless = not value or _HARMLESS_HEADER.fullmatch(name)
        headers[name] = without_secrets(value) if is_harmless else variable(name, value)
    user = variable("user", request.user) if request.user else ""
    return Separated(PageRequest(url, request.method, headers, body, user), values)
