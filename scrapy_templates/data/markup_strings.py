"""The markup that a JSON response holds in its strings."""

import re

from ..markup import Page, name_of, scan
from ..markup.names import TEXT_ONLY
from .index import data_in
from .values import values_in

_TAG = re.compile(r"</?[a-zA-Z][^\s/<>]*(?:[\s/][^<>]*)?>")
# No template names this element, and its end tag closes whatever a string leaves open.
_WRAPPER = "json-string"
_END = f"</{_WRAPPER}>"


def markup_in_json(page: Page) -> str:
    """The strings that hold markup, decoded and in order, each inside an element of its own."""
    pieces = []
    for source in data_in(page, 0, len(page.text)):
        for value in values_in(source.value):
            if isinstance(value, str) and _TAG.search(value):
                pieces.append(f"<{_WRAPPER}>{_finished(value)}{_END}\n")
    return "".join(pieces)


def _finished(markup: str) -> str:
    """The markup with an unclosed script closed, and without a last tag or comment that is cut short."""
    unclosed = ""
    for _, token in scan(markup + _END):
        if token is None or token.start() >= len(markup):
            break
        if token.end() > len(markup):
            return markup[: token.start()]
        name = name_of(token)
        if name in TEXT_ONLY and not token["empty"]:
            unclosed = "" if token["closing"] else f"</{name}>"
    # In a script, "<!--" can hide the end tag.
    return f"{markup}-->{unclosed}" if unclosed == "</script>" else markup + unclosed
