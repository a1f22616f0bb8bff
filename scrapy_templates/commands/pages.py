"""Reads PAGE arguments: files, folders, ``-`` and URLs."""

from __future__ import annotations

import gzip
import re
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scrapy.http import Response, TextResponse
from w3lib.encoding import html_to_unicode

from scrapy_templates.commands.fetching import fetch
from scrapy_templates.errors import LimitError, TemplatesError
from scrapy_templates.markup.page import MAX_PAGE_SIZE

PAGE_HELP = "a file (also .gz), a folder, - for standard input, or a URL"
_URL = re.compile(r"https?://", re.IGNORECASE)
_PAGE_FILE = re.compile(r"[^.].*\.(x?html?|xml)(\.gz)?", re.IGNORECASE)
# A browser's "single file" is a mail message, whose encoding cuts and changes the page's text.
_WEB_ARCHIVE = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?Content-Type: *multipart/related", re.IGNORECASE)
_SNIFFED = 1024


class NamedPage(NamedTuple):
    name: str
    content: bytes | Response


def is_url(argument: str) -> bool:
    return bool(_URL.match(argument))


def read_pages(arguments: Sequence[str], process: Any) -> list[NamedPage]:
    """In the order given. Call it once, since Twisted's reactor cannot start again."""
    names = [name for argument in arguments for name in _names(argument)]
    # Files come first, so that a mistyped name costs no download.
    contents: dict[str, bytes | Response] = {
        name: _read(name) for name in dict.fromkeys(names) if not is_url(name)
    }
    contents |= fetch(list(dict.fromkeys(filter(is_url, names))), process)
    for name, content in contents.items():
        check_is_text(name, content)
    return [NamedPage(name, contents[name]) for name in names]


def _names(argument: str) -> list[str]:
    if argument == "-" or is_url(argument):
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
    body = content if isinstance(content, bytes) else content.body
    start = content.text if isinstance(content, TextResponse) else html_to_unicode(None, body[:_SNIFFED])[1]
    if "\0" in start[:_SNIFFED] or start.startswith("%PDF-"):
        raise TemplatesError(f'"{name}" is binary, not a page')
    if _WEB_ARCHIVE.match(start[:_SNIFFED]):
        raise TemplatesError(f'"{name}" is an MHTML archive; save the page as "HTML only"')
    if not body.strip():
        raise TemplatesError(f'"{name}" is empty')
