"""Fixtures on disk: ``fixtures/SPIDER/NAME.json`` beside the spider, with its page as ``NAME.html``."""

from __future__ import annotations

import codecs
import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from scrapy.http import HtmlResponse, TextResponse
from scrapy.http.headers import Headers
from scrapy.responsetypes import responsetypes

from scrapy_templates.crawling.login.request import VARIABLE, PageRequest
from scrapy_templates.errors import TemplatesError
from scrapy_templates.urls import has_web_scheme

VERSION = 1
_KEYS = {"url": str, "response_url": str, "encoding": str, "theme": str, "records": list}
# The headers that change how a page is read. The others may hold secrets.
_KEPT_HEADERS = ("Content-Type", "Link")
Records = list[dict[str, Any]]


@dataclass(frozen=True)
class Fixture:
    """A saved page, and the records that a theme gave for it. ``path`` is its JSON file.

    ``request`` fetches the page again, with variables in place of its secrets. A plain GET has none.
    """

    path: Path
    url: str
    theme: str
    page: TextResponse
    records: Records
    request: PageRequest | None = None

    def write(self) -> None:
        """Write both files, replacing any that exist."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        for path, content in self.files().items():
            path.write_bytes(content)

    def files(self) -> dict[Path, bytes]:
        """Return the content of both files, by their paths."""
        data = {
            "version": VERSION,
            "url": self.url,
            "response_url": self.page.url,
            "encoding": self.page.encoding,
            **self._optional_parts(),
            "theme": self.theme,
            "records": as_json(self.records),
        }
        text = json.dumps(data, indent=2, ensure_ascii=False) + "\n"
        return {
            self.path.with_suffix(".html"): self.page.body,
            self.path: text.encode(errors="backslashreplace"),
        }

    def _optional_parts(self) -> dict[str, Any]:
        parts: dict[str, Any] = {}
        if request := self.request:
            parts["request"] = {
                "method": request.method,
                "headers": dict(request.headers),
                "body": request.body,
                "user": request.user,
            }
        for name in _KEPT_HEADERS:
            if values := self.page.headers.getlist(name):
                parts.setdefault("response_headers", {})[name] = b", ".join(values).decode("latin-1")
        return parts


def new_fixture(
    folder: Path, request: PageRequest, theme: str, page: TextResponse, records: Records
) -> Fixture:
    """Return the fixture of a request from which the secrets have been separated."""
    path = fixture_path(folder, request, theme)
    return Fixture(path, request.url, theme, page, records, None if request.is_plain else request)


def as_json(records: Records) -> Records:
    """Return the records as they come back from JSON, where a Decimal or a date is text."""
    loaded: Records = json.loads(json.dumps(records, default=str))
    return loaded


def fixture_folder(spider_file: Path, spider_name: str) -> Path:
    return spider_file.parent / "fixtures" / quote(spider_name, safe="")


def fixture_path(folder: Path, request: PageRequest, theme: str) -> Path:
    """Name a fixture by the words of its URL's path, and a digest that keeps similar requests apart."""
    words = re.findall(r"[a-z0-9]+", urlsplit(VARIABLE.sub("", request.url)).path.lower())
    slug = "-".join(words)[-60:].lstrip("-") or "index"
    identity = f"{theme} {request.url}"
    if request.method != "GET" or request.body:
        identity += f" {request.method} {request.body}"
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:8]
    return folder / f"{slug}-{digest}.json"


def read_fixtures(folder: Path) -> list[Fixture]:
    return [_read(path) for path in sorted(folder.glob("[!.]*.json"))]


def _read(path: Path) -> Fixture:
    try:
        data = _checked(json.loads(path.read_bytes()))
        body = path.with_suffix(".html").read_bytes()
        page, request = _page(data, body), _request(data)
    except (ValueError, LookupError, OSError) as error:
        raise TemplatesError(f"cannot read the fixture {path}: {error}") from None
    return Fixture(path, data["url"], data["theme"], page, data["records"], request)


def _page(data: dict[str, Any], body: bytes) -> TextResponse:
    """Rebuild the response, as the class that Scrapy gives to its content type."""
    headers = Headers(_texts(data.get("response_headers", {}), "response_headers"), encoding="latin-1")
    cls = responsetypes.from_headers(headers)
    text_class = cls if issubclass(cls, TextResponse) else HtmlResponse
    return text_class(data["response_url"], headers=headers, body=body, encoding=data["encoding"])


def _request(data: dict[str, Any]) -> PageRequest | None:
    if "request" not in data:
        return None
    if not isinstance(data["request"], dict):
        raise ValueError('expected an object as "request"')
    parts = dict(data["request"])
    headers = _texts(parts.pop("headers", {}), "headers")
    texts = _texts(parts, "request")
    return PageRequest(
        data["url"], texts.get("method", "GET"), headers, texts.get("body", ""), texts.get("user", "")
    )


def _texts(value: Any, key: str) -> dict[str, str]:
    if not (isinstance(value, dict) and all(isinstance(each, str) for each in value.values())):
        raise ValueError(f'expected an object of texts as "{key}"')
    return value


def _checked(data: Any) -> Any:
    """Return a fixture's JSON if it has the right version and shape, and raise otherwise."""
    if not isinstance(data, dict) or "version" not in data:
        raise ValueError('expected an object with a "version"')
    if data["version"] != VERSION:
        raise ValueError(f"its version is {data['version']!r}, and this scrapy-templates reads {VERSION}")
    for key, kind in _KEYS.items():
        if not isinstance(data.get(key), kind):
            raise ValueError(f'expected {"a list" if kind is list else "text"} as "{key}"')
    if not all(isinstance(record, dict) for record in data["records"]):
        raise ValueError("expected an object for each record")
    if not has_web_scheme(data["url"]):
        raise ValueError('"url" must start with http:// or https://')
    codecs.lookup(data["encoding"])
    return data
