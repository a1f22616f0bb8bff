"""What the report's and the picker's copies of a page share: the page is written anew, token by token.

None of the page's markup is passed on. Tags are rebuilt from their names and attributes, text is escaped,
and comments are left out. So a browser cannot find a tag in a copy where we saw none.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from html import escape

from ..markup import Token, attributes, decode_attribute, decode_entities, scan
from ..markup.dialect import Dialect
from ..markup.syntax import resume_after


class RebuiltPage(ABC):
    """``str()`` of it is the copy's markup. A subclass says what each tag becomes."""

    def __init__(self, markup: str, dialect: Dialect | None = None) -> None:
        self._markup = markup
        self._dialect = dialect

    def __str__(self) -> str:
        parts: list[str] = []
        for text, token in scan(self._markup, dialect=self._dialect):
            end = token.start() if token else len(self._markup)
            parts += self._text(end - len(text), end)
            if token and token["name"]:
                parts += self._tag(token)
            elif token and token["cdata"]:
                parts += self._text(*token.span("cdata"), is_cdata=True)
        return "".join(parts)

    @abstractmethod
    def _tag(self, tag: Token) -> Iterator[str]:
        """Yield a harmless form of an opening or closing tag."""

    def _text(self, start: int, end: int, is_cdata: bool = False) -> Iterator[str]:
        """Yield the markup for the text between two offsets."""
        yield escape(self._decoded(start, end, is_cdata))

    def _decoded(self, start: int, end: int, is_cdata: bool) -> str:
        text = self._markup[start:end]
        return text if is_cdata else decode_entities(text)

    def _text_inside(self, tag: Token) -> str:
        """What an element that holds only text, such as a ``<style>``, has in it."""
        return self._markup[tag.end() : resume_after(tag, len(self._markup), self._dialect)]


def inert_name(name: str) -> str:
    """The name of a custom element to stand for another. With no script to define it, it does nothing."""
    return "x-" + re.sub("[^a-z0-9]", "-", name)


def decoded_attributes(tag: Token) -> dict[str, str]:
    return {name: decode_attribute(value) for name, value in attributes(tag).items()}


def opening_tag(name: str, values: Mapping[str, str], flags: Iterable[str] = ()) -> str:
    """Write a tag. Its name, and those of its attributes and flags, must be known to be harmless."""
    pairs = [f'{key}="{escape(value)}"' for key, value in values.items()]
    return f"<{' '.join([name, *pairs, *flags])}>"
