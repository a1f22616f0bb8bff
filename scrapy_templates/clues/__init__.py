"""Clues: where to go from a page."""

from .click import Click
from .clue import Clue
from .links import Found, Link, Stop
from .paging import Cursor, Increment, Next, Unlinked
from .simple import Info, Marker, Pattern, Relative, Single

__all__ = [
    "Click",
    "Clue",
    "Cursor",
    "Found",
    "Increment",
    "Info",
    "Link",
    "Marker",
    "Next",
    "Pattern",
    "Relative",
    "Single",
    "Stop",
    "Unlinked",
]
