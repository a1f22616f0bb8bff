"""Finds a clue that follows the link which the user has clicked, and will on later pages too."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

from scrapy_templates.clues import Unlinked
from scrapy_templates.clues.clue import root_of
from scrapy_templates.clues.links import web_url
from scrapy_templates.errors import TemplatesError
from scrapy_templates.learning.page.tree import Node
from scrapy_templates.picker.session.pages import OpenPage
from scrapy_templates.saving import ClueCall

# A name that needs no escape in a selector. One with a digit may belong to this page alone.
_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z_-]*")
_PAGE_NUMBER = re.compile(r"\W*(?:\w+\W+)?\d+\W*(?:\d+\W*)?")
_LEVELS = 3


def clue_for(link: Node, page: OpenPage) -> ClueCall:
    """Raise ``TemplatesError`` if no clue would find this link, and only this one."""
    url = url_of(link, page)
    if url is None or url == page.url:
        raise TemplatesError("that link leads to no other web page")
    for call in _candidates(link, url, page):
        clue = call.clue()
        found = clue.find_after(page.response, 1) if isinstance(clue, Unlinked) else clue.find(page.response)
        if [each.url for each in found.links] == [url]:
            return call
    raise TemplatesError(
        "found nothing that tells this link from the others on every page; "
        'click a link such as "Next", or write a clue in the spider'
    )


def url_of(link: Node, page: OpenPage) -> str | None:
    with suppress(ValueError):
        return web_url(link.attributes.get("href", ""), page.tree.page)
    return None


def _candidates(link: Node, url: str, page: OpenPage) -> Iterator[ClueCall]:
    yield ClueCall("Next")
    # The link "2" has the same label and classes on page 3, where it leads back.
    if _PAGE_NUMBER.fullmatch(link.text) and not re.search(r"[>›»→]|next|more", link.text, re.IGNORECASE):
        yield from _after_the_current_page(link)
        yield from (ClueCall("Increment", [name]) for name, _ in parse_qsl(urlsplit(url).query) if name)
        return
    images = [each.attributes.get("alt", "") for each in link.descendants()]
    for label in (link.text, link.attributes.get("aria-label"), link.attributes.get("title"), *images):
        if label and label.strip() and not re.search(r"\d", label):
            yield ClueCall("Marker", [label.strip()], {"exact": True})
    root = root_of(page.tree.page, page.response)
    for node in [link, *link.ancestors()][:_LEVELS]:
        for selector in _selectors(node):
            selector = selector if node is link else f"{selector} a"
            # "Single" takes the first link, which on a later page might be "Previous".
            if len({each.attrib.get("href") for each in root.css(selector)}) == 1:
                yield ClueCall("Single", [selector])
    if words := re.match(r"\D{3,}(?=\d)", link.text):
        yield ClueCall("Marker", [words[0].strip()])


def _after_the_current_page(link: Node) -> Iterator[ClueCall]:
    """Clues that name the element before the link, by what sets it apart from the link's own."""
    for node in [link, *link.ancestors()][:_LEVELS]:
        current = next((each for each in reversed(node.before) if re.search(r"\w", each.text)), None)
        if current is None or node.parent is None:
            continue
        own = _selectors(node)
        marks = [selector for selector in _selectors(current) if selector not in own]
        if current.name != node.name and _PLAIN_NAME.fullmatch(current.name):
            marks += [f"{holder} > {current.name}" for holder in _selectors(node.parent)]
        yield from (ClueCall("Relative", [selector]) for selector in marks)


def _selectors(node: Node) -> list[str]:
    if not _PLAIN_NAME.fullmatch(node.name.rstrip("123456")):
        return []
    attributes = node.attributes
    forms = [("#{}", attributes.get("id", ""))]
    forms += [(".{}", name) for name in attributes.get("class", "").split()]
    forms += [(f"[{name}={{}}]", attributes.get(name, "")) for name in ("rel", "aria-current")]
    return [node.name + form.format(value) for form, value in forms if _PLAIN_NAME.fullmatch(value)]
