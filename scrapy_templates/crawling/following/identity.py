"""Finds the values that say which thing a record is about: its name, its code and its link."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection

from scrapy_templates.extractor import Record

Words = tuple[str, ...]

_NAME_WORDS = {"name", "title", "headline", "id", "sku", "isbn", "asin", "ean", "gtin", "mpn"}
_LINK_WORDS = {"url", "link", "href", "permalink"}
# These add nothing to a field's meaning: "product_name" is the record's name, and "seller_name" is not.
_FILLER_WORDS = {"product", "item", "detail", "details", "page", "full"}
_LINK = re.compile(r"https?://|[/#?]|\.\.?/|\S+\.(?:html?|php|aspx?|jpe?g|png|webp)$")


def words(text: str) -> Words:
    """Split a text into words, ignoring letter case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return tuple(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters)))


def text_in(value: object) -> str:
    """Return a value as text, or "" if it is no text or whole number. A loader may leave it in a list."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    return str(value) if isinstance(value, str) or type(value) is int else ""


def subject_of(field: str) -> frozenset[str]:
    """Return what a field is about: "seller" for ``seller_url``, and nothing for the record's own ``url``."""
    return frozenset(_field_words(field) - _NAME_WORDS - _LINK_WORDS - _FILLER_WORDS)


def names_in(record: Record, subject: frozenset[str] = frozenset()) -> dict[str, str]:
    """Return the fields that name the record or, given a subject such as "seller", that subject."""
    names = {}
    for field, value in record.items():
        text = text_in(value)
        is_name = bool(subject or _field_words(field) & _NAME_WORDS)
        if text and is_name and subject_of(field) == subject and not _is_link(field, text):
            names[field] = text
    return names


def first_text_in(record: Record) -> dict[str, str]:
    """Return the first field that holds words, which is the likeliest name where no field is called one."""
    for field, value in record.items():
        text = text_in(value)
        if re.search(r"[^\W\d_]{2}", text) and not _is_link(field, text):
            return {field: text}
    return {}


def identity_of(record: Record, link_fields: Collection[str], unread: Collection[str]) -> Record:
    """Return the record's names and links, or all of it if it has neither.

    The ``unread`` fields have values that the page did not state, so they name nothing.
    """
    stated = {field: value for field, value in record.items() if field not in unread}
    identity: Record = dict(names_in(stated))
    for field, value in stated.items():
        if value and (field in link_fields or _field_words(field) & _LINK_WORDS):
            identity[field] = value
    return identity or record


def _is_link(field: str, text: str) -> bool:
    return bool(_field_words(field) & _LINK_WORDS or _LINK.match(text))


def _field_words(field: str) -> set[str]:
    return set(words(re.sub("(?<=[a-z])(?=[A-Z])", " ", str(field))))
