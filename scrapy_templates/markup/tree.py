"""parsel's tree of some markup, for the few features that take a CSS selector or an XPath."""

from typing import Any

from .halves import whole_characters


def tree_of(markup: str) -> Any:
    """Parse markup as HTML, and return its root as a parsel ``Selector``."""
    from parsel import Selector  # Slow to import, and most templates never need it.

    return Selector(text=whole_characters(markup), type="html")
