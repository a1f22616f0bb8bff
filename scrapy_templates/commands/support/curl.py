"""Reads a request that a browser has copied as cURL.

Scrapy's ``Request.from_curl`` misreads much of what browsers write: ``$'...'``, ``--data-binary``,
``--url``, cookies that hold JSON, and the form for Windows. No message here quotes a value.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote_plus

from scrapy_templates.commands.support.shell import words_of
from scrapy_templates.crawling.login.request import PageRequest, merged_headers
from scrapy_templates.errors import LimitError, TemplatesError
from scrapy_templates.spreadsheets import parse_file, without_code_fence
from scrapy_templates.urls import has_web_scheme

MAX_SIZE = 1024 * 1024
_SHORT_OPTIONS = {
    "A": "user-agent",
    "b": "cookie",
    "d": "data",
    "e": "referer",
    "F": "form",
    "G": "get",
    "g": "globoff",
    "H": "header",
    "m": "max-time",
    "o": "output",
    "u": "user",
    "X": "request",
} | dict.fromkeys("fikLsSv#", "silent")
_DATA_OPTIONS = {"data", "data-raw", "data-binary", "data-ascii", "data-urlencode", "json"}
_HEADER_OPTIONS = {"header", "cookie", "user-agent", "referer"}
_VALUE_OPTIONS = {*_DATA_OPTIONS, *_HEADER_OPTIONS, "request", "url", "user", "output", "max-time"}
# Only the first two change the request.
_FLAGS = re.compile(
    r"get|globoff|compressed|insecure|location|silent|show-error|verbose|include|fail|http[\d.]+|path-as-is"
)
# Scrapy sets these itself; or they would get "304 Not Modified"; or they belong to that one request.
_DROPPED_HEADER = re.compile(
    r"accept-encoding|content-length|host|connection|keep-alive|te|alt-used|authority|method|path|scheme"
    r"|proxy-.*|if-none-match|if-modified-since|traceparent|tracestate|sentry-trace|baggage|x-request-id",
    re.IGNORECASE,
)
_HEADER = re.compile(r"\s*(?P<name>[\w!#$%&'*+.^`|~-]+)\s*(?::(?P<value>[^\r\n\0]*)|;)", re.ASCII)
_CURL = re.compile(r"curl(\.exe)?", re.IGNORECASE)


class _Option(NamedTuple):
    """An option by its long name. A bare word is a ``url``."""

    name: str
    value: str = ""


def read_curl(argument: str) -> PageRequest:
    """Read ``--curl``: a file, ``-`` for standard input, or the command itself."""
    if argument == "-":
        name, data = "standard input", sys.stdin.buffer.read(MAX_SIZE + 1)
    elif re.match(r"\s*curl(\.exe)?\s.*://", argument, re.DOTALL):
        name, data = "--curl", argument.encode(errors="replace")
    elif len(argument) < 1024 and Path(argument).exists():
        with open(argument, "rb") as file:
            name, data = argument, file.read(MAX_SIZE + 1)
    else:
        raise TemplatesError("--curl names no file; save the copied command in one, or pipe it to --curl -")
    if len(data) > MAX_SIZE:
        raise LimitError(f"{name}: the command is over the limit of {MAX_SIZE >> 20} MB")
    return parse_file(name, data, parse_curl)


def parse_curl(command: str) -> PageRequest:
    """Return the request of a cURL command. Raise ``ValueError`` for what cannot be repeated faithfully."""
    command = without_code_fence(command)
    command = re.sub(r"\A(?:\s*#.*\n)*\s*(?:[$%>] +)?", "", command)  # Comments, and a shell's prompt.
    if not (command and _CURL.fullmatch(command.split(None, 1)[0])):
        raise ValueError('expected a command that starts with "curl"; in the browser, choose "Copy as cURL"')
    options = _options(words_of(command)[1:])
    last = dict(options)
    url = _url(options)
    body = "&".join(_data(option) for option in options if option.name in _DATA_OPTIONS)
    has_body = bool(_DATA_OPTIONS & last.keys())
    if has_body and "get" in last:
        url, body, has_body = f"{url}{'&' if '?' in url else '?'}{body}", "", False
    headers = _headers(options)
    if has_body:
        usual = "application/json" if "json" in last else "application/x-www-form-urlencoded"
        headers = merged_headers({"Content-Type": usual}, headers)
    if body.startswith("--") and "\r" not in body:  # The form for Windows loses a multipart body's CRs.
        body = body.replace("\n", "\r\n")
    method = last.get("request", "POST" if has_body else "GET").upper()
    if not re.fullmatch(r"[A-Z]+", method):
        raise ValueError("expected a method, such as POST, after -X")
    return PageRequest(url, method, headers, body, last.get("user", ""))


def _options(words: list[str]) -> list[_Option]:
    options = []
    remaining = words[::-1]
    while remaining:
        word = remaining.pop()
        if _CURL.fullmatch(word):
            raise ValueError("it holds several commands; copy one request")
        if not word.startswith("-"):
            options.append(_Option("url", word))
            continue
        if word.startswith("--"):
            name, _, attached = word[2:].partition("=")
        else:
            name, attached = _SHORT_OPTIONS.get(word[1:2], word[1:2]), word[2:]
        if name in _VALUE_OPTIONS:
            if not (attached or remaining):
                raise ValueError(f"--{name} has no value; copy the whole command again")
            options.append(_Option(name, attached or remaining.pop()))
        elif _FLAGS.fullmatch(name):
            options.append(_Option(name))
            if attached:  # As in -sSL.
                remaining.append(f"-{attached[:100]}")
        else:
            raise ValueError(f'the cURL option "{name[:30]}" is not supported')
    return options


def _url(options: list[_Option]) -> str:
    urls = [option.value for option in options if option.name == "url"]
    if len(urls) != 1:
        raise ValueError(f"expected one URL and found {len(urls)}; copy one request, with its quotes")
    url = urls[0] if "://" in urls[0] else f"http://{urls[0]}"
    if not has_web_scheme(url):
        raise ValueError("expected a URL that starts with http:// or https://")
    return url if _Option("globoff") in options else re.sub(r"\\([][{}])", r"\1", url)


def _data(option: _Option) -> str:
    if option.name != "data-raw" and option.value.startswith("@"):
        raise ValueError(f"--{option.name} names a file; put the body itself after --data-raw")
    if option.name != "data-urlencode":
        return option.value
    name, equals, value = option.value.partition("=")
    return f"{name}={quote_plus(value)}".removeprefix("=") if equals else quote_plus(name)


def _headers(options: list[_Option]) -> dict[str, str]:
    lines = []
    for name, value in options:
        if name == "header":
            lines.append(value.removeprefix(":"))  # HTTP/2's ":authority" and the like.
        elif name == "cookie":
            lines.append(cookie_line(value))
        elif name in _HEADER_OPTIONS:
            lines.append(f"{name.title()}: {value}")
    return {name: value for name, value in headers_of(lines).items() if not _DROPPED_HEADER.fullmatch(name)}


def cookie_line(cookies: str) -> str:
    """Return the header for the value of ``-b``."""
    if "=" not in cookies:
        raise ValueError('expected cookies as "NAME=VALUE; NAME=VALUE"; a file of cookies is not read')
    return cookies if cookies.lower().startswith("cookie:") else f"Cookie: {cookies}"


def headers_of(lines: Iterable[str]) -> dict[str, str]:
    """Read ``Name: value`` lines, and join the values of a repeated header."""
    headers: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for line in lines:
        if not (found := _HEADER.fullmatch(line)):
            raise ValueError('expected each header as "Name: value", on one line')
        name = spellings.setdefault(found["name"].lower(), found["name"])
        value = (found["value"] or "").strip()
        separator = "; " if name.lower() == "cookie" else ", "
        headers[name] = headers[name] + separator + value if name in headers else value
    return headers
