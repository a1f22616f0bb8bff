"""The clue store: links kept for a later crawl."""

from .location import open_store
from .store import ClueStore, StoreError
from .stored import Lease, Outcome, StoredClue, Taken, Ticket

__all__ = ["ClueStore", "Lease", "Outcome", "StoreError", "StoredClue", "Taken", "Ticket", "open_store"]
