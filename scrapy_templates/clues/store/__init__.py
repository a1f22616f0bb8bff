"""The clue store: links kept for a later crawl."""

from .stored import StoredClue

__all__ = ["StoredClue"]
