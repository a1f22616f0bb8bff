"""Brings the digits, marks and spaces of every script to one spelling."""

import re

MINUS = "\N{MINUS SIGN}"
# Marks of writing direction, zero-width characters and the soft hyphen.
_INVISIBLE = (
    "\u00ad\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
)
_FULL_WIDTH_OFFSET = 0xFEE0
_PLAIN_FORMS = str.maketrans(
    {
        **{chr(code + _FULL_WIDTH_OFFSET): chr(code) for code in range(ord("!"), ord("~") + 1)},
        **dict.fromkeys(_INVISIBLE, ""),
        **dict.fromkeys("\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{FIGURE DASH}\N{EN DASH}", "-"),
        **dict.fromkeys("\N{RIGHT SINGLE QUOTATION MARK}\N{MODIFIER LETTER APOSTROPHE}\N{ACUTE ACCENT}", "'"),
        "\N{ARABIC DECIMAL SEPARATOR}": ".",
        "\N{ARABIC THOUSANDS SEPARATOR}": "'",
        "\N{ARABIC COMMA}": ",",
        "\N{ARABIC PERCENT SIGN}": "%",
        "\N{WAVE DASH}": "~",
    }
)
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_SPACES = re.compile(r"\s+")


def plain_characters(text: str) -> str:
    """The text with ASCII digits and marks, and with one space for each run of white space."""
    if not text.isascii():
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text.translate(_PLAIN_FORMS))
    return _SPACES.sub(" ", text)
