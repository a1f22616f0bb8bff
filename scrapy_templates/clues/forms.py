"""Submits a form as a browser would."""

from typing import Any
from urllib.parse import urlencode

from ..markup import Page
from .form_fields import Fields, fields_of
from .form_markup import Control, HtmlForm, forms_in
from .links import Link, web_url

# An lxml element.
Element = Any


def submit(
    form: HtmlForm,
    page: Page,
    encoding: str,
    values: Fields = (),
    button: Control | None = None,
    charset: str | None = None,
) -> Link | None:
    """Return the request that pressing ``button`` sends, or ``None`` if it goes to no web URL.

    ``values`` replace those of the form. ``encoding`` is the page's; the form's ``accept-charset``
    overrides it, and ``charset`` overrides both.
    """
    overrides = {} if button is None else button.attributes
    action = overrides.get("formaction", form.attributes.get("action", ""))
    url = web_url(action.strip() or page.url or "", page)
    if url is None:
        return None
    method = overrides.get("formmethod", form.attributes.get("method", "GET")).strip().upper()
    if method != "POST":
        url = url.partition("?")[0]
    charset = charset or _charset(form, encoding)
    return encoded_request(url, method, fields_of(form, values, button, charset), charset)


def submission(
    form: Element, page: Page, encoding: str, values: Fields = (), button: Element = None
) -> Link | None:
    """As ``submit``, for a form and a button that were found in the page's lxml tree."""
    if (found := counterpart(form, forms_in(page.text))) is None:
        return None
    pressed = None
    if button is not None:
        pressed = Control(button.tag, dict(button.attrib), is_disabled=False)
        same = [control for control in found.controls if control.attributes == pressed.attributes]
        if same:
            pressed = same[0]
        else:
            found.controls.append(pressed)
    return submit(found, page, encoding, values, pressed)


def counterpart(element: Element, forms: list[HtmlForm]) -> HtmlForm | None:
    """Return the one of ``forms`` that an lxml element stands for."""
    in_tree: list[Element] = element.xpath("//form[not(ancestor::template)]")
    if len(in_tree) == len(forms) and element in in_tree:
        return forms[in_tree.index(element)]
    # lxml has seen a form where a browser sees none, or the reverse. Count only those that look alike.
    twins = [each for each in in_tree if _identity(each.attrib) == _identity(element.attrib)]
    alike = [form for form in forms if _identity(form.attributes) == _identity(element.attrib)]
    return dict(zip(twins, alike, strict=False)).get(element)


def _identity(attributes: Any) -> list[str | None]:
    """Return the attributes by which a form is recognised."""
    return [attributes.get(name) for name in ("id", "name", "action", "class")]


def encoded_request(url: str, method: str, fields: Fields, encoding: str) -> Link:
    """Return a request with the fields in its body, for POST, or else in its query."""
    # A browser sends a character that the charset lacks as its entity.
    data = urlencode(fields, encoding=encoding, errors="xmlcharrefreplace")
    if method == "POST":
        headers = (("Content-Type", "application/x-www-form-urlencoded"),)
        return Link(url, "POST", data.encode(), headers, is_form=True)
    if data:
        url += ("&" if "?" in url else "?") + data
    return Link(url, is_form=True)


def _charset(form: HtmlForm, encoding: str) -> str:
    """Return the first known charset in the form's ``accept-charset``, or else the page's."""
    from w3lib.encoding import resolve_encoding

    named = map(resolve_encoding, form.attributes.get("accept-charset", "").replace(",", " ").split())
    charset: str = next(filter(None, named), encoding)
    return "utf-8" if charset.startswith("utf-16") else charset
