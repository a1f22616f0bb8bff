"""Requests, responses, and the choice of a handler by path."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qs


@dataclass(frozen=True)
class Request:
    origin: str
    path: str
    method: str = "GET"
    query: str = ""
    body: bytes = b""
    cookies: Mapping[str, str] = field(default_factory=dict)

    def fields(self, charset: str = "utf-8") -> dict[str, list[str]]:
        """The values that a form has sent: those in the query, then those in the body."""
        encoded = f"{self.query}&{self.body.decode(charset, 'replace')}"
        return parse_qs(encoded, keep_blank_values=True, encoding=charset)

    def number(self, name: str, if_absent: int) -> int | None:
        """A field's whole number, or None if it holds anything else."""
        digits = self.fields().get(name, [str(if_absent)])[-1]
        return int(digits) if re.fullmatch("[0-9]{1,9}", digits) else None


@dataclass(frozen=True)
class Response:
    text: str
    status: int = 200
    media_type: str = "text/html"
    charset: str = "utf-8"
    headers: Mapping[str, str] = field(default_factory=dict)
    cookies: Mapping[str, str] = field(default_factory=dict)


# A regular expression for the whole path -> a function of the request and the expression's groups.
Routes = Mapping[str, Callable[..., Response]]

NOT_FOUND = Response("<!DOCTYPE html><title>Not found</title><h1>Not found</h1>", status=404)


def respond(routes: Routes, request: Request) -> Response:
    for pattern, handler in routes.items():
        if match := re.fullmatch(pattern, request.path):
            return handler(request, *match.groups())
    return NOT_FOUND
