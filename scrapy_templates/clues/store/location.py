"""Opens the store that a file name or URL stands for."""

from pathlib import Path

from .sqlite import SqliteStore
from .store import ClueStore, StoreError


def open_store(location: str, spider: str) -> ClueStore:
    """Open one spider's clues in a SQLite file or at a Redis URL. Raise ``StoreError`` if that fails."""
    scheme, is_url, rest = location.strip().partition("://")
    if not is_url:
        return SqliteStore(Path(location).expanduser(), spider)
    if scheme.lower() not in ("redis", "rediss"):
        raise StoreError(f'expected the name of a SQLite file or a redis:// URL, got a "{scheme}://" URL')
    try:
        from .redis import RedisStore
    except ImportError:
        raise StoreError('a Redis clue store needs: pip install "scrapy-templates[redis]"') from None
    return RedisStore(f"{scheme.lower()}://{rest}", spider)
