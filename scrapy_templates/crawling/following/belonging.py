"""Decides whether the page that a detail link led to is about the list record that waits for it.

A shop redirects a product that is gone to a category, and one that has moved to its new URL. Both pages
give records, but only the second may be merged.
"""

from __future__ import annotations

import re
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from scrapy.http import Response, TextResponse

from scrapy_templates.crawling.following.addresses import Address
from scrapy_templates.crawling.following.identity import (
    Words,
    first_text_in,
    names_in,
    subject_of,
    text_in,
    words,
)
from scrapy_templates.crawling.meta import Merge
from scrapy_templates.extractor import Record

_TITLE_SEPARATOR = re.compile(r"\s[-\u2013\u2014:·»]+\s|\|")
_ELLIPSES = ("...", "…")
_SHORTEST_NAME = 2


class Belongs(Enum):
    YES = auto()
    PROBABLY = auto()
    NO = auto()


class DetailPage:
    """A response to a detail link, with the records that its theme found. Only the first can be merged."""

    def __init__(self, response: Response, records: list[Record]) -> None:
        assert response.request is not None
        self._response, self._records = response, records
        self.asked_url: str = (response.meta.get("redirect_urls") or [response.request.url])[0]
        self.is_redirected = self.asked_url != response.url

    def belongs_to(self, merge: Merge) -> Belongs:
        if _leads_back(self._response.url, merge["source"]):
            # Among a product's variants, one rightly links to the page that it is on.
            names, _ = self._names(merge)
            is_own_page = self._is_headed(names) and not self._contradicts(names)
            return Belongs.YES if is_own_page else Belongs.NO
        return self._judge_redirect(merge) if self.is_redirected else Belongs.YES

    def _judge_redirect(self, merge: Merge) -> Belongs:
        """Weigh the signs, from the surest to the weakest."""
        asked, reached = Address.of(self.asked_url), Address.of(self._response.url)
        if reached.is_respelling_of(asked):
            return Belongs.YES
        names, are_sure = self._names(merge)
        if self._first_record_has(names):
            return Belongs.YES
        if reached.is_fallback_for(asked):
            return Belongs.NO
        if reached.keeps_id_of(asked):
            return Belongs.YES
        if self._contradicts(names):
            return Belongs.NO
        if self._is_headed(names):
            return Belongs.YES
        if reached.is_above(asked):
            return Belongs.NO
        if any(words(name) == reached.slug for name in names.values()):
            return Belongs.YES
        # "Blue Pen" may have become "Acme Blue Pen", or have given way to "Blue Pen Refill".
        for name in names.values():
            if any(_holds(text, words(name)) for text in [reached.slug, *self._first_texts]):
                return Belongs.PROBABLY
        if any(_holds(reached.slug, id_) for id_ in asked.ids()):
            return Belongs.PROBABLY
        page_gives_a_name = bool(self._headings or names_in(self._records[0]))
        if names and are_sure and page_gives_a_name:
            return Belongs.NO
        is_about_one_thing = len(self._records) == 1 or not self._headings.isdisjoint(self._first_texts)
        return Belongs.PROBABLY if is_about_one_thing else Belongs.NO

    def _names(self, merge: Merge) -> tuple[dict[str, str], bool]:
        """Return what the record calls the thing that it links to, and whether that is certain.

        The page behind ``seller_url`` bears the name in ``seller``, and not the record's own.
        """
        unread = merge.get("unread", ())
        values = {name: value for name, value in merge["values"].items() if name not in unread}
        field = self._link_field(merge["source"], values)
        subject = subject_of(field or "")
        names = names_in(values, subject) if subject else {}
        is_first_link = len(merge["planned"]) <= 1
        are_sure = bool(names) or (is_first_link and not subject)
        names = names or names_in(values) or first_text_in(values)
        return {key: name for key, name in names.items() if len(name) >= _SHORTEST_NAME}, are_sure

    def _link_field(self, source: str, values: Record) -> str | None:
        asked = unquote(self.asked_url)
        for field, value in values.items():
            with suppress(ValueError):  # Any text is tried as a link.
                link = text_in(value)
                if link and unquote(urldefrag(urljoin(source, link)).url) == asked:
                    return field
        return None

    @cached_property
    def _first_texts(self) -> list[Words]:
        return [words(text_in(value)) for value in self._records[0].values()]

    def _first_record_has(self, names: dict[str, str]) -> bool:
        first = self._records[0]
        for field, name in names.items():
            if first.get(field) is not None:
                texts = [words(text_in(first[field]))]
            else:  # A number may equal any other field's by chance.
                texts = [] if name.isdigit() else self._first_texts
            if any(_is_name(text, name) for text in texts):
                return True
        return False

    def _contradicts(self, names: dict[str, str]) -> bool:
        """Whether a field that both themes have gives the thing a quite different name."""
        for field, name in names.items():
            ours, theirs = words(name), words(text_in(self._records[0].get(field)))
            if theirs and not (_is_name(theirs, name) or _holds(theirs, ours) or _holds(ours, theirs)):
                return True
        return False

    def _is_headed(self, names: dict[str, str]) -> bool:
        return any(_is_name(heading, name) for heading in self._headings for name in names.values())

    @cached_property
    def _headings(self) -> set[Words]:
        """What the page says that it is about: its only ``<h1>``, and the parts of its title."""
        response = self._response
        if not isinstance(response, TextResponse) or response.selector.type != "html":
            return set()
        h1s = response.xpath("//h1").xpath("string()").getall()
        title = response.xpath("string(//title)").get("")
        texts = [title, *_TITLE_SEPARATOR.split(title), *(h1s if len(h1s) == 1 else [])]
        return {words(text) for text in texts} - {()}


def is_placeholder(link: str, written: object, response: Response) -> bool:
    """Whether a detail page's link leads to that page itself, and to no named part of it such as #specs."""
    if link != urldefrag(response.url).url:
        return False
    part = unquote(text_in(written).partition("#")[2])
    if not part or not isinstance(response, TextResponse) or response.selector.type != "html":
        return True
    return not response.xpath("//*[@id=$part] | //a[@name=$part]", part=part)


def _leads_back(url: str, source: str) -> bool:
    """Whether a URL is that of the list itself, of the list's first page, or of the site's home page."""
    page, list_page = urlsplit(url), urlsplit(source)
    if page.netloc != list_page.netloc:
        return False
    path = page.path.rstrip("/")
    if not page.query:
        return path in ("", list_page.path.rstrip("/"))
    return path == list_page.path.rstrip("/") and page.query == list_page.query


def _is_name(text: Words, name: str) -> bool:
    """Lists cut long names short, so "A Light in the ..." is the name of "A Light in the Attic"."""
    wanted = words(name)
    if wanted and name.endswith(_ELLIPSES):
        return " ".join(text).startswith(" ".join(wanted))
    return bool(wanted) and text == wanted


def _holds(text: Words, part: Words) -> bool:
    return bool(part) and f" {' '.join(part)} " in f" {' '.join(text)} "
