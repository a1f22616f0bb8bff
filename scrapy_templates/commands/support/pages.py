"""Reads the pages that a command names: files, folders, ``-`` and URLs."""

from __future__ import annotations

import gzip
import re
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from scrapy.http import HtmlResponse, Response, TextResponse

from scrapy_templates.commands.support.access import Access, shown_url
from scrapy_templates.commands.support.fetching import Rounds, run_rounds
from scrapy_templates.commands.support.status import say
from scrapy_templates.crawling.downloads import Download, check_is_text, response_of
from scrapy_templates.crawling.login.mask import REDACTED, Mask
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.errors import LimitError, TemplatesError
from scrapy_templates.markup.page import MAX_PAGE_SIZE
from scrapy_templates.saving.redacting import without_secrets
from scrapy_templates.urls import has_web_scheme

PAGE_HELP = "a file (also .gz), a folder, - for standard input, or a URL"
_PAGE_FILE = re.compile(r"[^.].*\.(x?html?|xml)(\.gz)?", re.IGNORECASE)
_JSON_FILE = re.compile(r"[^.].*\.(jsonl?|ndjson)(\.gz)?", re.IGNORECASE)
_LOGIN_PATH = re.compile(r"/(log[_-]?[io]n|sign[_-]?in)(\.\w+|/)?$", re.IGNORECASE)
LivePage = TextResponse | TemplatesError


class NamedPage(NamedTuple):
    """A page, with the file name or URL that it was given by, less any secret."""

    name: str
    content: bytes | Response


def read_pages(arguments: Sequence[str], access: Access, process: Any) -> list[NamedPage]:
    """Return the pages of PAGE arguments, in order. Call it once: Twisted's reactor cannot restart."""
    names = page_names(access.urls_or_copied(list(arguments)))
    pages = {}
    urls = []
    for name in dict.fromkeys(names):
        if has_web_scheme(name):
            urls.append(name)
        else:
            pages[name] = NamedPage(name, read_file(name))
            check_is_text(name, pages[name].content)
    # The files were read first, so that a mistyped name costs no download.
    requests = access.requests(urls)
    fetched = run_rounds(fetch_each(requests), process)
    for url, request, page in zip(urls, requests, fetched, strict=True):
        if isinstance(page, TemplatesError):
            raise page
        pages[url] = NamedPage(shown_url(request), redacted(page, request))
    return [pages[name] for name in names]


def page_names(arguments: Sequence[str]) -> list[str]:
    """Return the name of each page that PAGE arguments stand for."""
    return [name for argument in arguments for name in _names(argument)]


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
    every_file = [path for path in Path(argument).rglob("*") if path.is_file()]
    files = [path for path in every_file if _PAGE_FILE.fullmatch(path.name)]
    # Beside pages, JSON files are more likely to be examples, fixtures or output.
    files = files or [path for path in every_file if _JSON_FILE.fullmatch(path.name)]
    if not files:
        raise TemplatesError(f'the folder "{argument}" holds no .html, .htm, .xhtml, .xml or .json file')
    return [str(path) for path in sorted(files)]


def read_file(name: str) -> bytes:
    """Return the bytes of a page's file, or of standard input for ``-``."""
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


def fetch_one(request: PageRequest) -> Rounds[TextResponse]:
    """Download one page, as it comes. Raise ``TemplatesError`` if it cannot be had."""
    if not has_web_scheme(request.url):
        given = Mask(()).message(f"http://{request.url}").removeprefix("http://")
        raise TemplatesError(f'expected a URL that starts with http:// or https://, got "{given}"')
    (page,) = yield from fetch_each([request])
    if isinstance(page, TemplatesError):
        raise page
    return page


def fetch_each(requests: Sequence[PageRequest]) -> Rounds[list[LivePage]]:
    """Return each request's page as it came, or its error, so that one failure does not stop the rest."""
    downloads = (yield requests) if requests else []
    return [_page_or_error(request, download) for request, download in zip(requests, downloads, strict=True)]


def redacted(page: TextResponse, request: PageRequest) -> TextResponse:
    """Return the page without its secrets, and warn if its text held any."""
    clean = without_secrets(page, request)
    if clean.body != page.body:
        say(f"warning: {clean.url} holds secrets of the login, which are read as {REDACTED}")
    return clean


def _page_or_error(request: PageRequest, download: Download | None) -> LivePage:
    try:
        response: Response = response_of(request, download)
        check_is_text(shown_url(request), response)
    except TemplatesError as error:
        return error
    warn_of_login_page(request, response)
    return response if isinstance(response, TextResponse) else response.replace(cls=HtmlResponse)


def warn_of_login_page(request: PageRequest, response: Response) -> None:
    """Warn if the request was redirected to a login page."""
    asked_for, given = (_LOGIN_PATH.search(urlsplit(url).path) for url in (request.url, response.url))
    if given and not asked_for:
        say(f"warning: {shown_url(request)} redirects to a login page; give a fresh request with --curl")
