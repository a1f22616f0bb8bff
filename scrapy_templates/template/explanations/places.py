"""Words for a place in a page or a template, and for what stands there."""

from collections.abc import Sequence

from ...errors import inert, line_and_column
from ...markup import collapse

# On a longer line, as on a minified page, a line number alone does not lead to the place.
LONG_LINE = 160
_MOST_LISTED = 5


def shown(text: str) -> str:
    """One line of a page, short, and with nothing in it that a terminal would obey."""
    line = collapse(text[: 8 * LONG_LINE])
    line = line if len(line) <= LONG_LINE else f"{line[:LONG_LINE]}…"
    return "    " + inert(line, invisible_too=True)


def place(text: str, offset: int, with_column: bool = False) -> str:
    """Such as "line 3", or on a long line "line 1, column 5210"."""
    line, column = line_and_column(text, offset)
    if with_column or is_on_long_line(text, offset):
        return f"line {line}, column {column}"
    return f"line {line}"


def places(text: str, offsets: Sequence[int]) -> str:
    """The first few of some places, with columns if lines do not tell them apart."""
    listed = offsets[:_MOST_LISTED]
    if len(listed) == 1:
        return place(text, listed[0])
    lines = [line_and_column(text, offset)[0] for offset in listed]
    has_more = len(offsets) > len(listed)
    if len(set(lines)) < len(lines) or any(is_on_long_line(text, offset) for offset in listed):
        return "; ".join(place(text, offset, with_column=True) for offset in listed) + "; …" * has_more
    return "lines " + ", ".join(map(str, lines)) + ", …" * has_more


def is_on_long_line(text: str, offset: int) -> bool:
    start = text.rfind("\n", 0, offset) + 1
    return len(text) - start > LONG_LINE and "\n" not in text[start : start + LONG_LINE + 1]
