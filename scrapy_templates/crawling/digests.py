"""Short stand-ins for pages and records, of which a crawl remembers a few for every page."""

from collections import defaultdict
from hashlib import sha256


def digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:32]


class Digests:
    """A set of digests at 16 bytes each, where a set of strings takes about 130."""

    def __init__(self) -> None:
        self._shelves: defaultdict[str, bytearray] = defaultdict(bytearray)
        self._prefix, self._room = 1, 16 * 256

    def __contains__(self, key: str) -> bool:
        return bytes.fromhex(key) in self._shelves.get(key[: self._prefix], b"")

    def add(self, key: str) -> bool:
        """Return whether the key is new."""
        if key in self:
            return False
        self._shelves[key[: self._prefix]] += bytes.fromhex(key)
        self._room -= 1
        if not self._room:
            self._spread()
        return True

    def _spread(self) -> None:
        """Use 16 times the shelves, so that each stays short enough to search."""
        self._room = 15 * 256 * 16**self._prefix
        self._prefix += 1
        full, self._shelves = self._shelves, defaultdict(bytearray)
        while full:
            shelf = full.popitem()[1]
            for start in range(0, len(shelf), 16):
                packed = shelf[start : start + 16]
                self._shelves[packed.hex()[: self._prefix]] += packed
