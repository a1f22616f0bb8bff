"""Reads the pages that a command names: files, folders, ``-`` and URLs."""

from __future__ import annotations

import gzip
import re
import sys
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scrapy.http import HtmlResponse, Response, TextResponse
from w3lib.encoding import html_to_unicode

from scrapy_templates.commands.support.fetching import Download, download_all, fetch, response_of
from scrapy_templates.errors import LimitError, TemplatesError
from scrapy_templates.markup.page import MAX_PAGE_SIZE
from scrapy_templates.urls import has_web_scheme

PAGE_HELP = "a file (also .gz), a folder, - for standard input, or a URL"
_PAGE_FILE = re.compile(r"[^.].*\.(x?html?|xml)(\.gz)?", re.IGNORECASE)
# A browser's "single file" is a mail message, whose encoding cuts and changes the page's text.
_WEB_ARCHIVE = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?Content-Type: *multipart/related", re.IGNORECASE)
_CHECKED_LENGTH = 1024
LivePages = dict[str, TextResponse | TemplatesError]


class NamedPage(NamedTuple):
    """A page, with the file name or URL that it was given by."""

    name: str
    content: bytes | Response


def read_pages(arguments: Sequence[str], process: Any) -> list[NamedPage]:
    """Return the pages of PAGE arguments, in order. Call it once: Twisted's reactor cannot restart."""
    names = [name for argument in arguments for name in _names(argument)]
    contents: dict[str, bytes | Response] = {}
    urls = []
    for name in dict.fromkeys(names):
        if has_web_scheme(name):
            urls.append(name)
        else:
            contents[name] = _read(name)
    # The files were read first, so that a mistyped name costs no download.
    contents |= fetch(urls, process)
    for name, content in contents.items():
        check_is_text(name, content)
    return [NamedPage(name, contents[name]) for name in names]


def _names(argument: str) -> list[str]:
    """Expand a folder to its page files. Any other argument names one page."""
    if argument == "-" or has_web_scheme(argument):
        return [argument]
    if not (argument and Path(argument).exists()):
        raise TemplatesError(
            f'no file or folder is named "{argument}"; a URL starts with http:// or https://'
        )
    if not Path(argument).is_dir():
        return [argument]
    files = [path for path in Path(argument).rglob("*") if _PAGE_FILE.fullmatch(path.name) and path.is_file()]
    if not files:
        raise TemplatesError(f'the folder "{argument}" holds no .html, .htm, .xhtml or .xml file')
    return [str(path) for path in sorted(files)]


def _read(name: str) -> bytes:
    if name == "-":
        data = sys.stdin.buffer.read(MAX_PAGE_SIZE + 1)
    else:
        try:
            with gzip.open(name) if name.lower().endswith(".gz") else open(name, "rb") as file:
                data = file.read(MAX_PAGE_SIZE + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise TemplatesError(f'cannot read "{name}": {error}') from None
    if len(data) > MAX_PAGE_SIZE:
        raise LimitError(f'"{name}" is over the limit of {MAX_PAGE_SIZE >> 20} MB')
    return data


def check_is_text(name: str, content: bytes | Response) -> None:
    """Raise ``TemplatesError`` if the content is binary, an MHTML archive or empty."""
    body = content if isinstance(content, bytes) else content.body
    start = (
        content.text
        if isinstance(content, TextResponse)
        else html_to_unicode(None, body[:_CHECKED_LENGTH])[1]
    )
    if "\0" in start[:_CHECKED_LENGTH] or start.startswith("%PDF-"):
        raise TemplatesError(f'"{name}" is binary, not a page')
    if _WEB_ARCHIVE.match(start[:_CHECKED_LENGTH]):
        raise TemplatesError(f'"{name}" is an MHTML archive; save the page as "HTML only"')
    if not body.strip():
        raise TemplatesError(f'"{name}" is empty')


def fetch_one(url: str, process: Any) -> TextResponse:
    """Download one page. Raise ``TemplatesError`` if it cannot be had."""
    if not has_web_scheme(url):
        raise TemplatesError(f'expected a URL that starts with http:// or https://, got "{url}"')
    if isinstance(page := fetch_each([url], process)[url], TemplatesError):
        raise page
    return page


def fetch_each(urls: Iterable[str], process: Any) -> LivePages:
    """Return each URL's page, or its error, so that one page that is gone does not stop the rest."""
    downloads = download_all(list(dict.fromkeys(urls)), process)
    return {url: _page_or_error(url, download) for url, download in downloads.items()}


def _page_or_error(url: str, download: Download | None) -> TextResponse | TemplatesError:
    try:
        response: Response = response_of(url, download)
        check_is_text(url, response)
    except TemplatesError as error:
        return error
    return response if isinstance(response, TextResponse) else HtmlResponse(response.url, body=response.body)
