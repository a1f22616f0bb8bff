"""Clues: where to go from a page."""

from .click import Click
from .clue import Clue
from .links import Found, Link
from .paging import Next
from .simple import Info, Marker, Pattern, Relative, Single

__all__ = ["Click", "Clue", "Found", "Info", "Link", "Marker", "Next", "Pattern", "Relative", "Single"]
