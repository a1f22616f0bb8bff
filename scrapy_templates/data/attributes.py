"""Attributes whose value is a JSON object or array."""

import re
from collections.abc import Iterator
from functools import partial

from ..markup import Document, Span, decode_attribute
from ..markup.syntax import CAPTURED_VALUE, FLAGS, TOKEN, Token
from .keys import KeyTest
from .literals import read_lenient
from .sources import Broken, Holder, Source, attempt

_BRACKET = r"(?:[{\[]|&(?:#0*(?:123|91)|#[xX]0*[57][bB]|lbrace|lcub|lbrack|lsqb);)"
_OPENS_DATA = re.compile(rf"\s*{_BRACKET}", FLAGS)
_LIKELY_VALUE = re.compile(rf"""=\s*(?:["']\s*)?{_BRACKET}""", FLAGS)
_VALUE = re.compile(CAPTURED_VALUE, FLAGS)
# Brackets also open placeholders and code, such as "{{ name }}". Those are not broken data.
_MEANT_AS_JSON = re.compile(r'[\[\s]*\{\s*"')


def attribute_holders(document: Document, start: int, end: int) -> Iterator[Holder]:
    """The attributes that start like data, between two places outside any tag."""
    text = document.text
    while likely := _LIKELY_VALUE.search(text, start, end):
        tag_start = document.start_of_tag_around(likely.start(), start)
        tag = TOKEN.match(text, tag_start) if tag_start >= start else None
        if tag is None or tag.end() < likely.end():
            start = text.find("<", likely.end(), end)
            if start < 0:
                return
        elif hidden := document.hiding(tag_start):
            start = max(hidden[1], likely.end())
        else:
            start = tag.end()
            if tag["name"] and not tag["closing"]:
                yield from holders_in_tag(tag)


def holders_in_tag(tag: Token) -> Iterator[Holder]:
    """The attributes of one opening tag that start like data."""
    text = tag.string
    for value in _VALUE.finditer(text, tag.end("name"), tag.end()):
        span = value.span(value.lastindex or 0)
        if _OPENS_DATA.match(text, *span):
            yield Holder(span, KeyTest(text, *span).can_hold, partial(_decode, text, span, tag.start()))


def _decode(text: str, span: Span, tag_start: int) -> Iterator[Source | Broken]:
    # Most entities here are quotes, and replacing those first is much faster.
    value = decode_attribute(text[span[0] : span[1]].replace("&quot;", '"'))
    found = attempt("attribute", span, tag_start, read_lenient, value)
    if isinstance(found, Source) or _MEANT_AS_JSON.match(value):
        yield found
