"""A page's scripts: which kind each is, and the data of those that hold JSON."""

import re
from collections.abc import Iterator
from functools import partial

from ..markup import Document, Span, Token, attributes, decode_attribute
from ..markup.finder import opening_tags_named
from .code import data_in_code
from .flight import PUSH, Flight
from .keys import KeyTest
from .literals import WRAPPING, LiteralReader, after
from .nuxt import read_nuxt
from .sources import Broken, Holder, Source, attempt
from .values import read_json

_SCRIPT = opening_tags_named("script")
_TYPE_OF_CODE = re.compile(r"^$|script|module|babel")
_MEANT_AS_JSON = re.compile(r'[\s\[]*\{\s*"')
_QUOTES_AS_ENTITIES = re.compile(r"[\s\[]*\{\s*&(?:quot|#34);")


def scripts_in(document: Document, start: int = 0) -> Iterator[tuple[Token, Span]]:
    """Each script's opening tag, and the span of its content."""
    if document.dialect.is_xml:
        while tag := document.find(_SCRIPT, start, document.size):
            start = tag.end() if tag["empty"] else _end_of_script_in_xml(document, tag.end())
            yield tag, (tag.end(), start)
        return
    for tag_start, content in document.hiders(start):
        if tag := _SCRIPT.match(document.text, tag_start):
            yield tag, content


def is_flight(text: str, content: Span) -> bool:
    """Whether a script carries flight data."""
    return PUSH.match(text, *content) is not None


def script_holder(tag: Token, content: Span) -> Holder:
    """The holder of a script that carries no flight data."""
    return Holder(content, KeyTest(tag.string, *content).can_hold, partial(_decode, tag, content))


def flight_holder(first_tag: Token, contents: list[Span]) -> Holder:
    """One holder for all the scripts that carry flight data."""
    flight = Flight(first_tag.string, contents, first_tag.start())
    return Holder(flight.span, flight.can_hold, flight.decode)


def _end_of_script_in_xml(document: Document, start: int) -> int:
    end = document.text.find("</script", start)
    return document.size if end < 0 else end


def _decode(tag: Token, span: Span) -> Iterator[Source | Broken]:
    text, named = tag.string, attributes(tag)
    media_type = decode_attribute(named.get("type", "")).strip().lower()
    if named.get("id") == "__NUXT_DATA__" or "data-nuxt-data" in named:
        yield attempt("nuxt", span, tag.start(), read_nuxt, text[span[0] : span[1]])
    elif "json" in media_type:
        yield from _json_script(text, span, tag.start())
    elif _TYPE_OF_CODE.search(media_type):
        yield from data_in_code(text, span, tag.start())
    elif _MEANT_AS_JSON.match(text, *span):
        yield from _json_script(text, span, tag.start())


def _json_script(text: str, span: Span, tag_start: int) -> Iterator[Source | Broken]:
    """The value of a JSON script. A sloppy one may have several, one after another."""
    offset, end = span
    content = text[offset:end]
    if _QUOTES_AS_ENTITIES.match(content):
        yield attempt("script", span, tag_start, read_json, decode_attribute(content))
        return
    whole = attempt("script", span, tag_start, read_json, content)
    if isinstance(whole, Source):
        yield whole
        return
    reader = LiteralReader(content)
    place = after(WRAPPING, content, 0)
    while place < len(content):
        try:
            if content[place] not in "{[":
                raise ValueError(f"{content[place : place + 30].strip()!r} is not JSON")
            value, value_end = reader.read(place)
        except ValueError as error:
            yield Broken("script", (offset + place, end), tag_start, str(error))
            return
        yield Source("script", (offset + place, offset + value_end), tag_start, value)
        place = after(WRAPPING, content, value_end)
        if content.startswith(",", place):
            place = after(WRAPPING, content, place + 1)
