"""Halves of characters: the lone surrogates that JSON spells when a site cuts a text inside an emoji.

No encoding can hold one, so a feed would lose the whole record, and lxml the whole page.
"""

import re

HALF_OF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")


def whole_characters(text: str) -> str:
    """The text with the replacement character, U+FFFD, in the place of each half."""
    return text if text.isascii() else HALF_OF_A_CHARACTER.sub("\ufffd", text)
