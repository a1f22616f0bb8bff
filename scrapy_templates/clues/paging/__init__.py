"""Finds the next page of a list: with no hint, or by changing the page's own request."""

from .next import Next
from .unlinked import Cursor, Increment, Unlinked

__all__ = ["Cursor", "Increment", "Next", "Unlinked"]
