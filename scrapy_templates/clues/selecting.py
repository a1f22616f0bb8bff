"""The selectors that clues take: XPath if they start with "/", "./" or "(", otherwise CSS."""

from typing import Any

from ..errors import TemplatesError
from ..markup.tree import tree_of

# A parsel Selector. parsel is imported only by clues that have a selector.
Node = Any


def is_xpath(selector: str) -> bool:
    return selector.lstrip().startswith(("/", "./", "("))


def select(root: Node, selector: str) -> list[Node]:
    """Return the nodes that a CSS selector or an XPath finds from ``root``."""
    return list(root.xpath(selector) if is_xpath(selector) else root.css(selector))


def check_selector(selector: object) -> None:
    """Raise ``TemplatesError`` unless this is a valid CSS selector or XPath."""
    if not isinstance(selector, str) or not selector.strip():
        raise TemplatesError(f"expected a CSS selector or an XPath, got {selector!r}")
    try:
        select(tree_of("<p>"), selector)
    except Exception as error:  # cssselect and lxml each have several kinds
        kind = "XPath" if is_xpath(selector) else "CSS selector"
        raise TemplatesError(f'"{selector}" is not a valid {kind}: {error}') from None
