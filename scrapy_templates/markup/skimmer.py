"""Quick looks through a whole page, which only the compiled engine offers. See rust/src/skim/."""

from collections.abc import Sequence
from typing import Protocol

from .document import Span

# Where a tag starts, and then a script's content, or None for the tag's attributes.
HolderPlace = tuple[int, Span | None]


class Skimmer(Protocol):
    """Names the few tags of one page that are worth reading. It may name too many, but never too few.

    Whatever uses it has a way of its own to find those tags, which is the reference.
    """

    def data_holders(self, words: Sequence[Sequence[str]]) -> list[HolderPlace] | None:
        """Return the places that may hold JSON with all the words of one alternative; None for XML."""

    def links_under(self, starts: Sequence[str], folder: str | None) -> list[int]:
        """Return where each link starts that is malformed, or whose path may have one of these starts.

        ``folder`` is the path that a link such as "a.html" is resolved in; None if the page has no web URL.
        """

    def links_near_next(self, reach: int) -> list[int]:
        """Return where the link before each "next" starts, and one within ``reach`` after it."""

    def controls(self, reach: int) -> list[tuple[int, list[str] | None]]:
        """Return where each link or button starts, and its label and then its captions.

        One that has "next" in its markup, or within ``reach`` before it, comes with None.
        """

    def text_between(self, start: int, end: int) -> str:
        """Return ``text_of`` the markup between two places."""
