"""Causes that lie in the page, not in the template: a redirect, or markup that is switched off."""

import re
from collections.abc import Iterator
from itertools import islice

from ...errors import inert
from ...markup import Page, PageLike, Span, name_of, scan
from ...markup.syntax import resume_after
from ..compiled import CompiledTemplate
from .places import place

_PASSWORD_FIELD = re.compile(r"""<input\s[^<>]{0,500}?type\s*=\s*["']?password""", re.IGNORECASE)
_TAG = re.compile(r"<[a-zA-Z]")
_MOST_SEARCHED = 500


def redirect(response: PageLike, page: Page) -> Iterator[str]:
    """Names the redirect, if the page is a Scrapy response that came by one."""
    # A response that has no request raises AttributeError for its meta.
    earlier = getattr(response, "meta", {}).get("redirect_urls")
    if earlier and earlier[0] != response.url:
        login = ", which asks for a password" if _PASSWORD_FIELD.search(page.text) else ""
        yield inert(f"The request for {earlier[0]} was redirected to {response.url}{login}.")


def hidden_match(template: CompiledTemplate, page: Page) -> Iterator[str]:
    """Names the first comment or script in which the template finds a field that the page itself lacks."""
    found = _fields_found(template, page)
    with_tags = (each for each in _switched_off(page) if _TAG.search(page.text, *each[1]))
    for what, (start, end) in islice(with_tags, _MOST_SEARCHED):
        if _fields_found(template, Page(page.text[start:end])) - found:
            where = place(page.text, start)
            yield f"There is a match inside the {what} at page {where}, where tags do not count."
            return


def _fields_found(template: CompiledTemplate, page: Page) -> set[str]:
    """The fields that the first match captures."""
    match = next(template.find(page), None)
    return match.captured_fields if match else set()


def _switched_off(page: Page) -> Iterator[tuple[str, Span]]:
    """The insides of comments, CDATA and elements that hold only text."""
    dialect = page.document.dialect
    for _, token in scan(page.text, dialect=dialect):
        if token is None:
            return
        if token[0].startswith("<!--"):
            yield "comment", (token.start() + len("<!--"), token.end())
        elif token["cdata"]:
            yield "CDATA section", token.span("cdata")
        elif (end := resume_after(token, len(page.text), dialect)) > token.end():
            yield f"<{name_of(token)}>", (token.end(), end)
