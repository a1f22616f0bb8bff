"""The gaps that markup and JSON share."""

from dataclasses import dataclass

from ...filters import Chain


@dataclass(frozen=True, eq=False)
class Gap:
    """A place where any text may stand: a capture, ``${name}``, or with no ``chain`` a skip, ``...``.

    A ``greedy`` gap, written with a star, takes as much text as it can, and any other as little.
    """

    offset: int
    chain: Chain | None = None
    greedy: bool = False


# The literals and gaps of a text or of an attribute's value. Entities and escapes are decoded.
Parts = tuple[str | Gap, ...]
