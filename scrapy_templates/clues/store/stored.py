"""What the store holds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..links import Link


class StoredClue(NamedTuple):
    """A link to follow later. ``merges`` has one state for each list record that waits for its page."""

    url: str
    theme: str
    source: str
    link: Link
    merges: Sequence[Any] = ()
