"""Finds the next page with no hint."""

from .next import Next

__all__ = ["Next"]
