"""The markup that a JSON response holds in its strings."""

import re
from collections import Counter

from ..markup import Page, name_of, scan
from ..markup.halves import whole_characters
from ..markup.names import BLOCK, VOID
from .index import data_in
from .values import values_in

_TAG = re.compile(r"</?[a-zA-Z][^\s/<>]*(?:[\s/][^<>]*)?>")
# No template names this element. It keeps the text of one string apart from the next.
_WRAPPER = "json-string"
_END = f"</{_WRAPPER}>"


def markup_in_json(page: Page) -> str:
    """The strings that hold markup, decoded and in order, each inside an element of its own."""
    pieces = []
    for source in data_in(page, 0, len(page.text)):
        for value in values_in(source.value):
            if isinstance(value, str) and _TAG.search(value):
                pieces.append(f"<{_WRAPPER}>{_finished(value)}{_END}\n")
    return whole_characters("".join(pieces))


def _finished(markup: str) -> str:
    """The markup with its open elements closed, and without a last tag or comment that is cut short."""
    elements = _OpenElements()
    for _, token in scan(markup + _END):
        if token is None or token.start() >= len(markup):
            break
        if token.end() > len(markup):
            return markup[: token.start()] + elements.end_tags()
        name = name_of(token)
        if name in BLOCK:
            elements.close("p")
        if token["closing"]:
            elements.close(name)
        elif name and name not in VOID and not token["empty"]:
            elements.open(name)
    return markup + elements.end_tags()


class _OpenElements:
    """The elements that have had no end tag yet, nor has one around them."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._counts: Counter[str] = Counter()

    def open(self, name: str) -> None:
        self._names.append(name)
        self._counts[name] += 1

    def close(self, name: str) -> None:
        while self._counts[name]:
            innermost = self._names.pop()
            self._counts[innermost] -= 1
            if innermost == name:
                return

    def end_tags(self) -> str:
        # In a script, "<!--" can hide the end tag.
        return "".join("--></script>" if name == "script" else f"</{name}>" for name in reversed(self._names))
