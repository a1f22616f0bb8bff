"""The tables of a SQLite clue store. Any change here needs a new ``FORMAT``."""

from .rows import FORMAT

APPLICATION_ID = int.from_bytes(b"CLUE", "big")

SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
    # Of a clue's list records, the first `merged` have come out.
    """CREATE TABLE clues (
        id INTEGER PRIMARY KEY, spider TEXT NOT NULL, theme TEXT NOT NULL, key TEXT NOT NULL,
        clue TEXT NOT NULL, status TEXT NOT NULL DEFAULT 'start', worker TEXT,
        merges INTEGER NOT NULL DEFAULT 0, merged INTEGER NOT NULL DEFAULT 0,
        UNIQUE (spider, theme, key))""",
    "CREATE INDEX clues_by_status ON clues (spider, theme, status, worker)",
    """CREATE TABLE merges (
        clue INTEGER NOT NULL, position INTEGER NOT NULL, identity TEXT NOT NULL, state TEXT NOT NULL,
        UNIQUE (clue, identity))""",
    """CREATE TABLE leases (
        spider TEXT NOT NULL, theme TEXT NOT NULL, worker TEXT NOT NULL, ends REAL NOT NULL,
        PRIMARY KEY (spider, theme, worker))""",
)
