"""Finds tags, element ends and text in a page, reading no more of it than it must.

``Page`` is the way in. Its ``Document`` says which "<" start real tags, and its ``Elements`` where elements
end. ``TagFinder`` seeks one kind of tag, and ``text_of`` gives the text of some markup.

A place is an index into the page's text, and a ``Span`` is two places. Spans, and the results of ``scan``
and ``TagFinder.find``, are plain tuples because one is made for nearly every tag that is looked at.
"""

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
