"""Whether a page is HTML or XML, and which of its elements therefore hold text in place of tags."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import Literal

from .names import HTML_ELEMENTS, SHOWN_TEXT, TEXT_ONLY

# What the server or the caller says that a page is; None if neither says.
ServedAs = Literal["html", "xml"] | None

_FLAGS = re.ASCII | re.IGNORECASE
_END_OF_NAME = r"(?![^\s/<>])"
_FEEDS = frozenset({"rss", "feed", "rdf:rdf", "urlset", "sitemapindex", "opml"})
_DECLARATION = re.compile(r"[\s\ufeff]*<\?xml\s")
_COMMENT_OR_ROOT = re.compile(
    r"<!--.*?(?:-->|\Z)|<!doctype\s+(html)\b|<([^\W\d][^\s/<>]*)", re.DOTALL | re.IGNORECASE
)
_END_TAGS = {name: re.compile(rf"</{name}{_END_OF_NAME}", _FLAGS) for name in TEXT_ONLY}
_SCRIPT_END_OR_COMMENT = re.compile(rf"<(?:(/)script{_END_OF_NAME}|!--)", _FLAGS)
_IN_SCRIPT = re.compile(rf"<!(?=--)|-->|</?script{_END_OF_NAME}", _FLAGS)
_SVG_TAG = re.compile(rf"<(/?)svg{_END_OF_NAME}(?![^<>]*/>)", _FLAGS)
_CDATA = re.compile(r"\s*<!\[CDATA\[")
# How far from the end of a page the end tag of its root is sought.
_TAIL = 512


class Dialect:
    """The rules by which one text is read. Nothing is worked out until a tag makes it matter.

    ``is_excerpt`` says that the text may be cut from a larger page of either kind.
    """

    def __init__(self, text: str, served_as: ServedAs = None, is_excerpt: bool = False) -> None:
        self._text, self._served_as, self._is_excerpt = text, served_as, is_excerpt
        # For each name, where the last search for its end tag started, and what that search found.
        self._end_tags: dict[str, tuple[int, int]] = {}

    @cached_property
    def is_xml(self) -> bool:
        """Whether the page keeps XML's rules. XHTML does only if it was served as XML, as in a browser."""
        if self._served_as == "xml" or self._root in _FEEDS:
            return True
        is_html_name = self._root in HTML_ELEMENTS
        if _DECLARATION.match(self._text):
            return self._root != "html" and not (is_html_name and self._served_as == "html")
        # A name with a hyphen is that of a custom element.
        if self._is_excerpt or is_html_name or "-" in self._root:
            return False
        return f"</{self._root}>" in self._text[-_TAIL:].lower()

    @cached_property
    def _root(self) -> str:
        """The name of the first element; "html" after HTML's doctype."""
        for found in _COMMENT_OR_ROOT.finditer(self._text):
            if name := found[1] or found[2]:
                return name.lower()
        return "html"

    def end_of_text(self, name: str, start: int) -> int:
        """Where tags count again, after an opening tag of a ``TEXT_ONLY`` name that ends at ``start``."""
        if self.is_xml:
            return start
        text = self._text
        if name == "script":
            found = _SCRIPT_END_OR_COMMENT.search(text, start)
            if found and found[1]:  # The end tag comes before any "<!--".
                return found.start()
            return self._end_of_escaped_script(start)
        end = self._next_end_tag(name, start)
        # A browser would take the rest of the page for the text of a title that is never closed.
        if end == len(text) and name in SHOWN_TEXT:
            return start
        if name == "title" and text.find("<", start, end) >= 0 and not self._is_page_title(start):
            return start
        return end

    def _next_end_tag(self, name: str, start: int) -> int:
        """Where the next end tag of this name starts, or the end of the text if there is none."""
        since, end = self._end_tags.get(name, (0, -1))
        if not since <= start <= end:
            # A style sheet is long and has no "<", so str.find crosses it much sooner than a pattern.
            found = _END_TAGS[name].search(self._text, max(start, self._text.find("<", start)))
            end = found.start() if found else len(self._text)
            self._end_tags[name] = (start, end)
        return end

    def _end_of_escaped_script(self, start: int) -> int:
        """Where a script that holds "<!--" ends.

        Between "<!--" and "-->" a script may write a whole other script, whose end tag does not count.
        """
        in_comment = in_inner_script = False
        for found in _IN_SCRIPT.finditer(self._text, start):
            mark = found[0].lower()
            if mark == "<!":
                in_comment = True
            elif mark == "-->":
                in_comment = in_inner_script = False
            elif mark == "<script":
                in_inner_script = in_comment
            elif in_inner_script:
                in_inner_script = False
            else:
                return found.start()
        return len(self._text)

    def _is_page_title(self, start: int) -> bool:
        """Tells HTML's title from that of an SVG picture, or of a feed's item, which may hold markup."""
        if _CDATA.match(self._text, start) or (self._is_excerpt and self._root not in ("html", "head")):
            return False
        svg_tags_before = bisect_right(self._svg_tags, start, key=re.Match.start)
        if svg_tags_before == 0:
            return True
        last_svg_tag = self._svg_tags[svg_tags_before - 1]
        return last_svg_tag[0].startswith("</")

    @cached_property
    def _svg_tags(self) -> list[re.Match[str]]:
        return list(_SVG_TAG.finditer(self._text))
