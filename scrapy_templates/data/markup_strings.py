"""The markup that a JSON response holds in its strings."""

import re

from ..markup import Page
from .index import data_in
from .values import values_in

_TAG = re.compile(r"</?[a-zA-Z][^\s/<>]*(?:[\s/][^<>]*)?>")


def markup_in_json(page: Page) -> str:
    """The strings that hold markup, decoded and in order, each inside an element of its own."""
    pieces = []
    for source in data_in(page, 0, len(page.text)):
        for value in values_in(source.value):
            if isinstance(value, str) and _TAG.search(value):
                pieces.append(f"<json-string>{value}</json-string>\n")
    return "".join(pieces)
