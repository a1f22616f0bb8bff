"""The clues that are told where to look."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import urlsplit

from ..errors import TemplatesError
from ..markup import Page, PageLike, collapse
from ..template import engine
from .anchors import Anchor, anchor_at, anchors, says_disabled
from .clue import Clue
from .links import PLAIN_ORIGIN, Found
from .selecting import Node, check_selector, is_xpath, select


class Marker(Clue):
    """The links with a given label, as in ``Marker("Older entries")``.

    A link's labels are its text and the ``alt``, ``title`` and ``aria-label`` on it or inside it.
    Letter case does not matter.

    Args:
        text: The text that a label must contain.
        exact: The label must equal the text.
        **options: ``within``, ``theme``, ``later`` and ``limit``, as for ``Clue``.
    """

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
            matches = wanted in labels if self.exact else any(wanted in label for label in labels)
            if matches:
                _add_unless_disabled(found, anchor, anchor.href and found.resolve(anchor.href, page))
        return found


class Pattern(Clue):
    """The links whose URL has a given form, as in ``Pattern("/products/")``.

    Args:
        *prefixes: Strings and compiled regular expressions, of which one must fit. A string is
            resolved like a link, and the absolute URL must start with it. A regular expression
            may be found anywhere in the absolute URL.
        **options: ``within``, ``theme``, ``later`` and ``limit``, as for ``Clue``.
    """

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
        starts = tuple(_absolute_prefix(prefix, page) for prefix in self.prefixes if isinstance(prefix, str))
        patterns = [prefix for prefix in self.prefixes if not isinstance(prefix, str)]
        found = Found()
        for anchor in _links_that_may_fit(self._in_scope(page, response), None if patterns else starts):
            url = anchor.href and found.resolve(anchor.href, page)
            if url and (url.startswith(starts) or any(pattern.search(url) for pattern in patterns)):
                _add_unless_disabled(found, anchor, url)
        return found


def _links_that_may_fit(page: Page, starts: Iterable[str] | None) -> Iterable[Anchor]:
    """Return at least the links that are malformed or have one of these starts. None stands for any start.

    Most links lead elsewhere, and skipping them unparsed saves most of the time.
    """
    paths = [""] if starts is None else [urlsplit(start).path for start in starts]
    if skimmer := engine.skimmer_of(page):
        return (anchor_at(page, place) for place in skimmer.links_under(paths, _folder_of(page)))
    return anchors(page, "a", "area", unless="" if starts is None else _plain_link_outside(paths))


def _folder_of(page: Page) -> str | None:
    """Return the path that a link such as "a.html" is resolved in, if that gives a web URL."""
    url = Found().resolve("x", page)
    return urlsplit(url).path.removesuffix("x") if url else None


def _plain_link_outside(starts: Iterable[str]) -> str:
    """Return a regular expression for a simple ``<a>`` tag whose path has none of these starts."""
    paths = "|".join(map(re.escape, starts))
    href = rf'href="(?:{PLAIN_ORIGIN})?(?!{paths})(?:/[\w%-][\w%.-]*)+/?(?:[?#][^"<]*)?"'
    other = ' (?!href=)[a-z-]+="[^"<]*"'
    return f"a(?:{other})* {href}(?:{other})*>"


def _absolute_prefix(prefix: str, page: Page) -> str:
    """Resolve a prefix like a link, but keep a final ``?``, which resolving drops."""
    url = page.absolute(prefix)
    return f"{url}?" if prefix.endswith("?") and not url.endswith("?") else url


def _add_unless_disabled(found: Found, anchor: Anchor, url: str | None) -> None:
    if anchor.is_disabled:
        found.disabled = True
    else:
        found.add(url)


class Selecting(Clue):
    """The base of the clues that take a selector."""

    def __init__(self, selector: str, **options: Any) -> None:
        super().__init__(**options)
        self.selector = selector

    def _arguments(self) -> list[Any]:
        return [self.selector]

    def _check(self) -> None:
        check_selector(self.selector)

    def _nodes(self, page: Page, response: PageLike) -> list[Node]:
        """Return the nodes that the selector finds in scope."""
        selector = self.selector
        if self.within is not None and is_xpath(selector):
            # "//a" would search the whole page, so it becomes ".//a".
            selector = re.sub(r"^([\s(]*)//", r"\1.//", selector)
        return [node for root in self._roots(page, response) for node in select(root, selector)]


class Single(Selecting):
    """The one link at a fixed place, as in ``Single("li.next a")``.

    Args:
        selector: A CSS selector or an XPath for the link, its URL, or a node inside or around it.
            Of several nodes, the first that has a link counts.
        **options: ``within``, ``theme``, ``later`` and ``limit``, as for ``Clue``.
    """

    def _find(self, page: Page, response: PageLike) -> Found:
        return _first_link(self._nodes(page, response), page)


class Relative(Selecting):
    """The link that follows the current page's number in a pager, as in ``Relative("li.active")``.

    Args:
        current: A CSS selector or an XPath for the node that shows the current page. The link is
            taken from its next sibling, and siblings that are only separators are skipped.
        **options: ``within``, ``theme``, ``later`` and ``limit``, as for ``Clue``.
    """

    def __init__(self, current: str, **options: Any) -> None:
        super().__init__(current, **options)

    def _find(self, page: Page, response: PageLike) -> Found:
        # A sibling that is only a separator, such as a bar, is passed over.
        sibling = r"following-sibling::*[descendant-or-self::*[@href] or re:test(., '\w')][1]"
        nodes = [node for node in self._nodes(page, response) if not isinstance(node.root, str)]
        return _first_link([each for node in nodes for each in node.xpath(sibling)], page)


def _first_link(nodes: Iterable[Node], page: Page) -> Found:
    """Return the link of the first node that has one. A disabled link ends the search."""
    found = Found()
    for node in nodes:
        if isinstance(node.root, str):  # The selector chose an attribute or a text: the URL itself.
            found.add(found.resolve(node.root, page))
        elif (link := _link_at(node)) is not None:
            link_and_parent = link.xpath(".|..")
            found.disabled = any(says_disabled(dict(each.attrib)) for each in link_and_parent)
            if not found.disabled:
                found.add(found.resolve(link.attrib["href"], page))
        if found.links or found.disabled:
            break
    return found


def _link_at(node: Node) -> Node | None:
    """Return the link at or inside a node, or else around it. An SVG ``<use href>`` is no link."""
    links = node.xpath("descendant-or-self::*[@href][not(self::use)]") or node.xpath("ancestor::a[@href]")
    return links[0] if links else None


class Info(Clue):
    """The URLs in a field of each record, as in ``Info("url", theme="product", merge=True)``.

    Args:
        field: The field that holds a URL, or a list of URLs.
        merge: The linked page's first record completes the record, and one item comes out.
        **options: ``within``, ``theme``, ``later`` and ``limit``, as for ``Clue``. With ``within``,
            a URL counts only if that part of the page links to it.
    """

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
        """Return the absolute web URLs in the records of a response, in order and without repeats."""
        urls = [link.url for found in self.find_in(records, response) for link in found.links]
        return list(dict.fromkeys(urls))

    def find_in(self, records: Iterable[Mapping[str, Any]], response: PageLike) -> list[Found]:
        """Return one ``Found`` for each record, with the links in its field."""
        page = Page(response)
        in_scope = None
        if self.within is not None:
            every_link = Pattern(re.compile(""), within=self.within)
            in_scope = set(every_link.links(response))
        return [self._links_of(record, page, in_scope) for record in records]

    def _links_of(self, record: Mapping[str, Any], page: Page, in_scope: set[str] | None) -> Found:
        found = Found()
        value = record.get(self.field)
        for written in value if isinstance(value, list) else [value]:
            if not written:
                continue
            if isinstance(written, dict | list | bool):  # A JSON template may capture any value.
                found.malformed += 1
                continue
            if self.merge and page.url and str(written).startswith("#"):
                written = page.url  # With a <base>, "#" would resolve to some other page.
            url = found.resolve(str(written), page)
            if in_scope is None or url in in_scope:
                found.add(url)
        return found
