"""Clues: where to go from a page."""

from .clue import Clue
from .links import Found, Link
from .paging import Next
from .simple import Info, Marker, Pattern, Relative, Single

__all__ = ["Clue", "Found", "Info", "Link", "Marker", "Next", "Pattern", "Relative", "Single"]
