"""Reads and sets one named parameter of a request: in its query, its form, or its JSON at any depth."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote, unquote_plus

from ..links import Link
from .json_keys import Member, is_json, members_named, members_of, with_new_key, with_value
from .sent import as_bytes, as_text

_FIELD = re.compile(r"([^&=]+)(?:=([^&]*))?")
_FORM_BODY = re.compile(r"[^\s<{\[=&]+=")
_PART = re.compile(r'; name="([^"\r\n]*)"\r\n(?:[^\r\n]+\r\n)*\r\n([^\r]*)(?=\r\n--)')
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,30}")
# Where GraphQL keeps its arguments.
_VARIABLES = "variables"


class Parameter(NamedTuple):
    """One place in a request."""

    # Its name or, in JSON, its dotted path.
    path: str
    # Text, or in JSON any value. None if the request does not have it yet.
    value: Any
    # Returns the request with another value there.
    set_to: Callable[[Any], Link]


class _Text(NamedTuple):
    """A text within a request: its query, its body, or one field of those."""

    text: str
    # Returns the request with another text in its place.
    set_to: Callable[[str], Link]


def find_parameter(request: Link, name: str) -> Parameter | None:
    """Return the parameter of this name. Raise ``ValueError`` if the name fits several keys of JSON."""
    for form in _forms_in(request):
        values = [field.text for key, field in _fields_in(form) if key == name]
        if values:
            return Parameter(name, values[-1], partial(_set_field, form, name))
    for key, part in _parts_in(request):
        if key == name:
            return Parameter(name, part.text, partial(_set_text, part))
    found = []
    for data in _json_in(request):
        for member in members_named(data.text, name):
            value = json.loads(data.text[member.start : member.end])
            found.append(Parameter(".".join(member.path), value, partial(_set_member, data, member)))
    if len(found) > 1:
        found = [each for each in found if each.path == name and "." in name] or found
    if len(found) > 1:
        paths = ", ".join(f'"{each.path}"' for each in found[:5])
        raise ValueError(f'"{name}" fits several keys of the request; name one by its path: {paths}')
    return found[0] if found else None


def new_parameter(request: Link, name: str) -> Parameter:
    """Return the place for a parameter that the request lacks: with the others, in its body or its query."""
    body, path = _body_of(request), tuple(name.split("."))
    if is_json(body.text):
        if _is_graphql(body.text) and path[0] != _VARIABLES:
            path = (_VARIABLES, *path)
        return Parameter(name, None, lambda value: body.set_to(with_new_key(body.text, path, value)))
    if _PART.search(body.text):
        return Parameter(name, None, partial(_add_part, body, name))
    form = _forms_in(request)[-1]
    variables = dict(_fields_in(form)).get(_VARIABLES)
    if variables and is_json(variables.text):
        data = variables
        return Parameter(name, None, lambda value: data.set_to(with_new_key(data.text, path, value)))
    return Parameter(name, None, partial(_add_field, form, name))


def parameters_of(request: Link) -> dict[str, Any]:
    """Return the value of every parameter by its name. In JSON, that is its own key."""
    values: dict[str, Any] = {}
    for data in _json_in(request):
        for member in members_of(data.text):
            if data.text[member.start] not in "{[":
                values[member.path[-1]] = json.loads(data.text[member.start : member.end])
    for form in _forms_in(request):
        values.update((key, field.text) for key, field in _fields_in(form))
    values.update((key, part.text) for key, part in _parts_in(request))
    return values


def plain_text(value: Any) -> str:
    """Return a value as a query or a form holds it."""
    return json.dumps(value, separators=(",", ":")) if isinstance(value, list | dict) else str(value)


def _body_of(request: Link) -> _Text:
    return _Text(as_text(request.body), lambda text: request._replace(body=as_bytes(text)))


def _forms_in(request: Link) -> list[_Text]:
    """Return the query and, if it is written like one, the body."""
    path, _, query = request.url.partition("?")
    forms = [_Text(query, lambda text: request._replace(url=f"{path}?{text}"))]
    body = _body_of(request)
    return [*forms, body] if _FORM_BODY.match(body.text) else forms


def _fields_in(form: _Text) -> Iterator[tuple[str, _Text]]:
    """Yield the name and the value of each field of a query or a form, decoded."""
    for field in _FIELD.finditer(form.text):
        value = unquote_plus(field[2] or "", errors="surrogateescape")
        yield unquote_plus(field[1]), _Text(value, partial(_set_one_field, form, field))


def _parts_in(request: Link) -> Iterator[tuple[str, _Text]]:
    """Yield the name and the value of each field of a multipart body."""
    body = _body_of(request)
    for part in _PART.finditer(body.text):
        yield part[1], _Text(part[2], partial(_set_part, body, part))


def _json_in(request: Link) -> list[_Text]:
    """Return the body and the fields that hold JSON, as ``?variables={...}`` does."""
    texts = [_body_of(request)]
    for form in _forms_in(request):
        texts += [field for _, field in _fields_in(form)]
    return [each for each in texts if is_json(each.text)]


def _is_graphql(text: str) -> bool:
    data = json.loads(text)
    if not isinstance(data, dict):
        return False
    declares_variables = re.match(r"\s*query\b[^{]*\(\s*\$", str(data.get("query")))
    return _VARIABLES in data or bool(declares_variables)


def _quoted(value: Any) -> str:
    return quote(plain_text(value), safe="", errors="surrogateescape")


def _set_text(place: _Text, value: Any) -> Link:
    return place.set_to(plain_text(value))


def _set_field(form: _Text, name: str, value: Any) -> Link:
    """Set every field of this name, since servers differ in which one they read."""

    def replaced(field: re.Match[str]) -> str:
        return f"{field[1]}={_quoted(value)}" if unquote_plus(field[1]) == name else field[0]

    return form.set_to(_FIELD.sub(replaced, form.text))


def _set_one_field(form: _Text, field: re.Match[str], text: str) -> Link:
    return form.set_to(f"{form.text[: field.start()]}{field[1]}={_quoted(text)}{form.text[field.end() :]}")


def _add_field(form: _Text, name: str, value: Any) -> Link:
    separator = "&" if form.text and not form.text.endswith("&") else ""
    return form.set_to(f"{form.text}{separator}{_quoted(name)}={_quoted(value)}")


def _one_line(value: Any) -> str:
    """Return a part's value. With a line break, a page's text could add parts of its own."""
    text = plain_text(value)
    if "\r" in text or "\n" in text:
        raise ValueError("a value with a line break cannot go in a multipart form")
    return text


def _set_part(body: _Text, part: re.Match[str], text: str) -> Link:
    return body.set_to(body.text[: part.start(2)] + _one_line(text) + body.text[part.end(2) :])


def _add_part(body: _Text, name: str, value: Any) -> Link:
    boundary = body.text.lstrip().partition("\r\n")[0]
    part = f'{boundary}\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n{_one_line(value)}\r\n'
    return body.set_to(part + body.text.lstrip())


def _set_member(data: _Text, member: Member, value: Any) -> Link:
    """Set a value in JSON. A string stays a string and a number a number, as the server expects."""
    before = json.loads(data.text[member.start : member.end])
    if isinstance(before, str):
        value = plain_text(value)
    elif type(before) is int and _WHOLE_NUMBER.fullmatch(str(value)):
        value = int(value)
    return data.set_to(with_value(data.text, member, value))
