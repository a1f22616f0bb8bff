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
    """The element whose opening tag is a region's start marker."""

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
    named_by_marker = _END_TAG.match(end_marker)
    tag = TOKEN.match(page.text, start, limit)
    if not (named_by_marker and tag) or tag["closing"]:
        return None
    name = name_of(tag)
    if name != named_by_marker[1].lower():
        return None
    end_tag = page.elements.end(name, tag, limit)
    if end_tag is None:
        return PairedElement(name, None, has_end_tag=False)
    inner_end, outer_end = end_tag
    return PairedElement(name, inner_end, has_end_tag=inner_end < outer_end)
