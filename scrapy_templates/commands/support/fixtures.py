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

from scrapy_templates.errors import TemplatesError
from scrapy_templates.urls import has_web_scheme

VERSION = 1
_KEYS = {"url": str, "response_url": str, "encoding": str, "theme": str, "records": list}
Records = list[dict[str, Any]]


@dataclass(frozen=True)
class Fixture:
    """A saved page, and the records that a theme gave for it. ``path`` is its JSON file."""

    path: Path
    url: str
    theme: str
    page: TextResponse
    records: Records

    def write(self) -> None:
        """Write both files, replacing any that exist."""
        data = {
            "version": VERSION,
            "url": self.url,
            "response_url": self.page.url,
            "encoding": self.page.encoding,
            "theme": self.theme,
            "records": as_json(self.records),
        }
        text = json.dumps(data, indent=2, ensure_ascii=False) + "\n"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.with_suffix(".html").write_bytes(self.page.body)
        self.path.write_bytes(text.encode(errors="backslashreplace"))


def as_json(records: Records) -> Records:
    """Return the records as they come back from JSON, where a Decimal or a date is text."""
    loaded: Records = json.loads(json.dumps(records, default=str))
    return loaded


def fixture_folder(spider_file: Path, spider_name: str) -> Path:
    return spider_file.parent / "fixtures" / quote(spider_name, safe="")


def fixture_path(folder: Path, url: str, theme: str) -> Path:
    """Name a fixture by the words of its URL's path, and a digest that keeps similar URLs apart."""
    words = re.findall(r"[a-z0-9]+", urlsplit(url).path.lower())
    slug = "-".join(words)[-60:].lstrip("-") or "index"
    digest = hashlib.sha256(f"{theme} {url}".encode(errors="replace")).hexdigest()[:8]
    return folder / f"{slug}-{digest}.json"


def read_fixtures(folder: Path) -> list[Fixture]:
    return [_read(path) for path in sorted(folder.glob("[!.]*.json"))]


def _read(path: Path) -> Fixture:
    try:
        data = _checked(json.loads(path.read_bytes()))
        body = path.with_suffix(".html").read_bytes()
        page = HtmlResponse(data["response_url"], body=body, encoding=data["encoding"])
    except (ValueError, LookupError, OSError) as error:
        raise TemplatesError(f"cannot read the fixture {path}: {error}") from None
    return Fixture(path, data["url"], data["theme"], page, data["records"])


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
