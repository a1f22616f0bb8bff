"""What the markup says about a region whose markers are an element's two tags, such as <li> and </li>.

A second start before the end marker usually means that the region lacks its end. In a list within a list,
or a table within a table, it does not.
"""

import re
from typing import NamedTuple

from ..markup import Page, name_of
from ..markup.syntax import TOKEN

_END_TAG = re.compile(r"<\\?/([a-z][a-z0-9-]*)", re.IGNORECASE)
# These end at their next sibling, so one that is still open at the next start really holds that start.
_ENDED_BY_A_SIBLING = ("li", "dt", "dd", "tr", "td", "th")


class PairedElement(NamedTuple):
    name: str
    # Where its inside ends; None if nothing ends it.
    end: int | None
    has_end_tag: bool

    def surely_holds(self, place: int) -> bool:
        """Whether it holds a place for certain. A <div> may just have taken its parent's end tag."""
        is_sure = self.name in _ENDED_BY_A_SIBLING or (self.name == "table" and self.has_end_tag)
        return is_sure and self.end is not None and place < self.end


def paired_element(page: Page, start: int, end_marker: str, limit: int) -> PairedElement | None:
    """The element that opens at ``start``, if ``end_marker``, a pattern or literal text, is its end tag."""
    end_tag, tag = _END_TAG.match(end_marker), TOKEN.match(page.text, start, limit)
    if not (end_tag and tag and tag["name"]) or tag["closing"] or name_of(tag) != end_tag[1].lower():
        return None
    end = page.elements.end(name_of(tag), tag, limit)
    if end is None:
        return PairedElement(name_of(tag), None, has_end_tag=False)
    return PairedElement(name_of(tag), end[0], has_end_tag=end[0] < end[1])
