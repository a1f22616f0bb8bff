"""The clues that are told where to look."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import urlsplit

from ..errors import TemplatesError
from ..markup import Page, PageLike, collapse
from .anchors import Anchor, anchors, says_disabled
from .clue import Clue
from .links import PLAIN_ORIGIN, Found
from .selecting import Node, check_selector, is_xpath, select


class Marker(Clue):
    """Links whose text, image ``alt``, ``title`` or ``aria-label`` contains, or equals, a text."""

    def __init__(self, text: str, exact: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.text, self.exact = text, exact

    def _arguments(self) -> list[Any]:
        return [self.text]

    def _check(self) -> None:
        if not isinstance(self.text, str) or not self.text.strip():
            raise TemplatesError(f"expected the text of a link, got {self.text!r}")

    def _find(self, page: Page, response: PageLike) -> Found:
        found, wanted = Found(), collapse(self.text).casefold()
        for anchor in anchors(self._in_scope(page, response), "a", "area"):
            labels = [label.casefold() for label in (anchor.text, *anchor.captions)]
            if wanted in labels if self.exact else any(wanted in label for label in labels):
                _add(found, anchor, anchor.href and found.resolve(anchor.href, page))
        return found


class Pattern(Clue):
    """Links whose absolute URL starts with a prefix, or in which a compiled regular expression is found."""

    pages = False

    def __init__(self, *prefixes: str | re.Pattern[str], **options: Any) -> None:
        super().__init__(**options)
        self.prefixes = prefixes

    def _arguments(self) -> list[Any]:
        return list(self.prefixes)

    def _check(self) -> None:
        for prefix in self.prefixes or [None]:
            if not isinstance(getattr(prefix, "pattern", prefix), str):
                raise TemplatesError(
                    f"expected the start of a URL or a compiled regular expression, got {prefix!r}"
                )
            try:
                Page("", "http://site.example/").absolute(prefix if isinstance(prefix, str) else "")
            except ValueError as error:
                raise TemplatesError(f'"{prefix}" is not the start of a URL: {error}') from None

    def _find(self, page: Page, response: PageLike) -> Found:
        starts = tuple(_resolved(prefix, page) for prefix in self.prefixes if isinstance(prefix, str))
        patterns = [prefix for prefix in self.prefixes if not isinstance(prefix, str)]
        found, elsewhere = Found(), "" if patterns else _plain_link_outside(starts)
        for anchor in anchors(self._in_scope(page, response), "a", "area", unless=elsewhere):
            url = anchor.href and found.resolve(anchor.href, page)
            if url and (url.startswith(starts) or any(pattern.search(url) for pattern in patterns)):
                _add(found, anchor, url)
        return found


def _plain_link_outside(starts: Iterable[str]) -> str:
    """A pattern for a well-formed link whose path plainly begins otherwise."""
    paths = "|".join(re.escape(urlsplit(start).path) for start in starts)
    href = rf'href="(?:{PLAIN_ORIGIN})?(?!{paths})(?:/[\w%-][\w%.-]*)+/?(?:[?#][^"<]*)?"'
    other = ' (?!href=)[a-z-]+="[^"<]*"'
    return f"a(?:{other})* {href}(?:{other})*>"


def _resolved(prefix: str, page: Page) -> str:
    url = page.absolute(prefix)
    return f"{url}?" if prefix.endswith("?") and not url.endswith("?") else url


def _add(found: Found, anchor: Anchor, url: str | None) -> None:
    if anchor.is_disabled:
        found.disabled = True
    else:
        found.add(url)


class Selecting(Clue):
    def __init__(self, selector: str, **options: Any) -> None:
        super().__init__(**options)
        self.selector = selector

    def _arguments(self) -> list[Any]:
        return [self.selector]

    def _check(self) -> None:
        check_selector(self.selector)

    def _nodes(self, page: Page, response: PageLike) -> list[Node]:
        # Inside a scope, "//a" means the links of that scope.
        is_loose = self.within is not None and is_xpath(self.selector)
        selector = re.sub(r"^([\s(]*)//", r"\1.//", self.selector) if is_loose else self.selector
        return [node for root in self._roots(page, response) for node in select(root, selector)]


class Single(Selecting):
    """The link at one fixed place."""

    def _find(self, page: Page, response: PageLike) -> Found:
        return _first_link(self._nodes(page, response), page)


class Relative(Selecting):
    """The link in the first sibling after the node that shows the current page."""

    def __init__(self, current: str, **options: Any) -> None:
        super().__init__(current, **options)

    def _find(self, page: Page, response: PageLike) -> Found:
        # A sibling that is only a separator, such as a bar, is passed over.
        sibling = r"following-sibling::*[descendant-or-self::*[@href] or re:test(., '\w')][1]"
        nodes = [node for node in self._nodes(page, response) if not isinstance(node.root, str)]
        return _first_link([each for node in nodes for each in node.xpath(sibling)], page)


def _first_link(nodes: Iterable[Node], page: Page) -> Found:
    found = Found()
    for node in nodes:
        if isinstance(node.root, str):
            found.add(found.resolve(node.root, page))
        elif links := node.xpath("descendant-or-self::*[@href][not(self::use)]") or node.xpath(
            "ancestor::a[@href]"
        ):
            found.disabled = any(says_disabled(dict(each.attrib)) for each in links[0].xpath(".|.."))
            found.add(None if found.disabled else found.resolve(links[0].attrib["href"], page))
        if found.links or found.disabled:
            break
    return found


class Info(Clue):
    """The URLs in a field of each record. With ``merge``, the target's first record completes that record."""

    pages = False

    def __init__(self, field: str, merge: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.field, self.merge = field, merge

    def _arguments(self) -> list[Any]:
        return [self.field]

    def _check(self) -> None:
        if not isinstance(self.field, str) or not self.field:
            raise TemplatesError(f"expected the name of a field, got {self.field!r}")

    def links(self, response: PageLike, records: Iterable[Mapping[str, Any]] = ()) -> list[str]:
        each = self.find_in(records, response)
        return list(dict.fromkeys(link.url for found in each for link in found.links))

    def find_in(self, records: Iterable[Mapping[str, Any]], response: PageLike) -> list[Found]:
        """For each record, the links in its field; with ``within``, only links of that scope."""
        page = Page(response)
        in_scope = (
            None if self.within is None else set(Pattern(re.compile(""), within=self.within).links(response))
        )
        results = []
        for record in records:
            results.append(found := Found())
            value = record.get(self.field)
            for written in value if isinstance(value, list) else [value]:
                if self.merge and page.url and str(written).startswith("#"):
                    written = page.url  # With a <base>, "#" would pass for a link to some other page.
                url = found.resolve(str(written), page) if written else None
                found.add(url if in_scope is None or url in in_scope else None)
        return results
