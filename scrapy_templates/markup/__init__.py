"""Finds tags, element ends and text in a page, reading no more of it than it must."""

from .document import Document, Span
from .ends import Elements
from .finder import TagFinder, tags_named
from .fragment import Fragment, Verbatim
from .page import Page, PageLike
from .stretches import Stretches
from .syntax import Token, attributes, name_of, scan
from .text import collapse, decode_attribute, decode_entities, text_of, written_text

__all__ = [
    "Document",
    "Elements",
    "Fragment",
    "Page",
    "PageLike",
    "Span",
    "Stretches",
    "TagFinder",
    "Token",
    "Verbatim",
    "attributes",
    "collapse",
    "decode_attribute",
    "decode_entities",
    "name_of",
    "scan",
    "tags_named",
    "text_of",
    "written_text",
]
