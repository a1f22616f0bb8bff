"""Sherlock plugins: files that describe a search engine's request and its results page."""

from .sherlock import Sherlock

__all__ = ["Sherlock"]
