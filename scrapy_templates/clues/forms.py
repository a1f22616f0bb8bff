"""Submits a form as a browser would."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ..markup import Page
from .links import Link, web_url

# An lxml element.
Element = Any
Fields = Sequence[tuple[str, str]]


def submission(
    form: Element,
    page: Page,
    encoding: str,
    values: Fields = (),
    button: Element = None,
    charset: str | None = None,
) -> Link | None:
    """The request for a form with some ``values`` replaced; None if it is not sent to a web URL."""
    chosen = {} if button is None else button.attrib
    url = web_url(chosen.get("formaction") or form.get("action") or page.url or "", page)
    if url is None:
        return None
    replaced = {name for name, _ in values}
    fields = [*(field for field in _own_fields(form) if field[0] not in replaced), *values, *_pressed(button)]
    method = (chosen.get("formmethod") or form.get("method") or "GET").strip().upper()
    if method != "POST":
        url = url.partition("?")[0]
    return encoded_request(url, method, fields, charset or _charset(form, encoding))


def encoded_request(url: str, method: str, fields: Fields, encoding: str) -> Link:
    # A browser sends a character that the charset lacks as its entity.
    data = urlencode(fields, encoding=encoding, errors="xmlcharrefreplace")
    if method == "POST":
        return Link(
            url, "POST", data.encode(), (("Content-Type", "application/x-www-form-urlencoded"),), True
        )
    return Link(f"{url}{'&' if '?' in url else '?'}{data}" if data else url, is_form=True)


def _own_fields(form: Element) -> list[tuple[str, str]]:
    from form2request import form2request  # type: ignore[import-untyped]

    # form2request would send disabled controls, and refuses multipart forms and odd actions.
    plain = deepcopy(form)
    plain.attrib.clear()
    for control in plain.xpath(".//*[@name][@disabled or ancestor::fieldset[@disabled]]"):
        del control.attrib["name"]
    plain.set("action", "http://form.example/")
    plain.getroottree().docinfo.URL = "http://form.example/"
    request = form2request(plain, click=False, method="POST")
    return parse_qsl(request.body.decode(), keep_blank_values=True)


def _pressed(button: Element) -> list[tuple[str, str]]:
    if button is None or not (name := button.get("name")):
        return []
    if button.get("type", "").lower() == "image":
        return [(f"{name}.x", "1"), (f"{name}.y", "1")]
    return [(name, button.get("value", ""))]


def _charset(form: Element, encoding: str) -> str:
    from w3lib.encoding import resolve_encoding

    named = map(resolve_encoding, form.get("accept-charset", "").replace(",", " ").split())
    charset: str = next(filter(None, named), encoding)
    return "utf-8" if charset.startswith("utf-16") else charset
