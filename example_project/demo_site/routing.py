"""Requests, responses, and the choice of a handler by path."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Request:
    origin: str
    path: str


@dataclass(frozen=True)
class Response:
    text: str
    status: int = 200
    media_type: str = "text/html"


# A regular expression for the whole path -> a function of the request and the expression's groups.
Routes = Mapping[str, Callable[..., Response]]

NOT_FOUND = Response("<!DOCTYPE html><title>Not found</title><h1>Not found</h1>", status=404)


def respond(routes: Routes, request: Request) -> Response:
    for pattern, handler in routes.items():
        if match := re.fullmatch(pattern, request.path):
            return handler(request, *match.groups())
    return NOT_FOUND
