"""Sends a search by filling in the site's own form."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..clues import Link
from ..clues.form_markup import HtmlForm, forms_in
from ..clues.forms import Element, counterpart, submit
from ..errors import TemplatesError, did_you_mean
from ..markup import Page
from .controls import controls_of, filled, submit_button
from .front_end import Fields, FrontEnd, ReadFile
from .query import check_url

if TYPE_CHECKING:
    from scrapy.http import Response


class Form(FrontEnd):
    """A spider's ``SEARCH`` that loads the page at ``url``, fills in a form and submits it.

    ``form`` is the form's name, its id, a CSS or XPath selector, or its number from 0. By default it is the
    one that has most of the fields. The other keywords are those of ``Query``.
    """

    def __init__(self, url: str, form: str | int | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.url, self.form = url, form

    def prepare(self, read: ReadFile) -> str:
        """Check the arguments, and return the URL of the page with the form."""
        check_url(self.url)
        if not isinstance(self.form, str | int | None):
            raise TemplatesError(f"expected a form's name, id, selector or number, got {self.form!r}")
        return self.url

    def link(self, fields: Fields, page: Response | None) -> Link:
        """Return the request that the form on ``page`` makes with these fields filled in."""
        response: Any = page
        form = self._choose(response, {name for name, _ in fields})
        values = filled(form, fields)
        button = submit_button(form, fields)
        try:
            link = submit(form, Page(response), response.encoding, values, button, self.charset)
        except ValueError:
            link = None
        if link is None:
            action = form.attributes.get("action")
            raise TemplatesError(f"the form's action is no web address: {action!r}; use Query")
        return link

    def _choose(self, response: Any, names: set[str]) -> HtmlForm:
        """Return the form to fill in with the fields ``names``, or say which forms the page has."""
        forms = forms_in(response.text) if hasattr(response, "selector") else []
        if not forms:
            raise TemplatesError("the page has no form; if a script builds it, use Query")
        if self.form is None:
            names = names or {name for name in self.translate.values() if isinstance(name, str)}
            return max(forms, key=lambda form: len(names & controls_of(form).keys()))
        if named := self._named(forms, response):
            return named
        labels = [next(iter(_names(form)), str(number)) for number, form in enumerate(forms)]
        hint = did_you_mean(str(self.form), labels)
        raise TemplatesError(f'the page has no form "{self.form}"; it has: {", ".join(labels)}{hint}')

    def _named(self, forms: list[HtmlForm], response: Any) -> HtmlForm | None:
        """Return the form that the argument ``form`` means, if the page has it."""
        if not isinstance(self.form, str):
            return forms[self.form] if self.form is not None and 0 <= self.form < len(forms) else None
        for form in forms:
            if self.form in _names(form):
                return form
        for element in _selected(self.form, response):
            if selected := counterpart(element, forms):
                return selected
        return None


def _names(form: HtmlForm) -> list[str]:
    return [form.attributes[key] for key in ("name", "id") if form.attributes.get(key)]


def _selected(selector: str, response: Any) -> list[Element]:
    """Return the forms that a selector picks, or picks something inside of."""
    from cssselect import SelectorError

    select = response.xpath if selector.startswith(("/", "./", "(")) else response.css
    try:
        return [form.root for form in select(selector).xpath("ancestor-or-self::form")]
    except (SelectorError, ValueError):  # It was meant as a name.
        return []
